"""The daily report and the fees report, from the rollups by day."""

from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from datetime import UTC, date, datetime
from functools import partial
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from domain.ledger.entries import Entry
from domain.ledger.money import DEFAULT_CURRENCY, Currency
from domain.text import Id
from service.projections.background.rollups import DAYS, MOVEMENT_OF
from service.projections.background.runner import read_current
from service.projections.records import decode_entry
from service.queries.journal import Bps
from service.queries.paging import Key, PageQuery, Query, page
from service.queries.ranges import (
    FIRST_DAY,
    ONE_DAY,
    SHORT_READ,
    Day,
    Format,
    check_range,
    every_page,
    on_the_calendar,
    start_of,
)
from service.queries.tables import GameName
from service.store import background
from service.store.connection import Connection, Database, Record
from service.store.log import journal
from service.store.log.journal import EntryFilter
from service.store.reads import reports
from service.store.reads.reports import Days, PlayerFilter
from service.store.rows import MOVEMENTS

FirstDay = Annotated[date, Meta(description="The first day.")]
DayAfter = Annotated[date, Meta(description="The day after the last.")]


class DayRange(Query, kw_only=True):
    currency: Currency = DEFAULT_CURRENCY
    day: Day | None = None
    from_: FirstDay | None = None
    to: DayAfter | None = None
    format: Format = "json"


class DaysQuery(PageQuery, kw_only=True):
    currency: Currency = DEFAULT_CURRENCY
    day: Day | None = None
    from_: FirstDay | None = None
    to: DayAfter | None = None
    format: Format = "json"


class DailyQuery(DaysQuery, kw_only=True):
    player: Annotated[Id, Meta(description="List only this player.")] | None = None
    prefix: Annotated[Id, Meta(description="List only ids that start with this.")] | None = None
    active: Annotated[bool, Meta(description="List only players with a posting.")] = False


class FeesQuery(DaysQuery, kw_only=True):
    game: GameName | None = None


class Figures(Struct, kw_only=True, gc=False):
    """All that players have. `opening` and the ten signed movements add up to `closing`."""

    opening: int
    deposits: int
    withdrawals: int
    won: int
    lost: int
    pot: Annotated[int, Meta(description="Taken from pots, less paid into them.")]
    fees: int
    adjustments: int
    bonuses: int
    carried_over: Annotated[int, Meta(description="Opening balances from another system.")]
    sent: Annotated[int, Meta(description="Received in sends, less sent.")]
    closing: int
    opening_in_play: Annotated[int, Meta(description="The part of `opening` that is in stacks.")]
    closing_in_play: int


class PlayerFigures(Figures, gc=False):
    player: str


class FeeLine(Struct, gc=False):
    day: date
    game: str
    bps: int
    fees: int


class Report(Struct, kw_only=True):
    currency: str
    zone: str
    from_: date = field(name="from")
    to: DayAfter
    after: Annotated[int, Meta(description="The last entry before these days.")]
    through: Annotated[int, Meta(description="The last entry that the figures count.")]


class DailyReport(Report, kw_only=True):
    total: Annotated[Figures, Meta(description="Of all players, whichever are listed.")]
    items: list[PlayerFigures]
    next: str | None


class FeesReport(Report, kw_only=True):
    total: Annotated[int, Meta(description="Of the whole range, whichever page this is.")]
    items: list[FeeLine]
    next: str | None


async def daily(
    database: Database, query: DailyQuery, balances_at: int | None = None
) -> DailyReport:
    after = ""
    # Every page is of the first one's days, though midnight may pass between them.
    if position := query.position(tuple[Key, date, date]):
        after, first, until = position
        query = replace(query, day=None, from_=first, to=until)
    wanted = PlayerFilter(
        after=after,
        player=query.player,
        prefix=query.prefix,
        only_active=query.active,
    )

    async def read(connection: Connection) -> DailyReport:
        zone, days = await days_of(connection, query, only_today=True)
        total = await _total(connection, days)
        listed_days = days if balances_at is None else replace(days, through=balances_at)
        rows = await reports.players_days(connection, listed_days, wanted, query.limit + 1)
        players = [PlayerFigures(player=row[0], **_figures(row)) for row in rows]
        listed = page(players, query.limit, lambda row: (row.player, days.first, days.until))
        return DailyReport(**heading(zone, days), total=total, items=listed.items, next=listed.next)

    return await read_current(database, [DAYS], read)


