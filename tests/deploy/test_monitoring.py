"""The alerts, the dashboard and the operations guide speak of things that exist."""

import json
import re
from typing import get_args

import yaml
from msgspec.structs import fields
from prometheus_client.parser import text_string_to_metric_families

from domain.ledger.entries import Flag
from service.cli import COMMANDS
from service.settings import Settings
from service.web.problems import STATUS_OF
from tests.deploy.programs import ROOT

[GROUP] = yaml.safe_load((ROOT / "deploy/monitoring/alerts.yaml").read_text())["groups"]
DASHBOARD = json.loads((ROOT / "deploy/monitoring/dashboard.json").read_text())
QUERIES = [
    *(alert["expr"] for alert in GROUP["rules"]),
    *(target["expr"] for panel in DASHBOARD["panels"] for target in panel["targets"]),
]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_every_metric_and_label_that_is_queried_is_served(deployed):
    deployed.api.read("/v1/balances")  # a method has no series until it has been used
    families = text_string_to_metric_families(deployed.api.get("/metrics").text)
    samples = [sample for family in families for sample in family.samples]
    # Not every refusal and exception has happened here.
    possible = {"code": set(STATUS_OF), "kind": set(get_args(Flag))}
    selectors = re.findall(r"(chan_ledger_\w+)(?:\{(.*?)\})?", " ".join(QUERIES))
    assert len(selectors) >= len(QUERIES)
    for metric, matchers in selectors:
        if metric in ("chan_ledger_backup_up", "chan_ledger_backup_age_seconds"):
            continue  # only a private cluster has these, and tests/backup reads them
        served = [sample.labels for sample in samples if sample.name == metric]
        assert served, metric
        for label, patterns in re.findall(r'(\w+)=~?"([^$"]+)"', matchers):
            values = {labels[label] for labels in served} | possible.get(label, set())
            for pattern in patterns.split("|"):
                assert any(re.fullmatch(pattern, value) for value in values), (metric, pattern)


def test_each_alert_has_its_section_in_the_guide():
    sections = re.findall(r"^### (Ledger\w+)$", page("operations.md"), re.MULTILINE)
    assert sections == [alert["alert"] for alert in GROUP["rules"]]


def test_the_guide_lists_every_setting():
    listed = re.findall(r"^\| `(CHAN_LEDGER_\w+)`", page("operations.md"), re.MULTILINE)
    assert set(listed) == {field.encode_name for field in fields(Settings)}


def test_the_manual_lists_every_command():
    assert set(re.findall(r"^\| \[?`([a-z-]+)", page("commands.md"), re.MULTILINE)) >= set(COMMANDS)
