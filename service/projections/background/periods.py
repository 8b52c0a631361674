"""Hours, days, weeks and months, as the ledger's zone cuts them. A week starts on Monday."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Literal

Step = Literal["hour", "day", "week", "month"]

ONE_DAY = timedelta(days=1)
# From the start of one, this far is always within the next, whatever the clocks do.
_INTO_THE_NEXT: dict[Step, timedelta] = {
    "hour": timedelta(hours=1),
    "day": timedelta(hours=36),
    "week": timedelta(days=8),
    "month": timedelta(days=32),
}


def start_of(day: date, zone: tzinfo) -> datetime:
    """Where clocks skip midnight, the moment that they do. Where it comes twice, the first."""
    return datetime.combine(day, time(), zone)


def start_of_step(step: Step, moment: datetime, zone: tzinfo) -> datetime:
    """In UTC, where an hour that the clocks repeat is not equal to the one before it."""
    local = moment.astimezone(zone)
    if step == "hour":
        return moment.astimezone(UTC) - timedelta(
            0, local.minute * 60 + local.second, local.microsecond
        )
    day = local.date()
    days_in = {"day": 0, "week": day.weekday(), "month": day.day - 1}[step]
    return start_of(day - days_in * ONE_DAY, zone).astimezone(UTC)


def steps(
    step: Step, start: datetime, end: datetime, zone: tzinfo
) -> Iterator[tuple[datetime, datetime]]:
    """The start and the end of each that overlaps the range.

    >>> from zoneinfo import ZoneInfo
    >>> zone = ZoneInfo("Europe/Berlin")
    >>> long_day = [start_of(date(2026, 10, n), zone) for n in (25, 26)]
    >>> len(list(steps("hour", *long_day, zone)))
    25
    """
    first = start_of_step(step, start, zone)
    while max(first, start) < end:
        following = start_of_step(step, first + _INTO_THE_NEXT[step], zone)
        yield first, following
        first = following
