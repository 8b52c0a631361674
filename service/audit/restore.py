"""Rebuilding and importing. Each is one transaction, so nothing half done can be served."""

from collections.abc import AsyncIterator, Collection
from contextlib import suppress

from msgspec.structs import replace

from service.audit.comparison import compare_journal
from service.audit.exports import ExportFile, Lines
from service.audit.links import PAGE, AppendLink, AuditError, Checkpoint, LinkPage, without_lines
from service.audit.papers import PaperWriter
from service.audit.play import PlayResult, Snapshots
from service.audit.reader import Reader
from service.audit.replay import Advance, replaying
from service.audit.report import Report
from service.currencies import published_decimals
from service.projections.background import runner
from service.projections.background.catalogue import PROJECTIONS
from service.store import keys, recovery
from service.store.citus import check_workers
from service.store.connection import Connection
from service.store.log import packing, scan
from service.store.log.restore import (
    BAD_ROWS,
    clear_projections,
    has_log,
    last_events,
    writers_shut_out,
)
from service.store.log.scratch import scratch_file
from service.store.log.writes import write_money, write_play
from service.store.migrate import migrate_if_empty
from service.store.papers import names
from service.store.projections import HEAD
from service.store.reads import currencies
from service.store.rows import MoneyRows, PlayRows


class _CutShort(AuditError):
    def __init__(self, evidence: str) -> None:
        super().__init__(
            f"{evidence}, so the log's end was removed; restore a backup, or to accept the loss, "
            "export the ledger and import it into an empty database"
        )


async def rebuild(connection: Connection, zone: str, advance: Advance) -> Report:
    """Reads rulings and decides none again, so mending a rule cannot move old money."""
    # So that reports can go on meanwhile. If this fails, the rebuild mends or names the cause.
    with suppress(Exception):
        await runner.catch_up(connection, PROJECTIONS)
    try:
        async with writers_shut_out(connection):
            await _check_end_kept(connection)
            await clear_projections(connection, zone)
            report = await _replay_log(connection, zone, advance, writes=True)
            await packing.thin_snapshots(connection)
            await runner.rebuild(connection)
            return replace(report, decimals=await currencies.fixed(connection))
    except (*BAD_ROWS, _CutShort):
        # Both come before the entries are matched with the play, which may name the cause.
        await _replay_log(connection, zone, lambda links: None, writes=False)
        raise


async def _check_end_kept(connection: Connection) -> None:
    """A log whose end was deleted is sound by itself. The projections are the only evidence."""
    end = await scan.end(connection)
    for entry, refusals, *_ in await connection.fetch(HEAD.select):
        if entry > end.entry:
            raise _CutShort(f"the journal ends at entry {end.entry}, and its head is at {entry}")
        if refusals > end.refusals:
            raise _CutShort(f"the journal lacks refused transfer {refusals}, which its head counts")
    after = ""
    while tables := await last_events(connection, after, PAGE):
        for after, logged, projected in tables:
            if projected > logged:
                raise _CutShort(
                    f"table {after!r} lacks seq {projected}, which its projections have"
                )


async def _replay_log(
    connection: Connection, zone: str, advance: Advance, *, writes: bool
) -> Report:
    reader = Reader(connection, await scan.end(connection))

    async def play() -> AsyncIterator[tuple[LinkPage[AppendLink], Snapshots]]:
        while reader.has_play:
            yield without_lines(await reader.play()), {}

    async def use_play(result: PlayResult) -> None:
        if writes:
            await write_play(connection, replace(result.rows, appends=[]))
        advance(len(result.rows.appends))

    async def journal() -> AsyncIterator[None]:
        while links := await reader.journal():
            rows = replay.follow_journal(without_lines(links))
            await compare_journal(connection, rows)
            if writes:
                await write_money(connection, replace(rows, entries=[], refusals=[]))
            advance(len(links))
            yield
        if writes:
            await write_money(connection, MoneyRows(), replay.head)

    with scratch_file() as scratch, replaying(scratch, zone, checks_rules=False) as replay:
        await replay.follow_side_by_side(play(), use_play, journal())
        return replay.finish(reader.moved_on)


async def import_(
    connection: Connection,
    lines: Lines,
    checkpoints: Collection[Checkpoint] = (),
    *,
    recovering: bool = False,
) -> Report:
    """The days are cut in the export's own zone, so that reports read as they did."""
    file = ExportFile(lines)
    await check_workers(connection)
    await migrate_if_empty(connection)
    with (
        scratch_file() as scratch,
        replaying(scratch, file.zone, checkpoints, checks_rules=True) as replay,
    ):
        async with writers_shut_out(connection):
            if await has_log(connection):
                raise AuditError(
                    "this ledger is not empty; import into a new database, or set "
                    "CHAN_LEDGER_DATA_DIR to a new folder"
                )
            await clear_projections(connection, file.zone)
            papers = PaperWriter(connection)
            with replay.naming_the_first_fault():
                for rows in file.replay(replay):
                    if isinstance(rows, PlayRows):
                        await write_play(connection, rows)
                    else:
                        await write_money(connection, rows)
                await write_money(connection, MoneyRows(), replay.head)
                for paper in file.papers():
                    await papers.write(paper)
                await papers.finish()
            report = replay.finish()
            await runner.rebuild(connection)
            await currencies.fix_those_in_use(
                connection, lambda code: file.decimals.get(code, published_decimals(code))
            )
            await names.set_names(connection, file.names)
            await keys.number_past_the_log(connection, max(replay.highest_key, papers.highest_key))
            if recovering:
                await recovery.start(connection)
            return replace(report, decimals=file.decimals)
