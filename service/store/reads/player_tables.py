"""Finding the tables that a player has sat at."""

from collections.abc import Collection
from datetime import datetime

from service.store.connection import Connection, Record
from service.store.filters import Filters
from service.store.log import appends

# A table's id, and a round's number.
Round = tuple[str, int]


async def in_use(
    connection: Connection, player: str, start: datetime | None, end: datetime | None
) -> list[Record]:
    """Those that were in use between the two times, each with its `last_event_at`."""
    where = Filters()
    where.add("p.player = {}", player)
    where.add("t.opened_at < {}", end)
    last_at = appends.of_last("appended_at", "t.table_id")
    where.add(last_at + " >= {}", start)
    sql = f"""
        select t.*, {last_at} as last_event_at
        from table_players p join tables t using (table_id) where {where}
    """
    return await connection.fetch(sql, *where.values)


async def reversed_among(connection: Connection, rounds: Collection[Round]) -> set[Round]:
    sql = """
        select table_id, round from unnest($1::text[], $2::bigint[]) as w(table_id, round)
        where exists (
            select from entries
            where table_id = w.table_id and round = w.round and transfer_id is not null
            and undoes is not null offset 0
        )
    """
    rows = await connection.fetch(sql, *zip(*rounds, strict=True)) if rounds else []
    return {(table_id, number) for table_id, number in rows}


async def latest_first(
    connection: Connection, player: str, up_to: tuple[datetime, str] | None, limit: int
) -> list[Record]:
    """By `opened_at` and id, from `up_to` down."""
    where = Filters()
    where.add("p.player = {}", player)
    if up_to is not None:
        where.conditions.append(
            f"(t.opened_at, t.table_id) <= ({', '.join(map(where.value, up_to))})"
        )
    sql = f"""
        select t.* from table_players p join tables t using (table_id)
        where {where} order by t.opened_at desc, t.table_id desc limit {where.value(limit)}
    """
    return await connection.fetch(sql, *where.values)


async def players(connection: Connection, prefix: str, limit: int) -> list[str]:
    sql = """
        select distinct player from table_players
        where player >= $1 and player ^@ $1 order by player limit $2
    """
    return [player for (player,) in await connection.fetch(sql, prefix, limit)]


async def latest_scorers(connection: Connection, tables: int) -> list[str]:
    """The players of so many score-only tables, the latest opened."""
    sql = "select table_id from tables where score_only order by opened_at desc limit $1"
    latest = [table for (table,) in await connection.fetch(sql, tables)]
    sql = "select distinct player from table_players where table_id = any($1::text[])"
    return [player for (player,) in await connection.fetch(sql, latest)]
