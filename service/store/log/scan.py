"""Reading the whole log, a page at a time."""

from bisect import bisect_left
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from service.store.citus import let_workers_catch_up
from service.store.connection import Connection
from service.store.log.compression import unpack_for_audit
from service.store.log.packs import DamagedPack, PackRow, unpack
from service.store.log.streams import END
from service.store.rows import AppendRow, Values


class Position(NamedTuple):
    """A place in the journal's chain: how many entries and refused transfers come before it."""

    entry: int
    refusals: int


class Cursor(NamedTuple):
    """The last append that was read."""

    table_id: str
    seq: int
    next_seq: int


DAMAGED_PACK = b'{"damaged_pack":'
# After every id.
LAST_TABLE = "\U0010ffff" * 100

_place = attrgetter("table_id", "seq")

_END = """
    select coalesce((select max(entry) from entries), 0),
           coalesce((select max(number) from refusals), 0)
"""

_ROWS = """
    select table_id, seq, next_seq, appended_at, hash, record from appends
    where (table_id, seq) > ($1, $2) and table_id <= $3 order by table_id, seq limit $4
"""
# The first may hold the last append that was read, if that has been packed since.
_PACK_KEYS = """
    select table_id, seq, next_seq from packs
    where (table_id, seq) >= (
        $1, coalesce((select max(seq) from packs where table_id = $1 and seq <= $2), 0)
    ) and (table_id, next_seq) > ($1, $3) and (table_id, seq) <= ($4, $5)
    order by table_id, seq limit $6
"""
_PACKS = f"""
    select {", ".join(PackRow.__struct_fields__)} from packs
    where (table_id, seq) >= ($1, $2) and (table_id, seq) <= ($3, $4) and table_id between $1 and $3
"""
_MOST_PACKS = 100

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
    where oid in ('appends'::regclass, 'entries'::regclass) having min(reltuples) >= 0
"""


async def end(connection: Connection) -> Position:
    """From the log itself: the journal's head is a projection, and may be wrong."""
    [row] = await connection.fetch(_END)
    await let_workers_catch_up(connection)
    return Position(*row)


async def appends(
    connection: Connection, after: Cursor, last_table: str, limit: int
) -> tuple[list[AppendRow], bool]:
    """About `limit` of them, by table and `seq`, and whether there may be more.

    The rows are read before the packs, for the reason that the module `appends` gives.
    """
    rows = await connection.fetch(_ROWS, after.table_id, after.seq, last_table, limit)
    has_more = len(rows) == limit
    through = (rows[-1]["table_id"], rows[-1]["seq"]) if has_more else (last_table, END)
    found = [
        AppendRow(table_id, seq, next_seq, time, chain, unpack_for_audit(frame))
        for table_id, seq, next_seq, time, chain, frame in rows
    ]
    if not (keys := await connection.fetch(_PACK_KEYS, *after, *through, _MOST_PACKS)):
        return found, has_more
    events = list(accumulate(next_seq - seq for _, seq, next_seq in keys))
    taken = keys[: bisect_left(events, limit) + 1]
    packed = [
        append
        for pack in await connection.fetch(_PACKS, *taken[0][:2], *taken[-1][:2])
        for append in _unpacked(PackRow(*pack))
    ]
    if len(taken) < len(keys) or len(keys) == _MOST_PACKS:
        has_more, through = True, min(through, max(map(_place, packed)))
    # A row that was packed meanwhile has come twice. If the two differ, both are evidence.
    as_rows = {_place(row): row for row in found}
    found += [append for append in packed if as_rows.get(_place(append)) != append]
    return sorted((a for a in found if after[:2] < _place(a) <= through), key=_place), has_more


def _unpacked(pack: PackRow) -> list[AppendRow]:
    """A damaged pack is evidence. It reads as one append that fails its hash, with its bytes."""
    try:
        return unpack(pack)
    except DamagedPack:
        record = b'%b"%b"}' % (DAMAGED_PACK, pack.records.hex().encode())
        place = (pack.table_id, pack.seq, pack.next_seq)
        return [AppendRow(*place, pack.appended_at, pack.hash, record)]


async def journal(
    connection: Connection, after: Position, through: Position, limit: int
) -> list[Values]:
    """Entries and refused transfers in the chain's order. An entry's `refusal` is 0."""
    rows = await connection.fetch(_JOURNAL, *after, *through, limit)
    return [(*columns, unpack_for_audit(frame)) for *columns, frame in rows]


async def zone(connection: Connection) -> str:
    """Any will do if the head is gone, which `verify` goes on to report."""
    return await connection.fetchval("select time_zone from journal_head") or "UTC"


async def rough_length(connection: Connection) -> int | None:
    """How many records PostgreSQL's statistics count, if it has gathered any."""
    length: int | None = await connection.fetchval(_ROUGH_LENGTH)
    # Each packed event counts as an append, as it is one where moves are posted one at a time.
    packed = await connection.fetchval("select sum(next_seq - seq) from packs")
    return length and length + int(packed or 0)
