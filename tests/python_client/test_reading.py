"""Lists, the feed, other routes, and the blocking form."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from datetime import UTC, datetime, timedelta, timezone
from itertools import islice

import pytest
from aiohttp import web

from chan_ledger_client import BlockingLedger, Ledger, LedgerError, Refused, Unavailable
from tests.client import unique
from tests.python_client.given import OPEN, deposit, join


async def test_a_list_is_read_page_after_page_with_its_filter(ledger, relay):
    club = unique("hội")
    await ledger.transfer_many([deposit(f"{club}-{n}", n + 1) for n in range(5)])
    relay.requests.clear()

    balances = [balance async for balance in ledger.balances(prefix=club, limit=2)]

    assert [balance.wallet for balance in balances] == [1, 2, 3, 4, 5]
    assert len(relay.requests) == 3
    two = ledger.balances(player=[f"{club}-0", f"{club}-4"])
    assert [balance.wallet async for balance in two] == [1, 5]


async def test_a_time_keeps_its_offset(shared, api):
    api.deposit(an := unique("An #1"), 5)
    soon = datetime.now(timezone(timedelta(hours=7))) + timedelta(minutes=1)
    async with Ledger(shared.url, api.key) as ledger:
        assert (await ledger.balance(an, as_of=soon)).wallet == 5
        assert [entry async for entry in ledger.entries(player=an, from_=soon)] == []
        assert [e async for e in ledger.entries(player=an, from_=datetime(2020, 1, 1, tzinfo=UTC))]


async def test_many_transfers_stop_at_the_first_refusal(ledger):
    an = unique("an")
    withdrawal = deposit(an, 6) | {"type": "withdrawal"}
    paid, refused = await ledger.transfer_many([deposit(an, 5), withdrawal, deposit(an, 7)])
    assert (paid.duplicate, refused.code) == (False, "insufficient_funds")
    assert (await ledger.balance(an)).wallet == 5


async def test_the_feed_resumes_after_a_line_that_was_cut_short(shared, relay, api):
    first, *_ = wanted = [api.deposit(unique("an"), 1)["entry"] for _ in range(3)]
    whole = api.get(f"/v1/entries/{first}").content

    async def breaks_off(_):
        body = b': heartbeat\n\ndata: %b\n\ndata: {"entry":' % whole
        return web.Response(body=body, content_type="text/event-stream")

    relay.instead = breaks_off
    async with (
        Ledger([relay.url, shared.url], api.key) as ledger,
        aclosing(ledger.feed(after=first - 1)) as feed,
    ):
        assert [(await anext(feed)).entry for _ in wanted] == wanted


async def test_the_feed_does_not_go_on_from_an_entry_that_a_restore_has_lost(shared, relay, api):
    first, _ = [api.deposit(unique("an"), 1)["entry"] for _ in range(2)]
    lost = api.read(f"/v1/entries/{first}") | {"hash": "0" * 64}

    async def before_the_restore(_):
        return web.Response(text=f"data: {json.dumps(lost)}\n\n", content_type="text/event-stream")

    relay.instead = before_the_restore
    async with Ledger([relay.url, shared.url], api.key) as ledger:
        feed = ledger.feed(after=first - 1)
        last = await anext(feed)
        for carried_on in (feed, ledger.feed(after=last)):
            with pytest.raises(LedgerError, match=f"a restore has lost entry {first};"):
                await anext(carried_on)


async def test_a_file_is_uploaded_as_it_is(ledger, relay):
    async def echo(request):
        seen = [request.content_type, request.query_string, await request.text()]
        return web.json_response(seen, status=202)

    relay.instead = echo
    upload = {"body": "tên,số\n".encode(), "content_type": "text/csv"}
    response = await ledger.request("POST", "/v1/x", query={"dry_run": True, "a": None}, **upload)
    assert (response.status, response.json()) == (202, ["text/csv", "dry_run=true", "tên,số\n"])


def test_threads_share_a_blocking_client_which_leaves_nothing_running(shared, api):
    an = unique("an")
    with BlockingLedger(shared.url, api.key) as ledger, ThreadPoolExecutor(4) as threads:
        (table := ledger.table(unique("t"))).post(OPEN)
        replies = threads.map(table.post, map(join, "abcd"))
        assert sorted(reply.next_seq for reply in replies) == [3, 4, 5, 6]
        with pytest.raises(Refused, match="already_open"):
            table.post(OPEN)
        assert len(list(table.events(limit=2))) == 5

        entry = ledger.transfer(deposit(an, 5)).entry
        feed = ledger.feed(entry - 1)
        assert [each.postings[0].player for each in islice(feed, 1)] == [an]
    assert "chan-ledger-client" not in [thread.name for thread in threading.enumerate()]
    with pytest.raises(Unavailable, match="closed"):
        ledger.balance(an)


@pytest.mark.parametrize(
    ("url", "key"), [("ledger:8000", "k"), ([], "k"), ("http://127.0.0.1", "khoá")]
)
def test_a_bad_url_or_key_is_refused_at_once(url, key):
    with pytest.raises(ValueError, match=r"URL|key"):
        Ledger(url, key)
