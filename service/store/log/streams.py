"""Reading one table's play."""

from collections.abc import Collection
from typing import NamedTuple

from service.store.connection import Connection
from service.store.log.compression import unpack

END = 2**62  # past every `seq`


class Span(NamedTuple):
    """Events `first` to `last` of a table, for a reader that has all those before `known`."""

    table_id: str
    known: int
    first: int
    last: int


class End(NamedTuple):
    """Where a table's chain ends."""

    next_seq: int
    hash: bytes


class StoredTable(NamedTuple):
    """The latest useful snapshot, if any, and the appends from there to the end of the span."""

    game: str
    opened_by: str
    snapshot: bytes | None
    # Each hash, with its record.
    appends: list[tuple[bytes, bytes]]


# Citus lets a lateral subquery with a limit refer to `w` only in a left join, here and below.
class StoredVersion(NamedTuple):
    """A round as one event left it, with the record of that event's append."""

    round: int
    # How many versions the round has.
    of: int
    first_seq: int
    seq: int
    record: bytes


_SPANS = """
    select w.n, t.game, t.opened_by, s.state, a.hashes, a.records
    from tables t
    join unnest($1::text[], $2::bigint[], $3::bigint[], $4::bigint[])
        with ordinality as w(table_id, known, first, last, n) on w.table_id = t.table_id
    left join lateral (
        select next_seq, state from snapshots
        where table_id = t.table_id and next_seq > w.known and next_seq <= w.first
        order by next_seq desc limit 1
    ) s on true
    left join lateral (
        select array_agg(hash order by seq) as hashes, array_agg(record order by seq) as records
        from appends
        where table_id = t.table_id and seq >= coalesce(s.next_seq, w.known) and seq <= w.last
    ) a on true
    where t.table_id = any($1)
"""

# The append that holds `seq` $2 starts at or before it.
_START = "select seq from appends where table_id = $1 and seq <= $2 order by seq desc limit 1"


async def spans(connection: Connection, wanted: list[Span]) -> list[StoredTable | None]:
    """In the order asked, with None for a table that does not exist."""
    found: list[StoredTable | None] = [None] * len(wanted)
    for n, game, opened_by, state, hashes, frames in await connection.fetch(
        _SPANS, *zip(*wanted, strict=True)
    ):
        appends = list(zip(hashes, map(unpack, frames), strict=True)) if frames else []
        found[n - 1] = StoredTable(game, opened_by, state, appends)
    return found


async def ends(connection: Connection, table_ids: Collection[str]) -> dict[str, End]:
    """Of each table that exists."""
    sql = """
        select t.table_id, a.next_seq, a.hash from tables t,
        lateral (select next_seq, hash from appends
                 where table_id = t.table_id order by seq desc limit 1) a
        where t.table_id = any($1)
    """
    rows = await connection.fetch(sql, list(table_ids))
    return {table_id: End(next_seq, chain) for table_id, next_seq, chain in rows}


async def await_appends(connection: Connection, wanted: Collection[tuple[str, int]]) -> None:
    """Wait out any commit at each table's `seq` that is under way. Only an insert can see one."""
    sql = """
        insert into appends (table_id, seq, next_seq, recorded_at, hash, record)
        select id, seq, seq + 1, 'epoch', '', '' from unnest($1::text[], $2::bigint[]) as w(id, seq)
        on conflict do nothing
    """
    await connection.execute("begin")
    try:
        await connection.execute(sql, *zip(*sorted(wanted), strict=True))
    finally:
        await connection.execute("rollback")


async def records(connection: Connection, table_id: str, first: int, last: int) -> list[bytes]:
    """The appends that hold events `first` to `last`."""
    sql = f"""
        select record from appends
        where table_id = $1 and seq >= ({_START}) and seq <= $3 order by seq
    """
    return [unpack(frame) for (frame,) in await connection.fetch(sql, table_id, first, last)]


