"""Reading players' stats from the rollups by day."""

from datetime import date

from msgspec import Struct

from service.store.connection import Connection, Record
from service.store.filters import Filters

MEASURES = ("rounds", "wins", "points", "net")
SUMS = ", ".join(f"coalesce(sum({name}), 0) as {name}" for name in MEASURES)


class Period(Struct):
    currency: str
    game: str | None
    first: date | None
    until: date | None

    def days(self) -> Filters:
        where = Filters()
        where.add("currency = {}", self.currency)
        where.add("game = {}", self.game)
        where.add("day >= {}", self.first)
        where.add("day < {}", self.until)
        return where


async def of_player(
    connection: Connection, player: str, period: Period
) -> tuple[Record, list[Record]]:
    """The sums, and each `kind`, `name` and `count` of cước and faults."""
    where = period.days()
    where.add("player = {}", player)
    [sums] = await connection.fetch(f"select {SUMS} from player_days where {where}", *where.values)
    counts = f"""
        select kind, name, sum(count) as count from player_counts where {where}
        group by kind, name having sum(count) <> 0 order by count desc, name
    """
    return sums, await connection.fetch(counts, *where.values)
