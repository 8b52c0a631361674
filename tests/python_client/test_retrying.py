"""How the client rides out a service that comes and goes."""

import asyncio
import time

import pytest
from aiohttp import web

from chan_ledger_client import Ledger, Refused, Unavailable, UnexpectedReply
from tests.client import numbered, unique
from tests.python_client.given import OPEN, deposit, join, joined, opened
from tests.python_client.relay import (
    Held,
    answers,
    database_is_away,
    deaf_url,
    first_part_is_away,
    reply_is_lost,
    request_is_lost,
)


@pytest.fixture
async def impatient(relay, api):
    async with Ledger(relay.url, api.key, retry_for_s=0) as ledger:
        yield ledger


async def test_the_same_request_is_sent_until_it_is_answered(ledger, relay):
    relay.mishaps += [database_is_away(), answers(502, text="Bad Gateway"), reply_is_lost]
    table = ledger.table(unique("t"))
    first, second = await asyncio.gather(table.post(OPEN), table.post(join("an")))
    assert [request for request in relay.requests[:4] if request != relay.requests[0]] == []
    assert (first.duplicates, second.next_seq) == (1, 3)


async def test_a_transfer_whose_reply_is_lost_is_paid_once(ledger, relay):
    relay.mishaps.append(reply_is_lost)
    assert (await ledger.transfer(deposit(an := unique("an"), 7))).duplicate
    assert (await ledger.balance(an)).wallet == 7


async def test_it_waits_as_long_as_it_is_asked_to(ledger, relay):
    relay.mishaps.append(database_is_away(**{"Retry-After": "1"}))
    started = time.monotonic()
    await opened(ledger)
    assert time.monotonic() - started >= 1


async def test_only_the_part_that_failed_is_sent_again(ledger, relay):
    relay.mishaps.append(first_part_is_away)
    first, second = await asyncio.gather(opened(ledger), opened(ledger))
    assert relay.posted == [[first.id, second.id], [first.id]]


async def test_a_post_that_breaks_the_ledger_fails_no_other(impatient, relay):
    async def breaks_on_one_table(request, forward):
        if b"poison" not in await request.read():
            return await forward()
        problem = {"status": 500, "code": "internal_error", "detail": "a fault"}
        return web.json_response(problem, status=500, content_type="application/problem+json")

    relay.mishaps += [breaks_on_one_table] * 9
    posts = (impatient.table(unique(name)).post(OPEN) for name in ("a", "poison", "b", "c"))
    a, poison, b, c = await asyncio.gather(*posts, return_exceptions=True)
    assert (a.next_seq, poison.code, b.next_seq, c.next_seq) == (2, "internal_error", 2, 2)


async def test_a_log_keeps_its_order_when_an_early_part_fails(ledger, relay):
    relay.mishaps.append(first_part_is_away)
    table = unique("t")
    replies = await ledger.post_many((table, [event]) for event in numbered([OPEN, join("an")]))
    assert [reply.next_seq for reply in replies] == [2, 3]


async def test_it_moves_to_an_instance_that_answers_and_stays_there(shared, relay, api):
    relay.mishaps.append(Held())
    with deaf_url() as deaf:
        async with Ledger([deaf, relay.url, shared.url], api.key, timeout_s=0.5) as ledger:
            table = await opened(ledger)
    assert relay.posted[0] == [table.id]

    with deaf_url() as deaf:
        async with Ledger([deaf, relay.url], api.key, retry_for_s=0) as ledger:
            failures = await asyncio.gather(*map(ledger.balance, "ab"), return_exceptions=True)
            assert [failure.code for failure in failures] == ["unreachable"] * 2
            await opened(ledger)
            await opened(ledger)


async def test_a_refusal_is_not_tried_again(relay):
    async with Ledger(relay.url, "clk_unknown") as ledger:
        with pytest.raises(Refused, match="unauthorized"):
            await opened(ledger)
    assert len(relay.requests) == 1


@pytest.mark.parametrize("mishap", [reply_is_lost, request_is_lost])
async def test_after_it_gives_up_the_same_event_can_be_posted_again(impatient, relay, mishap):
    table = await opened(impatient)
    relay.mishaps.append(mishap)
    posts = (table.post(join(player)) for player in ("an", "binh"))
    failures = await asyncio.gather(*posts, return_exceptions=True)
    assert [type(failure) for failure in failures] == [Unavailable] * 2

    assert (await table.post(join("an"))).next_seq == 3
    assert await joined(table) == ["an"]


async def test_a_cancelled_call_that_is_never_answered_leaves_the_table_in_step(impatient, relay):
    table, other = await opened(impatient), await opened(impatient)

    async def cancelled_and_lost(request, forward):
        cancelled.cancel()
        return await reply_is_lost(request, forward)

    relay.mishaps.append(cancelled_and_lost)
    cancelled, beside = (asyncio.create_task(each.post(join("an"))) for each in (table, other))
    with pytest.raises(Unavailable):
        await beside
    assert (await table.post(join("binh"))).next_seq == 4


@pytest.mark.parametrize(
    "mishap",
    [
        answers(200, text="<html>"),
        answers(200, text='{"tables": []}'),
        answers(200, text='{"tables": [{}]}'),
        answers(302, headers={"Location": "/sign-in"}),
    ],
)
async def test_an_answer_that_is_not_a_ledgers_is_named_as_such(ledger, relay, mishap):
    relay.mishaps.append(mishap)
    with pytest.raises(UnexpectedReply):
        await opened(ledger)
    assert len(relay.requests) == 1


@pytest.mark.parametrize("status", range(520, 525))
@pytest.mark.parametrize("kind", ["text/html", "application/problem+json"])
async def test_a_proxy_that_lost_its_server_is_passed_over(shared, relay, api, status, kind):
    relay.instead = answers(status, text='{"title": "no origin"}', content_type=kind)
    async with Ledger([relay.url, shared.url], api.key) as ledger:
        await opened(ledger)
    assert len(relay.requests) == 1


async def test_open_feeds_hold_up_no_call(shared, api):
    async with Ledger(shared.url, api.key, retry_for_s=0) as ledger:
        entry = (await ledger.transfer(deposit(an := unique("an"), 7))).entry
        feeds = [ledger.feed(entry - 1) for _ in range(110)]
        async with asyncio.timeout(60):
            assert {first.entry for first in await asyncio.gather(*map(anext, feeds))} == {entry}
        assert (await ledger.balance(an)).wallet == 7
        await asyncio.gather(*(feed.aclose() for feed in feeds))
