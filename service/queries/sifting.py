"""Going through the journal in short reads, for the entries that a filter takes."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from service.batcher import give_way
from service.queries.ranges import SHORT_READ
from service.store.connection import Database
from service.store.entry_search import Stretch
from service.store.journal import EntryFilter

T = TypeVar("T")
R = TypeVar("R")

Stretches = AsyncGenerator[Stretch[R], None]
Read = Callable[..., Awaitable[Stretch[R]]]

# One page looks at so many entries, and groups so many that no read has grouped before.
MAX_SIFTED = 20_000
MAX_GROUPED = 200_000


def beyond(wanted: EntryFilter, entry: int, newest_first: bool) -> EntryFilter:
    return replace(wanted, through=entry - 1) if newest_first else replace(wanted, after=entry)


async def walk(
    database: Database,
    read: Read[R],
    wanted: EntryFilter,
    sizes: tuple[int, int],
    newest_first: bool,
) -> Stretches[R]:
    """`read` takes `wanted` and a `limit`: one of `sizes` the first time, and then the other."""
    size, later = sizes
    while (wanted.after or 0) < (wanted.through or 0):
        yield (stretch := await database.read(partial(read, wanted=wanted, limit=size)))
        if stretch.reached is None:
            return
        wanted, size = beyond(wanted, stretch.reached, newest_first), later
        await give_way()


async def sift(
    stretches: Stretches[R], keep: Callable[[R], list[T]], limit: int
) -> tuple[list[T], int | None]:
    """What `keep` makes of the rows, until there is more than a page of it.

    Also returns the entry at which it gave up looking, if it did.
    """
    found: list[T] = []
    sifted = grouped = 0
    async with aclosing(stretches):
        async for stretch in stretches:
            for row in stretch.rows:
                found += keep(row)
                if len(found) > limit:
                    return found, None
            grouped += stretch.grouped
            # A read that finds nothing is work too.
            sifted += max(len(stretch.rows), 0 if stretch.grouped else SHORT_READ)
            if stretch.reached and (sifted >= MAX_SIFTED or grouped >= MAX_GROUPED):
                return found, stretch.reached
    return found, None
