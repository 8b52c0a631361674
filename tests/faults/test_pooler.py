"""The ledger behind a real PgBouncer, and how many connections it holds."""

import asyncio
import os
import shutil
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import asyncpg
import pytest

from service.settings import SetupError
from service.store.connection import Database, Unavailable, connected, pool
from tests import rig
from tests.client import ok
from tests.nodes import PORT, url_of

PGBOUNCER = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
SESSIONS = """
    select from pg_stat_activity
    where datname = current_database() and application_name = 'chan-ledger serve'
"""


@contextmanager
def pgbouncer(node, ledger, folder=None, **settings):
    """The URL of `ledger` through a new PgBouncer, which listens on no network."""
    if not PGBOUNCER:
        pytest.skip("PgBouncer is not installed")
    owner = node.folder.stat()
    with tempfile.TemporaryDirectory(prefix="chan-ledger-pooler-", dir="/tmp") as made:
        os.chown(made, owner.st_uid, owner.st_gid)
        folder = Path(folder or made)
        settings = {"unix_socket_dir": folder, "listen_port": PORT, "auth_type": "any"} | settings
        lines = ["[databases]", f"* = host={node.folder} port={PORT} user=postgres", "[pgbouncer]"]
        lines += [f"{name} = {value}" for name, value in settings.items()]
        (configuration := Path(made, "pgbouncer.ini")).write_text("\n".join(lines) + "\n")
        process = subprocess.Popen([PGBOUNCER, configuration], user=owner.st_uid)
        try:
            socket = folder / f".s.PGSQL.{PORT}"
            rig.wait_until(lambda: socket.exists() or process.poll() is not None)
            yield url_of(folder, database=ledger.name)
        finally:
            process.kill()
            process.wait()
            socket.unlink(missing_ok=True)


def select_one(connection):
    return connection.fetchval("select 1")


@pytest.mark.parametrize(
    "settings",
    [
        {"pool_mode": "transaction"},
        {"pool_mode": "transaction", "server_round_robin": 1},
        {"pool_mode": "statement"},
    ],
    ids=str,
)
async def test_a_pooler_that_shares_sessions_is_refused_however_busy(node, ledger, settings):
    async def keep_busy(client):
        while True:
            await client.execute("select pg_sleep(random() / 1000)")

    with pgbouncer(node, ledger, **settings) as url:
        clients, tasks = [], []
        try:
            for _ in range(4):
                for _ in range(3):
                    with pytest.raises(SetupError, match="set pool_mode = session"):
                        async with connected(url):
                            pass
                with closing(Database(url)) as database, pytest.raises(Unavailable):
                    await database.run(select_one)
                clients.append(await asyncpg.connect(url))
                tasks.append(asyncio.create_task(keep_busy(clients[-1])))
        finally:
            for client in clients:
                client.terminate()
            await asyncio.gather(*tasks, return_exceptions=True)


async def test_a_pooler_that_comes_back_in_transaction_mode_is_noticed(node, ledger):
    folder = node.folder / "pooler"
    folder.mkdir(exist_ok=True)
    shutil.chown(folder, node.folder.stat().st_uid)
    with closing(Database(url_of(folder, database=ledger.name))) as database:
        with pgbouncer(node, ledger, folder):
            assert await database.run(select_one) == 1
        with pgbouncer(node, ledger, folder, pool_mode="transaction"):
            for _ in range(2):
                with pytest.raises(Unavailable):
                    await database.run(select_one)


async def test_the_service_works_in_session_mode_on_two_connections(node, ledger, serve):
    key = ledger.key()
    with pgbouncer(node, ledger, default_pool_size=2) as url:
        service = serve(rig.Database(url))
        with rig.Client(service.url, key) as api:
            await asyncio.gather(*(asyncio.to_thread(api.deposit, "an", 1) for _ in range(8)))
            assert api.balance("an")["wallet"] == 8
            assert len(ok(api.get("/v1/entries"))["items"]) == 8
            ok(api.get("/readyz"))
        service.stop()


async def test_a_full_pooler_fails_the_check_until_it_has_room(node, ledger):
    async def is_ready():
        try:
            await database.check()
        except Unavailable:
            return False
        return True

    with pgbouncer(node, ledger, default_pool_size=3) as url, closing(Database(url)) as database:
        assert await is_ready()
        stranger, finish = await asyncpg.connect(url), asyncio.Event()
        await select_one(stranger)
        slow = asyncio.create_task(database.run(lambda _: finish.wait()))
        waiting = asyncio.create_task(database.run(select_one))
        async with asyncio.timeout(10):
            while await is_ready():  # noqa: ASYNC110
                await asyncio.sleep(0.05)
        assert not waiting.done()

        stranger.terminate()
        async with asyncio.timeout(10):
            while not await is_ready():  # noqa: ASYNC110
                await asyncio.sleep(0.05)
        assert await waiting == 1
        finish.set()
        await slow


async def test_an_instance_gives_back_the_connections_of_a_burst(ledger, monkeypatch):
    together = asyncio.Barrier(6)
    with closing(Database(ledger.url)) as database:
        await asyncio.gather(*(database.run(lambda _: together.wait()) for _ in range(6)))
        await database.check()
        assert len(ledger.sql(SESSIONS)) == 7

        monkeypatch.setattr(pool, "IDLE_S", 0)
        await database.check()
        await asyncio.to_thread(rig.wait_until, lambda: len(ledger.sql(SESSIONS)) == 2)
        assert (await database.run(select_one), database.generation) == (1, 0)
