"""`chan-ledger migrate`."""

import click

from service.cli.database import run
from service.store import migrate as migrations
from service.store.citus import SHARDS_A_WORKER, count_workers, spread
from service.store.connection import Connection


@click.command()
@click.option("--citus", is_flag=True, help="Spread the play history over the Citus workers.")
@click.option(
    "--shards",
    type=click.IntRange(1, 1024),
    help=f"With --citus, into how many parts.  [default: {SHARDS_A_WORKER} for each worker]",
)
def migrate(citus: bool, shards: int | None) -> None:
    """Bring the database up to this version's schema.

    It is safe to run again, and beside other instances that do the same.
    """
    if shards and not citus:
        raise click.UsageError("--shards needs --citus")

    async def work(connection: Connection) -> None:
        if citus:
            await count_workers(connection)  # before anything is made on the wrong server
        for name in await migrations.migrate(connection):
            click.echo(f"Applied {name}")
        click.echo("The schema is up to date.")
        if citus:
            click.echo(f"The play history is in {await spread(connection, shards)} shards.")

    run(work, may_create=True)
