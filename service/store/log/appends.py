"""Reading appends, whether they are rows or in packs. No reader above this knows the difference.

An append only ever moves from its row to a pack, in one commit. So whoever reads the rows first
and the packs second misses none, with no lock and no shared snapshot.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from service.store.connection import Connection
from service.store.log import compression
from service.store.log.packs import PackRow, unpack

# Events of a table, from a first `seq` to a last.
Range = tuple[str, int, int]


class Link(NamedTuple):
    seq: int
    hash: bytes
    record: bytes


# Citus lets a lateral subquery with a limit refer to `w` only in a left join.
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
        offset 0
    ) a on true
    where t.table_id = any($1) and a.next_seq > w.first
"""
_ROWS = f"select w.n, a.seq, a.hash, a.record {_HOLDING.format('appends')} order by a.seq"
_PACKS = f"""
    select distinct on (a.table_id, a.seq) {", ".join(f"a.{c}" for c in PackRow.__struct_fields__)}
    {_HOLDING.format("packs")} order by a.table_id, a.seq
"""


def of_last(column: str, table_id: str) -> str:
    """SQL for the `next_seq`, `appended_at` or `hash` of a table's last append."""
    last = f"where table_id = {table_id} order by seq desc limit 1"
    return f"coalesce((select {column} from appends {last}), (select {column} from packs {last}))"


async def holding(connection: Connection, wanted: Sequence[Range]) -> list[list[Link]]:
    """For each range, in the order asked, the appends that hold its events."""
    found: list[list[Link]] = [[] for _ in wanted]
    if wanted:
        for n, seq, chain, frame in await connection.fetch(_ROWS, *zip(*wanted, strict=True)):
            found[n - 1].append(Link(seq, chain, compression.unpack(frame)))
    await add_packed(connection, list(zip(wanted, found, strict=True)))
    return found


async def add_packed(connection: Connection, rows: Sequence[tuple[Range, list[Link]]]) -> None:
    """Before the rows that were just read for each range, put whatever they lack of it."""
    lacking: dict[str, list[tuple[int, int, list[Link]]]] = defaultdict(list)
    for (table_id, first, last), links in rows:
        if first <= (through := links[0].seq - 1 if links else last):
            lacking[table_id].append((first, through, links))
    wanted = [(table, first, last) for table in lacking for first, last, _ in lacking[table]]
    packs = await connection.fetch(_PACKS, *zip(*wanted, strict=True)) if wanted else []
    for pack in reversed(packs):
        appends = unpack(PackRow(*pack))
        for first, last, links in lacking[pack["table_id"]]:
            start = bisect_right(appends, first, key=attrgetter("next_seq"))
            stop = bisect_left(appends, last + 1, key=attrgetter("seq"))
            links[:0] = [Link(each.seq, each.hash, each.record) for each in appends[start:stop]]
