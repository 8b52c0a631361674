"""Verifying a ledger: from an export, or in its database while writes go on."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from service.audit.comparison import Comparison
from service.audit.exports import ExportFile, Lines
from service.audit.links import Checkpoint
from service.audit.mismatches import Mismatch
from service.audit.reader import Reader
from service.audit.replay import Advance, Replay, Report
from service.projections.stream import Stream
from service.store import log, projections
from service.store.connection import Connection, one_snapshot
from service.store.scratch import scratch_file


def verify_file(lines: Lines, checkpoints: Collection[Checkpoint] = ()) -> Report:
    file = ExportFile(lines)
    with scratch_file() as scratch:
        replay = Replay(scratch, file.zone, judging=True, checkpoints=checkpoints)
        for _ in file.replay(replay):
            pass
        return replay.finish()


async def verify_database(
    connection: Connection, checkpoints: Collection[Checkpoint], advance: Advance
) -> Report:
    # A damaged log upsets its projections too, so they are blamed only once it has proved sound.
    mismatches: list[Mismatch] = []
    with scratch_file() as scratch:
        comparison = Comparison(connection, scratch)
        async with one_snapshot(connection):
            reader = Reader(connection, await log.end(connection))
            zone = await log.zone(connection)
            await comparison.start(zone)

        def check_snapshot(stream: Stream) -> None:
            try:
                comparison.check_snapshot(stream)
            except Mismatch as mismatch:
                mismatches[:] = mismatches or [mismatch]

        replay = Replay(
            scratch, zone, judging=True, checkpoints=checkpoints, after_append=check_snapshot
        )

        while reader.has_play:
            # A table's projections are of its latest event, so it is read to its very end.
            async with one_snapshot(connection):
                start = reader.reached
                links = await reader.play(past_end=True)
                stored = await projections.of_play(connection, start, reader.reached)
            comparison.expect_snapshots(stored)
            play, _ = replay.follow(links)
            with _first_kept(mismatches):
                comparison.play(play, stored, unfinished=reader.reached[0])
            advance(len(links))

        # A Citus worker's snapshot is later than the coordinator's, and may show later appends.
        await reader.note_later_entries()
        while links := await reader.journal():
            _, money = replay.follow(links)
            with _first_kept(mismatches):
                await comparison.money(money)
            advance(len(links))

        report = replay.finish(reader.moved_on)
        if mismatches:
            raise mismatches[0]
        await comparison.finish(replay.head)
        return report


@contextmanager
def _first_kept(mismatches: list[Mismatch]) -> Iterator[None]:
    try:
        yield
    except Mismatch as mismatch:
        if not mismatches:
            mismatches.append(mismatch)
