"""Reading appends, whether they are rows or in packs. No reader above this knows the difference.

An append only ever moves from its row to a pack, in one commit. So whoever reads the rows first
and the packs second misses none, with no lock and no shared snapshot.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from operator import add, attrgetter

from service.store.connection import Connection
from service.store.log import compression
from service.store.log.packs import PackRow, unpack
from service.store.rows import AppendRow

# Events of a table, from a first `seq` to a last.
Range = tuple[str, int, int]


# Citus lets a lateral subquery with a limit refer to `w` only in a left join. A condition on `a`
# would make it an inner one, so a range with no append gives a row of nulls.
_HOLDING = """
    from tables t
    join unnest($1::text[], $2::bigint[], $3::bigint[])
        with ordinality as w(table_id, first, last, n) on w.table_id = t.table_id
    left join lateral (
        select seq from {0} where table_id = t.table_id and seq <= w.first order by seq desc limit 1
    ) start on true
    left join lateral (
        select * from {0}
        where table_id = t.table_id and seq >= coalesce(start.seq, w.first) and seq <= w.last
        and next_seq > w.first offset 0
    ) a on true
    where t.table_id = any($1)
"""
_ROWS = f"""
    select w.n, a.table_id, a.seq, a.next_seq, a.appended_at, a.hash, a.record
    {_HOLDING.format("appends")} order by a.seq
"""
_PACKS = f"""
    select distinct on (a.table_id, a.seq) {", ".join(f"a.{c}" for c in PackRow.__struct_fields__)}
    {_HOLDING.format("packs")} order by a.table_id, a.seq
"""


def of_last(column: str, table_id: str) -> str:
    """SQL for the `next_seq`, `appended_at` or `hash` of a table's last append."""
    last = f"where table_id = {table_id} order by seq desc limit 1"
    return f"coalesce((select {column} from appends {last}), (select {column} from packs {last}))"


async def holding(
    connection: Connection,
    wanted: Sequence[Range],
    read: Callable[[bytes], bytes] = compression.unpack,
) -> list[list[AppendRow]]:
    """For each range, in the order asked, the appends that hold its events."""
    found: list[list[AppendRow]] = [[] for _ in wanted]
    rows = await connection.fetch(_ROWS, *zip(*wanted, strict=True)) if wanted else []
    for n, table_id, seq, next_seq, time, chain, frame in rows:
        if table_id is not None:
            found[n - 1].append(AppendRow(table_id, seq, next_seq, time, chain, read(frame)))
    lacking = [
        (table_id, first, held[0].seq - 1 if held else last)
        for (table_id, first, last), held in zip(wanted, found, strict=True)
    ]
    return list(map(add, await packed(connection, lacking), found))


async def packed(connection: Connection, wanted: Sequence[Range]) -> list[list[AppendRow]]:
    """As `holding`, for what the rows that were just read lack. Each pack is unpacked once."""
    found: list[list[AppendRow]] = [[] for _ in wanted]
    by_table: dict[str, list[tuple[int, int, list[AppendRow]]]] = defaultdict(list)
    for (table_id, first, last), held in zip(wanted, found, strict=True):
        if first <= last:
            by_table[table_id].append((first, last, held))
    asked = [(table, first, last) for table in by_table for first, last, _ in by_table[table]]
    for pack in await connection.fetch(_PACKS, *zip(*asked, strict=True)) if asked else ():
        if pack["table_id"] is None:
            continue
        appends = unpack(PackRow(*pack))
        for first, last, held in by_table[pack["table_id"]]:
            start = bisect_right(appends, first, key=attrgetter("next_seq"))
            held += appends[start : bisect_right(appends, last, key=attrgetter("seq"))]
    return found
