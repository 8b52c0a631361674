"""The leaderboard of any range of days: everyone's sums up to its end, less those up to its start.

Such sums are kept for the Mondays that reads have needed, so few days' rows are ever added up.
"""

from datetime import date, timedelta
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from service.store.connection import Connection, Record, one_snapshot
from service.store.filters import Filters
from service.store.reads.stats import MEASURES, SUMS, Period
from service.store.rows import ALL_TIME

Measure = Literal["net", "points", "wins", "rounds"]

# Reading the sums at both ends is about as much work as adding up so many days.
BOTH_ENDS = timedelta(days=10)
ONE_DAY = timedelta(days=1)

_VERSION = "(select rebuild_count + (select count(*) from clock_corrections) from journal_head)"
_HEAD = f"""
    select {_VERSION}, coalesce(e.recorded_at, 'epoch'), j.zone,
           (select min(day) from account_days where currency = $1)
    from journal_head j, rollups_head r left join entries e on e.entry = r.entry
"""
_KEPT = """
    select monday from unnest($3::date[]) as monday, lateral (
        select from standings_before where version = $1 and currency = $2 and day = monday limit 1
    ) kept
"""


class _Calendar(NamedTuple):
    version: int
    # The first day with an entry, and the day of the last that the rollups count.
    first: date
    today: date
    # The Mondays whose sums are kept.
    kept: list[date]

    def past_mondays(self) -> list[date]:
        """No later entry can be dated before one of these."""
        monday = self.first + timedelta(days=7 - self.first.weekday())
        return [monday + timedelta(days=n) for n in range(0, (self.today - monday).days, 7)]

    def nearest_known(self, day: date) -> date:
        """Before the first day there is nothing, and after today there is the row of all time."""
        known = (self.first, *self.kept, self.today + ONE_DAY)
        return min(known, key=lambda each: abs(each - day))

    def ends(self, period: Period) -> tuple[date, date]:
        return max(period.first or date.min, self.first), min(period.until or ALL_TIME, ALL_TIME)

    def length(self, period: Period) -> timedelta:
        start, end = self.ends(period)
        return min(end, self.today) - start

    def distance(self, period: Period) -> timedelta:
        """How many days lie between its ends and the sums that are known."""
        ends = [min(day, self.today + ONE_DAY) for day in self.ends(period)]
        return sum((abs(self.nearest_known(day) - day) for day in ends), timedelta())


class _Rows:
    """A union of rollups, each added or taken away."""

    def __init__(self, calendar: _Calendar, currency: str, game: str | None) -> None:
        self.where = Filters()
        self.where.add("player <> '' and currency = {}", currency)
        self.where.add("game = {}", game)
        self._calendar = calendar
        self._parts: list[str] = []

    def add_days(self, sign: int, start: date, end: date) -> None:
        value = self.where.value
        self._add(sign, f"player_days where day >= {value(start)} and day < {value(end)}")

    def add_all_before(self, sign: int, day: date) -> None:
        calendar, value = self._calendar, self.where.value
        known = calendar.nearest_known(day)
        if known > calendar.today:
            known = ALL_TIME
            self._add(sign, f"player_days where day = {value(known)}")
        elif known > calendar.first:
            kept = f"version = {value(calendar.version)} and day = {value(known)}"
            self._add(sign, f"standings_before where {kept}")
        if known != day:
            self.add_days(sign if known < day else -sign, min(known, day), max(known, day))

    def _add(self, sign: int, source: str) -> None:
        signed = ", ".join(f"{'-' * (sign < 0)}{name} as {name}" for name in MEASURES)
        self._parts.append(f"select game, player, {signed} from {source} and {self.where}")

    def __str__(self) -> str:
        return f"({' union all '.join(self._parts)}) as rollups"


async def leaders(connection: Connection, period: Period, by: Measure, limit: int) -> list[Record]:
    if period.first or period.until:
        await _keep_mondays(connection, period)
    async with one_snapshot(connection):
        calendar = await _calendar(connection, period.currency)
        rows, (start, end) = _Rows(calendar, period.currency, period.game), calendar.ends(period)
        is_short = calendar.length(period) <= calendar.distance(period) + BOTH_ENDS
        if is_short and (period.first or period.until):
            rows.add_days(1, start, end)
        else:
            rows.add_all_before(1, end)
            rows.add_all_before(-1, start)
        sql = f"""
            select player, {SUMS} from {rows}
            group by player having sum(rounds) <> 0 or sum(net) <> 0
            order by {by} desc, player limit {rows.where.value(limit)}
        """
        return await connection.fetch(sql, *rows.where.values)


async def _calendar(connection: Connection, currency: str) -> _Calendar:
    [(version, last_time, zone, first)] = await connection.fetch(_HEAD, currency)
    today = last_time.astimezone(ZoneInfo(zone)).date()
    calendar = _Calendar(version, min(first or today, today), today, [])
    kept = await connection.fetch(_KEPT, version, currency, calendar.past_mondays())
    return calendar._replace(kept=[monday for (monday,) in kept])


async def _keep_mondays(connection: Connection, period: Period) -> None:
    """Make the sums of the Monday nearest each end, from the nearest that are known."""
    calendar = await _calendar(connection, period.currency)
    length = calendar.length(period)
    # Not for a range that is far quicker to add up than its ends are to reach.
    if length <= BOTH_ENDS or calendar.distance(period) > 2 * length:
        return
    for day in calendar.ends(period):
        known = calendar.nearest_known(day)
        monday = min([known, *calendar.past_mondays()], key=lambda each: abs(each - day))
        if monday == known:
            continue
        rows = _Rows(calendar, period.currency, None)
        rows.add_all_before(1, monday)
        version, currency, cut = map(rows.where.value, (calendar.version, period.currency, monday))
        # In order of key, so that two readers who make the same rows cannot deadlock.
        sql = f"""
            insert into standings_before
            select {version}::bigint, {currency}::text, {cut}::date, game, player, {SUMS}
            from {rows} where {_VERSION} = {version} group by game, player
            having {" or ".join(f"sum({name}) <> 0" for name in MEASURES)}
            order by game, player on conflict do nothing
        """
        await connection.execute(sql, *rows.where.values)
        await connection.execute(
            "delete from standings_before where version < $1", calendar.version
        )
