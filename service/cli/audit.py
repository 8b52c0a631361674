"""`verify`, `rebuild`, `export` and `import`."""

import re
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO, TypeVar

import click

from service.audit import exports, restore
from service.audit.daily import verify_since
from service.audit.exports import LONGEST_LINE, Lines
from service.audit.files import check_replaceable, replacing
from service.audit.links import AuditError, Checkpoint
from service.audit.replay import Advance
from service.audit.report import Report
from service.audit.state import read_state, save_state
from service.audit.verify import verify_database, verify_file
from service.cli import recovery
from service.cli.audit_report import tell
from service.cli.database import run
from service.cli.lines import BadLine, read_lines
from service.cli.terminal import count, printable, progress_bar, watched
from service.settings import given_zone
from service.store import checks
from service.store.connection import Connection
from service.store.log import scan
from service.store.log.packs import DamagedPack
from service.store.migrate import stored_zone

T = TypeVar("T")

_CHECKPOINT = re.compile(r"([0-9]{1,19}):([0-9a-f]{64})")


def _read_checkpoint(text: str) -> Checkpoint:
    if found := _CHECKPOINT.fullmatch(text.strip().lower()):
        return Checkpoint(int(found[1]), found[2])
    raise ValueError("write the entry's number, a colon, and the 64 hex digits of its hash")


checkpoints_option = click.option(
    "--checkpoint",
    "checkpoints",
    type=_read_checkpoint,
    multiple=True,
    metavar="ENTRY:HASH",
    help="One that was kept somewhere else, which the log must contain. May be repeated.",
)


@click.command()
@checkpoints_option
@click.option(
    "--file",
    type=click.File("rb"),
    metavar="EXPORT",
    help="Check an export (- for standard input), with no database.",
)
@click.option(
    "--state",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Check what was added since the last good check, which FILE remembers, and the hashes of "
    "a share of the rest.",
)
def verify(checkpoints: tuple[Checkpoint, ...], file: BinaryIO | None, state: Path | None) -> None:
    """Check every hash, ruling, posting and balance, and say what the room owes.

    Exits with 1 and names the first thing that is wrong. Only a checkpoint can show that a whole
    chain was recomputed or cut short. The service may go on writing meanwhile.

    Rounds that today's rules would rule otherwise are listed apart. They are not a failure: the
    stored ruling stands.
    """
    if file and state:
        raise click.UsageError("an export is always checked whole; give --file or --state")
    with _failing():
        if state is not None:
            report = _verify_since(state, checkpoints)
        elif file is None:
            report = _through_log("Verifying", lambda c, go: verify_database(c, checkpoints, go))
        else:
            with _lines("Verifying", file) as lines:
                report = verify_file(lines, checkpoints)
    tell("Verified", report, with_owed=True)


def _verify_since(path: Path, checkpoints: tuple[Checkpoint, ...]) -> Report:
    state = read_state(path)

    async def work(connection: Connection, advance: Advance) -> Report:
        report, reached = await verify_since(connection, state, checkpoints, advance)
        save_state(path, reached)
        await checks.record(connection)
        return report

    return _through_log("Verifying", work, is_whole=state is None)


@click.command()
def rebuild() -> None:
    """Make every projection again from the log.

    Balances, rollups and tables are made from the stored rulings. The ledger keeps its zone,
    unless CHAN_LEDGER_ZONE gives another. Writes wait, or get a 503, until it ends; reads go on. If
    it is stopped, nothing has changed.
    """

    async def work(connection: Connection, advance: Advance) -> Report:
        zone = given_zone() or await stored_zone(connection)
        return await restore.rebuild(connection, zone, advance)

    with _failing("Nothing was changed."):
        report = _through_log("Rebuilding", work)
    tell("Rebuilt", report)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True))
@click.option("--force", is_flag=True, help="Replace FILE even if it holds more than this ledger.")
def export(file: str, force: bool) -> None:
    """Write the whole log to FILE, as JSON Lines.

    The service may go on writing meanwhile. The file holds the cards of rounds in progress, so
    only its owner may read it. API keys are not in it. Give - for standard output.
    """
    to_stdout = file == "-"
    with _failing():
        try:
            with nullcontext(sys.stdout.buffer) if to_stdout else replacing(Path(file)) as output:
                written = _through_log("Exporting", lambda c, go: exports.export(c, output, go))
                if not (to_stdout or force):
                    check_replaceable(Path(file), written, output.tell())
        except OSError as error:
            raise AuditError(f"cannot write {file}: {error.strerror}") from None
    click.echo(
        f"Exported {count(written.appends, 'append')}, "
        f"{count(written.entries, 'entry', 'entries')} and "
        f"{count(written.refusals, 'refused transfer')}.",
        err=to_stdout,
    )


@click.command("import")
@click.argument("file", type=click.File("rb"))
@checkpoints_option
@click.option(
    "--complete",
    is_flag=True,
    help="Nothing was written after the export, so the ledger needs no recovery.",
)
def import_(file: BinaryIO, checkpoints: tuple[Checkpoint, ...], complete: bool) -> None:
    """Restore an export into an empty ledger.

    FILE (- for standard input) is verified as it is read. If anything is wrong, or the import is
    stopped, the ledger stays empty. API keys are not in an export, so make them again, with the
    names that they had.
    """
    with _failing("Nothing was imported."), _lines("Importing", file) as lines:
        report = run(
            lambda c: restore.import_(c, lines, checkpoints, recovering=not complete),
            may_create=True,
        )
    tell("Imported", report)
    click.echo(
        "An export has no API keys. Make each again with the name that it had: `chan-ledger keys "
        "create --name NAME --role ROLE`, with --any-wallet for a game key that used no allowances."
    )
    if not complete:
        click.echo(recovery.STARTED)
    if given_zone() not in (None, report.zone):
        click.echo(
            f"Its time zone is {report.zone}: set CHAN_LEDGER_ZONE={report.zone}, or run "
            "`chan-ledger rebuild` to change it."
        )


def _through_log(
    doing: str, work: Callable[[Connection, Advance], Awaitable[T]], *, is_whole: bool = True
) -> T:
    async def watched_work(connection: Connection) -> T:
        with progress_bar() as progress:
            total = await scan.rough_length(connection) if is_whole else None
            task = progress.add_task(doing, total=total)
            return await work(connection, lambda links: progress.advance(task, links))

    return run(watched_work)


@contextmanager
def _lines(doing: str, file: BinaryIO) -> Iterator[Lines]:
    with watched(file, doing) as reading:
        yield read_lines(reading, LONGEST_LINE)


@contextmanager
def _failing(outcome: str = "") -> Iterator[None]:
    try:
        yield
    except (AuditError, BadLine, DamagedPack) as error:
        raise click.ClickException(f"{printable(str(error))}\n{outcome}".rstrip()) from None
