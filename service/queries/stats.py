"""Players' stats and the leaderboard, at funded tables, net of corrections and reversals."""

from datetime import date
from functools import partial
from typing import Annotated, Literal

from msgspec import Meta, Struct

from domain.ledger.money import DEFAULT_CURRENCY, Currency
from service.projections.background.rollups import DAYS, MONTHS, STANDINGS
from service.projections.background.runner import read_current
from service.projections.background.status import read_status
from service.queries.balances import check_known
from service.queries.paging import Limit, Page, Query
from service.queries.ranges import ONE_DAY, Day, check_range, on_the_calendar
from service.queries.tables import GameName
from service.store.connection import Connection, Database, Record
from service.store.reads import leaders, stats
from service.store.reads.leaders import Measure
from service.store.reads.stats import Period


class StatsQuery(Query, kw_only=True):
    currency: Currency = DEFAULT_CURRENCY
    game: GameName | None = None
    day: Day | None = None
    from_: Annotated[date, Meta(description="The first day.")] | None = None
    to: Annotated[date, Meta(description="The day after the last.")] | None = None

    @property
    def period(self) -> Period:
        check_range(self.day, self.from_, self.to)
        if self.day is None:
            return Period(self.currency, self.game, self.from_, self.to)
        day = on_the_calendar(self.day)
        return Period(self.currency, self.game, day, day + ONE_DAY)


class LeaderboardQuery(StatsQuery, kw_only=True):
    by: Measure = "net"
    order: Annotated[Literal["desc", "asc"], Meta(description="`asc` is the lowest first.")] = (
        "desc"
    )
    limit: Limit = 100


class Standing(Struct):
    player: str
    rounds: int
    wins: int
    points: Annotated[int, Meta(description="Points won less points lost, before any cap.")]
    net: int


class Stats(Standing):
    currency: str
    cuoc: Annotated[dict[str, int], Meta(description="Cước won with, or special hands held.")]
    faults: dict[str, int]


async def player_stats(database: Database, player: str, query: StatsQuery) -> Stats:
    await check_known(database, player)
    read = partial(stats.of_player, player=player, period=query.period)
    sums, counts = await read_current(database, [DAYS], read)
    cuoc, faults = (
        {name: int(count) for of_kind, name, count in counts if of_kind == kind}
        for kind in ("cuoc", "faults")
    )
    rounds, wins, points, net = map(int, sums)
    return Stats(player, rounds, wins, points, net, query.currency, cuoc, faults)


async def leaderboard(database: Database, query: LeaderboardQuery) -> Page[Standing]:
    period, lowest_first = query.period, query.order == "asc"

    async def read(connection: Connection) -> list[Record]:
        has_months = (await read_status(connection)).reached(MONTHS) > 0
        return await leaders.leaders(
            connection,
            period,
            query.by,
            query.limit,
            lowest_first=lowest_first,
            has_months=has_months,
        )

    rows = await read_current(database, [DAYS, STANDINGS], read)
    return Page([Standing(player, *map(int, sums)) for player, *sums in rows], None)
