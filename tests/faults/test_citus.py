"""A coordinator and two workers. These are skipped where the Citus extension is not installed."""

import asyncio
import os
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import asyncpg
import pytest

from service.simulate.evening import STYLES, Evening
from service.store.citus import PLAY, spread
from service.store.migrate import migrate
from tests.citus import citus_cluster
from tests.client import numbered, ok, refused
from tests.deploy.programs import run
from tests.faults import faults
from tests.faults.storm import storm_over
from tests.faults.wire import Wire
from tests.nodes import PORT, url_of
from tests.rig import Database, wait_until

ROUNDS = int(os.environ.get("SOAK_FAULTS", 0)) // 200 or 1
OPEN = {"type": "open", "game": "capsa", "stake": 1}

pytestmark = pytest.mark.own_database


@pytest.fixture(scope="module")
def citus():
    with citus_cluster() as citus:
        yield citus


def on_workers(citus, database):
    return [Database(url_of(worker.folder, database=database.name)) for worker in citus.workers]


@asynccontextmanager
async def wired(citus, database):
    """Each worker with a wire, through which the coordinator now reaches it."""
    async with Wire(citus.workers[0]) as first, Wire(citus.workers[1]) as second:
        wires = dict(zip(citus.workers, (first, second), strict=True))
        for worker, wire in wires.items():
            move = f"""select citus_update_node(nodeid, '{wire.folder}', {PORT})
                       from pg_dist_node where nodename = '{worker.folder}'"""
            await asyncio.to_thread(database.sql, move)
        yield wires


def test_the_api_behaves_as_it_does_on_one_server(citus):
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "tests/api"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"TEST_ON_CITUS": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_ledger_in_use_can_be_spread_and_goes_on_working(citus, serve):
    database = citus.database(migrated=False)
    database.run(migrate)
    api = serve(database).api
    evenings = [Evening(f"{style}{n}", style, n) for style in STYLES for n in range(3)]
    for evening in evenings:
        api.play(evening.table_id, evening.open() + evening.round())

    for _ in range(2):
        done = database.command("migrate", "--citus")
        assert (done.returncode, done.stdout.splitlines()[-1]) == (
            0,
            "The play history is in 4 shards.",
        ), done.stderr
    assert "already in 4 shards" in database.command("migrate", "--citus", "--shards", 8).stderr

    assert database.command("compact", "--older-than", 0).returncode == 0
    with pytest.raises(asyncpg.PostgresError, match="a pack holds seq 1"):
        database.sql(f"insert into appends values ('{evenings[0].table_id}', 1, 2, now(), '', '')")
    for evening in evenings:
        api.play(evening.table_id, evening.round() + evening.close())
    assert [database.command(name).returncode for name in ("rebuild", "verify")] == [0, 0]
    distributed = database.sql("select logicalrelid::text from pg_dist_partition")
    assert {name for (name,) in distributed} == set(PLAY)
    assert database.sql("select pg_relation_size('appends')")[0][0] == 0

    for worker in on_workers(citus, database):
        shards = worker.sql(
            "set citus.show_shards_for_app_name_prefixes = '*'",
            """select relname from pg_class
               where relname ~ '^appends_[0-9]+$' and pg_relation_size(oid) > 0""",
        )
        for change in ("update {} set hash = ''", "delete from {}", "truncate {}"):
            for table in ("appends", shards[0][0]):
                with pytest.raises(asyncpg.RaiseError, match="append-only"):
                    worker.sql(
                        "set citus.enable_manual_changes_to_shards = on", change.format(table)
                    )


@pytest.mark.parametrize("release", ["1.0.0", "2.0.0"])
def test_a_released_ledger_that_is_spread_can_be_upgraded(citus, monkeypatch, release):
    database = citus.database(migrated=False)
    dump = Path(__file__).parents[1] / "released" / release / "ledger.sql"
    run("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", database.url, "-f", dump)
    monkeypatch.setattr("service.store.citus.PLAY", [name for name in PLAY if name != "packs"])
    database.run(spread)

    for command in (["migrate"], ["compact", "--older-than", 0], ["verify"]):
        done = database.command(*command)
        assert done.returncode == 0, done.stderr


