"""Reading rounds for the collusion report, and its evidence of finished days."""

from collections.abc import Collection, Sequence
from datetime import date
from typing import NamedTuple

from service.store.connection import Connection, Record
from service.store.log import streams
from service.store.log.compression import unpack


class RoundWanted(NamedTuple):
    """The version of a round that `seq` settled: all its appends, or only the last."""

    table_id: str
    round: int
    seq: int
    whole: bool


class StoredRound(NamedTuple):
    first_seq: int
    records: list[bytes]


# For each entry in a range that was undone, the last correction or reversal of its round.
# `+ 0` keeps the planner on the index by round.
_LATEST = """
    select e.entry as first, latest.record
    from entries undoing
    join lateral (
        select entry, table_id, round from entries
        where entry = undoing.undoes and undoes is null and table_id is not null limit 1
    ) e on true
    join lateral (
        select record from entries
        where table_id = e.table_id and round = e.round and undoes + 0 is not null
        and entry + 0 <= $4 order by entry + 0 desc limit 1
    ) latest on true
    where undoing.undoes > $1 and undoing.undoes <= $2
"""

# `|| ''` keeps the planner on the primary key, whose range is short.
_ROUND_ENTRIES = f"""
    select e.entry, coalesce(changed.record, e.record)
    from entries e left join ({_LATEST}) changed on changed.first = e.entry
    where e.entry > $1 and e.entry <= $2
    and e.round is not null and e.undoes is null and e.currency || '' = $3
    order by e.entry
"""

# A correction has a flag, and so has a reversal. `undoes` leads back to the round's first version.
_CHANGED = """
    with recursive versions as (
        select entry, undoes from entries where entry > $1 and entry <= $2
        and flags is not null and undoes + 0 is not null and round is not null
        union select e.entry, e.undoes from versions v join entries e on e.entry = v.undoes
    ) select entry from versions where undoes is null and entry <= $1
"""

_FIRST_SEQS = """
    select w.n, r.first_seq from rounds r
    join unnest($1::text[], $2::bigint[], $3::bigint[], $4::boolean[])
        with ordinality as w(table_id, round, seq, whole, n)
        on (w.table_id, w.round, w.seq) = (r.table_id, r.round, r.seq)
    where r.table_id = any($1)
"""


async def round_entries(
    connection: Connection, currency: str, after: int, through: int, as_of: int
) -> list[tuple[int, bytes]]:
    """Each entry that a round first made, with the record that has taken its place, or its own."""
    rows = await connection.fetch(_ROUND_ENTRIES, after, through, currency, as_of)
    return [(number, unpack(frame)) for number, frame in rows]


async def entries(connection: Connection, numbers: Sequence[int]) -> list[bytes]:
    sql = "select record from entries where entry = any($1) order by entry"
    return [unpack(frame) for (frame,) in await connection.fetch(sql, numbers)]


async def currencies(connection: Connection, after: int, through: int) -> list[str]:
    sql = "select distinct currency from entries where entry > $1 and entry <= $2 and round > 0"
    return [currency for (currency,) in await connection.fetch(sql, after, through)]


async def changed(connection: Connection, after: int, through: int) -> list[int]:
    """The first entry of each earlier round that was corrected or reversed in this range."""
    return [entry for (entry,) in await connection.fetch(_CHANGED, after, through)]


async def appends(
    connection: Connection, wanted: Sequence[RoundWanted]
) -> dict[RoundWanted, StoredRound]:
    rows = await connection.fetch(_FIRST_SEQS, *zip(*wanted, strict=True))
    firsts = {wanted[n - 1]: first for n, first in rows}
    ranges = [(w.table_id, first if w.whole else w.seq, w.seq) for w, first in firsts.items()]
    found = await streams.holding(connection, ranges)
    return {w: StoredRound(firsts[w], held) for w, held in zip(firsts, found, strict=True)}


async def openings(connection: Connection, table_ids: Collection[str]) -> dict[str, bytes]:
    found = await streams.holding(connection, [(table_id, 1, 1) for table_id in table_ids])
    return {table_id: held[0] for table_id, held in zip(table_ids, found, strict=True) if held}


async def places(connection: Connection, entries: Sequence[int]) -> list[Record]:
    """Each `entry`, with its `table_id`, `round` and `recorded_at`."""
    sql = "select entry, table_id, round, recorded_at from entries where entry = any($1)"
    return await connection.fetch(sql, entries)


async def kept(
    connection: Connection, currency: str, days: list[date], kind: str, part: int
) -> dict[date, bytes]:
    sql = """
        select day, items from collusion_days
        where day = any($1) and currency = $2 and kind = $3 and part = $4
    """
    rows = await connection.fetch(sql, days, currency, kind, part)
    return {row["day"]: row["items"] for row in rows}
