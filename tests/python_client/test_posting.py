"""How posts share requests, and how each table is numbered."""

import asyncio
import pickle
import unicodedata

import pytest

from chan_ledger_client import Ledger, Refused, Unavailable, batcher, writes
from tests.client import ok, unique
from tests.python_client.given import OPEN, deposit, join, joined, opened
from tests.python_client.relay import Held


async def test_typed_events_and_dicts_settle_a_round(ledger):
    an, binh, table = unique("an"), unique("binh"), ledger.table(unique("t"))
    await ledger.transfer(writes.Deposit(id=unique("d"), player=an, amount=100_000))
    await ledger.transfer(deposit(binh))
    await table.post(writes.ChanOpen(stake=1000), writes.Join(player=an), join(binh))
    await table.post(writes.ChanDeal())
    await table.post(writes.U(player=an, cuoc=["tôm"]), writes.Xuong(player=an, cuoc=["tôm"]))

    preview = await table.post(writes.RoundResult(), dry_run=True)
    reply = await table.post({"type": "round_result"})

    assert (reply.next_seq, reply.duplicates) == (8, 0)
    assert reply.rounds == preview.rounds
    assert reply.rounds[0].net == {an: 3_800, binh: -4_000}
    assert (await ledger.balance(an)).total == 103_800


async def test_a_live_move_is_posted_as_it_comes(ledger):
    table, cards = await opened(ledger), [f"{rank}{suit}" for rank in "23456789" for suit in "mcs"]
    hands = {"an": cards[:20], "binh": cards[:19]}
    await table.post(join("an"), join("binh"), writes.ChanDeal(dealer="an", hands=hands))
    move = (await table.live()).moves[0]

    asked, plain = await asyncio.gather(
        table.post(move.event, live=True), ledger.table(unique("t")).post(OPEN)
    )

    assert (asked.live.turn, plain.live) == ("binh", None)
    assert asked.live == await table.live()


async def test_a_typed_control_tells_null_from_left_out(ledger):
    await ledger.control(writes.OpenAccount(id=unique("c"), player=(an := unique("an"))))
    limit = {"player": an, "kind": "deposit", "period": "day"}
    await ledger.control(writes.SetLimit(id=unique("c"), amount=5, **limit))
    await ledger.control(writes.SetLimit(id=unique("c"), amount=None, **limit), dry_run=True)
    with pytest.raises(Refused, match="limit_reached"):
        await ledger.transfer(deposit(an, 6))


async def test_posts_that_wait_together_share_a_request_and_get_their_own_answers(ledger, relay):
    tables = [ledger.table(unique("t")) for _ in range(50)]
    await asyncio.gather(*(table.post(OPEN) for table in tables))
    moves = [join(f"p{n}") if n % 7 else {"type": "leave", "player": "who"} for n in range(50)]

    posts = (table.post(move) for table, move in zip(tables, moves, strict=True))
    answers = await asyncio.gather(*posts, return_exceptions=True)

    assert relay.posted == [[table.id for table in tables]] * 2
    assert len(relay.requests) == 2
    for n, answer in enumerate(answers):
        assert answer.stacks == {f"p{n}": 0} if n % 7 else answer.code == "not_seated"


async def test_a_post_does_not_wait_for_a_request_of_other_tables(ledger, relay):
    relay.mishaps.append(held := Held())
    slow = asyncio.create_task(opened(ledger))
    await held.stored.wait()
    await opened(ledger)
    assert not slow.done()
    held.release.set()
    await slow


async def test_a_crowd_is_cut_into_requests_that_the_ledger_takes(ledger, relay, monkeypatch):
    monkeypatch.setattr(batcher, "MAX_EVENTS", 4)
    posts = (ledger.table(unique("t")).post(OPEN, join("an")) for _ in range(25))
    assert {reply.next_seq for reply in await asyncio.gather(*posts)} == {3}
    assert sorted(map(len, relay.posted)) == [1] + [2] * 12


async def test_a_table_keeps_the_order_of_its_calls_past_a_refusal(ledger):
    table_id = unique("bàn")
    events = [OPEN, join("an"), join("an"), join("binh"), {"type": "dance"}, join("chi")]
    # Each call has a handle of its own, and half of them spell the id with separate accents.
    spellings = [unicodedata.normalize(form, table_id) for form in ("NFC", "NFD") * 3]

    posts = (ledger.table(name).post(e) for name, e in zip(spellings, events, strict=True))
    answers = await asyncio.gather(*posts, return_exceptions=True)

    outcomes = [a.code if isinstance(a, Refused) else a.next_seq for a in answers]
    assert outcomes == [2, 3, "already_seated", 4, "invalid_request", 5]
    assert await joined(ledger.table(table_id)) == ["an", "binh", "chi"]
    assert pickle.loads(pickle.dumps(answers[4])).field == "type"


