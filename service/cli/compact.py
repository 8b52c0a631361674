"""`compact`."""

from datetime import timedelta

import click

from service.cli.database import run
from service.cli.terminal import count, printable, progress_bar
from service.operations import compaction
from service.store.connection import Connection
from service.store.log import packing

_MOST_LISTED = 20


@click.command()
@click.option(
    "--older-than",
    "days",
    type=click.IntRange(0, 36_500),
    default=7,
    show_default=True,
    metavar="DAYS",
    help="Leave newer rounds as they are. 0 packs every finished round.",
)
def compact(days: int) -> None:
    """Pack the events of finished rounds, to save disk.

    No answer, hash or export changes. Run it as the ledger's owner. The service may go on writing
    meanwhile, and if this is stopped, the next run goes on from there.
    """

    async def work(connection: Connection) -> compaction.Compaction:
        with progress_bar() as progress:
            task = progress.add_task("Packing", total=await packing.rough_count(connection))
            return await compaction.compact(
                connection, timedelta(days), lambda appends: progress.advance(task, appends)
            )

    done = run(work)
    click.echo(f"Packed {count(done.events, 'event')} into {count(done.packs, 'pack')}.")
    if done.damage:
        causes = [f"  {printable(cause)}" for cause in list(done.damage.values())[:_MOST_LISTED]]
        heading = (
            f"the log is damaged at {count(len(done.damage), 'table')}, where the rows were left "
            "as they are; run `chan-ledger verify`:"
        )
        raise click.ClickException("\n".join([heading, *causes]))
