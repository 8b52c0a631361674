"""Verifying a ledger: from an export, or in its database while writes go on."""

from collections import deque
from collections.abc import AsyncIterator, Collection
from itertools import chain

from service.audit.comparison import Comparison, compare_background
from service.audit.exports import ExportFile, Lines
from service.audit.links import AppendLink, Checkpoint, LinkPage, without_lines
from service.audit.mismatches import Mismatch
from service.audit.play import PlayResult, Snapshots
from service.audit.reader import Reader, links_of
from service.audit.replay import Advance, Replay, Report, replaying
from service.store import projections
from service.store.connection import Connection, one_snapshot
from service.store.log import scan
from service.store.log.scratch import scratch_file
from service.store.projections import APPENDS, SNAPSHOTS, StoredRows


def verify_file(lines: Lines, checkpoints: Collection[Checkpoint] = ()) -> Report:
    file = ExportFile(lines)
    with (
        scratch_file() as scratch,
        replaying(scratch, file.zone, checkpoints, checks_rules=True) as replay,
    ):
        with replay.naming_the_first_fault():
            for _ in chain(file.replay(replay), file.papers()):
                pass
        return replay.finish()


async def verify_database(
    connection: Connection, checkpoints: Collection[Checkpoint], advance: Advance
) -> Report:
    with scratch_file() as scratch:
        comparison = Comparison(connection, scratch)
        async with one_snapshot(connection):
            reader = Reader(connection, await scan.end(connection))
            zone = await scan.zone(connection)
            await comparison.start()
        with replaying(scratch, zone, checkpoints, checks_rules=True) as replay:
            return await _Verification(connection, reader, replay, comparison, advance).run()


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
        self._play_mismatch: Mismatch | None = None
        self._money_mismatch: Mismatch | None = None

    async def run(self) -> Report:
        await self._replay.follow_side_by_side(self._play(), self._compare_play, self._journal())
        # A Citus worker's snapshot is later than the coordinator's, and may show later appends.
        await self._reader.note_later_entries()
        report = self._replay.finish(self._reader.moved_on)
        # A damaged log upsets its projections too, so they are named only once it has proved sound.
        if mismatch := self._play_mismatch or self._money_mismatch:
            raise mismatch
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
        try:
            self._comparison.play(result, stored, unfinished)
        except Mismatch as mismatch:
            self._play_mismatch = self._play_mismatch or mismatch
        self._advance(len(result.rows.appends))

    async def _journal(self) -> AsyncIterator[None]:
        replay, comparison = self._replay, self._comparison
        while links := await self._reader.journal():
            rows = replay.follow_journal(without_lines(links))
            try:
                await comparison.money(rows)
            except Mismatch as mismatch:
                self._money_mismatch = self._money_mismatch or mismatch
            self._advance(len(links))
            yield
        if self._money_mismatch is None:
            try:
                async for _ in comparison.finish(replay.head):
                    yield
            except Mismatch as mismatch:
                self._money_mismatch = mismatch
