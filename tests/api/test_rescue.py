"""Finance at the tables of a game server that has died."""

import asyncio
import time
from datetime import UTC, datetime

import pytest

from service.access.roles import Caller
from service.operations import host_rescue
from service.operations.host_rescue import HostRescue, rescue_host
from service.settings import Settings
from service.store.connection.driver import Connection
from service.wiring import Ledger
from tests.api.scenes import BIG_HAND, Table, win
from tests.client import numbered, ok, refused, unique

VOID = {"type": "void", "reason": "The server is gone"}
SETTLE, CLOSE = {"type": "round_result"}, {"type": "close"}


@pytest.fixture
def finance(shared):
    return shared.client("finance")


def high_table(shared, host="game"):
    """At a stake of 10,000, where each of two players has 1,000,000."""
    return Table(shared.client("game", host), cashier=shared.api, brings=1_000_000, stake=10_000)


def claimed(shared, host="game"):
    table = high_table(shared, host)
    table.post(*win(table.an)[:-1])
    return table


def offer(client, table, *events):
    return client.events(table.id, numbered(events, table.next_seq))


def wallets(shared, table):
    return [shared.api.balance(player)["wallet"] for player in table.players]


def exceptions(shared, table):
    listed = shared.api.every("/v1/reports/exceptions", kind=["rescue", "void"])
    return [(each["kind"], each["posted_by"]) for each in listed if each["table"] == table.id]


@pytest.mark.parametrize("role", ["finance", "admin"])
def test_a_winner_who_is_cut_off_is_paid_and_it_is_an_exception(shared, role):
    table = claimed(shared)

    [result] = ok(offer(shared.client(role), table, SETTLE, CLOSE))["rounds"]

    assert result["net"] == {table.an: 190_000, table.binh: -200_000}
    assert wallets(shared, table) == [1_190_000, 800_000]
    assert exceptions(shared, table) == [("rescue", role)]


def test_the_hosts_own_settlement_is_no_exception_and_its_void_needs_no_word(shared):
    settled, voided = claimed(shared), claimed(shared)
    settled.post(SETTLE)
    voided.post(VOID)
    assert (exceptions(shared, settled), exceptions(shared, voided)) == ([], [("void", "game")])


def test_a_win_is_voided_only_by_a_void_that_says_so(shared, finance):
    table = claimed(shared)

    problem = refused(offer(finance, table, VOID, CLOSE), 422, "round_is_claimed")
    assert "round_result" in problem["detail"] and "cancel_win" in problem["detail"]
    assert not offer(finance, table, CLOSE).is_success

    ok(offer(finance, table, VOID | {"cancel_win": True}, CLOSE))
    assert wallets(shared, table) == [1_000_000, 1_000_000]
    assert exceptions(shared, table) == [("void", "finance")]


def test_finance_settles_no_round_that_nobody_has_claimed(shared, finance):
    table = high_table(shared)
    refused(offer(finance, table, SETTLE), 403, "forbidden")
    table.post({"type": "deal"})
    refused(offer(finance, table, SETTLE), 403, "forbidden")
    refused(offer(finance, table, {"type": "u", "player": table.an}), 403, "forbidden")
    refused(offer(shared.client("game", "another"), claimed(shared), SETTLE), 403, "forbidden")


