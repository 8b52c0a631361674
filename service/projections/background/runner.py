"""The one runner of all background projections.

A step reads how far a projection has got, works out some more rows with no lock held, and stores
them only if nobody has moved it meanwhile. So any instance may take a step at any time.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Iterable
from contextlib import suppress
from datetime import date, datetime
from functools import partial
from typing import TypeVar
from weakref import WeakKeyDictionary

from domain.refusal import TemporaryFailure
from service.pacing import yield_to_writes
from service.projections.background.catalogue import ALL, PROJECTIONS, SUMMARIES
from service.projections.background.periods import ONE_DAY, start_of
from service.projections.background.projection import Projection, Run, Summary, on
from service.projections.background.source import day_of, project, read_page
from service.projections.background.status import Status, read_status
from service.store import background as store
from service.store.background import NO_VERSION, Rows
from service.store.connection import Conflict, Connection, Database, one_snapshot
from service.store.log import journal

T = TypeVar("T")

# Entries in a step: beside writes on the same event loop, and in a process of its own.
SHORT_PAGE, LONG_PAGE = 250, 5_000
# A read does not wait for more entries than this. They take some seconds.
MAX_AWAITED = 200_000

# Two readers of one instance would do the same work, and one of them in vain.
_turns: WeakKeyDictionary[Database, asyncio.Lock] = WeakKeyDictionary()


async def read_current(
    database: Database, needed: Collection[Projection], read: Callable[[Connection], Awaitable[T]]
) -> T:
    """In one snapshot, in which these count every entry that was stored before this call."""
    target = (await database.run(journal.head)).entry

    async def if_current(connection: Connection) -> list[T]:
        async with one_snapshot(connection):
            status = await read_status(connection)
            reached = min(map(status.reached, needed), default=target)
            # The database may have been restored meanwhile.
            behind = min(target, status.last) - reached
            if behind > MAX_AWAITED or any(map(status.is_newer, needed)):
                raise TemporaryFailure(
                    "overloaded",
                    f"the reports are being made again, and have reached entry {reached} of "
                    f"{status.last}; send the same request again later",
                )
            return [] if behind > 0 else [await read(connection)]

    while not (found := await database.run(if_current)):
        with suppress(Conflict):
            async with _turns.setdefault(database, asyncio.Lock()):
                await advance(database.run, needed, SHORT_PAGE, target)
        await yield_to_writes()
    return found[0]


async def advance(
    run: Run, wanted: Iterable[Projection | Summary], page: int, target: int | None = None
) -> bool:
    """A step for each that is behind. Whether any has more to do. It may raise `Conflict`."""
    status, has_more = await run(read_status), False
    # Those that have got equally far share one reading of the journal.
    groups: defaultdict[int, list[Projection]] = defaultdict(list)
    summaries = []
    for each in wanted:
        if status.is_outdated(each):
            await run(partial(_start_again, projection=each, status=status))
            has_more = True
        elif status.behind(each) and (target is None or status.reached(each) < target):
            if isinstance(each, Summary):
                summaries.append(each)
            else:
                groups[status.reached(each)].append(each)
    for after, group in groups.items():
        # No report may count half of a batch.
        through = await run(partial(journal.end_of_batch, entry=min(after + page, status.last)))
        await run(partial(_add_page, group=group, status=status, through=through))
        has_more |= through < status.last
    for summary in summaries:
        await _add_day(run, summary, status)
    return has_more or bool(summaries)


async def catch_up(connection: Connection, wanted: Iterable[Projection | Summary] = ALL) -> None:
    """For a command. It takes its turns with any running service."""
    last = (await journal.head(connection)).entry
    for kind in (Projection, Summary):
        of_kind = [each for each in wanted if isinstance(each, kind)]
        while True:
            with suppress(Conflict):
                if not await advance(on(connection), of_kind, LONG_PAGE, last):
                    break


async def rebuild(connection: Connection) -> None:
    """Within the caller's transaction. A running service then makes the summaries."""
    await store.lock(connection)
    for each in ALL:
        for table in each.tables:
            await store.delete_all(connection, table)
        await store.set_progress(connection, each.name, each.version, 0)
    await catch_up(connection, PROJECTIONS)


async def rewind(connection: Connection, now: datetime) -> None:
    """After a clock correction, which has moved entries to this time from later ones."""
    await store.lock(connection)
    status = await read_status(connection)
    day = now.astimezone(status.zone).date()
    before = await journal.entry_before(connection, start_of(day, status.zone))
    for each in PROJECTIONS:
        if all("day" in table.kinds for table in each.tables):
            await store.delete_days(connection, each.tables, day)
            _, version, entry, _ = status.progress[each.name]
            await store.set_progress(connection, each.name, version, min(entry, before))
    # Days that seemed to be finished are not.
    for summary in SUMMARIES:
        await store.set_progress(connection, summary.name, NO_VERSION, 0)


async def _start_again(
    connection: Connection, projection: Projection | Summary, status: Status
) -> None:
    """Delete some of another version's rows. Once all have gone, it is this version."""
    async with connection.transaction():
        emptying = status.progress[projection.name]._replace(version=NO_VERSION)
        await store.claim(connection, [emptying], 0, None)
        if not any([await store.delete_some(connection, table) for table in projection.tables]):
            await store.set_progress(connection, projection.name, projection.version, 0)


async def _add_page(
    connection: Connection, group: list[Projection], status: Status, through: int
) -> None:
    chain = await journal.hash_of(connection, through)
    page = await read_page(connection, status.reached(group[0]), through, group)
    rows = project(page, group, Rows())
    async with connection.transaction():
        await store.claim(connection, [status.progress[p.name] for p in group], through, chain)
        await store.add(connection, rows)


async def _add_day(run: Run, summary: Summary, status: Status) -> None:
    today = await run(partial(day_of, entry=status.reached(summary) + 1))
    chain = await run(partial(journal.hash_of, entry=today.through))
    first, days = summary.first_day(status.last_day), {today.day: today}
    if summary.revised and today.day >= first:
        revised = summary.revised
        for entry in await run(lambda c: revised(c, today.after, today.through)):
            day = await run(partial(day_of, entry=entry))
            days[day.day] = day
    made = {
        day: await summary.summarize(run, days[day], today.through) for day in days if day >= first
    }

    async def replace(connection: Connection) -> None:
        async with connection.transaction():
            await store.claim(connection, [status.progress[summary.name]], today.through, chain)
            await store.delete_days(connection, summary.tables, date.min, first)
            for day, rows in made.items():
                await store.delete_days(connection, summary.tables, day, day + ONE_DAY)
                await store.add(connection, rows)

    await run(replace)
