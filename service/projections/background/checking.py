"""What each background projection should hold, beside what it does, for `verify` to compare.

The service may go on meanwhile, so each page has a snapshot of its own. A row is compared once no
later entry can change it, or else in the snapshot in which its projection's progress is reached.
"""

from collections.abc import AsyncIterator
from datetime import date
from typing import NamedTuple

from domain.ledger.money import MAX_AMOUNT
from service.projections.background.catalogue import ALL, PROJECTIONS, SUMMARIES
from service.projections.background.periods import ONE_DAY
from service.projections.background.projection import Summary, on
from service.projections.background.runner import LONG_PAGE
from service.projections.background.source import day_of, project, read_page
from service.projections.background.status import read_status
from service.store import background as store
from service.store.background import Rows, Table
from service.store.connection import Connection, one_snapshot
from service.store.log import journal
from service.store.rows import Values

_PROGRESS = Table("projections", "name text", "version integer, entry bigint")


class Comparison(NamedTuple):
    table: Table
    expected: list[Values]
    stored: list[Values]


async def pages(connection: Connection, after: int = 0) -> AsyncIterator[Comparison]:
    """From the start of the day of entry `after`. Only a check from 0 sees the sums of all time."""
    yield await _progress(connection)
    first_day = date.min
    if after:
        day = await day_of(connection, after)
        first_day, after = day.day, day.after
    async for comparison in _projections(connection, after, first_day):
        yield comparison
    for summary in SUMMARIES:
        async for comparison in _summary(connection, summary, after, first_day):
            yield comparison


async def _progress(connection: Connection) -> Comparison:
    stored = await store.progress(connection)
    last = (await journal.head(connection)).entry
    expected = [
        (each.name, min(found.version, each.version), min(found.entry, last))
        if (found := stored.get(each.name))
        else (each.name, each.version, 0)
        for each in ALL
    ]
    return Comparison(_PROGRESS, expected, [found[:3] for found in stored.values()])


async def _projections(
    connection: Connection, after: int, first_day: date
) -> AsyncIterator[Comparison]:
    rows, left, is_whole = Rows(), list(PROJECTIONS), first_day == date.min
    while left:
        found = []
        async with one_snapshot(connection):
            status = await read_status(connection)
            left = [p for p in left if not status.is_outdated(p) and status.reached(p) >= after]
            through = min([after + LONG_PAGE, *map(status.reached, left), status.last])
            page = await read_page(connection, after, through, left)
            project(page, left, rows)
            last_day = page[-1].day if page else first_day
            for projection in left.copy():
                if is_last := status.reached(projection) == through:
                    left.remove(projection)
                ranges: dict[str, tuple[int | date, int | date]] = {
                    "entry": (after + 1, MAX_AMOUNT if is_last else through + 1),
                    "day": (first_day, date.max if is_last else last_day),
                }
                for table in projection.tables:
                    if column := next((name for name in ranges if name in table.key), None):
                        stored = await store.stored(connection, table, column, *ranges[column])
                        expected = _take(rows, table, column, ranges[column][1])
                        found.append(Comparison(table, expected, stored))
                    elif is_last and is_whole:
                        stored = await store.stored(connection, table, None, None, None)
                        found.append(Comparison(table, rows.of(table), stored))
        for comparison in found:
            yield comparison
        after, first_day = through, last_day


def _take(rows: Rows, table: Table, column: str, until: int | date) -> list[Values]:
    held, place = rows[table], table.key.index(column)
    return [(*key, *held.pop(key)) for key in list(held) if key[place] < until]


async def _summary(
    connection: Connection, summary: Summary, after: int, first_day: date
) -> AsyncIterator[Comparison]:
    while True:
        async with one_snapshot(connection):
            status = await read_status(connection)
            reached, kept_from = status.reached(summary), summary.first_day(status.last_day)
            if status.is_outdated(summary) or min(map(status.reached, PROJECTIONS)) < reached:
                return
            day = await day_of(connection, after + 1) if after < reached else None
            span = max(first_day, kept_from), day.day + ONE_DAY if day else date.max
            stored = [await store.stored(connection, t, "day", *span) for t in summary.tables]
        rows = Rows()
        if day and day.day >= kept_from:
            rows = await summary.summarize(on(connection), day, reached)
        for table, found in zip(summary.tables, stored, strict=True):
            yield Comparison(table, rows.of(table), found)
        if day is None:
            return
        after, first_day = day.through, day.day + ONE_DAY
