"""`chan-ledger recovery`."""

from typing import BinaryIO

import click
import msgspec

from domain.ledger.entries import Command, RefusedCommand
from domain.text import read_id
from service.cli.database import run
from service.cli.terminal import count, printable
from service.operations.recovery import Outcome, Unsettled, end_recovery, start_recovery
from service.store import sql_access
from service.store.connection import Connection
from service.writing.restrictions import Logged, read_restrictions

STARTED = (
    "The ledger is in recovery: no refusal is final. Have the callers send again what they sent "
    "after the backup, and then run `chan-ledger recovery end`."
)
_KEYS_SUSPENDED = (
    "Every API key is suspended, because a restore forgets later revocations. See `chan-ledger "
    "keys list`, and run `chan-ledger keys resume ID...` for those that you had not revoked."
)


def _read_id(text: str) -> str:
    return read_id(text, "id")


@click.group()
def recovery() -> None:
    """Let callers send their writes again after a restore, in any order."""


@recovery.command()
def start() -> None:
    """Make refusals provisional, and suspend every key.

    Run this on a restored database, before any caller can write.
    """
    click.echo(run(start_and_describe))


async def start_and_describe(connection: Connection) -> str:
    lines = [f"The last restored entry is {await start_recovery(connection)}."]
    lines += [STARTED, _KEYS_SUSPENDED]
    if await sql_access.remove_password(connection):
        lines.append("BI tools need a new password. Run `chan-ledger sql-access` now.")
    return "\n".join(lines)


@recovery.command()
@click.option(
    "--log",
    "logs",
    type=click.File("rb"),
    multiple=True,
    help="An instance's log since the backup. Its freezes, exclusions, limits and closings are "
    "made again.",
)
@click.option("--no-log", is_flag=True, help="There is none, so lost restrictions stay lost.")
@click.option(
    "--post",
    type=_read_id,
    multiple=True,
    metavar="ID",
    help="It took effect before the restore. A payment or send is posted even if it makes a debt.",
)
@click.option(
    "--refuse",
    type=_read_id,
    multiple=True,
    metavar="ID",
    help="It never did. Refuse it permanently.",
)
def end(
    logs: tuple[BinaryIO, ...], no_log: bool, post: tuple[str, ...], refuse: tuple[str, ...]
) -> None:
    """Settle what is still refused, and make refusals final again.

    Until each has its --post or --refuse, this lists them, changes nothing, and exits with 1.
    --log, --post and --refuse may be repeated.
    """
    if bool(logs) == no_log:
        raise click.UsageError(
            "give --log for each instance's log, which has the freezes, exclusions, limits and "
            "closings that the restore lost; or else --no-log, and make those again yourself"
        )
    logged = [line for file in logs for line in _read_log(file)]
    try:
        outcome = run(lambda c: end_recovery(c, post=set(post), refuse=set(refuse), logged=logged))
    except Unsettled as unsettled:
        for refused in unsettled.refusals:
            _say(f"{_refused(refused)}: {refused.detail}")
        raise click.ClickException(
            f"{count(len(unsettled.refusals), 'id')} still refused, so nothing was changed. Ask "
            "each poster whether it took effect before the restore, and give --post ID if it did, "
            "or --refuse ID"
        ) from None
    _tell(outcome)


def _read_log(file: BinaryIO) -> list[Logged]:
    try:
        found = read_restrictions(file)
    except ValueError as error:
        raise click.ClickException(
            printable(
                f"{file.name} has a damaged line for a restriction ({error}); correct that line"
            )
        ) from None
    _say(f"{file.name} has {count(len(found), 'restriction')}.")
    return found


def _tell(outcome: Outcome) -> None:
    for entry in outcome.posted:
        what = f"the first of batch {entry.batch}" if entry.part else _shown(entry.command)
        _say(f"Posted entry {entry.entry}: {what}")
    for refused in outcome.refused:
        _say(f"Refused permanently: {_refused(refused)}")
    for line, why in outcome.not_restored:
        _say(f"Could not restore {_shown(line.control)}: {why}")
    for key_id in outcome.revoked_keys:
        click.echo(f"Revoked key {key_id}, which was still suspended.")
    click.echo("The recovery has ended.")


def _refused(refused: RefusedCommand) -> str:
    return f"{_shown(refused.command)} from {refused.posted_by}, {refused.code}"


def _shown(command: Command | None) -> str:
    return msgspec.json.encode(command).decode()


def _say(text: str) -> None:
    click.echo(printable(text))
