"""Limits and approvals are checked again, in logs whose hashes show nothing."""

from datetime import datetime, timedelta

import pytest

from service.audit.links import AuditError
from tests.audit.history import AN, BINH, export, forged, import_into, verify_export
from tests.client import numbered, ok
from tests.rig import serving

# Noon in the ledger's zone.
NOON = datetime.fromisoformat("2026-03-11T05:00:00+00:00")


@pytest.fixture(scope="module")
def at_the_limits(postgres, tmp_path_factory):
    """An export in which each limit and the threshold are reached exactly."""
    with serving(postgres.database(), tmp_path_factory) as service:
        api = service.api
        ok(api.control("policy", id="threshold", policy={"approval_over": {"VND": 200}}))
        for number in (1, 2):
            ok(api.transfer("bonus", id=f"bonus-{number}", player=AN, amount=100, reason="tết"))
        api.deposit(AN, 100, id="deposit-1")
        ok(api.control("limit", id="deposit", player=AN, kind="deposit", period="day", amount=200))
        api.deposit(AN, 100, id="deposit-2")
        api.deposit(BINH, 500_000)
        ok(api.control("limit", id="loss", player=BINH, kind="loss", period="week", amount=90_000))
        events = [
            {"type": "open", "game": "capsa", "stake": 1000},
            {"type": "join", "player": BINH, "buy_in": 50_000},
            {"type": "top_up", "player": BINH, "amount": 40_000},
        ]
        ok(api.events("t", numbered(events)))
    return export(service.database)


def tightened(data, control, *, edition=3, gap_before=None, gap=timedelta(0)):
    """That control allows one less. The entries are a second apart, but for the gap."""

    def change(links):
        time = NOON
        for record in (link["record"] for link in links if link["kind"] == "entry"):
            command = record.get("transfer") or record.get("control")
            if command is None:
                continue
            time += gap if command["id"] == gap_before else timedelta(seconds=1)
            record["recorded_at"] = time.isoformat()
            if edition < 3:
                del record["edition"]
            if command["id"] == control == "threshold":
                command["policy"]["approval_over"]["VND"] -= 1
            elif command["id"] == control:
                command["amount"] -= 1

    return forged(data, change)


PASSED = {
    "threshold": (3, "more than the policy lets one name move alone"),
    "deposit": (6, "99 VND left of their deposit limit"),
    "loss": (10, "39,999 VND left of their loss limit"),
}


def test_reaching_them_exactly_is_sound(at_the_limits):
    assert verify_export(tightened(at_the_limits, None)).breaches == []


@pytest.mark.parametrize("control", PASSED)
def test_an_entry_that_passed_one_fails(at_the_limits, control):
    with pytest.raises(AuditError, match="entry {}: .*{}".format(*PASSED[control])):
        verify_export(tightened(at_the_limits, control))


@pytest.mark.parametrize("control", PASSED)
def test_an_earlier_releases_is_listed_and_imports(at_the_limits, database, control):
    [breach] = import_into(database, tightened(at_the_limits, control, edition=2)).breaches
    assert (breach.entry, PASSED[control][1] in breach.detail) == (PASSED[control][0], True)


@pytest.mark.parametrize(
    ("control", "gap_before", "hours", "listed"),
    [
        ("threshold", "bonus-2", 24.1, 0),
        ("deposit", "deposit-2", 12.1, 0),
        # The same day here, and two days further east.
        ("deposit", "deposit-2", 11, 1),
    ],
)
def test_a_new_period_starts_afresh_and_its_zone_may_have_changed(
    at_the_limits, control, gap_before, hours, listed
):
    data = tightened(at_the_limits, control, gap_before=gap_before, gap=timedelta(hours=hours))
    breaches = verify_export(data).breaches
    assert ["only in another time zone" in each.detail for each in breaches] == [True] * listed
