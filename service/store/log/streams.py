"""Reading one table's play."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

import asyncpg

from service.store.connection import Connection
from service.store.log import appends
from service.store.log.appends import Range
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


class StoredVersion(NamedTuple):
    """A round as one event left it, with the record of that event's append."""

    round: int
    # How many versions the round has.
    of: int
    first_seq: int
    seq: int
    record: bytes


# Citus lets a lateral subquery with a limit refer to `w` only in a left join, here and below.
_SPANS = """
    select w.n, t.game, t.opened_by, s.state, coalesce(s.next_seq, w.known), p.next_seq,
           a.hashes, a.records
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
    left join lateral (
        select next_seq from packs where table_id = t.table_id order by seq desc limit 1
    ) p on true
    where t.table_id = any($1)
"""


async def spans(connection: Connection, wanted: list[Span]) -> list[StoredTable | None]:
    """In the order asked, with None for a table that does not exist."""
    found: list[StoredTable | None] = [None] * len(wanted)
    lacking: list[tuple[Range, StoredTable]] = []
    for n, game, opened_by, state, start, first_row, hashes, frames in await connection.fetch(
        _SPANS, *zip(*wanted, strict=True)
    ):
        rows = list(zip(hashes, map(unpack, frames), strict=True)) if frames else []
        found[n - 1] = stored = StoredTable(game, opened_by, state, rows)
        if first_row is not None:
            table_id, _, _, last = wanted[n - 1]
            lacking.append(((table_id, start, min(last, first_row - 1)), stored))
    packed = await appends.packed(connection, [events for events, _ in lacking])
    for (_, stored), held in zip(lacking, packed, strict=True):
        stored.appends[:0] = [(append.hash, append.record) for append in held]
    return found


async def ends(connection: Connection, table_ids: Collection[str]) -> dict[str, End]:
    """Of each table that exists."""
    sql = f"""
        select table_id, {appends.of_last("next_seq", "t.table_id")},
               {appends.of_last("hash", "t.table_id")}
        from tables t where table_id = any($1)
    """
    rows = await connection.fetch(sql, list(table_ids))
    return {table_id: End(next_seq, chain) for table_id, next_seq, chain in rows if next_seq}


async def await_appends(connection: Connection, wanted: Collection[tuple[str, int]]) -> None:
    """In a transaction, wait out any commit at each table's `seq`. Only an insert can see one."""
    sql = """
        insert into appends (table_id, seq, next_seq, appended_at, hash, record)
        select id, seq, seq + 1, 'epoch', '', '' from unnest($1::text[], $2::bigint[]) as w(id, seq)
        on conflict do nothing
    """
    await connection.execute("savepoint waiting")
    try:
        # A `seq` that is packed is refused only after every wait.
        with suppress(asyncpg.UniqueViolationError):
            await connection.execute(sql, *zip(*sorted(wanted), strict=True))
    finally:
        await connection.execute("rollback to savepoint waiting")


async def holding(connection: Connection, wanted: Sequence[Range]) -> list[list[bytes]]:
    """For each table, first `seq` and last: the records of the appends that hold those events."""
    found = await appends.holding(connection, wanted)
    return [[append.record for append in held] for held in found]


async def records(connection: Connection, table_id: str, first: int, last: int) -> list[bytes]:
    """The appends that hold events `first` to `last`."""
    [found] = await holding(connection, [(table_id, first, last)])
    return found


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
        select t.table_id, w.number, r.seq
        from tables t join unnest($1::text[], $2::bigint[]) as w(id, number) on w.id = t.table_id
        left join lateral (
            select seq from rounds
            where table_id = t.table_id and round = w.number order by seq desc limit 1
        ) r on true
        where t.table_id = any($1)
    """
    rows = await connection.fetch(sql, *zip(*wanted, strict=True))
    rows = [row for row in rows if row["seq"] is not None]
    found = await holding(connection, [(table_id, seq, seq) for table_id, _, seq in rows])
    return [
        (table_id, number, seq, record)
        for (table_id, number, seq), held in zip(rows, found, strict=True)
        for record in held
    ]


async def appends_up_to(
    connection: Connection, wanted: Collection[tuple[str, int, int]]
) -> list[tuple[str, bytes]]:
    """For each table, `seq` and count: the append that holds it, and that many before."""
    found, asking, events_each = [], list(wanted), 1
    while asking:
        ranges = [(table, max(1, seq - more * events_each), seq) for table, seq, more in asking]
        too_few = []
        for asked, (table_id, first, _), held in zip(
            asking, ranges, await holding(connection, ranges), strict=True
        ):
            if len(held) > (more := asked[2]) or first == 1 or not held:
                found += [(table_id, record) for record in held[::-1][: more + 1]]
            else:
                too_few.append(asked)
        asking, events_each = too_few, events_each * 8
    return found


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
        select r.round, r.count, r.first_seq, r.seq from (
            select * from (
                select *, row_number() over of_round as n, count(*) over of_round as count
                from rounds where table_id = $1 and round between $2 and $3
                window of_round as (
                    partition by round order by seq
                    rows between unbounded preceding and unbounded following
                )
            ) r where n = 1 or n > count - $4 order by {order} limit $5
        ) r
        order by {order}
    """
    rows = await connection.fetch(sql, table_id, first, last, latest, limit)
    found = await holding(connection, [(table_id, row["seq"], row["seq"]) for row in rows])
    return [
        StoredVersion._make((*row, record))
        for row, held in zip(rows, found, strict=True)
        for record in held
    ]


async def pot_moves(
    connection: Connection, table_id: str, after: int | None, limit: int, newest_first: bool
) -> list[bytes]:
    beyond, order, start = ("<", "desc", END) if newest_first else (">", "", 0)
    sql = f"""
        select move from pot_moves where table_id = $1 and seq {beyond} $2
        order by seq {order} limit $3
    """
    return [move for (move,) in await connection.fetch(sql, table_id, after or start, limit)]
