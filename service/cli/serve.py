"""`chan-ledger serve`."""

import os
from functools import partial
from pathlib import Path

import click
import structlog
from msgspec.structs import replace

from service import logs
from service.access.keys import create_key
from service.cli.database import database_url, run_on
from service.cli.schedule import looking_after
from service.cli.server import address_of, listen, run_server
from service.settings import Settings, from_environment, given_zone
from service.store import keys
from service.store.connection import Connection
from service.store.migrate import adopt_zone, migrate


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option("--workers", default=1, show_default=True, type=click.IntRange(1, 64))
def serve(host: str, port: int, workers: int) -> None:
    """Migrate the database, then serve the API and the console.

    On a new private cluster it makes a first admin key, and says where it is.
    """
    settings = from_environment()
    logs.configure(settings.log_level)
    with listen(host, port) as listener, database_url(settings) as url:
        settings = run_on(url, partial(prepare, settings=settings), settings)
        with looking_after(url, settings):
            structlog.get_logger().info("serving", url=address_of(listener), workers=workers)
            run_server(url, settings, listener, workers)


async def prepare(connection: Connection, settings: Settings) -> Settings:
    """Return the settings to serve with, which have the ledger's own zone."""
    for name in await migrate(connection):
        structlog.get_logger().info("migrated", migration=name)
    zone = await adopt_zone(connection, given_zone())
    if not settings.database_url:
        await _make_first_key(connection, settings)
    return replace(settings, zone=zone)


async def _make_first_key(connection: Connection, settings: Settings) -> None:
    key_file = settings.data_path / "admin.key"
    # The file is written before the commit, so that a crash cannot leave a key that nobody has.
    async with connection.transaction():
        if not await keys.listed(connection):
            _write_secret(key_file, await create_key(connection, "admin", "admin"))
    if key_file.exists():
        structlog.get_logger().info("the first admin key is in this file", file=str(key_file))


def _write_secret(path: Path, secret: str) -> None:
    path.unlink(missing_ok=True)
    with open(path, "x", opener=partial(os.open, mode=0o600)) as file:
        print(secret, file=file, flush=True)
        os.fsync(file.fileno())
