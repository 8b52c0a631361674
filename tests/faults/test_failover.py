"""A real primary, and a synchronous standby that takes over while the bots play."""

import asyncio
from contextlib import closing

import asyncpg
import pytest

from service.settings import SetupError
from service.store.connection import Database as ServiceDatabase
from service.store.connection import Unavailable
from service.store.health import has_only_asynchronous_standbys
from tests.client import ok, refused
from tests.faults.storm import storm_over
from tests.nodes import Node, url_of
from tests.rig import Database, Postgres, wait_until

DEPOSIT = {"id": "d1", "type": "deposit", "player": "an", "amount": 100}
AWAITING_THE_STANDBY = """
    select pid from pg_stat_activity where wait_event = 'SyncRep' and query !~ 'emit_message'
"""
AWAITING_THE_HEAD = "select from pg_stat_activity where wait_event = 'relation'"
CANCEL_THE_WAIT = f"select pg_cancel_backend(pid) from ({AWAITING_THE_STANDBY}) waiting"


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


async def deposit_without_the_standby(api, pair, ledger):
    """The request, which is still running. It began while the service had its lease."""
    primary, standby = pair
    blocker = await asyncpg.connect(ledger.url)
    await blocker.execute("begin; lock table journal_head in exclusive mode")
    request = asyncio.create_task(asyncio.to_thread(api.post, "/v1/transfers", json=DEPOSIT))
    await asyncio.to_thread(wait_until, lambda: primary.sql(AWAITING_THE_HEAD))
    standby.crash()
    blocker.terminate()
    wait_until(lambda: primary.sql(AWAITING_THE_STANDBY))
    return request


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


async def test_a_write_that_the_standby_lacks_is_not_acknowledged_even_as_a_duplicate(
    pair, ledger, serve
):
    """A primary that restarts shows commits for which it was still awaiting the standby."""
    primary, standby = pair
    api = serve(Database(url_of(primary.folder, standby.folder, database=ledger.name))).api
    api.deposit("binh", 1)
    first = await deposit_without_the_standby(api, pair, ledger)
    primary.crash()
    refused(await first, 503, "database_unavailable")
    primary.start()
    assert ledger.sql("select from entries where transfer_id = 'd1'")
    refused(api.get("/v1/entries"), 503, "database_unavailable")

    standby.start()
    wait_until(lambda: api.get("/readyz").is_success)
    assert ok(api.post("/v1/transfers", json=DEPOSIT))["duplicate"]


def test_the_service_warns_of_an_asynchronous_standby(pair, ledger, serve):
    assert not ledger.run(has_only_asynchronous_standbys)
    pair[0].change("synchronous_standby_names", "")
    service = serve(ledger)
    wait_until(lambda: "a failover could lose acknowledged writes" in service.log)


async def test_no_setting_hides_that_the_standby_lacks_a_commit(pair, ledger, serve):
    primary, _ = pair
    ledger.sql(f"alter database {ledger.name} set client_min_messages = error")
    api = serve(ledger).api
    api.deposit("binh", 1)
    request = await deposit_without_the_standby(api, pair, ledger)
    primary.sql(CANCEL_THE_WAIT)
    refused(await request, 503, "database_unavailable")

    command = asyncio.create_task(asyncio.to_thread(ledger.key))
    await asyncio.to_thread(wait_until, lambda: primary.sql(CANCEL_THE_WAIT))
    with pytest.raises(SetupError, match="its standby has not confirmed it"):
        await command


async def read_refusals(connection):
    return await connection.fetchval("select refusals from journal_head")


async def find_nothing(connection):
    raise LookupError(await read_refusals(connection))


async def test_a_primary_that_is_made_read_only_answers_no_further_read(node, databases):
    """It has no standby, so only the setting shows that it may have been replaced."""
    url = databases.database().url
    with closing(ServiceDatabase(url)) as one, closing(ServiceDatabase(url)) as other:
        assert [await one.run(read_refusals), await other.run(read_refusals)] == [0, 0]
        node.change("default_transaction_read_only", "on")
        try:
            for database, read in ((one, read_refusals), (other, find_nothing)):
                with pytest.raises(Unavailable):
                    await database.run(read)
        finally:
            node.change("default_transaction_read_only", "off")


@pytest.mark.own_database
async def test_a_replaced_primary_that_nobody_fenced_gives_no_stale_read(pair, ledger, monkeypatch):
    """One instance reaches only the new primary. The other is still connected to the old one."""
    primary, standby = pair
    behind = ServiceDatabase(url_of(primary.folder, standby.folder, database=ledger.name))
    ahead = ServiceDatabase(url_of(standby.folder, database=ledger.name))
    with closing(behind), closing(ahead):
        await behind.check()
        assert await behind.run(read_refusals) == 0
        standby.promote()
        sql = "update journal_head set refusals = 1"
        await ahead.connection().run(lambda connection: connection.execute(sql))
        monkeypatch.setattr("service.store.connection.session.PROMPT_S", 1)
        with pytest.raises(Unavailable):
            await behind.run(read_refusals)
        assert await behind.run(read_refusals) == 1
