"""Spreading the play history over Citus workers. Money stays on the coordinator."""

from service.settings import SetupError
from service.store.connections import Connection

# The first leads, and a table's rows in the others go wherever its row in the first does.
PLAY = ("tables", "appends", "table_players", "snapshots", "rounds", "pot_moves")
# A batch pays for every shard that it touches, so there should be few.
SHARDS_A_WORKER = 2

# A session's settings never reach the workers, so these are the database's own, on every node.
_SETTINGS = {
    "jit": "off",
    # With the default of one, nearly every batch would open new connections.
    "citus.max_cached_conns_per_worker": "16",
}
_ON_EVERY_NODE = "select nodeid, result from run_command_on_all_nodes($1) where not success"
_WORKERS = (
    "select count(*) from pg_dist_node where groupid <> 0 and isactive and noderole = 'primary'"
)
_SHARDS = """
    select count(*) from pg_dist_shard where logicalrelid = 'appends'::regclass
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
    workers = await _count_workers(connection)
    await _configure(connection)
    await check_workers(connection)
    async with connection.transaction():
        # In the order that a money batch takes them. Two of us at once take turns here, too.
        await connection.execute("lock table journal_head in exclusive mode")
        if not await _is_spread(connection):
            await _distribute(connection, shards or SHARDS_A_WORKER * workers)
    found: int = await connection.fetchval(_SHARDS)
    if shards not in (None, found):
        raise SetupError(
            f"the play is already in {found} shards; leave out --shards, or change their number "
            "with Citus's alter_distributed_table"
        )
    return found


async def check_workers(connection: Connection) -> None:
    """Each worker that answers must be as durable as the coordinator has to be."""
    if await _has_citus(connection):
        for worker, setting in await connection.fetch(_UNSAFE_WORKERS):
            raise SetupError(
                f"Citus worker {worker} does not have {setting} on, so a crash could lose "
                "events; turn it on there"
            )


async def _has_citus(connection: Connection) -> bool:
    return bool(await connection.fetch("select from pg_extension where extname = 'citus'"))


async def _is_spread(connection: Connection) -> bool:
    return bool(await connection.fetchval(_SHARDS))


async def _count_workers(connection: Connection) -> int:
    if not await _has_citus(connection):
        raise SetupError(
            "this database does not have the Citus extension; install Citus, run "
            "`create extension citus` in it on every node, and add the workers with citus_add_node"
        )
    if not await connection.fetchval("select citus_is_coordinator()"):
        raise SetupError("this is a Citus worker; set CHAN_LEDGER_DATABASE_URL to the coordinator")
    workers: int = await connection.fetchval(_WORKERS)
    if not workers:
        raise SetupError(
            "this Citus coordinator has no workers; add each with "
            "`select citus_add_node('HOST', 5432)`"
        )
    return workers


async def _configure(connection: Connection) -> None:
    database, commits = (
        await connection.fetchrow(
            "select quote_ident(current_database()), current_setting('synchronous_commit')"
        )
        or ()
    )
    for name, value in {"synchronous_commit": commits, **_SETTINGS}.items():
        await connection.execute(f"alter database {database} set {name} = {value}")


async def _distribute(connection: Connection, shards: int) -> None:
    # Or else Citus would refuse a table that has triggers. Ours look at nothing but their row.
    await connection.execute("set local citus.enable_unsafe_triggers = on")
    await connection.execute(f"lock table appends, {', '.join(PLAY)} in exclusive mode")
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
