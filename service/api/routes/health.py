"""Probes and metrics."""

import asyncio
from datetime import UTC, datetime
from math import inf
from typing import Literal

from litestar import Response, get
from litestar.datastructures import State
from msgspec import Struct
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from service import metrics
from service.api.calls import Requires
from service.localdb.backup.status import backup_status
from service.queries.transfers import queues
from service.settings import Settings
from service.store import checks
from service.store.connection import Database, Unavailable

QUEUES_WAIT_S = 2

# Scrapes have no share of the reads, since they must answer while the database is down.
_one_scrape = asyncio.Lock()


class Health(Struct):
    status: Literal["ok"]


@get("/healthz", public=True)
async def get_health() -> Health:
    """Whether the process is alive."""
    return Health("ok")


@get("/readyz", public=True)
async def get_readiness(state: State) -> Health:
    """Whether the database answers and takes writes."""
    if cause := state.obstacles.in_backup():
        raise Unavailable(cause)
    if not await state.ledger.is_ready():
        raise Unavailable
    if cause := await state.obstacles.in_database():
        raise Unavailable(cause)
    state.ledger.room.clock.require_right()
    return Health("ok")


@get(
    "/metrics",
    guards=[Requires("read metrics", even_if_down=True)],
    media_type="text/plain",
    local=True,
)
async def get_metrics(state: State) -> Response[bytes]:
    """Prometheus metrics, summed over every worker."""
    text = (
        metrics.exposition()
        + _of_backup(state.ledger.settings)
        + await _of_database(state.ledger.database)
    )
    return Response(text, headers={"content-type": CONTENT_TYPE_PLAIN_0_0_4})


def _of_backup(settings: Settings) -> bytes:
    if not (status := backup_status(settings)):
        return b""
    age = datetime.now(UTC) - status.base_taken_at if status.base_taken_at else None
    return metrics.backup_exposition(not status.trouble, age.total_seconds() if age else inf)


async def _of_database(database: Database) -> bytes:
    try:
        async with asyncio.timeout(QUEUES_WAIT_S), _one_scrape:
            found = await queues(database)
            check_age_s = await database.run(checks.age_s)
    except (TimeoutError, Unavailable):
        return b""
    return metrics.check_exposition(check_age_s) + metrics.waiting_exposition(
        (status, queue.count, queue.oldest.total_seconds()) for status, queue in found.items()
    )


HANDLERS = (get_health, get_readiness, get_metrics)
