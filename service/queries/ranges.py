"""The range of the journal that a read covers, and going through it in short reads."""

from collections.abc import AsyncIterator, Awaitable, Callable
from datetime import date, datetime, tzinfo
from typing import Annotated, Literal, Protocol, TypeVar
from zoneinfo import ZoneInfo

from msgspec import Meta
from msgspec.structs import replace

from domain.ledger.money import Holding
from domain.refusal import Refusal
from service.pacing import yield_to_writes
from service.projections.background.periods import ONE_DAY as ONE_DAY
from service.projections.background.periods import start_of as start_of
from service.queries.paging import Moment, Order, PageQuery
from service.store.connection import Connection, Database
from service.store.log import journal

Format = Annotated[
    Literal["json", "csv", "xlsx"],
    Meta(description="`csv` and `xlsx` are the whole range as one file, whatever the `limit`."),
]
Day = Annotated[date, Meta(description="One day in the ledger's zone, for `from` and `to`.")]

# No entry lies outside these, and no zone can push them off the calendar.
FIRST_DAY, LAST_DAY = date(1970, 1, 2), date(9000, 1, 1)

# Few enough rows that the writes which wait for the same event loop hardly notice.
SHORT_READ = 250


def on_the_calendar(day: date) -> date:
    return min(max(day, FIRST_DAY), LAST_DAY)


def check_range(day: date | None, from_: date | None, to: date | None) -> None:
    if day and (from_ or to):
        raise Refusal("invalid_request", "give either `day`, or `from` and `to`", field="day")
    if from_ and to and to < from_:
        raise Refusal("invalid_request", "`to` is before `from`; swap them", field="to")


class RangeQuery(PageQuery, kw_only=True):
    from_: Annotated[Moment, Meta(description="Inclusive. A day means its start.")] | None = None
    to: Annotated[Moment, Meta(description="Exclusive. A day means its start.")] | None = None
    day: Day | None = None
    after: Annotated[Holding, Meta(description="Only entries after this one.")] = 0
    through: Annotated[Holding, Meta(description="No entries after this one.")] | None = None
    order: Order = "oldest_first"
    format: Format = "json"

    @property
    def newest_first(self) -> bool:
        return self.order == "newest_first"

    def moments(self, zone: tzinfo) -> tuple[datetime | None, datetime | None]:
        check_range(self.day, self.from_, self.to)
        if self.day is None:
            return self.from_, self.to
        day = on_the_calendar(self.day)
        return start_of(day, zone), start_of(day + ONE_DAY, zone)

    async def entry_range(self, connection: Connection) -> tuple[int, int]:
        """The range is the entries after the first number, through the second."""
        head = await journal.head(connection)
        start, end = self.moments(ZoneInfo(head.zone))
        after, through = self.after, head.entry
        if start is not None:
            after = max(after, await journal.entry_before(connection, start))
        if end is not None:
            through = min(through, await journal.entry_before(connection, end))
        if self.through is not None:
            through = min(through, self.through)
        return min(after, through), through


class _Paged(Protocol):
    @property
    def next(self) -> str | None: ...


P = TypeVar("P", bound=_Paged)
Q = TypeVar("Q", bound=PageQuery)
R = TypeVar("R", bound=RangeQuery)


async def as_it_stands(database: Database, query: R) -> R:
    """The same range, closed to entries that come later."""
    _, through = await database.run(query.entry_range)
    return replace(query, through=through)


async def every_page(read: Callable[[Q], Awaitable[P]], query: Q) -> AsyncIterator[P]:
    query = replace(query, limit=SHORT_READ, cursor=None)
    while True:
        listed = await read(query)
        await yield_to_writes()
        yield listed
        if listed.next is None:
            return
        query = replace(query, cursor=listed.next)
        await yield_to_writes()
