"""Finding the appends that may be packed, and putting packs in their place."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import astuple

from service.settings import SetupError
from service.store.bulk_insert import execute, insert_rows
from service.store.connection import Connection
from service.store.log.compression import unpack_for_audit
from service.store.log.packs import PackRow
from service.store.rows import AppendRow

_LOCK = int.from_bytes(b"chanpack")
_INSERT = insert_rows(PackRow)


class Run(NamedTuple):
    """A table's appends from `seq` up to `stop`, none of which is packed."""

    table_id: str
    seq: int
    stop: int


_OLD = """
    select table_id, min(seq),
           max(next_seq) filter (where appended_at < coalesce($3::timestamptz, 'infinity'))
    from appends where table_id > $1 group by table_id order by table_id limit $2
"""
# A correction may come in the middle of a later round, so only a round's first version ends play.
_FINISHED = """
    select t.table_id, case when t.closed then w.stop else r.seq + 1 end
    from tables t join unnest($1::text[], $2::bigint[]) as w(id, stop) on w.id = t.table_id
    left join lateral (
        select seq from rounds where table_id = t.table_id and seq < w.stop
        order by round desc, seq limit 1
    ) r on true
    where t.table_id = any($1)
"""
_OF_RUNS = "unnest($1::text[], $2::bigint[], $3::bigint[]) as w(id, seq, stop)"
_ROWS = f"""
    select a.table_id, a.seq, a.next_seq, a.appended_at, a.hash, a.record
    from tables t join {_OF_RUNS} on w.id = t.table_id
    left join lateral (
        select * from appends where table_id = t.table_id and seq >= w.seq and seq < w.stop offset 0
    ) a on true
    where t.table_id = any($1) order by a.table_id, a.seq
"""
_ENDS = """
    select t.table_id, p.hash from tables t,
    lateral (select hash from packs where table_id = t.table_id order by seq desc limit 1) p
    where t.table_id = any($1)
"""
_DELETE = "delete from appends where table_id = $1 and seq >= $2 and seq < $3"
# With the last of each pack, no load of a table replays much more than a pack.
_THIN = """
    delete from snapshots where table_id = $1 and next_seq > $2 and next_seq < (
        select max(next_seq) from snapshots where table_id = $1 and next_seq <= $3
    )
"""
_IS_OWNER = "select pg_has_role(relowner, 'usage') from pg_class where oid = 'appends'::regclass"


@asynccontextmanager
async def taking_turns(connection: Connection) -> AsyncIterator[None]:
    """Waits for any other compaction. If this one fails, its connection's end frees the lock."""
    if not await connection.fetchval(_IS_OWNER):
        raise SetupError(
            "only the ledger's owner may compact it; set CHAN_LEDGER_DATABASE_URL to the role "
            "that runs `chan-ledger migrate`"
        )
    await connection.execute("select pg_advisory_lock($1)", _LOCK)
    yield
    await connection.execute("select pg_advisory_unlock($1)", _LOCK)


async def finished_runs(connection: Connection, before: datetime | None) -> AsyncIterator[Run]:
    """Of each table: up to its last round that ended before then, or to its close."""
    after = ""
    while tables := await connection.fetch(_OLD, after, 1_000, before):
        after = tables[-1]["table_id"]
        old = {table_id: stop for table_id, _, stop in tables if stop}
        finished = dict(map(tuple, await connection.fetch(_FINISHED, [*old], [*old.values()])))
        for table_id, seq, _ in tables:
            if seq < (stop := finished.get(table_id) or 0):
                yield Run(table_id, seq, stop)


async def rows(connection: Connection, runs: Sequence[Run]) -> list[AppendRow]:
    return [
        AppendRow(table_id, seq, next_seq, time, chain, unpack_for_audit(frame))
        for table_id, seq, next_seq, time, chain, frame in await connection.fetch(
            _ROWS, *zip(*runs, strict=True)
        )
        if table_id is not None
    ]


async def last_hashes(connection: Connection, table_ids: Sequence[str]) -> dict[str, bytes]:
    """Of each table's last pack, if it has any."""
    return dict(map(tuple, await connection.fetch(_ENDS, table_ids)))


async def replace_with(connection: Connection, packs: Sequence[PackRow]) -> None:
    """Store the packs, and delete the rows that they hold."""
    spans = [(pack.table_id, pack.seq, pack.next_seq) for pack in packs]
    async with connection.transaction():
        await execute(connection, {_INSERT: list(map(astuple, packs))})
        await connection.executemany(_DELETE, spans)
        await connection.executemany(_THIN, spans)


async def thin_snapshots(connection: Connection) -> None:
    """After a rebuild, which has made them all again."""
    async with connection.transaction():
        cursor = await connection.cursor("select table_id, seq, next_seq from packs")
        while spans := await cursor.fetch(1_000):
            await connection.executemany(_THIN, map(tuple, spans))


async def free_room(connection: Connection) -> None:
    """So that new appends take the place of the deleted ones."""
    await connection.execute("vacuum (analyze) appends, snapshots, packs")


async def rough_count(connection: Connection) -> int | None:
    """Of the appends that are rows, if PostgreSQL has gathered statistics."""
    sql = "select reltuples::bigint from pg_class where oid = 'appends'::regclass and reltuples > 0"
    count: int | None = await connection.fetchval(sql)
    return count