async def visits(
    connection: Connection, wanted: Collection[tuple[str, str]]
) -> set[tuple[str, str]]:
    """Those of these tables and players where the player has ever joined."""
    sql = """
        select table_id, player from table_players p
        join unnest($1::text[], $2::text[]) as w(id, who) on (id, who) = (p.table_id, p.player)
        where p.table_id = any($1)
    """
    rows = await connection.fetch(sql, *zip(*wanted, strict=True))
    return {(table_id, player) for table_id, player in rows}


async def latest_versions(
    connection: Connection, wanted: Collection[tuple[str, int]]
) -> list[tuple[str, int, int, bytes]]:
    """Each table and round, with the `seq` of its latest version and that append's record."""
    sql = """
        select t.table_id, w.number, r.seq, a.record
        from tables t join unnest($1::text[], $2::bigint[]) as w(id, number) on w.id = t.table_id
        left join lateral (
            select seq, append_seq from rounds
            where table_id = t.table_id and round = w.number order by seq desc limit 1
        ) r on true
        left join lateral (
            select record from appends where table_id = t.table_id and seq = r.append_seq limit 1
        ) a on true
        where t.table_id = any($1)
    """
    rows = await connection.fetch(sql, *zip(*wanted, strict=True))
    return [(table, number, seq, unpack(frame)) for table, number, seq, frame in rows if frame]


async def appends_up_to(
    connection: Connection, wanted: Collection[tuple[str, int, int]]
) -> list[tuple[str, bytes]]:
    """For each table, `seq` and count: the append that holds it, and that many before."""
    sql = """
        select t.table_id, a.record
        from tables t
        join unnest($1::text[], $2::bigint[], $3::bigint[]) as w(id, seq, more)
            on w.id = t.table_id
        left join lateral (
            select record from appends where table_id = t.table_id and seq <= w.seq
            order by seq desc limit w.more + 1
        ) a on true
        where t.table_id = any($1)
    """
    rows = await connection.fetch(sql, *zip(*wanted, strict=True))
    return [(table_id, unpack(frame)) for table_id, frame in rows if frame]


async def banked(connection: Connection, table_id: str) -> dict[str, int]:
    sql = "select player, banked from table_players where table_id = $1 and banked is not null"
    return {player: int(net) for player, net in await connection.fetch(sql, table_id)}


async def last_round(connection: Connection, table_id: str) -> int:
    sql = "select max(round) from rounds where table_id = $1"
    return await connection.fetchval(sql, table_id) or 0


async def versions(
    connection: Connection,
    table_id: str,
    first: int,
    last: int,
    latest: int,
    limit: int | None = None,
    newest_first: bool = False,
) -> list[StoredVersion]:
    """Of each round from `first` to `last`: its first version, and then its `latest` so many."""
    order = f"round {'desc' if newest_first else ''}, r.seq"
    sql = f"""
        select r.round, r.count, r.first_seq, r.seq, a.record from (
            select * from (
                select *, row_number() over of_round as n, count(*) over of_round as count
                from rounds where table_id = $1 and round between $2 and $3
                window of_round as (
                    partition by round order by seq
                    rows between unbounded preceding and unbounded following
                )
            ) r where n = 1 or n > count - $4 order by {order} limit $5
        ) r,
        lateral (select record from appends where table_id = $1 and seq = r.append_seq limit 1) a
        order by {order}
    """
    rows = await connection.fetch(sql, table_id, first, last, latest, limit)
    return [StoredVersion._make((*place, unpack(frame))) for *place, frame in rows]


async def pot_moves(
    connection: Connection, table_id: str, after: int | None, limit: int, newest_first: bool
) -> list[bytes]:
    beyond, order, start = ("<", "desc", END) if newest_first else (">", "", 0)
    sql = f"""
        select move from pot_moves where table_id = $1 and seq {beyond} $2
        order by seq {order} limit $3
    """
    return [move for (move,) in await connection.fetch(sql, table_id, after or start, limit)]
