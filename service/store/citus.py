"""Spreading the play history over Citus workers. Money stays on the coordinator."""

import asyncio

import asyncpg
from tenacity import retry, retry_if_exception_type, stop_after_attempt

from service.settings import SetupError
from service.store.catalog import LOG
from service.store.connection import Connection

# The first leads, and a table's rows in the others go wherever its row in the first does.
PLAY = ("tables", "appends", "packs", "table_players", "snapshots", "rounds", "pot_moves")
# A batch pays for every shard that it touches, so there should be few.
SHARDS_A_WORKER = 2
# By default, Citus takes up to a minute to finish a commit that a worker missed.
CATCH_UP_S = 90

# A session's settings never reach the workers, so these are the database's own, on every node.
_SETTINGS = {
    "jit": "off",
    # With the default of one, nearly every batch would open new connections.
    "citus.max_cached_conns_per_worker": "16",
}
_WORKERS = (
    "select count(*) from pg_dist_node where groupid <> 0 and isactive and noderole = 'primary'"
)
_SHARDS = "select count(*) from pg_dist_shard where logicalrelid = to_regclass('appends')"
_GUARD = """
    select pg_get_triggerdef(oid) from pg_trigger
    where tgrelid = 'appends'::regclass and tgname = 'not_packed_already'
"""
_UNFINISHED = """
    select string_to_table(result, ',') from run_command_on_workers($$
        select string_agg(gid, ',') from pg_prepared_xacts where database = current_database()
    $$) where success
"""
_UNSAFE_WORKERS = """
    select nodename, result from run_command_on_workers($$
        select case when not current_setting('fsync')::boolean then 'fsync'
                    when current_setting('synchronous_commit') not in ('on', 'remote_apply')
                    then 'synchronous_commit' else '' end
    $$) where success and result <> ''
"""


async def spread(connection: Connection, shards: int | None = None) -> int:
    """Returns how many shards there are. Rows that exist are moved, while writers wait."""
    workers = await count_workers(connection)
    await _configure(connection)
    await _check_durable(connection)
    await _distribute_once(connection, shards or SHARDS_A_WORKER * workers)
    found: int = await connection.fetchval(_SHARDS)
    if shards not in (None, found):
        raise SetupError(
            f"the play is already in {found} shards; leave out --shards, or change their number "
            "with Citus's alter_distributed_table"
        )
    return found


async def check_workers(connection: Connection) -> None:
    """Each worker that answers must be as durable as the coordinator has to be."""
    if await _has_citus(connection) and await connection.fetchval(_SHARDS):
        await _check_durable(connection)


async def let_workers_catch_up(connection: Connection) -> None:
    """The coordinator commits first, so for a moment an entry can be seen without its events."""
    if not await _has_citus(connection):
        return
    awaited = {name for (name,) in await connection.fetch(_UNFINISHED)}
    for _ in range(CATCH_UP_S * 10):
        if not awaited:
            return
        await asyncio.sleep(0.1)
        awaited &= {name for (name,) in await connection.fetch(_UNFINISHED)}
    raise SetupError(
        f"a Citus worker has not finished transaction {min(awaited)}; run "
        "`select recover_prepared_transactions()` on the coordinator, and try again"
    )


async def _has_citus(connection: Connection) -> bool:
    return bool(await connection.fetch("select from pg_extension where extname = 'citus'"))


async def _check_durable(connection: Connection) -> None:
    for worker, setting in await connection.fetch(_UNSAFE_WORKERS):
        raise SetupError(
            f"Citus worker {worker} does not have {setting} on, so a crash could lose events; "
            "turn it on there"
        )


async def count_workers(connection: Connection) -> int:
    if not await _has_citus(connection):
        raise SetupError(
            "this database does not have the Citus extension; install Citus, run "
            "`create extension citus` in it on every node, and add the workers with citus_add_node"
        )
    if await connection.fetchval("select groupid <> 0 from pg_dist_local_group"):
        raise SetupError("this is a Citus worker; set CHAN_LEDGER_DATABASE_URL to the coordinator")
    workers: int = await connection.fetchval(_WORKERS)
    if not workers:
        raise SetupError(
            "this Citus coordinator has no workers; add each with "
            "`select citus_add_node('HOST', 5432)`"
        )
    return workers


async def _configure(connection: Connection) -> None:
    sql = "select quote_ident(current_database()), current_setting('synchronous_commit')"
    [(database, commits)] = await connection.fetch(sql)
    for name, value in {"synchronous_commit": commits, **_SETTINGS}.items():
        await connection.execute(f"alter database {database} set {name} = {value}")
    # The triggers on the workers must find `packs`, wherever the ledger is.
    if (schema := await connection.fetchval("show search_path")) != "public":
        await connection.execute(f"alter database {database} set search_path = {schema}, public")


# A running service's statements take the tables in several orders, so no order is always safe.
@retry(
    retry=retry_if_exception_type(asyncpg.DeadlockDetectedError),
    stop=stop_after_attempt(5),
    reraise=True,
)
async def _distribute_once(connection: Connection, shards: int) -> None:
    async with connection.transaction():
        # In the order that a money batch takes them. Two of us at once take turns here, too.
        await connection.execute("lock table journal_head in exclusive mode")
        if not await connection.fetchval(_SHARDS):
            await _distribute(connection, shards)


async def _distribute(connection: Connection, shards: int) -> None:
    # Or else Citus would refuse a table that has triggers. Ours look only within their own shards.
    await connection.execute("set local citus.enable_unsafe_triggers = on")
    # Every lock now, so that a deadlock comes before the copying and not after it.
    await connection.execute(f"lock table {', '.join(PLAY)} in access exclusive mode")
    logs = [table for table in PLAY if table in LOG]
    # It would fire for each row that is copied, on a worker that cannot see `packs` yet.
    guard = await connection.fetchval(_GUARD)
    await connection.execute("drop trigger if exists not_packed_already on appends")
    leader, *others = PLAY
    await connection.execute(
        "select create_distributed_table($1::text, 'table_id', shard_count => $2)", leader, shards
    )
    for table in others:
        await connection.execute(
            "select create_distributed_table($1::text, 'table_id', colocate_with => $2)",
            table,
            leader,
        )
    if guard:
        await connection.execute(guard)
    # The rows have been copied. Their originals are out of sight, and would only fill the disk.
    for log in logs:
        await connection.execute(f"alter table {log} disable trigger never_emptied")
    for table in PLAY:
        await connection.execute(
            "select truncate_local_data_after_distributing_table($1::text)", table
        )
    for log in logs:
        await connection.execute(f"alter table {log} enable trigger never_emptied")
