"""Reading what the series are made of."""

from collections.abc import Collection
from datetime import datetime

from service.store.connection import Connection, Record
from service.store.log.journal import ENTRY_BEFORE

# What a series can be grouped by, and the group of a row as text.
GROUPINGS = {"": "''", "game": "game", "stake": "coalesce(stake, 0)::text"}

Span = tuple[datetime, datetime]


async def stakes(connection: Connection, table_ids: Collection[str]) -> dict[str, int]:
    sql = "select table_id, stake from tables where table_id = any($1)"
    return {row["table_id"]: row["stake"] for row in await connection.fetch(sql, list(table_ids))}


async def count_players(connection: Connection, spans: Collection[Span], by: str) -> list[Record]:
    """Each span's start, with a currency, a group, and how many have a round to their name."""
    sql = f"""
        select start, currency, name, count(*) from unnest($1::timestamptz[], $2::timestamptz[])
        as w(start, until), lateral (
            select currency, {GROUPINGS[by]} as name from entry_facts, unnest(seated) as player
            where entry > coalesce(({ENTRY_BEFORE.format("< w.start")}), 0)
            and entry <= ({ENTRY_BEFORE.format("< w.until")}) and rounds <> 0
            group by 1, 2, player having sum(rounds) > 0
        ) played group by 1, 2, 3
    """
    return await connection.fetch(sql, *zip(*spans, strict=True))