def test_workers_commit_synchronously_and_must_have_fsync_on(citus):
    worker = citus.workers[0]
    worker.change("synchronous_commit", "off")
    try:
        database = citus.database()
        assert on_workers(citus, database)[0].sql("show synchronous_commit")[0][0] == "on"
        worker.change("fsync", "off")
        assert "does not have fsync on" in database.command("serve", "--port", 0).stderr
    finally:
        worker.change("fsync", "on")
        worker.change("synchronous_commit", "on")


def test_spreading_says_what_it_lacks(citus):
    citus.coordinator.sql("create database lonely")
    lonely = Database(url_of(citus.coordinator.folder, database="lonely"))
    lonely.sql("create extension citus")
    assert "has no workers" in lonely.command("migrate", "--citus").stderr
    worker = on_workers(citus, citus.database(migrated=False))[0]
    assert "this is a Citus worker" in worker.command("migrate", "--citus").stderr


def test_spreading_needs_the_extension(ledger):
    done = ledger.command("migrate", "--citus")
    assert done.returncode != 0
    assert "create extension citus" in done.stderr


def test_a_ledger_is_not_ready_while_a_worker_is_down(citus, serve):
    api = serve(citus.database()).api
    citus.workers[0].crash()
    try:
        wait_until(lambda: "Citus worker is down" in api.get("/readyz").text)
    finally:
        citus.workers[0].start()
    wait_until(lambda: api.get("/readyz").is_success)


async def test_a_buy_in_that_a_worker_has_yet_to_commit_is_not_refused_on_a_retry(citus, serve):
    """The coordinator shows the wallet emptied, and the worker no sign of the `join`."""
    database = citus.database()
    api = serve(database).api
    api.deposit("an", 1000)
    ok(api.events("t", numbered([OPEN])))
    join = numbered([{"type": "join", "player": "an", "buy_in": 1000}], 2)

    def is_waiting():
        return any(worker.sql("select from pg_locks where not granted") for worker in citus.workers)

    citus.coordinator.change("citus.recover_2pc_interval", "-1")
    try:
        async with wired(citus, database) as wires:
            traps = [wire.catch("second phase") for wire in wires.values()]
            first = asyncio.create_task(asyncio.to_thread(api.events, "t", join))
            (await next(asyncio.as_completed(traps, timeout=60))).cut()
            for trap in traps:
                trap.cancel()
            refused(await first, 503, "database_unavailable")
            retry = asyncio.create_task(asyncio.to_thread(api.events, "t", join))
            await asyncio.to_thread(wait_until, lambda: retry.done() or is_waiting())
            await asyncio.to_thread(database.sql, "select recover_prepared_transactions()")
            # On a slow machine, the retry gives up its wait for the lock before that.
            if (reply := await retry).status_code == 503:
                reply = await asyncio.to_thread(api.events, "t", join)
            assert ok(reply)["duplicates"] == 1
    finally:
        citus.coordinator.change("citus.recover_2pc_interval", "1s")


async def test_nothing_is_lost_when_workers_restart_in_mid_commit(citus, tmp_path):
    async def at_a_worker(storm, moment):
        worker = storm.rng.choice(citus.workers)
        caught = await wires[worker].catch(moment)
        await asyncio.to_thread(worker.crash)
        caught.cut()
        await asyncio.to_thread(worker.start)

    async def crash_worker_before_it_prepares(storm):
        await at_a_worker(storm, "first phase")

    async def crash_worker_once_it_has_prepared(storm):
        await at_a_worker(storm, "second phase")

    async def restart_worker(storm):
        await asyncio.to_thread(storm.rng.choice(citus.workers).restart)

    async def verify_meanwhile(storm):
        done = await asyncio.to_thread(storm.database.command, "verify")
        assert done.returncode == 0, done.stdout + done.stderr

    kinds = [
        crash_worker_once_it_has_prepared,
        verify_meanwhile,
        crash_worker_before_it_prepares,
        faults.cut_after_commit,
        restart_worker,
        faults.commit_arrives_late,
        faults.crash_postgres,
    ]
    database = citus.database()
    async with (
        wired(citus, database) as wires,
        storm_over(database, [citus.coordinator], tmp_path) as storm,
    ):
        await storm.suffer(*kinds * ROUNDS)
