"""What a check that goes on from an earlier one reads: where that left off, and what came after."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from service.store import projections as p
from service.store.connection import Connection, Record
from service.store.log import appends
from service.store.log.appends import Range
from service.store.projections import StoredRows

_TABLES = f"""
    select {", ".join(p.TABLES.key + p.TABLES.values)},
           {appends.of_last("next_seq", "t.table_id")} as next_seq,
           {appends.of_last("hash", "t.table_id")} as hash
    from tables t where not closed or opened_at >= $1 or table_id = any($2) order by table_id
"""
_OF_RANGES = """
    select found.* from tables o
    join unnest($1::text[], $2::bigint[], $3::bigint[]) as w(id, first, last) on w.id = o.table_id
    left join lateral (
        {select} where table_id = o.table_id
        and {seq} between w.first + {0} and w.last + {0} offset 0
    ) found on true
    where o.table_id = any($1)
"""
_WALLETS = """
    select p.player, p.currency, coalesce(wallet, 0), coalesce(in_play, 0), coalesce(held, 0),
           coalesce(debt, 0)
    from players p
    left join lateral (
        select * from balances where player = p.player and currency = p.currency and entry <= $1
        order by entry desc limit 1
    ) b on true
    where p.entry <= $1
"""
_ACCOUNTS = """
    with recursive changed as (
        select min(player) as player from accounts
        union all
        select (select min(player) from accounts where player > changed.player)
        from changed where player is not null
    )
    select player, a.state from changed c, lateral (
        select state from accounts where player = c.player and entry <= $1
        order by entry desc limit 1
    ) a
"""
_MOVED_ALONE = """
    select posted_by, currency, (select recorded_at from entries where entry = m.entry), amount
    from moved_alone m where m.entry > $1 and m.entry <= $2 order by m.entry
"""


async def horizon(connection: Connection, margin: timedelta) -> datetime:
    """That long before the last table was opened, unless that was dated in the future."""
    sql = "select least(max(opened_at), $1::timestamptz) from tables"
    latest: datetime = await connection.fetchval(sql, await connection.fetchval("select now()"))
    return latest - margin


async def count_opened_before(connection: Connection, time: datetime) -> int:
    return int(await connection.fetchval("select count(*) from tables where opened_at < $1", time))


async def tables(connection: Connection, since: datetime, named: Collection[str]) -> list[Record]:
    """Those that are open, opened since then, or named: each row, and where its chain ends."""
    return await connection.fetch(_TABLES, since, list(named))


async def open_tables(connection: Connection) -> list[str]:
    return [
        id_ for (id_,) in await connection.fetch("select table_id from tables where not closed")
    ]


async def table_players(connection: Connection, table_ids: Collection[str]) -> list[Record]:
    sql = f"{p.TABLE_PLAYERS.select} where table_id = any($1)"
    return await connection.fetch(sql, list(table_ids))


async def of_ranges(connection: Connection, ranges: Sequence[Range]) -> StoredRows:
    """The rows that these events made."""
    stored: StoredRows = {}
    for projection in (p.ROUNDS, p.POT_MOVES, p.SNAPSHOTS):
        seq, shift = ("next_seq", 1) if projection is p.SNAPSHOTS else ("seq", 0)
        sql = _OF_RANGES.format(shift, select=projection.select, seq=seq)
        rows = await connection.fetch(sql, *zip(*ranges, strict=True))
        stored[projection] = [row for row in rows if row["table_id"] is not None]
    return stored


async def latest_version(connection: Connection, table_id: str, number: int, before: int) -> int:
    sql = "select max(seq) from rounds where table_id = $1 and round = $2 and seq < $3"
    return int(await connection.fetchval(sql, table_id, number, before))


async def wallets(connection: Connection, through: int) -> list[Record]:
    """Each player and currency, with the amounts in the order of a `Wallet`."""
    return await connection.fetch(_WALLETS, through)


async def accounts(connection: Connection, through: int) -> list[Record]:
    """Each player for whom a control has set anything, and the account's state."""
    return await connection.fetch(_ACCOUNTS, through)


async def policy(connection: Connection, through: int) -> bytes | None:
    sql = "select policy from policies where entry <= $1 order by entry desc limit 1"
    found: bytes | None = await connection.fetchval(sql, through)
    return found


async def moved_alone(connection: Connection, after: int, through: int) -> list[Record]:
    """The name, currency, time and amount of each, in the journal's order."""
    return await connection.fetch(_MOVED_ALONE, after, through)
