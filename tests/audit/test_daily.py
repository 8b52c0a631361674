"""`verify --state` checks what was added as a full check would, and notices what it relied on."""

import re
from datetime import timedelta
from unittest.mock import AsyncMock

import pytest

from service.audit import daily, rereading
from service.audit.links import AuditError, Checkpoint
from service.audit.state import save_state
from service.simulate.evening import Evening
from tests.audit.history import (
    AN,
    BINH,
    compact,
    edit_record,
    tamper,
    verify,
    verify_after,
)
from tests.audit.test_restoring import carry_on
from tests.client import numbered
from tests.rig import Service


@pytest.fixture(autouse=True)
def every_table_is_old(monkeypatch):
    monkeypatch.setattr(daily, "_LATE", timedelta(0))


def money_that_looks_back(service):
    """Each step depends on one before it."""
    api, finance = service.api, service.client("finance")
    paid = {"provider": "VCB", "reference": "FT1"}
    policy = {"approval_over": {"VND": 100_000}, "funds": {"cup": {}}}
    bonus = {"type": "bonus", "player": AN, "amount": 60_000, "reason": "tết"}
    yield api.control("policy", policy=policy)
    yield api.transfer("deposit", id="paid", player=AN, amount=9, **paid)
    yield api.transfer("reversal", transfer="paid", reason="bounced")
    yield api.control("limit", player=AN, kind="deposit", period="month", amount=1_500_009)
    yield api.transfer("deposit", player=AN, amount=9, **paid)
    yield api.control("limit", player=BINH, kind="loss", period="day", amount=900_000)
    yield api.events("late", numbered([{"type": "open", "game": "capsa", "stake": 1000}]))
    yield api.events("late", numbered([{"type": "join", "player": BINH}], 2))
    yield api.events("late", numbered([{"type": "leave", "player": BINH}] * 2, 3))
    yield api.transfer("withdrawal", id="pending", player=AN, amount=5, pending=True)
    yield api.transfer("confirm", transfer="pending")
    yield finance.post("/v1/transfers", json={"id": "alone", **bonus})
    parts = [{"id": f"part-{n}", **bonus} for n in range(2)]
    yield finance.post("/v1/transfers/many", json={"batch": "both", "transfers": parts})
    yield api.control("approve", transfer="both")
    yield finance.transfer(
        "send", **{"from": {"player": AN}}, to={"fund": "cup"}, amount=7, reason="x"
    )
    yield finance.transfer("reversal", table="reported", round=2, reason="khiếu nại")


def test_checks_of_what_was_added_add_up_to_a_full_one(original, database, serve):
    service = serve(database)

    def steps():
        for number, (path, body) in enumerate(original.requests):
            service.api.post(path, content=body)
            # The first are the corrections, each of which looks back on another.
            if 7 <= number < 13 or number % 20 == 0:
                yield
        for reply in money_that_looks_back(service):
            yield reply.raise_for_status()

    (_, state), events = verify_after(database, None), 0
    for number, _ in enumerate(steps()):
        if number % 4 == 0:
            compact(database)
        report, state = verify_after(database, state)
        assert report.after is not None, report.why_all
        assert (report.differences, report.breaches) == ([], [])
        events += report.events
    whole, whole_state = verify_after(database, None)
    state.rereading = rereading.Pass()
    assert (events, report.owed[-1], state) == (whole.events, whole.owed[-1], whole_state)


def test_none_is_missed_or_matched_twice_while_writes_go_on(ledger, serve):
    api, evening = serve(ledger).api, Evening("busy", "chan-reported", 7)
    api.play("busy", evening.open())
    state = None

    def play_on(links):
        if next(rounds, None) is not None:
            api.play("busy", evening.round())

    for _ in range(3):
        rounds = iter(range(3))
        report, state = ledger.run(lambda c, s=state: daily.verify_since(c, s, [], play_on))
        assert report.why_all is None
    _, state = verify_after(ledger, state)
    state.rereading = rereading.Pass()
    assert state == verify_after(ledger, None)[1]


@pytest.fixture(scope="module")
def next_day(original, tmp_path_factory):
    """A ledger that has played on since this state of it was saved."""
    database = original.database.copy()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(daily, "_LATE", timedelta(0))
        _, state = verify_after(database, None)
    service = Service(database, tmp_path_factory.mktemp("next") / "serve.log")
    try:
        carry_on(service.api)
        evening = Evening("new", "chan-reported", 5)
        service.api.play("new", evening.open() + evening.round() + evening.close())
    finally:
        service.stop()
    return database, state


@pytest.fixture
def later(next_day):
    copy = next_day[0].copy()
    yield copy, next_day[1]
    copy.drop()


