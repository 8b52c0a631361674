"""A long request gets its answer, and keeps nobody waiting for all of it."""

import asyncio

import pytest
from msgspec import Raw

from domain.ledger.books import Pot
from domain.ledger.transfers import Deposit, Reversal, TransferBatch
from domain.refusal import Refusal
from service.writing import admission, commands, parts, plan
from tests.client import numbered
from tests.simulation.people import ADMIN, GAME
from tests.simulation.world import World, encoded

OPEN = {"type": "open", "game": "chan", "stake": 1_000}
DRAW = [{"type": "deal"}, {"type": "round_result"}]
AN, BINH = ({"type": "join", "player": p, "buy_in": 10**8} for p in ("an", "binh"))
STRANGER = {"type": "leave", "player": "nobody"}


@pytest.fixture
async def world():
    world = World(0)
    await world.post_commands(ADMIN, [Deposit(p, p, 10**12) for p in ("an", "binh")])
    return world


@pytest.fixture
def writer(world):
    return world.instances[0].writer


def post(writer, *parts, **options):
    return writer.post_tables(
        ADMIN, encoded([(t, numbered(*rest)) for t, *rest in parts]), **options
    )


def outline(answers):
    return [getattr(answer, "code", None) or answer.duplicates for answer in answers]


@pytest.mark.parametrize("dry_run", [True, False])
async def test_every_part_is_answered_however_many_are_repeats(writer, dry_run):
    twice = [(f"t{number}", [OPEN, AN, BINH]) for number in range(200) for _ in "ab"]

    answers = await post(writer, *twice, ("last", [OPEN]), dry_run=dry_run)

    assert outline(answers) == [0, 3] * 200 + [0]
    entries = [answer.entries for answer in answers[:-1]]
    assert entries[::2] == entries[1::2] == [[n, n + 1] for n in range(3, 403, 2)]


async def test_a_dry_run_follows_a_table_through_refused_and_repeated_opens(writer):
    parts = [
        ("t", [OPEN | {"currency": "USD", "game": "capsa"}, AN]),
        ("t", [OPEN]),
        ("t", [OPEN]),
        ("t", [OPEN | {"currency": "EUR"}]),
        ("t", [STRANGER], 2),
        ("t", [AN, BINH, *DRAW], 2),
    ]

    tried, stored = await post(writer, *parts, dry_run=True), await post(writer, *parts)

    expected = ["insufficient_funds", 0, 1, "seq_conflict", "not_seated", 0]
    assert outline(tried) == outline(stored) == expected
    assert tried[-1] == stored[-1]


@pytest.mark.parametrize("step_bytes", [0, 10**9], ids=["in steps", "whole"])
async def test_a_long_part_is_read_as_its_tables_game(writer, monkeypatch, step_bytes):
    monkeypatch.setattr(plan, "STEP_BYTES", step_bytes)
    fouls = [{"type": "showdown", "hands": {"an": {"foul": True}, "binh": {"foul": True}}}] * 600
    no_card = {"type": "showdown", "hands": {"an": {"special": "dragon", "cards": ["1x"]}}}
    await post(writer, ("t", [OPEN | {"game": "capsa"}]))

    # Both games have these events.
    assert outline(await post(writer, ("t", [AN, BINH], 2))) == [0]
    [of_chan] = await post(writer, ("t", DRAW, 4))
    [malformed] = await post(writer, ("t", [*fouls, no_card], 4))
    [stored], [retried] = [await post(writer, ("t", fouls, 4)) for _ in "ab"]
    [changed] = await post(writer, ("t", [*fouls[1:], {"type": "close"}], 4))

    assert (of_chan.seq, of_chan.field) == (5, "type")
    assert (malformed.seq, malformed.field) == (604, "hands.an.cards")
    assert (len(stored.rounds), retried.duplicates) == (600, 600)
    assert retried.rounds == stored.rounds
    assert (changed.code, changed.seq) == ("seq_conflict", 603)


@pytest.mark.parametrize("start", [b"[", b'[{"seq": 1},'])
async def test_a_long_array_of_other_things_is_refused_before_it_is_split(
    writer, monkeypatch, start
):
    monkeypatch.delattr(parts, "_undecoded")

    [refusal] = await writer.post_tables(GAME, [("t", Raw(start + b"0," * 100_000 + b"0]"))])

    assert (refusal.code, refusal.field) == ("invalid_request", f"events[{start.count(b'{')}]")


async def test_many_reversals_walk_a_long_pot_once_in_each_slice(world, writer, monkeypatch):
    rounds, walked, evolve = 2_000, [], Pot.evolve
    await post(writer, ("t", [OPEN, AN, BINH, *DRAW * rounds]))
    monkeypatch.setattr(Pot, "evolve", lambda *args: walked.append(evolve(*args)))
    reversals = [Reversal(f"r{n}", table="t", round=2 * n + 2, reason="x") for n in range(1_000)]

    replies, refusal = await writer.post_commands(ADMIN, reversals)

    assert (len(replies), refusal) == (1_000, None)
    assert len(walked) < 15 * len(DRAW) * rounds
    assert max(len(commit.money.entries) for commit in world.database.commits[2:]) == 100
    totals = world.database.rows["entries"][-1]
    assert -totals.adjustments * (rounds - 1) == totals.pot * len(reversals) > 0


async def test_a_slice_looks_back_over_one_long_pot_at_most(world, writer, monkeypatch):
    monkeypatch.setattr(admission, "SLICE_COST", 30)
    await post(writer, *[(table, [OPEN, AN, BINH, *DRAW * 80]) for table in "abc"])
    before = len(world.database.commits)

    reversals = [Reversal(table, table=table, round=2, reason="x") for table in "abc"]
    assert (await writer.post_commands(ADMIN, reversals))[1] is None
    assert outline(await post(writer, *[(t, [{"type": "close"}], 164) for t in "abc"])) == [0] * 3

    assert [len(commit.money.entries) for commit in world.database.commits[before:]] == [1] * 6


async def test_a_slice_takes_back_one_large_batch_at_most(world, writer, monkeypatch):
    monkeypatch.setattr(admission, "SLICE_COST", 30)
    monkeypatch.setattr(commands, "MAX_TRIED_ENTRIES", 50)
    for name in "abc":
        parts = [Deposit(f"{name}{n}", "an", 1) for n in range(20)]
        await writer.post_command(ADMIN, TransferBatch(name, parts))
    before = len(world.database.commits)

    reversals = [Reversal(f"undo-{name}", transfer=name, reason="x") for name in "abc"]
    with pytest.raises(Refusal, match="try fewer"):
        await writer.post_commands(ADMIN, reversals, dry_run=True)
    assert (await writer.post_commands(ADMIN, reversals))[1] is None

    assert [len(commit.money.entries) for commit in world.database.commits[before:]] == [20] * 3


async def test_small_requests_and_other_callers_pass_a_queue_of_large_ones(world, writer):
    chatter = [{"type": "disconnect", "player": "an"}] * 5_000
    large = [asyncio.create_task(post(writer, (f"t{n}", [OPEN, AN, *chatter]))) for n in range(4)]
    await asyncio.sleep(0)

    await post(writer, ("small", [OPEN, AN]))

    assert sum(task.done() for task in large) <= 1
    await writer.post_tables(GAME, encoded([("other", numbered([OPEN, AN, *chatter]))]))
    assert sum(task.done() for task in large) <= 2
    assert outline([answer for task in large for answer in await task]) == [0] * 4
