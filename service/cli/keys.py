"""`chan-ledger keys`."""

from datetime import datetime, timedelta

import click
from rich.console import Console
from rich.table import Table

from service.access.keys import create_key
from service.access.roles import ROLES, Role
from service.cli.database import run
from service.cli.terminal import count
from service.store import keys as stored
from service.store.connection import Connection
from service.store.migrate import migrate_if_empty

MAX_DAYS = 3_650
_KEY_ID = click.IntRange(1, 2**63 - 1)


@click.group()
def keys() -> None:
    """Create, list, revoke and resume API keys."""


@keys.command()
@click.option("--name", required=True, help="Recorded with all that it posts. Keys may share one.")
@click.option("--role", required=True, type=click.Choice(ROLES, case_sensitive=False))
@click.option(
    "--any-wallet/--allowances",
    default=None,
    help="Whether a game key may take any player's money to a table, or only what a cashier has "
    "allowed.  [default: as a live game key of this name, or else --allowances]",
)
@click.option(
    "--expires",
    metavar="DAYS",
    type=click.IntRange(1, MAX_DAYS),
    help="The key and its sign-ins stop working after this many days.  [default: never]",
)
def create(name: str, role: Role, any_wallet: bool | None, expires: int | None) -> None:
    """Make a key, and print it. Only its hash is kept, so it is never shown again."""

    async def work(connection: Connection) -> str:
        await migrate_if_empty(connection)
        lasts = timedelta(days=expires) if expires else None
        return await create_key(connection, name, role, any_wallet, lasts)

    click.echo(run(work, may_create=True))


@keys.command("list")
def list_keys() -> None:
    """Show each key's id, name and role, and when it was made, was revoked and expires."""
    headings = ("ID", "NAME", "ROLE", "CREATED", "REVOKED", "WALLETS", "EXPIRES")
    table = Table(*headings, box=None, pad_edge=False)
    for key_id, name, role, any_wallet, *times in run(stored.listed):
        *shown, expires = map(_shown, times)
        table.add_row(str(key_id), name, role, *shown, "any" if any_wallet else "-", expires)
    Console(width=200).print(table)


def _shown(time: datetime | None) -> str:
    if time == stored.SUSPENDED:
        return "suspended"
    return time.isoformat(timespec="seconds") if time else "-"


@keys.command()
@click.argument("key_id", metavar="ID", type=_KEY_ID)
def revoke(key_id: int) -> None:
    """Stop a key, on every instance, within five seconds. `keys list` shows the ids."""
    if not run(lambda connection: stored.revoke(connection, key_id)):
        raise click.ClickException(f"there is no key {key_id}; `chan-ledger keys list` shows them")
    click.echo(f"Revoked key {key_id}.")


@keys.command()
@click.argument("key_ids", metavar="ID...", nargs=-1, required=True, type=_KEY_ID)
def resume(key_ids: tuple[int, ...]) -> None:
    """Let keys that a recovery has suspended work again. Leave out any that you had revoked."""

    async def work(connection: Connection) -> None:
        async with connection.transaction():
            if wrong := {*key_ids} - await stored.resume(connection, key_ids):
                raise click.ClickException(
                    f"key {min(wrong)} is revoked or does not exist, so no key was resumed"
                )

    run(work)
    click.echo(f"Resumed {count(len({*key_ids}), 'key')}.")
