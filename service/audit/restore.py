"""Rebuilding and importing. Each is one transaction, so nothing half done can be served."""

from collections.abc import Collection
from operator import add

from service.audit.comparison import compare_journal
from service.audit.exports import ExportFile, Lines
from service.audit.links import AuditError, Checkpoint
from service.audit.reader import Reader
from service.audit.replay import Advance, Replay, Report
from service.currencies import published_decimals
from service.store import currencies, keys, log, names, recovery
from service.store.connection import Connection
from service.store.migrate import migrate
from service.store.restore import clear_projections, has_log, writers_shut_out
from service.store.rows import ALL_TIME, MoneyRows
from service.store.scratch import scratch_file
from service.store.writes import write_money, write_play


async def rebuild(connection: Connection, zone: str, advance: Advance) -> Report:
    """Reads rulings and never judges, so mending a rule cannot move old money."""
    with scratch_file() as scratch:
        replay = Replay(scratch, zone, judging=False)
        async with writers_shut_out(connection):
            await clear_projections(connection, zone)
            reader, all_time = Reader(connection, await log.end(connection)), MoneyRows()
            while links := await reader.page():
                play, money = replay.follow(links)
                await compare_journal(connection, money)
                play.appends, money.entries, money.refusals = [], [], []
                await write_play(connection, play)
                await write_money(connection, _hold_back(money, all_time), replay.head)
                advance(len(links))
            await write_money(connection, all_time, replay.head)
            return replay.finish()


async def import_(
    connection: Connection,
    lines: Lines,
    checkpoints: Collection[Checkpoint] = (),
    *,
    recovering: bool = False,
) -> Report:
    """The days are cut in the export's own zone, so that reports read as they did."""
    file = ExportFile(lines)
    await migrate(connection)
    with scratch_file() as scratch:
        replay = Replay(scratch, file.zone, judging=True, checkpoints=checkpoints)
        async with writers_shut_out(connection):
            if await has_log(connection):
                raise AuditError(
                    "this ledger is not empty; import into a new database, or set "
                    "CHAN_LEDGER_DATA_DIR to a new folder"
                )
            await clear_projections(connection, file.zone)
            all_time = MoneyRows()
            for play, money in file.replay(replay):
                await write_play(connection, play)
                await write_money(connection, _hold_back(money, all_time), replay.head)
            await write_money(connection, all_time, replay.head)
            await currencies.fix_those_in_use(
                connection, lambda code: file.decimals.get(code, published_decimals(code))
            )
            await names.set_names(connection, file.names)
            await keys.number_past_the_log(connection, replay.highest_key)
            if recovering:
                await recovery.start(connection)
            return replay.finish()


def _hold_back(page: MoneyRows, all_time: MoneyRows) -> MoneyRows:
    """Within one transaction, each update of a row is slower than the last. These come often."""
    for key in [key for key in page.player_days if ALL_TIME in key]:
        so_far = all_time.player_days[key]
        so_far[:] = map(add, so_far, page.player_days.pop(key))
    return page
