"""`chan-ledger migrate`."""

import click

from service.cli.database import run
from service.store import migrate as migrations


@click.command()
def migrate() -> None:
    """Bring the database up to this version's schema.

    It is safe to run again, and beside other instances that do the same.
    """
    for name in run(migrations.migrate):
        click.echo(f"Applied {name}")
    click.echo("The schema is up to date.")
