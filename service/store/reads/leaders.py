"""The leaderboard of any range of days, from the fewest rows: all time, whole months, or days."""

from datetime import date, timedelta
from typing import Literal

from service.store.connection import Connection, Record
from service.store.filters import Filters
from service.store.reads.stats import MEASURES, SUMS, Period

Measure = Literal["net", "points", "wins", "rounds"]

_KNOWN = """
    select min(day), max(day), (select max(day) from player_months)
    from account_days where currency = $1
"""


async def of_days(connection: Connection, first: date, last: date) -> list[Record]:
    """Each currency, game and player, with their stats."""
    sql = f"""
        select currency, game, player, {SUMS} from player_days
        where day between $1 and $2 and player <> '' and game <> '' group by 1, 2, 3
    """
    return await connection.fetch(sql, first, last)


async def leaders(
    connection: Connection,
    period: Period,
    by: Measure,
    limit: int,
    *,
    lowest_first: bool,
    has_months: bool,
) -> list[Record]:
    where = Filters()
    where.add("player <> '' and currency = {}", period.currency)
    where.add("game = {}", period.game)
    parts = [
        f"select player, {', '.join(MEASURES)} from {table} where {where}"
        + (f" and day >= {where.value(days[0])} and day < {where.value(days[1])}" if days else "")
        for table, *days in await _sources(connection, period, has_months)
    ]
    sql = f"""
        select player, {SUMS} from ({" union all ".join(parts)}) as rollups
        group by player having sum(rounds) <> 0 or sum(net) <> 0
        order by {by} {"asc" if lowest_first else "desc"}, player limit {where.value(limit)}
    """
    return await connection.fetch(sql, *where.values)


async def _sources(
    connection: Connection, period: Period, has_months: bool
) -> list[tuple[str, date, date] | tuple[str]]:
    [(oldest, newest, summed)] = await connection.fetch(_KNOWN, period.currency)
    first, until = period.first or date.min, period.until or date.max
    if oldest is None or first <= oldest <= newest < until:
        return [("standings",)]
    if has_months and summed and first <= summed:
        start = first if first.day == 1 else _next_month(first)
        if start < (end := min(until.replace(day=1), _next_month(summed))):
            months = ("player_months", start, end)
            return [("player_days", first, start), months, ("player_days", end, until)]
    return [("player_days", first, until)]


def _next_month(day: date) -> date:
    return (day.replace(day=1) + timedelta(days=31)).replace(day=1)
