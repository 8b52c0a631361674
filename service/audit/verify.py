"""Verifying a ledger: from an export, or in its database while writes go on."""

from collections import deque
from collections.abc import AsyncIterator, Collection
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from service.audit.comparison import Comparison, compare_background
from service.audit.exports import ExportFile, Lines
from service.audit.links import AppendLink, Checkpoint, LinkPage, without_lines
from service.audit.play import PlayResult, Snapshots
from service.audit.reader import Reader, links_of
from service.audit.replay import Advance, Replay, replaying
from service.audit.report import Report
from service.store import projections
from service.store.connection import Connection, one_snapshot
from service.store.log import scan
from service.store.log.scan import Position
from service.store.log.scratch import scratch_file
from service.store.projections import APPENDS, SNAPSHOTS, StoredRows
from service.store.reads import currencies


def verify_file(lines: Lines, checkpoints: Collection[Checkpoint] = ()) -> Report:
    file = ExportFile(lines)
    with (
        scratch_file() as scratch,
        replaying(scratch, file.zone, checkpoints, checks_rules=True) as replay,
    ):
        with replay.naming_the_first_fault():
            for _ in chain(file.replay(replay), file.papers()):
                pass
        return replace(replay.finish(), decimals=file.decimals)


class Start(NamedTuple):
    """What a check reads in one snapshot, which fixes the journal's end."""

    end: Position
    zone: str
    decimals: dict[str, int]
    still_moving: StoredRows


async def read_start(connection: Connection) -> Start:
    end, zone = await scan.end(connection), await scan.zone(connection)
    decimals = await currencies.fixed(connection)
    return Start(end, zone, decimals, await projections.still_moving(connection))


async def verify_database(
    connection: Connection, checkpoints: Collection[Checkpoint], advance: Advance
) -> Report:
    async with one_snapshot(connection):
        start = await read_start(connection)
    report, _, _ = await verify_from(connection, start, checkpoints, advance)
    return report


async def verify_from(
    connection: Connection, start: Start, checkpoints: Collection[Checkpoint], advance: Advance
) -> tuple[Report, Replay, dict[str, int]]:
    """Everything. Also returns the replay, and the tables that have moved money since."""
    reader = Reader(connection, start.end)
    with (
        scratch_file() as scratch,
        replaying(scratch, start.zone, checkpoints, checks_rules=True) as replay,
    ):
        comparison = Comparison(connection, scratch, start.still_moving)
        report = await _Verification(connection, reader, replay, comparison, advance).run()
    return replace(report, decimals=start.decimals), replay, reader.moved_on


class _Verification:
    def __init__(
        self,
        connection: Connection,
        reader: Reader,
        replay: Replay,
        comparison: Comparison,
        advance: Advance,
    ) -> None:
        self._connection = connection
        self._reader = reader
        self._replay = replay
        self._comparison = comparison
        self._advance = advance
        # For each page of play that is being replayed: its stored rows, and the table it stops in.
        self._stored: deque[tuple[StoredRows, str]] = deque()

    async def run(self) -> Report:
        await self._replay.follow_side_by_side(self._play(), self._compare_play, self._journal())
        # A Citus worker's snapshot is later than the coordinator's, and may show later appends.
        await self._reader.note_later_entries()
        report = self._replay.finish(self._reader.moved_on)
        self._comparison.raise_the_first_mismatch()
        await compare_background(self._connection)
        return report

    async def _play(self) -> AsyncIterator[tuple[LinkPage[AppendLink], Snapshots]]:
        reader = self._reader
        while reader.has_play:
            # A table's projections are of its latest event, so it is read to its very end.
            async with one_snapshot(self._connection):
                start = reader.reached
                appends = await reader.appends()
                stored = await projections.of_play(self._connection, start, reader.reached)
            stored[APPENDS] = APPENDS.values_of(appends)
            self._stored.append((stored, reader.reached[0]))
            snapshots = {(table_id, seq): state for table_id, seq, state in stored[SNAPSHOTS]}
            yield without_lines(links_of(appends)), snapshots

    async def _compare_play(self, result: PlayResult) -> None:
        stored, unfinished = self._stored.popleft()
        self._comparison.play(result, stored, unfinished)
        self._advance(len(result.rows.appends))

    async def _journal(self) -> AsyncIterator[None]:
        replay, comparison = self._replay, self._comparison
        while links := await self._reader.journal():
            await comparison.money(replay.follow_journal(without_lines(links)))
            self._advance(len(links))
            yield
        async for _ in comparison.finish(replay.head):
            yield
