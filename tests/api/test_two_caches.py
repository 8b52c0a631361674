"""Two instances cache the same wallets. Each must see what the other has done to them."""

import asyncio

import asyncpg
import pytest

from service.store.log import journal
from tests.client import ok, refused, unique

FROM_THE_END = "delete from recent_batches using journal_head where length = entry + refusals - {}"
LOSSES = {
    "nothing": None,
    "everything": "delete from recent_batches",
    "the last": FROM_THE_END.format(0),
    "an earlier one": FROM_THE_END.format(1),
}


@pytest.mark.parametrize("lost", LOSSES)
def test_a_wallet_is_spent_once_whatever_news_of_it_is_lost(shared, twin, lost):
    player, other, first, second = unique("an"), unique("binh"), shared.api, twin.api
    for api in (first, second, first, second, first):
        api.deposit(player, 10)
    ok(second.transfer("withdrawal", player=player, amount=45))
    second.deposit(other, 1)
    if LOSSES[lost]:
        shared.database.sql(LOSSES[lost])
    refused(first.transfer("withdrawal", player=player, amount=6), 422, "insufficient_funds")
    ok(first.transfer("withdrawal", player=player, amount=5))


def test_a_new_account_and_its_freeze_reach_the_other_cache(shared, twin):
    player, first, second = unique("an"), shared.api, twin.api
    for api in (first, second):
        api.deposit(unique("binh"), 1)
    assert first.transfer("withdrawal", player=player, amount=1).status_code != 200
    second.deposit(player, 10)
    ok(first.transfer("withdrawal", player=player, amount=1))
    ok(second.control("freeze", player=player, reason="Under review"))
    assert first.transfer("withdrawal", player=player, amount=1).json()["code"] == "account_frozen"


async def test_a_writer_that_waits_for_the_lock_hears_of_the_batch_that_held_it(database):
    holder, waiter = [await asyncpg.connect(database.url) for _ in range(2)]
    known = await journal.head(waiter)
    async with holder.transaction():
        await holder.execute("update journal_head set entry = 1")
        waiting = asyncio.create_task(journal.lock_head(waiter, known))
        while not await holder.fetch("select from pg_locks where not granted"):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        await holder.execute("insert into recent_batches values (1, 'news')")
    head, _, batches = await waiting
    assert (head.entry, batches) == (1, [b"news"])
    await asyncio.gather(holder.close(), waiter.close())
