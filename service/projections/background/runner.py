"""Bringing the sums by day up to date. They follow the journal, and no commit waits for them."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from service.projections.background.rollups import roll_up
from service.projections.records import decode_entry
from service.store import rollups
from service.store.connection import Connection, Database, one_snapshot
from service.store.log import journal
from service.store.log.compression import unpack
from service.store.rows import Rollups

T = TypeVar("T")

# One transaction adds so many entries, or stops sooner once it has so many rows to write.
MAX_ENTRIES = 5_000
MAX_ROWS = 5_000
# Other work runs after each so many entries, or after a share of them if they are piling up.
SLICE = 64
MAX_SLICES = 64


async def read_rollups(database: Database, read: Callable[[Connection], Awaitable[T]]) -> T:
    """In one snapshot, whose rollups count every entry that was stored before this call."""

    async def in_a_snapshot(connection: Connection) -> T:
        async with one_snapshot(connection):
            return await read(connection)

    await catch_up_rollups(database)
    return await database.run(in_a_snapshot)


async def catch_up_rollups(database: Database) -> None:
    await _catch_up(database.run)


async def finish_rollups(connection: Connection) -> None:
    """The same, for a command with a connection of its own."""
    await _catch_up(lambda work: work(connection))


async def _catch_up(run: Callable[[Callable[[Connection], Any]], Awaitable[Any]]) -> None:
    rolled_up, target, _ = await run(rollups.progress)
    while rolled_up < target:
        rolled_up, last = await run(partial(_add_some, target=target))
        # The database may have been restored meanwhile.
        target = min(target, last)


async def _add_some(connection: Connection, target: int) -> tuple[int, int]:
    """Returns the last entry that is now counted, and the journal's last."""
    async with connection.transaction():
        await rollups.lock(connection)
        through, last, zone_name = await rollups.progress(connection)
        if through >= min(target, last):
            return through, last
        frames = await journal.frames(connection, through, MAX_ENTRIES)
        rows, zone = Rollups(), ZoneInfo(zone_name)
        size = max(SLICE, (last - through) // MAX_SLICES)
        for start in range(0, len(frames), size):
            for _, frame in (some := frames[start : start + size]):
                roll_up(decode_entry(unpack(frame)), zone, rows)
            through = some[-1]["entry"]
            if len(rows.player_days) > MAX_ROWS:
                break
            await asyncio.sleep(0)
        if not frames:
            raise LookupError(f"entry {through + 1} is missing; run `chan-ledger verify`")
        await rollups.write(connection, rows, through)
        return through, last
