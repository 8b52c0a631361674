"""A real primary, and a synchronous standby that takes over while the bots play."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from tests.client import ok, refused
from tests.faults.storm import storm_over
from tests.nodes import Node, url_of
from tests.rig import Database, Postgres, wait_until

DEPOSIT = {"id": "d1", "type": "deposit", "player": "an", "amount": 100}
AWAITING_THE_STANDBY = """
    select from pg_stat_activity where wait_event = 'SyncRep' and query !~ 'emit_message'
"""


@pytest.fixture
def pair():
    with Node() as primary, Node(copy_of=primary) as standby:
        standby.configure(primary_conninfo=f"host={primary.folder} user=postgres")
        (standby.folder / "standby.signal").touch()
        primary.configure(synchronous_standby_names="*")
        yield primary.start(), standby.start()


@pytest.fixture
def ledger(pair):
    return Postgres(pair[0].url).database()


async def primary_dies(storm):
    primary, standby = storm.nodes
    await asyncio.to_thread(primary.crash)
    await asyncio.to_thread(standby.promote)


async def primary_is_left_read_only(storm):
    """No connection drops, so the service has to notice for itself."""
    primary, standby = storm.nodes
    await asyncio.to_thread(primary.change, "default_transaction_read_only", "on")
    await asyncio.to_thread(standby.promote)


async def primary_freezes(storm):
    """It is first in the URL, and takes every new connection without ever answering."""
    primary, standby = storm.nodes
    primary.freeze()
    await asyncio.to_thread(standby.promote)


@pytest.mark.parametrize("failover", [primary_dies, primary_is_left_read_only, primary_freezes])
async def test_writes_resume_on_the_standby_and_none_is_lost(pair, ledger, tmp_path, failover):
    async with storm_over(ledger, pair, tmp_path) as storm:
        await storm.progress(50)
        await storm.suffer(failover)
        for instance in storm.instances:
            while (await storm.callers.http.get(instance.url + "/readyz")).is_error:
                await storm.progress()


def test_a_write_that_the_standby_lacks_is_not_acknowledged_even_as_a_duplicate(
    pair, ledger, serve
):
    """A primary that restarts shows commits for which it was still awaiting the standby."""
    primary, standby = pair
    api = serve(Database(url_of(primary.folder, standby.folder, database=ledger.name))).api
    api.deposit("binh", 1)
    standby.crash()
    with ThreadPoolExecutor(1) as thread:
        first = thread.submit(api.post, "/v1/transfers", json=DEPOSIT)
        wait_until(lambda: primary.sql(AWAITING_THE_STANDBY))
        primary.crash()
        refused(first.result(), 503, "database_unavailable")
    primary.start()
    assert ledger.sql("select from entries where transfer_id = 'd1'")
    refused(api.get("/v1/entries"), 503, "database_unavailable")

    standby.start()
    wait_until(lambda: api.get("/readyz").is_success)
    assert ok(api.post("/v1/transfers", json=DEPOSIT))["duplicate"]


@pytest.mark.parametrize(
    "spelling",
    [
        "postgresql://postgres@{dead}:1,{live}:5432/postgres",
        "postgresql://postgres@/postgres?host={dead},{live}&port=1,5432",
        "postgresql:///postgres?user=postgres&host={dead},{live}",
    ],
)
def test_servers_may_be_listed_in_any_way_that_libpq_allows(node, tmp_path, spelling):
    folders = {"dead": quote(str(tmp_path), safe=""), "live": quote(str(node.folder), safe="")}
    database = Database(spelling.format(**folders))
    assert database.run(lambda connection: connection.fetchval("select 1")) == 1
