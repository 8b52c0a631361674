"""Starting the projections afresh, for a rebuild or an import."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import asyncpg

from service.store.catalog import LOG
from service.store.connection import Connection, Record
from service.store.log import appends, scan
from service.store.projections import REBUILT

# What PostgreSQL raises for a row that does not fit its table.
BAD_ROWS = (asyncpg.DataError, asyncpg.IntegrityConstraintViolationError)

# A running service reads the zone every second. Once we return, it must cut days by the new one.
NEW_ZONE_KNOWN_S = 2

_RESET_HEAD = """
    insert into journal_head (time_zone, rebuild_count) values ($1, 1)
    on conflict (only_row) do update
    set entry = default, refusals = default, hash = default, recorded_at = default,
        time_zone = $1, rebuild_count = journal_head.rebuild_count + 1
"""
_LAST = "(select {0} from {1} where table_id = t.table_id order by {0} desc limit 1)"
_LAST_EVENTS = f"""
    select table_id, coalesce({appends.of_last("next_seq", "t.table_id")} - 1, 0),
           greatest(1, {_LAST.format("next_seq", "snapshots")} - 1,
                    {_LAST.format("seq", "rounds")}, {_LAST.format("seq", "pot_moves")})
    from tables t where table_id > $1 order by table_id limit $2
"""


@asynccontextmanager
async def writers_shut_out(connection: Connection) -> AsyncIterator[None]:
    """One transaction. Readers go on, and see the ledger as it was until the commit."""
    zone = await scan.zone(connection)
    async with connection.transaction():
        # In the order that a money batch takes them.
        await connection.execute("lock table journal_head in exclusive mode")
        await connection.execute("lock table appends in exclusive mode")
        yield
    if await scan.zone(connection) != zone:
        await asyncio.sleep(NEW_ZONE_KNOWN_S)


async def has_log(connection: Connection) -> bool:
    return any([await connection.fetch(f"select from {name} limit 1") for name in LOG])


async def last_events(connection: Connection, after: str, limit: int) -> list[Record]:
    """Each table, with its last `seq` in the log, and the last that its projections know of."""
    return await connection.fetch(_LAST_EVENTS, after, limit)


async def clear_projections(connection: Connection, zone: str) -> None:
    for projection in REBUILT:
        # Not TRUNCATE, which would stop readers, and then show empty tables to their snapshots.
        await connection.execute(f"delete from {projection.name}")
    await connection.execute("delete from recent_batches")
    await connection.execute(_RESET_HEAD, zone)
