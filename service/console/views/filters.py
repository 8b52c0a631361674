"""The choices that several pages share: a currency, a player, days, and a place in a list."""

from datetime import date, datetime, timedelta, tzinfo
from typing import Any, NamedTuple

from domain.ledger.money import DEFAULT_CURRENCY, Currency
from domain.refusal import Refusal
from domain.text import Id
from service.console.visits import Visit
from service.queries import balances, names
from service.queries.names import PlayersQuery
from service.queries.player_tables import scorers_matching, seated_players
from service.queries.ranges import ONE_DAY, on_the_calendar, start_of

PAGE_SIZE = 50
PLAYERS_OFFERED = 12


class Days(NamedTuple):
    """People count the last day in, where the API stops before `to`."""

    first: date | None
    last: date | None

    @property
    def eve(self) -> date | None:
        return self.first and self.first - ONE_DAY

    @property
    def until(self) -> date | None:
        return self.last and self.last + ONE_DAY

    def or_latest(self, count: int, today: date) -> "Days":
        """An open end is today, or that many days before the other."""
        last = self.last or max(today, self.first or date.min)
        return Days(self.first or on_the_calendar(last - (count - 1) * ONE_DAY), last)

    def last_moment(self, zone: tzinfo) -> datetime | None:
        """For an `as_of`, which counts its own moment in."""
        return start_of(self.until, zone) - timedelta.resolution if self.until else None

    def dates(self) -> dict[str, Any]:
        return {"from_": self.first, "to": self.until}

    def moments(self, zone: tzinfo) -> dict[str, Any]:
        return {name: day and start_of(day, zone) for name, day in self.dates().items()}


def days_asked(visit: Visit, only_last: bool = False) -> Days:
    """A page that shows `only_last` keeps the first day for the next, unless it is now later."""
    first, last = (visit.asked(name, date) for name in ("first", "last"))
    first, last = first and on_the_calendar(first), last and on_the_calendar(last)
    if first and last and last < first and only_last:
        first = None
        visit.read_as(first=None)
    elif first and last and last < first:
        visit.mistakes.append(Refusal("backward_days", "the last day is before the first"))
        first, last = last, first
        visit.read_as(first=first, last=last)
    return Days(first, last)


def today(visit: Visit) -> date:
    return datetime.now(visit.ledger.zone).date()


async def currency_asked(visit: Visit) -> tuple[str, list[str]]:
    """The currency to show, and those to choose from."""
    known = await balances.currencies(visit.database)
    usual = known[0] if known and DEFAULT_CURRENCY not in known else DEFAULT_CURRENCY
    currency = visit.asked("currency", Currency) or usual
    return currency, sorted({currency, *known})


async def player_asked(visit: Visit, name: str = "player", or_scorer: bool = False) -> str | None:
    """An id, or words that find just one player. If they find more, the page asks which.

    A scorer has only played at score-only tables, and so has no account.
    """
    typed: str | None = visit.asked(name, Id)
    if typed is None or not visit.caller.may("read balances"):
        return typed
    found = await players_found(visit, typed, PLAYERS_OFFERED)
    if or_scorer:
        scorers = await scorers_matching(visit.database, typed)
        found = list(dict.fromkeys(found + scorers))[:PLAYERS_OFFERED]
    await visit.learn_names(found)
    if typed in found or [typed] == await seated_players(visit.database, typed, 1):
        found = [typed]
    elif found:
        visit.meant[name] = found
    if len(found) != 1:
        return typed
    visit.log_subject(name, found[0])
    return found[0]


async def players_found(visit: Visit, text: str, limit: int) -> list[str]:
    found = await names.players(visit.database, visit.caller, PlayersQuery(q=text, limit=limit))
    return [each.player for each in found.items]


def paging(visit: Visit, name: str = "cursor", limit: int = PAGE_SIZE) -> dict[str, Any]:
    return {"cursor": visit.asked(name, str), "limit": limit}
