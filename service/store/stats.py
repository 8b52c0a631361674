"""Reading players' stats from the rollups by day."""

from datetime import date
from typing import Literal

from msgspec import Struct

from service.store.connection import Connection, Record
from service.store.filters import Filters
from service.store.rows import ALL_TIME

Measure = Literal["net", "points", "wins", "rounds"]

_SUMS = ", ".join(f"coalesce(sum({m}), 0) as {m}" for m in ("rounds", "wins", "points", "net"))


class Period(Struct):
    currency: str
    game: str | None
    first: date | None
    until: date | None

    def _of_any_day(self) -> Filters:
        where = Filters()
        where.add("currency = {}", self.currency)
        where.add("game = {}", self.game)
        return where

    def days(self) -> Filters:
        where = self._of_any_day()
        where.add("day >= {}", self.first)
        where.add("day < {}", min(self.until or ALL_TIME, ALL_TIME))
        return where

    def fewest_rows(self) -> Filters:
        """All time has a row of its own, so the leaderboard does not slow as the days go by."""
        if self.first or self.until:
            return self.days()
        where = self._of_any_day()
        where.add("day = {}", ALL_TIME)
        return where


async def of_player(
    connection: Connection, player: str, period: Period
) -> tuple[Record, list[Record]]:
    """The sums, and each `kind`, `name` and `count` of cước and faults."""
    where = period.days()
    where.add("player = {}", player)
    [sums] = await connection.fetch(f"select {_SUMS} from player_days where {where}", *where.values)
    counts = f"""
        select kind, name, sum(count) as count from player_counts where {where}
        group by kind, name having sum(count) <> 0 order by count desc, name
    """
    return sums, await connection.fetch(counts, *where.values)


async def leaders(connection: Connection, period: Period, by: Measure, limit: int) -> list[Record]:
    where = period.fewest_rows()
    sql = f"""
        select player, {_SUMS} from player_days where {where} and player <> ''
        group by player having sum(rounds) <> 0 or sum(net) <> 0
        order by {by} desc, player limit {where.value(limit)}
    """
    return await connection.fetch(sql, *where.values)
