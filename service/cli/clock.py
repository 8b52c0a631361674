"""`chan-ledger correct-clock`."""

import click

from domain.text import read_note
from service.cli.database import run
from service.cli.terminal import count
from service.operations import clock_correction

_TIME = "%Y-%m-%d %H:%M:%S UTC"


@click.command("correct-clock")
@click.option(
    "--reason",
    type=read_note,
    default="The clock was wrong",
    show_default=True,
    metavar="TEXT",
    help="It stays in the log.",
)
@click.option("--yes", is_flag=True, help="Do not ask whether the time is right.")
def correct_clock(reason: str, yes: bool) -> None:
    """Go on after entries were dated in the future.

    Set every clock right first. This appends one entry, which is listed as an exception. Later
    entries have the true time, and the misdated ones count at the correction's. No hash changes,
    and running instances carry on by themselves.
    """
    after, through, last_time, now = run(clock_correction.find_misdated)
    click.echo(
        f"{count(through - after, 'entry', 'entries')}, from entry {after + 1}, will count as "
        f"made now. The last is dated {last_time:{_TIME}}."
    )
    if not yes:
        click.confirm(f"This cannot be undone. Is it really {now:{_TIME}}?", abort=True)
    entry = run(lambda connection: clock_correction.correct_clock(connection, reason))
    click.echo(f"Entry {entry.entry} corrects the clock, at {entry.recorded_at:{_TIME}}.")
