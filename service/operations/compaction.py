"""Packing the appends of finished rounds. Each step is one transaction, so it may be killed."""

from collections.abc import AsyncIterator, Callable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import groupby

from msgspec import Struct

from service.projections.chain import GENESIS
from service.store.connection import Connection
from service.store.log import packing
from service.store.log.packing import Run
from service.store.log.packs import DamagedPack, PackRow, pack
from service.store.rows import AppendRow

# Of JSON: about twenty refereed rounds. More would save little, and a read unpacks all of a pack.
PACK_BYTES = 256 * 2**10
EVENTS_A_STEP = 10_000


class Compaction(Struct):
    appends: int = 0
    events: int = 0
    packs: int = 0
    # What is wrong with each table that was left as it is from there on.
    damage: dict[str, str] = {}


async def compact(
    connection: Connection, older_than: timedelta, advance: Callable[[int], None]
) -> Compaction:
    """`advance` is told how many more appends have been packed."""
    done = Compaction()
    # No clock is asked about "all", since an instance's may be ahead of ours.
    before = datetime.now(UTC) - older_than if older_than else None
    async with packing.taking_turns(connection):
        async for runs in _in_steps(packing.finished_runs(connection, before)):
            if runs := [run for run in runs if run.table_id not in done.damage]:
                advance(await _pack_runs(connection, runs, done))
        if done.packs:
            await packing.free_room(connection)
    return done


def packs_of(previous: bytes, appends: list[AppendRow]) -> Iterator[tuple[PackRow, int]]:
    """Each with its number of appends. They are one table's, and follow the hash `previous`."""
    start = size = 0
    for stop, append in enumerate(appends, start=1):
        size += len(append.record)
        if size >= PACK_BYTES or stop == len(appends):
            yield pack(previous, appends[start:stop]), stop - start
            previous, start, size = append.hash, stop, 0


async def _pack_runs(connection: Connection, runs: list[Run], done: Compaction) -> int:
    previous = await packing.last_hashes(connection, [run.table_id for run in runs])
    packs, count = [], 0
    for table_id, rows in groupby(await packing.rows(connection, runs), lambda row: row.table_id):
        try:
            for made, appends in packs_of(previous.get(table_id, GENESIS), list(rows)):
                packs.append(made)
                count += appends
        except DamagedPack as damage:
            done.damage[table_id] = str(damage)
    await packing.replace_with(connection, packs)
    done.appends += count
    done.events += sum(made.next_seq - made.seq for made in packs)
    done.packs += len(packs)
    return count


async def _in_steps(runs: AsyncIterator[Run]) -> AsyncIterator[list[Run]]:
    """A step has many short tables, or a part of a long one."""
    step: list[Run] = []
    events = 0
    async for run in runs:
        for seq in range(run.seq, run.stop, EVENTS_A_STEP):
            step.append(part := Run(run.table_id, seq, min(seq + EVENTS_A_STEP, run.stop)))
            events += part.stop - part.seq
            if events >= EVENTS_A_STEP:
                yield step
                step, events = [], 0
    yield step
