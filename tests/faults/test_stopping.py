"""SIGTERM, and the death of one worker among several."""

import asyncio
import os
import signal

import asyncpg
import httpx
import pytest

from tests.client import Client, ok
from tests.faults.crowd import crowd, request
from tests.nodes import children_of
from tests.rig import wait_until

WAITING_FOR_THE_HEAD = """
    select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'
"""


@pytest.mark.parametrize("workers", [1, 2])
async def test_sigterm_answers_what_was_accepted_ends_the_feeds_and_exits(serve, ledger, workers):
    service = serve(ledger, "--workers", workers)
    api = service.api
    api.deposit("an", 100)
    deposit = {"id": "last", "type": "deposit", "player": "an", "amount": 1}
    blocker = await asyncpg.connect(ledger.url)
    await blocker.execute("begin; select from journal_head for update")
    with api.stream("GET", "/v1/entries/stream") as feed:
        async with crowd(service.url, 1) as send:
            [answer] = send([request("/v1/transfers", api.key, deposit)])
            await asyncio.to_thread(wait_until, lambda: ledger.sql(WAITING_FOR_THE_HEAD))
            service.process.terminate()
            feed.read()  # raises if the stream is cut rather than ended
            assert not answer.done()
            await blocker.close()
            assert (await answer).body["entry"] == 2
    assert service.process.wait(60) == 0
    assert '"level":"error"' not in service.log
    with pytest.raises(httpx.ConnectError):
        api.get("/healthz")


def test_sigterm_does_not_wait_for_a_frozen_database(serve, ledger, node):
    service = serve(ledger)
    service.api.deposit("an", 100)
    node.freeze()
    try:
        assert service.stop() == 0
    finally:
        node.thaw()


def test_workers_that_are_killed_are_replaced(serve, ledger):
    service = serve(ledger, "--workers", 2)
    service.api.deposit("an", 100)
    for pid in children_of(service.process.pid):
        os.kill(pid, signal.SIGKILL)
    with Client(service.url, service.api.key) as api:
        ok(api.transfer("withdrawal", player="an", amount=100))
