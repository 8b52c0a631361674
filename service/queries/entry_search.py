"""Going through the entries that a filter may take, in short reads."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable
from contextlib import aclosing
from itertools import islice
from typing import TypeVar

from msgspec.structs import replace

from service.pacing import yield_to_writes
from service.projections.background.posting_groups import POSTING_GROUPS
from service.projections.background.status import read_status
from service.queries.ranges import SHORT_READ
from service.store.connection import Connection, Database, one_snapshot
from service.store.reads import entry_search as store
from service.store.reads.entry_search import BLOCK, Kind, Search

T = TypeVar("T")


async def candidates(
    database: Database, search: Search, size: int = SHORT_READ
) -> AsyncGenerator[list[int], None]:
    """Every entry that matches, in order, among some that do not. The first `size` come alone."""

    async def read(connection: Connection) -> tuple[Iterable[int], int | None]:
        if search.kind == Kind():
            return await store.candidates(connection, search, 0, ahead)
        async with one_snapshot(connection):
            indexed = (await read_status(connection)).reached(POSTING_GROUPS)
            return await store.candidates(connection, search, indexed, ahead)

    ahead = size
    while search.after < search.through:
        found, reached = await database.run(read)
        numbers = iter(found)
        while some := list(islice(numbers, size)):
            yield some
            size = SHORT_READ
            await yield_to_writes()
        if reached is None:
            return
        beyond = {"through": reached - 1} if search.newest_first else {"after": reached}
        search = replace(search, **beyond)
        # Each look at a table's index goes through all of its entries, however few it takes.
        ahead = store.LOOK_AHEAD if search.is_narrow else size


async def first_found(
    database: Database, search: Search, fetch: Callable[[list[int]], Awaitable[list[T]]], limit: int
) -> list[T]:
    """What `fetch` makes of the candidates, until there is more than a page of it."""
    found: list[T] = []
    async with aclosing(candidates(database, search, limit + 2)) as reads:
        async for numbers in reads:
            found += await fetch(numbers)
            if len(found) > limit:
                break
    return found


async def summed(database: Database, search: Search) -> tuple[dict[str, int], list[Search]]:
    """The sums of the range's whole blocks, and the searches that cover the rest of it."""

    async def read(connection: Connection) -> tuple[dict[str, int], list[Search]]:
        async with one_snapshot(connection):
            indexed = (await read_status(connection)).reached(POSTING_GROUPS)
            blocks = range(-(-search.after // BLOCK), min(search.through, indexed) // BLOCK)
            if search.is_narrow or not blocks:
                return {}, [search]
            before = replace(search, through=blocks.start * BLOCK)
            since = replace(search, after=blocks.stop * BLOCK)
            return await store.totals(connection, search.kind, blocks), [before, since]

    return await database.run(read)
