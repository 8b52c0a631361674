"""Prometheus metrics. No label holds a player or a table, so the series are few."""

import os
from collections.abc import Iterable

from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
    multiprocess,
)

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)

REQUESTS = Histogram(
    "chan_ledger_request_seconds",
    "Time to answer a request.",
    ["method", "route", "status"],
    buckets=_SECONDS,
)
PROBLEMS = Counter("chan_ledger_problems", "Refusals and errors, by code.", ["code"])
EVENTS = Counter("chan_ledger_events", "Table events stored.")
ENTRIES = Counter("chan_ledger_entries", "Journal entries stored.")
FLAGS = Counter("chan_ledger_exceptions", "Entries that finance should look at.", ["kind"])
BATCH_SECONDS = Histogram(
    "chan_ledger_batch_seconds", "Time to run one batch.", ["lane"], buckets=_SECONDS
)
BATCHED = Counter("chan_ledger_batched_jobs", "Jobs run in batches.", ["lane"])
CONFLICTS = Counter("chan_ledger_conflicts", "Writes folded again because another came first.")
CLOCK_OK = Gauge(
    "chan_ledger_clock_ok",
    "Whether the latest check found the clocks fit to date entries by.",
    multiprocess_mode="mostrecent",
)
IN_RECOVERY = Gauge(
    "chan_ledger_in_recovery",
    "Whether refusals are provisional, after a restore.",
    multiprocess_mode="mostrecent",
)
PROJECTION_LAG = Gauge(
    "chan_ledger_projection_lag_entries",
    "How far a background projection is behind the journal.",
    ["projection"],
    multiprocess_mode="mostrecent",
)
DATABASE_UP = Gauge(
    "chan_ledger_database_up",
    "Whether the latest check found a writable database.",
    multiprocess_mode="mostrecent",
)
KEY_EXPIRES = Gauge(
    "chan_ledger_key_expires_timestamp_seconds",
    "When a key that has been used expires.",
    ["key", "key_id"],
    multiprocess_mode="max",
)
KEY_USED = Gauge(
    "chan_ledger_key_used_timestamp_seconds",
    "When a key that expires was last used.",
    ["key", "key_id"],
    multiprocess_mode="max",
)

# Alerts watch these for a single count, and `increase` sees the first only if there was a zero.
PROBLEMS.labels("internal_error")
FLAGS.labels("mismatch")


def exposition() -> bytes:
    """Summed over every worker, whichever one is asked."""
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)


def waiting_exposition(queues: Iterable[tuple[str, int, float]]) -> bytes:
    """Each status, its count and its oldest's age. They are the ledger's, and no worker's own."""
    registry = CollectorRegistry()
    counts = Gauge("chan_ledger_waiting", "Transfers that wait.", ["status"], registry=registry)
    ages = Gauge(
        "chan_ledger_waiting_oldest_seconds", "The longest wait.", ["status"], registry=registry
    )
    for status, count, seconds in queues:
        counts.labels(status).set(count)
        ages.labels(status).set(seconds)
    return generate_latest(registry)


def backup_exposition(is_up: bool, age_s: float) -> bytes:
    return _gauge(
        "chan_ledger_backup_up", "Whether commits are reaching the backup.", is_up
    ) + _gauge("chan_ledger_backup_age_seconds", "Time since the last good base backup.", age_s)


def check_exposition(age_s: float) -> bytes:
    meaning = "Time since `verify --state` last passed, or since the migration if it never has."
    return _gauge("chan_ledger_check_age_seconds", meaning, age_s)


def _gauge(name: str, meaning: str, value: float) -> bytes:
    registry = CollectorRegistry()
    Gauge(name, meaning, registry=registry).set(value)
    return generate_latest(registry)
