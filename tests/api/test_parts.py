"""The parts of a request are decided in order, in a number of round trips that does not grow."""

from functools import partial

import asyncpg
import msgspec
import pytest

from domain.ledger.transfers import Reversal
from service.access.roles import Caller
from service.settings import Settings
from service.store.log import facts
from service.wiring import Ledger
from tests.api.scenes import Table, win
from tests.client import numbered, ok, refused, unique

ADMIN = Caller(1, "admin", "admin")
OPEN = {"type": "open", "game": "chan", "stake": 1_000}


def part(table, events, first=1):
    return {"table": table, "events": numbered(events, first)}


def post(api, *parts, **query):
    return ok(api.post("/v1/events", json={"tables": parts}, params=query))["tables"]


def outline(replies):
    return [
        r["error"]["code"] if "error" in r else (r["next_seq"], r["duplicates"]) for r in replies
    ]


@pytest.mark.parametrize("instance", ["shared", "twin"])
def test_a_later_part_gets_what_the_earlier_ones_have_left(request, api, instance):
    a, other = Table(api), request.getfixturevalue(instance).api
    api.deposit(a.an, 10_000)
    api.deposit(chi := unique("chi"), 50_000)
    joins = [{"type": "join", "player": a.an, "buy_in": 30_000}, {"type": "join", "player": chi}]
    long_round = [{"type": "deal"}, *[{"type": "disconnect", "player": chi}] * 600]
    parts = (
        part(a.id, [{"type": "leave", "player": a.an}], a.next_seq),
        part(unique("b"), [OPEN, *joins, *long_round]),
        part(unique("c"), [OPEN, {"type": "join", "player": a.an}]),
    )

    tried = post(other, *parts, dry_run=True)
    stored = post(other, *parts)

    assert [reply["stacks"].get(a.an) for reply in stored] == [None, 30_000, 80_000]
    assert tried == stored
    assert [r["entries"] for r in post(api, *parts)] == [r["entries"] for r in stored]
    first = stored[0]["entries"][0]
    assert [r["entries"] for r in stored] == [[first], [first + 1, first + 2], [first + 3]]


@pytest.mark.parametrize("is_new", [True, False])
def test_a_table_may_start_again_in_one_request(api, is_new):
    table, (an, binh) = unique("table"), (unique("an"), unique("binh"))
    for player in (an, binh):
        api.deposit(player, 100_000)
    seats = [OPEN, {"type": "join", "player": an}, {"type": "join", "player": binh}]
    if not is_new:
        ok(api.events(table, numbered(seats)))
    parts = (
        part(table, seats),
        part(table, [*win(an)[:2], {"type": "close"}], 4),
        part(table, [{"type": "round_result"}], 7),
        part(table, win(binh), 4),
        part(table, win(binh), 4),
        part(table, win(an), 8),
        part(table, win(an), 4),
    )

    tried, stored = post(api, *parts, dry_run=True), post(api, *parts)

    expected = [(4, 3 * (not is_new)), "round_in_progress", "seq_gap", (8, 0), (8, 4), (12, 0)]
    assert outline(tried) == outline(stored) == [*expected, "seq_conflict"]
    assert stored[3]["entries"] == stored[4]["entries"] != []
    assert stored[5]["stacks"] == {an: 99_000, binh: 99_000}
    assert stored[1]["error"]["next_seq"] == stored[6]["error"]["next_seq"] == 12


def test_a_reply_has_the_live_round_only_for_the_host_that_asks(shared):
    table = Table(shared.client("game"), cashier=shared.api)
    assert "live" not in table.post({"type": "deal"})
    void = numbered([{"type": "void", "reason": "x"}], table.next_seq)
    assert "live" not in ok(shared.api.events(table.id, void, dry_run=True, live=True))
    assert ok(table.api.events(table.id, void, live=True))["live"]["next_seq"] == table.next_seq + 1


def test_a_pot_has_a_hundred_contributors_at_most(api):
    table = Table(api, score_only=True)

    def visit(player):
        nhai = {"type": "nhai", "player": player, "card": "2m"}
        play = [{"type": "deal"}, nhai, {"type": "round_result"}]
        return [{"type": "join", "player": player}, *play, {"type": "leave", "player": player}]

    table.post(*[event for n in range(98) for event in visit(f"p{n}")])
    refused(table.offer(*visit("one-more")), 422, "pot_full")
    table.post(*visit("p0"))


@pytest.fixture
async def counted(shared, monkeypatch):
    """`await counted(work)` gives how many statements a new instance sends for `work(writer)`."""
    sent, execute = [], asyncpg.Connection._do_execute

    def counting(connection, query, *arguments, **options):
        sent.append(query)
        return execute(connection, query, *arguments, **options)

    async def count(work):
        ledger = Ledger(shared.database.url, Settings())
        await ledger.room.refresh()
        sent.clear()
        await work(ledger.writer)
        ledger.database.close()
        return len([query for query in sent if "set_config" not in query])

    monkeypatch.setattr(asyncpg.Connection, "_do_execute", counting)
    return count


async def test_many_reversals_and_corrections_take_few_round_trips(api, counted):
    table, rounds = Table(api, "capsa"), 300
    places = [{"places": dict.fromkeys(("front", "middle", "back"), n)} for n in (1, 2)]
    hands = [dict(zip(table.players, order, strict=True)) for order in (places, places[::-1])]
    table.post(*[{"type": "showdown", "hands": hands[n % 2]} for n in range(rounds)])
    deposits = [
        {"id": unique("d"), "type": "deposit", "player": unique("p"), "amount": 1}
        for _ in range(rounds)
    ]
    ok(api.post("/v1/transfers/many", json={"transfers": deposits}))
    api.deposit(table.an, 1)

    async def reverse(writer):
        reversals = [Reversal(unique("r"), transfer=d["id"], reason="x") for d in deposits]
        assert (await writer.post_commands(ADMIN, reversals))[1] is None

    async def send(events, writer):
        body = msgspec.Raw(msgspec.json.encode(numbered(events, table.next_seq)))
        table.next_seq = (await writer.post_table(ADMIN, table.id, body)).next_seq

    deletions = [{"type": "delete_round", "round": n + 1} for n in range(rounds)]
    top_up = {"type": "top_up", "player": table.an, "amount": 1}
    for work in (
        reverse,
        partial(send, [top_up, *deletions]),
        partial(send, [{"type": "undo"}] * rounds),
    ):
        assert await counted(work) < 30
    assert table.totals() == [100_001, 100_000]


async def test_a_close_reads_only_the_rounds_that_filled_its_pot(api, counted, monkeypatch):
    table, asked, read_rounds = Table(api, rules={"fees": []}), [], facts.rounds
    won = [event for player in table.players for event in win(player, ["xuong"])]
    deal, *claim = win(table.an, ["xuong"])
    table.post(*won * 50)
    for _ in "ab":
        table.post(deal, {"type": "nhai", "player": table.an, "card": "2m"}, *claim)
    api.deposit(table.an, 10_000)
    ok(api.transfer("reversal", table=table.id, round=101, reason="x"))
    ending = [{"type": "top_up", "player": table.an, "amount": 1}, {"type": "close"}]
    body = msgspec.Raw(msgspec.json.encode(numbered(ending, table.next_seq)))

    def rounds(connection, wanted):
        asked.extend(wanted)
        return read_rounds(connection, wanted)

    monkeypatch.setattr(facts, "rounds", rounds)
    await counted(lambda writer: writer.post_table(ADMIN, table.id, body))

    assert 2 <= len(asked) < 10
    assert sum(table.totals()) == 210_000
