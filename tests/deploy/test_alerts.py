"""The alerts on a single count, as Prometheus itself evaluates them."""

import json
import shutil
import subprocess

import pytest

from tests.deploy.programs import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("promtool"), reason="apt install prometheus")

COUNTERS = {
    "LedgerInternalErrors": ('chan_ledger_problems_total{code="internal_error"}', 10),
    "LedgerSettlementMismatch": ('chan_ledger_exceptions_total{kind="mismatch"}', 30),
}


@pytest.mark.parametrize("alert", COUNTERS)
def test_only_a_new_count_fires_it(alert, tmp_path):
    series, window = COUNTERS[alert]

    def case(name, values, minute, fires):
        """`values` has one for each minute, and `_` where there was no scrape."""
        firing = {
            "expr": f'count(ALERTS{{alertname="{alert}"}}) or vector(0)',
            "eval_time": f"{minute}m",
            "exp_samples": [{"labels": "{}", "value": int(fires)}],
        }
        given = [{"series": series, "values": values}]
        return {"name": name, "interval": "1m", "input_series": given, "promql_expr_test": [firing]}

    cases = [
        case("a failed scrape, long after a count", "1x59 stale 1x60", 60 + window, False),
        case("a new instance with no count", "_x60 0x5", 62, False),
        case("a first count", "0x59 1x5", 62, True),
        case("a count before the first scrape", "_x60 1x5", 62, True),
    ]
    check(cases, tmp_path)


def check(cases, tmp_path):
    rules = [str(ROOT / "deploy/monitoring/alerts.yaml")]
    file = tmp_path / "cases.yaml"
    file.write_text(json.dumps({"rule_files": rules, "tests": cases}))
    ran = subprocess.run(["promtool", "test", "rules", file], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr


def test_the_counters_are_served_before_their_first_count(deployed):
    served = deployed.api.get("/metrics").text
    assert all(series in served for series, _ in COUNTERS.values())


def test_a_key_is_warned_of_only_while_it_is_in_use_and_near_its_end(tmp_path):
    def case(days_left, used, fires):
        given = [
            {
                "series": f'chan_ledger_key_{name}_timestamp_seconds{{key="a",key_id="1"}}',
                "values": v,
            }
            for name, v in (("expires", f"{days_left * 86_400}x120"), ("used", used))
        ]
        firing = {
            "expr": 'count(ALERTS{alertname="LedgerKeyExpiring"}) or vector(0)',
            "eval_time": "120m",
            "exp_samples": [{"labels": "{}", "value": int(fires)}],
        }
        return {"interval": "1m", "input_series": given, "promql_expr_test": [firing]}

    check(
        [case(6, "0+60x120", True), case(8, "0+60x120", False), case(6, "0x120", False)], tmp_path
    )