def test_all_of_a_dead_servers_tables_are_rescued_as_they_were_previewed(shared, finance):
    host = unique("server")
    won, dealt, idle, revived = claimed(shared, host), *(high_table(shared, host) for _ in range(3))
    dealt.post({"type": "deal"})
    anothers = high_table(shared)
    died_at = datetime.now(UTC)
    time.sleep(1)
    live = high_table(shared, host)
    asked = {"opened_by": host, "reason": "The server is gone"}
    assert ok(finance.post("/v1/rescue", json=asked))["tables"] == []

    asked |= {"idle_seconds": 1, "silent_since": died_at.isoformat()}
    preview = ok(finance.post("/v1/rescue?dry_run=true", json=asked))

    shown = {each.pop("table"): each for each in preview["tables"]}
    rounds = {won.id: "settled", dealt.id: "voided", idle.id: None, revived.id: None}
    assert {table: each["round"] for table, each in shown.items()} == rounds
    assert shown[won.id]["net"] == {won.an: 190_000, won.binh: -200_000}
    assert shown[won.id]["returned"] == {won.an: 1_190_000, won.binh: 800_000}
    assert wallets(shared, won) == [0, 0]

    revived.post({"type": "deal"})
    time.sleep(1)  # Now the live tables too have been silent for `idle_seconds`.
    asked["silent_since"] = preview["silent_since"]
    done = ok(finance.post("/v1/rescue", json=asked))

    del shown[revived.id]
    assert {each.pop("table"): each for each in done["tables"]} == shown
    assert wallets(shared, won) == [1_190_000, 800_000]
    assert wallets(shared, dealt) == wallets(shared, idle) == [1_000_000, 1_000_000]
    assert exceptions(shared, won) == [("rescue", "finance")]
    assert {shared.api.read(t.path)["status"] for t in (live, revived, anothers)} == {"open"}
    assert ok(finance.post("/v1/rescue", json=asked))["tables"] == []


@pytest.mark.parametrize(
    "wrong", [{"idle_seconds": 0}, {"reason": " "}, {"opened_by": ""}, {"silent_since": "today"}]
)
def test_a_bad_rescue_is_refused_by_its_field(finance, wrong):
    reply = finance.post("/v1/rescue", json={"opened_by": "gone", "reason": "Why"} | wrong)
    assert refused(reply, 400, "invalid_request")["field"] in wrong


def abandon(shared, count):
    """Tables of one host, each with a claimed round. Returns the host's name."""
    host = unique("server")
    players = [[f"{host}-{n}-{seat}" for seat in "ab"] for n in range(count)]
    everyone = [player for pair in players for player in pair]
    for start in range(0, len(everyone), 1_000):
        deposits = [
            {"id": player, "type": "deposit", "player": player, "amount": 100_000}
            for player in everyone[start : start + 1_000]
        ]
        ok(shared.api.post("/v1/transfers/many", json={"transfers": deposits}))
    parts = []
    for pair in players:
        joins = [{"type": "join", "player": player} for player in pair]
        events = [{"type": "open", "game": "chan", "stake": 1_000}, *joins]
        parts.append({"table": pair[0], "events": numbered(events + win(pair[0], BIG_HAND)[:-1])})
    for start in range(0, count, 1_000):
        some = {"tables": parts[start : start + 1_000]}
        assert "error" not in shared.client("game", host).post("/v1/events", json=some).text
    return host


async def rescue_here(shared, host):
    """In this process, where its statements can be counted."""
    ledger = Ledger(shared.database.url, Settings())
    try:
        asked = HostRescue(host, "The server is gone", idle_seconds=0)
        caller = Caller(1, "finance", "finance")
        return await rescue_host(ledger.database, ledger.writer, caller, asked, dry_run=False)
    finally:
        ledger.database.close()


def test_no_table_has_a_round_trip_of_its_own(shared, monkeypatch):
    statements = []

    def counting(method):
        def counted(self, sql, *values, **options):
            statements.append(sql)
            return method(self, sql, *values, **options)

        return counted

    host = abandon(shared, 300)
    for name in ("execute", "fetch", "fetchrow", "fetchval"):
        monkeypatch.setattr(Connection, name, counting(getattr(Connection, name)))
    done = asyncio.run(rescue_here(shared, host))

    assert [table.round for table in done.tables] == ["settled"] * 300
    # Connecting takes some, and so do each slice and each refresh of the room's state.
    assert 0 < len(statements) < 100


def test_more_tables_than_one_request_takes_are_all_rescued(shared, monkeypatch):
    monkeypatch.setattr(host_rescue, "TABLES_AT_ONCE", 2)
    host = abandon(shared, 5)
    assert len(asyncio.run(rescue_here(shared, host)).tables) == 5
    assert shared.api.every("/v1/tables", opened_by=host, status="open") == []
