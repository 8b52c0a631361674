"""Going through the journal in short reads, for the entries that a filter takes."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from service.batcher import yield_to_writes
from service.queries.ranges import SHORT_READ
from service.store.connection import Database
from service.store.log.journal import EntryFilter
from service.store.reads.entry_search import Chunk

T = TypeVar("T")
R = TypeVar("R")

Chunks = AsyncGenerator[Chunk[R], None]
Read = Callable[..., Awaitable[Chunk[R]]]

# One page looks at so many entries, and groups so many that no read has grouped before.
MAX_SCANNED = 20_000
MAX_GROUPED = 200_000


def beyond(wanted: EntryFilter, entry: int, newest_first: bool) -> EntryFilter:
    return replace(wanted, through=entry - 1) if newest_first else replace(wanted, after=entry)


async def walk(
    database: Database,
    read: Read[R],
    wanted: EntryFilter,
    sizes: tuple[int, int],
    newest_first: bool,
) -> Chunks[R]:
    """`read` takes `wanted` and a `limit`: one of `sizes` the first time, and then the other."""
    size, later = sizes
    while (wanted.after or 0) < (wanted.through or 0):
        yield (chunk := await database.run(partial(read, wanted=wanted, limit=size)))
        if chunk.reached is None:
            return
        wanted, size = beyond(wanted, chunk.reached, newest_first), later
        await yield_to_writes()


async def scan_page(
    chunks: Chunks[R], keep: Callable[[R], list[T]], limit: int
) -> tuple[list[T], int | None]:
    """What `keep` makes of the rows, until there is more than a page of it.

    Also returns the entry at which it gave up looking, if it did.
    """
    found: list[T] = []
    scanned = grouped = 0
    async with aclosing(chunks):
        async for chunk in chunks:
            for row in chunk.rows:
                found += keep(row)
                if len(found) > limit:
                    return found, None
            grouped += chunk.grouped
            # A read that finds nothing is work too.
            scanned += max(len(chunk.rows), 0 if chunk.grouped else SHORT_READ)
            if chunk.reached and (scanned >= MAX_SCANNED or grouped >= MAX_GROUPED):
                return found, chunk.reached
    return found, None
