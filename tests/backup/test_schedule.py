"""The daily jobs."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import structlog

from service.localdb.home import Home
from service.operations.schedule import Job, Schedule, is_due
from tests.client import Client
from tests.rig import wait_until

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


@pytest.mark.skip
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
