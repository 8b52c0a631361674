"""The daily jobs."""

import json
import re
import shutil
import subprocess
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import structlog

from service.localdb.home import Home
from service.operations.schedule import Job, Schedule, is_due
from tests.client import Client
from tests.deploy.test_alerts import check
from tests.rig import COMMAND, environment, wait_until

ZONE = ZoneInfo("Asia/Ho_Chi_Minh")


@pytest.mark.parametrize(
    ("last", "now", "due"),
    [
        ("01T21:00", "02T04:59", False),
        ("01T21:00", "02T05:00", True),
        ("02T05:00", "02T05:30", False),
        ("02T05:00", "03T05:00", True),
        ("01T21:00", "02T20:00", False),
        ("01T05:00", "02T20:00", True),
        ("30T05:00", "02T20:00", True),
    ],
)
def test_a_job_is_due_in_the_quiet_hour_or_once_that_was_missed(last, now, due):
    last, now = (datetime.fromisoformat(f"2027-01-{t}+07:00").astimezone(UTC) for t in (last, now))
    assert is_due(last, now, ZONE) is due


def test_a_job_that_fails_goes_no_further_and_is_tried_again_in_an_hour():
    now = datetime.now(UTC)
    job = Job([["no-such-command"], ["--version"]], lambda: now - timedelta(days=2))
    with structlog.testing.capture_logs() as logged:
        for minutes in (0, 59, 60):
            Schedule([job], ZONE).run_if_due(job, now + timedelta(minutes=minutes))
    assert [(line["log_level"], line["command"]) for line in logged] == [
        ("error", "no-such-command")
    ] * 2


def test_a_private_ledger_backs_up_checks_and_compacts_by_itself(site, serve):
    home, long_ago = Home.of(site.data), datetime.now(UTC) - timedelta(days=2)
    with site.open() as database:
        database.sql("update last_check set passed_at = now() - interval '2 days'")
    with home.changing_state() as state:
        state.backup.base_taken_at = long_ago
    home.daily.mkdir()
    (home.daily / "done").write_text(long_ago.isoformat())

    service = serve(None, data_dir=site.data)
    wait_until(lambda: service.log.count("daily job") == 3 or "job failed" in service.log)

    assert re.findall(r'"command":"(\w+)"', service.log) == ["backup", "verify", "compact"]
    assert "job failed" not in service.log
    assert len(site.chain.bases) == 2
    with Client(service.url, site.key) as api:
        ages = re.findall(r"(?m)^chan_ledger_\w+_age_seconds (\S+)", api.get("/metrics").text)
    assert [float(age) < 3600 for age in ages] == [True, True]


def test_the_schedule_of_another_database_stops_at_a_check_that_fails(database, tmp_path):
    (tmp_path / "done").write_text(long_ago := "2020-01-01T00:00:00+00:00")
    database.sql("update journal_head set entry = 1", "update last_check set passed_at = 'epoch'")
    env = environment(database_url=database.url)
    with subprocess.Popen([COMMAND, "schedule", tmp_path], env=env, stderr=subprocess.PIPE) as run:
        line = json.loads(run.stderr.readline())
        run.terminate()
    assert (line["event"], line["command"]) == ("daily job failed", "verify")
    assert "head" in line["output"]
    assert (tmp_path / "done").read_text() == long_ago
    assert database.sql("select passed_at = 'epoch' from last_check")[0][0]


@pytest.mark.skipif(not shutil.which("promtool"), reason="apt install prometheus")
def test_each_measure_of_the_backup_and_the_check_has_its_alert(tmp_path):
    day = 24 * 3600
    cases = [
        {
            "interval": "1m",
            "input_series": [{"series": f"chan_ledger_{metric}", "values": f"{value}x20"}],
            "promql_expr_test": [
                {
                    "expr": f'count(ALERTS{{alertname="{alert}"}}) or vector(0)',
                    "eval_time": "15m",
                    "exp_samples": [{"labels": "{}", "value": fires}],
                }
            ],
        }
        for alert, metric, good_and_bad in [
            ("LedgerBackupUnavailable", "backup_up", (1, 0)),
            ("LedgerBackupOld", "backup_age_seconds", (day, 2 * day)),
            ("LedgerNotChecked", "check_age_seconds", (day, 2 * day)),
        ]
        for fires, value in enumerate(good_and_bad)
    ]
    check(cases, tmp_path)