@pytest.mark.parametrize(
    ("table_id", "event", "error"),
    [
        ("", OPEN, Refused),
        ("t" * 65, OPEN, Refused),
        ("a/b", OPEN, Refused),
        ("\ud800", OPEN, ValueError),
        ("t", OPEN | {"stake": object()}, TypeError),
        ("t", OPEN | {"rules": "x" * 5 * 2**20}, Refused),
        ("t", [OPEN], ValueError),
        ("t", {}, ValueError),
    ],
    ids=["no id", "long id", "slash", "surrogate", "not JSON", "too large", "a list", "empty"],
)
async def test_a_post_that_cannot_be_sent_fails_no_other(shared, api, table_id, event, error):
    async with Ledger(shared.url, api.key) as ledger:
        posts = [ledger.table(unique("t")).post(OPEN) for _ in range(4)]
        posts.insert(1, ledger.table(table_id).post(event))
        answers = await asyncio.gather(*posts, return_exceptions=True)
    assert isinstance(answers.pop(1), error)
    assert [reply.next_seq for reply in answers] == [2] * 4


async def test_a_restarted_server_carries_on_and_pays_an_unanswered_event_once(ledger, shared, api):
    an, table = unique("an"), ledger.table(unique("t?#%"))
    await ledger.transfer(deposit(an))
    await table.post(OPEN | {"score_only": False}, join(an) | {"buy_in": 50_000})
    top_up = {"type": "top_up", "player": an, "amount": 1_000}
    await table.post(top_up, top_up)

    async with Ledger(shared.url, api.key) as restarted:
        assert (await restarted.table(table.id).post(top_up)).next_seq == 6
    async with Ledger(shared.url, api.key) as restarted:
        assert (await restarted.table(table.id).post(top_up, seq=3)).duplicates == 1
        reply = await restarted.table(table.id).post(top_up)

    assert (reply.next_seq, reply.duplicates, reply.stacks) == (7, 0, {an: 54_000})


async def test_an_open_that_is_sent_again_does_not_wind_the_table_back(ledger, shared, api):
    await (table := await opened(ledger)).post(join("an"))
    async with Ledger(shared.url, api.key) as restarted:
        assert (await restarted.table(table.id).post(OPEN)).duplicates == 1
        assert (await restarted.table(table.id).post(join("binh"))).next_seq == 4


async def test_a_table_that_was_never_opened_says_so(ledger):
    table = ledger.table(unique("t"))
    with pytest.raises(Refused, match="not_open"):
        await table.post(join("an"))
    assert (await table.post(OPEN)).next_seq == 2


async def test_the_caller_is_told_of_another_writer_and_can_then_go_on(ledger, api):
    table = await opened(ledger)
    ok(api.events(table.id, [{"seq": 2, **join("stranger")}]))
    with pytest.raises(Refused, match="seq_conflict"):
        await table.post(join("an"))
    assert (await table.post(join("an"))).next_seq == 4


async def test_a_call_cancelled_before_it_is_sent_stores_nothing(ledger):
    table = await opened(ledger)
    first, second, third = (asyncio.create_task(table.post(join(p))) for p in "abc")
    await asyncio.sleep(0)
    first.cancel()
    second.cancel()
    assert (await third).next_seq == 3
    assert await joined(table) == ["c"]


async def test_a_call_cancelled_in_flight_leaves_every_table_in_step(ledger, relay):
    table, other = await opened(ledger), await opened(ledger)
    relay.mishaps.append(held := Held())
    cancelled, beside = (asyncio.create_task(each.post(join("an"))) for each in (table, other))
    await held.stored.wait()
    cancelled.cancel()
    following = asyncio.create_task(table.post(join("binh")))
    held.release.set()
    assert [(await beside).next_seq, (await following).next_seq] == [3, 4]


@pytest.mark.parametrize("wait", [True, False])
async def test_closing_leaves_no_caller_waiting(ledger, relay, wait):
    relay.mishaps.append(held := Held())
    table = ledger.table(unique("t"))
    posts = asyncio.gather(table.post(OPEN), table.post(join("an")), return_exceptions=True)
    await held.stored.wait()
    held.release.set()
    await ledger.close(wait=wait)
    outcomes = [a.code if isinstance(a, Unavailable) else a.next_seq for a in await posts]
    assert outcomes == ([2, 3] if wait else ["closed", "closed"])
    with pytest.raises(Unavailable, match="closed"):
        await table.post(join("binh"))
