"""Reading what the series are made of."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from domain.ledger.accounts import TOTALS, Totals
from service.store.connection import Connection, Record
from service.store.log.journal import ENTRY_BEFORE

# What a series can be grouped by, and the group of a row as text.
GROUPINGS = {"": "''", "game": "game", "stake": "coalesce(stake, 0)::text"}

Span = tuple[datetime, datetime]
# The place of its span, its group, and its value.
Figure = tuple[int, str, int]

_SPANS = "unnest($1::integer[], $2::timestamptz[], $3::timestamptz[]) as w(n, start, until)"


async def stakes(connection: Connection, table_ids: Collection[str]) -> dict[str, int]:
    sql = "select table_id, stake from tables where table_id = any($1)"
    return {row["table_id"]: row["stake"] for row in await connection.fetch(sql, list(table_ids))}


async def activity(
    connection: Connection, currency: str, column: str, by: str, step: str, spans: Sequence[Span]
) -> list[Figure]:
    """The rows of hours or of days, added up within each of these consecutive spans."""
    sql = f"""
        select width_bucket(start, $3::timestamptz[]) - 1, {GROUPINGS[by]}, sum({column})
        from activity where currency = $1 and step = $2 and start >= $4 and start < $5
        and {column} <> 0 group by 1, 2
    """
    starts = [start for start, _ in spans]
    rows = await connection.fetch(sql, currency, step, starts, starts[0], spans[-1][1])
    return [(n, name, int(value)) for n, name, value in rows]


async def count_players(connection: Connection, spans: Mapping[int, Span], by: str) -> list[Record]:
    """Each span's number, a currency, a group, and how many have a round to their name there."""
    sql = f"""
        select n, currency, name, count(*) from {_SPANS}, lateral (
            select currency, {GROUPINGS[by]} as name from entry_facts, unnest(seated) as player
            where entry > coalesce(({ENTRY_BEFORE.format("< w.start")}), 0)
            and entry <= ({ENTRY_BEFORE.format("< w.until")}) and rounds <> 0
            group by 1, 2, player having sum(rounds) > 0
        ) played group by 1, 2, 3
    """
    if not spans:
        return []
    return await connection.fetch(sql, list(spans), *zip(*spans.values(), strict=True))


async def active_players(
    connection: Connection, currency: str, step: str, by: str, spans: Mapping[int, Span]
) -> list[Figure]:
    """As `count_players` once found them."""
    places = {start: n for n, (start, _) in spans.items()}
    sql = """
        select start, name, players from active_players
        where currency = $1 and step = $2 and grouped_by = $3 and start between $4 and $5
    """
    ends = min(places, default=None), max(places, default=None)
    rows = await connection.fetch(sql, currency, step, by, *ends)
    return [(places[start], name, players) for start, name, players in rows]


async def totals_before(
    connection: Connection, currency: str, moments: Sequence[datetime]
) -> dict[int, Totals]:
    """By the place of each moment that the currency has an entry before."""
    sql = f"""
        select w.n - 1, {", ".join(TOTALS)}
        from unnest($2::timestamptz[]) with ordinality as w(moment, n), lateral (
            select currency, {", ".join(TOTALS)} from entries
            where (currency, entry) <= ($1, coalesce(({ENTRY_BEFORE.format("< w.moment")}), 0))
            order by currency desc, entry desc limit 1
        ) latest where latest.currency = $1
    """
    rows = await connection.fetch(sql, currency, moments)
    return {n: dict(zip(TOTALS, sums, strict=True)) for n, *sums in rows}
