"""What requests share: a commit, a worker's memory, and its view of the database."""

import asyncio

import msgspec
import pytest

from domain.ledger.transfers import Deposit
from service import batcher
from service.access.roles import Caller
from service.settings import Settings
from service.wiring import CHECK_EVERY_S, Ledger
from tests.api.scenes import win
from tests.client import numbered
from tests.rig import wait_until

ADMIN = Caller(1, "admin", "admin")
OPEN = {"type": "open", "game": "chan", "stake": 1_000}
JOINS = [{"type": "join", "player": player, "buy_in": 50_000} for player in ("an", "binh")]


@pytest.fixture
async def ledger(database):
    ledger = Ledger(database.url, Settings())
    async with ledger.running():
        yield ledger


def part(table, events, first=1):
    return table, msgspec.Raw(msgspec.json.encode(numbered(events, first)))


async def deposit(ledger, name, players, amount=1_000_000):
    deposits = [Deposit(id=f"{name}-{p}", player=p, amount=amount) for p in players]
    assert (await ledger.writer.post_commands(ADMIN, deposits))[1] is None


async def test_a_retry_of_what_another_instance_paid_out_is_a_duplicate(ledger, database):
    other, ending = Ledger(database.url, Settings()), [{"type": "round_result"}, {"type": "close"}]
    async with other.running():
        await deposit(other, "first", ["an", "binh"])
        await other.writer.post_table(ADMIN, *part("t", [OPEN, *JOINS]))
        await ledger.writer.post_table(ADMIN, *part("t", [{"type": "deal"}], 4))
        await other.writer.post_table(ADMIN, *part("t", ending, 5))
    # Now its books are up to date and it knows of no rival, but its table is behind.
    await deposit(ledger, "second", ["chi"])

    assert (await ledger.writer.post_table(ADMIN, *part("t", ending, 5))).duplicates == 2


async def test_two_requests_with_the_same_tables_in_opposite_orders_both_end(ledger):
    await deposit(ledger, "first", ["an", "binh"])

    def request(*tables):
        opened = [part(table, [OPEN, *JOINS]) for table in tables]
        return ledger.writer.post_tables(
            ADMIN, opened + [part(table, win("an"), 4) for table in tables]
        )

    async with asyncio.timeout(60):
        first, second = await asyncio.gather(request("a", "b"), request("b", "a"))

    assert [reply.duplicates for reply in first + second] == [0, 0, 0, 0, 3, 3, 4, 4]
    assert [reply.stacks["an"] for reply in first] == [50_000, 50_000, 69_000, 69_000]


async def test_large_requests_do_not_pile_up_in_one_commit(ledger, database, monkeypatch):
    monkeypatch.setattr(batcher, "MAX_BATCH_WEIGHT", 100)

    await asyncio.gather(*(deposit(ledger, n, map(str, range(50))) for n in range(6)))

    commits = database.sql("select count(*) from entries group by xmin::text")
    assert [entries for (entries,) in commits] == [100, 100, 100]


async def test_a_worker_comes_back_after_finding_a_database_half_restored(ledger, database):
    database.sql("alter table journal_head rename to missing")
    ledger.database.is_down = True
    await asyncio.sleep(CHECK_EVERY_S * 1.5)
    assert not await ledger.is_ready()

    database.sql("alter table missing rename to journal_head")

    await asyncio.to_thread(wait_until, lambda: not ledger.database.is_down)
    assert await ledger.is_ready()