async def fees(database: Database, query: FeesQuery) -> FeesReport:
    after = query.position(tuple[date, Key, Bps])

    async def read(connection: Connection) -> FeesReport:
        zone, days = await days_of(connection, query, only_today=False)
        total, rows = await reports.fees(connection, days, query.game, after, query.limit + 1)
        lines = [FeeLine(day, game, bps, int(taken)) for day, game, bps, taken in rows]
        listed = page(lines, query.limit, lambda line: (line.day, line.game, line.bps))
        return FeesReport(**heading(zone, days), total=total, items=listed.items, next=listed.next)

    return await read_current(database, [DAYS], read)


async def whole_daily(database: Database, query: DailyQuery) -> AsyncIterator[DailyReport]:
    """Every page as the books stood at the first, though money goes on moving between them.

    Balances can be read as of any entry. The rollups cannot, so what came late is taken off them.
    """
    first = await daily(database, replace(query, limit=1, cursor=None))
    query = replace(query, day=None, from_=first.from_, to=first.to)
    late: defaultdict[str, Counter[str]] = defaultdict(Counter)
    seen = first.through
    async for report in every_page(partial(daily, database, balances_at=first.through), query):
        while seen < report.through:
            upto = min(report.through, seen + SHORT_READ)
            wanted = EntryFilter(after=seen, through=upto, currency=query.currency)
            read = partial(journal.entries, wanted=wanted, limit=None)
            for row in await database.run(read):
                _note_late(decode_entry(row.record), late)
            seen = upto
        for figures in report.items:
            for name, amount in late.get(figures.player, Counter()).items():
                setattr(figures, name, getattr(figures, name) - amount)
        yield replace(first, items=report.items, next=report.next)


def _note_late(entry: Entry, late: defaultdict[str, Counter[str]]) -> None:
    for posting in entry.postings:
        if posting.player is not None and posting.reason in MOVEMENT_OF:
            late[posting.player][MOVEMENT_OF[posting.reason]] += posting.amount


async def days_of(
    connection: Connection, query: DayRange | DaysQuery, *, only_today: bool
) -> tuple[str, Days]:
    """With no `from` they start at the beginning, and with no `to` they end with today."""
    check_range(query.day, query.from_, query.to)
    head = await journal.head(connection)
    zone = ZoneInfo(head.zone)
    today = max(datetime.now(UTC), head.recorded_at).astimezone(zone).date()
    if query.day or (only_today and not (query.from_ or query.to)):
        first = on_the_calendar(query.day or today)
        until = first + ONE_DAY
    else:
        first = on_the_calendar(query.from_ or FIRST_DAY)
        until = on_the_calendar(query.to or max(first, today) + ONE_DAY)
    after = await journal.entry_before(connection, start_of(first, zone))
    through = await journal.entry_before(connection, start_of(until, zone))
    # Entries that are newer than the request may not be in the rollups yet.
    counted = (await background.progress(connection))[DAYS.name].entry
    return head.zone, Days(query.currency, first, until, min(after, counted), min(through, counted))


async def _total(connection: Connection, days: Days) -> Figures:
    before = await journal.totals(connection, days.currency, days.after)
    since = await journal.totals(connection, days.currency, days.through)
    moved = await reports.everyones_movements(connection, days)
    return Figures(
        opening=before["wallet"] + before["stack"] + before["held"],
        closing=since["wallet"] + since["stack"] + since["held"],
        opening_in_play=before["stack"],
        closing_in_play=since["stack"],
        **{name: int(moved[name]) for name in MOVEMENTS},
    )


def _figures(row: Record) -> dict[str, int]:
    return {name: int(row[name]) for name in Figures.__struct_fields__}


def heading(zone: str, days: Days) -> dict[str, Any]:
    return {
        "currency": days.currency,
        "zone": zone,
        "from_": days.first,
        "to": days.until,
        "after": days.after,
        "through": days.through,
    }
