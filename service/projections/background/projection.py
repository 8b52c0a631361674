"""What a background projection is. Raise its version, and running ledgers make it again."""

from collections.abc import Awaitable, Callable
from datetime import date, datetime
from typing import Any, NamedTuple, Protocol, TypeVar
from zoneinfo import ZoneInfo

from msgspec import Struct

from domain.ledger.entries import Entry
from service.store.background import Rows, Table
from service.store.connection import Connection

T = TypeVar("T")


class Run(Protocol):
    """Lends work a connection: `Database.run`, or `on` a command's own."""

    def __call__(self, work: Callable[[Connection], Awaitable[T]], /) -> Awaitable[T]: ...


def on(connection: Connection) -> Run:
    def run(work: Callable[[Connection], Awaitable[Any]], /) -> Awaitable[Any]:
        return work(connection)

    return run


class Booked(Struct, gc=False):
    """An entry, with what its own record does not say."""

    entry: Entry
    # Its own time or, if it was misdated, that of its correction.
    at: datetime
    zone: ZoneInfo
    day: date
    # Of its table and its round, for a projection that `reads_tables`.
    stake: int | None = None
    outcome: str | None = None

    @classmethod
    def of(cls, entry: Entry, zone: ZoneInfo, corrected_at: datetime | None = None) -> "Booked":
        at = corrected_at or entry.recorded_at
        return cls(entry, at, zone, at.astimezone(zone).date())


class Projection(NamedTuple):
    """A pure function from each entry to the rows that it adds."""

    name: str
    version: int
    tables: tuple[Table, ...]
    project: Callable[[Booked, Rows], None]
    reads_tables: bool = False


class Day(NamedTuple):
    """A day's entries: those after `after`, through `through`."""

    day: date
    zone: ZoneInfo
    after: int
    through: int
    # The day of the next entry. Entries are in the order of their times, so this day is finished.
    next: date | None


class Summary(NamedTuple):
    """A function from each finished day to its rows, for what cannot be added up entry by entry.

    It only saves time. A reader works out for itself the days that it has not reached.
    """

    name: str
    version: int
    tables: tuple[Table, ...]
    # It may read the log and the projections, as far as the entry that it is given.
    summarize: Callable[[Run, Day, int], Awaitable[Rows]]
    # An entry of each earlier day whose rows are changed by the entries in a range.
    revised: Callable[[Connection, int, int], Awaitable[list[int]]] | None = None
    # If it is not for all time: how many of the journal's last days it is for.
    days: int | None = None

    def first_day(self, last: date) -> date:
        return date.fromordinal(last.toordinal() - self.days) if self.days else date.min