NEXT = "transfer_id = 'next'"
FOUND = {
    "a new event": (
        edit_record("appends", "table_id = 'bàn-1' and seq = 11", "restored", "forged"),
        "table 'bàn-1', seq 11: it does not match its hash",
    ),
    "a new table's event": (
        "delete from appends where table_id = 'new' and seq = 1",
        "table 'new', seq .*: seq 1 should come here",
    ),
    "a new table's events": ("delete from appends where table_id = 'new'", "of table 'new'"),
    "a new entry": (edit_record("entries", NEXT, "admin", "other"), "does not match its hash"),
    "a new balance": (
        f"update balances set wallet = 1 where entry = (select entry from entries where {NEXT})",
        "balances, player 'Bình'",
    ),
    "a new round": ("delete from rounds where table_id = 'new'", "rounds, table_id 'new'"),
    "a new table's players": ("delete from table_players where table_id = 'new'", "table_players"),
    "an open table, closed": ("update tables set closed = true", "tables, table_id 'bàn-1'"),
    "the checkpoint": (
        "update entries set hash = sha256(hash) where transfer_id = 'last'",
        "the last check's checkpoint .* its history was rewritten; .* delete the state file",
    ),
    "the journal's end": (
        "delete from entries where entry > 20",
        "the last check's checkpoint .* ends at entry 20",
    ),
    "events that no entry seals": (
        "delete from appends where table_id = 'score' and seq > 1",
        "table 'score', seq .*: the last check saw another hash",
    ),
    "an old balance that new entries build on": (
        f"update balances set wallet = wallet + 1 where player = '{AN}'",
        f"balances, player '{AN}'",
    ),
    "an old table": (
        "delete from tables where table_id = 'reported'",
        "tables, table_id 'reported'",
    ),
}


@pytest.mark.parametrize(("statement", "named"), FOUND.values(), ids=FOUND)
def test_damage_to_what_it_checks_or_relies_on_is_named(later, statement, named):
    database, state = later
    tamper(database, statement)
    with pytest.raises(AuditError, match=named):
        verify_after(database, state)


OLD = "table_id = 'reported'"
FOUND_LATER = {
    "an entry": (edit_record("entries", "transfer_id = 'last'", "admin", "other"), "its hash"),
    "a refusal": ("delete from refusals where number = 2", "transfer 3: it does not match"),
    "an event": (
        edit_record("appends", f"{OLD} and seq = 1", "admin", "other"),
        "table 'reported', seq 1: it does not match its hash",
    ),
    "a table's end": (f"delete from appends where {OLD} and seq > 1", "seals another hash"),
    "a pack": (f"update packs set records = records || records where {OLD}", "pack .*is damaged"),
}


@pytest.mark.parametrize("damage", FOUND_LATER)
def test_damage_to_older_records_is_named_within_a_pass(later, damage, monkeypatch):
    monkeypatch.setattr(rereading, "CHECKS_A_PASS", 3)
    # All of this ledger is from today, so this would read the damaged table first.
    monkeypatch.setattr("service.audit.added.compare_background", AsyncMock())
    (database, state), (statement, named) = later, FOUND_LATER[damage]
    if damage == "a pack":
        compact(database)
    tamper(database, statement)
    with pytest.raises(AuditError, match=named):
        for _ in range(3):
            _, state = verify_after(database, state)


def test_a_damaged_pack_of_today_is_named_too(ledger, tmp_path):
    compact(ledger)
    save_state(path := tmp_path / "state.json", verify_after(ledger, None)[1])
    tamper(ledger, FOUND_LATER["a pack"][0])
    assert ledger.command("verify", "--state", path).stderr.startswith("Error: table 'reported'")


def test_each_check_reads_its_share_again_and_then_a_new_pass_begins(original, later, monkeypatch):
    monkeypatch.setattr(rereading, "CHECKS_A_PASS", 3)
    database, state = later
    report, state = verify_after(database, state)
    assert (report.after, report.tables) == ((original.checkpoint.entry, 3), 2)
    assert 1 / 3 <= state.rereading.events / state.events < 1
    assert 1 / 3 <= sum(state.rereading.position) / sum(state.position) < 2 / 3
    compact(database)
    for _ in range(2):
        _, state = verify_after(database, state)
    assert state.rereading == rereading.Pass()


def test_what_is_owed_at_each_checkpoint_is_the_same_either_way(original, later):
    database, state = later
    rows = database.sql("select entry, encode(hash, 'hex') from entries where entry % 9 = 2")
    checkpoints = [*(Checkpoint(*row) for row in rows), original.checkpoint]
    report, _ = verify_after(database, state, *checkpoints)
    assert report.owed == verify(database, *checkpoints).owed
    assert report.owed[0] == (2, {"VND": 800_000})
    with pytest.raises(AuditError, match=r"entry 2: its hash is .*, not the checkpoint's"):
        verify_after(database, state, Checkpoint(2, "0" * 64))


def test_the_file_changes_only_on_success_and_holds_no_secret(ledger, tmp_path):
    path = tmp_path / "state.json"
    first = ledger.command("verify", "--state", path).stdout
    assert re.search(r"the room owes [\d,]+\.\d\d MYR; [\d,]+ VND\.\n", first)
    saved = path.read_bytes()
    assert not re.search(f"{AN}|-p\\d|clk_|hands".encode(), saved)
    second = ledger.command("verify", "--state", path).stdout
    assert second.startswith(
        "Verified 0 events at 0 tables, 0 entries and 0 refused transfers, add"
    )
    assert second.splitlines()[1:] == first.splitlines()[1:]

    tamper(ledger, "delete from entries where entry > 20")
    assert (ledger.command("verify", "--state", path).returncode, path.read_bytes()) == (1, saved)
    path.write_text("notes")
    assert "is not a state file" in ledger.command("verify", "--state", path).stderr
    assert "cannot keep the state" in ledger.command("verify", "--state", path / "x").stderr
    assert path.read_text() == "notes"
