"""Reading the whole log, a page at a time."""

from typing import NamedTuple

from service.store.citus import let_workers_catch_up
from service.store.connection import Connection
from service.store.log.compression import unpack_for_audit
from service.store.rows import Values


class Position(NamedTuple):
    """A place in the journal's chain: how many entries and refused transfers come before it."""

    entry: int
    refusals: int


_END = """
    select coalesce((select max(entry) from entries), 0),
           coalesce((select max(number) from refusals), 0)
"""

_APPENDS = """
    select table_id, seq, next_seq, hash, record from appends
    where (table_id, seq) > ($1, $2) order by table_id, seq limit $3
"""

_JOURNAL = """
    (select entry, 0 as refusal, hash, record from entries
     where entry > $1 and entry <= $3 order by entry limit $5)
    union all
    (select after_entry, number, hash, record from refusals
     where number > $2 and number <= $4 order by number limit $5)
    order by entry, refusal limit $5
"""

_ROUGH_LENGTH = """
    select sum(reltuples)::bigint from pg_class
    where oid in ('appends'::regclass, 'entries'::regclass) having min(reltuples) > 0
"""


async def end(connection: Connection) -> Position:
    """From the log itself: the journal's head is a projection, and may be wrong."""
    [row] = await connection.fetch(_END)
    await let_workers_catch_up(connection)
    return Position(*row)


async def appends(connection: Connection, after: tuple[str, int], limit: int) -> list[Values]:
    rows = await connection.fetch(_APPENDS, *after, limit)
    return [(*columns, unpack_for_audit(frame)) for *columns, frame in rows]


async def journal(
    connection: Connection, after: Position, through: Position, limit: int
) -> list[Values]:
    """Entries and refused transfers in the chain's order. An entry's `refusal` is 0."""
    rows = await connection.fetch(_JOURNAL, *after, *through, limit)
    return [(*columns, unpack_for_audit(frame)) for *columns, frame in rows]


async def zone(connection: Connection) -> str:
    """Any will do if the head is gone, which `verify` goes on to report."""
    return await connection.fetchval("select zone from journal_head") or "UTC"


async def rough_length(connection: Connection) -> int | None:
    """How many records PostgreSQL's statistics count, if it has gathered any."""
    length: int | None = await connection.fetchval(_ROUGH_LENGTH)
    return length
