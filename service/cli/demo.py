"""`chan-ledger demo`."""

import asyncio
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo

import click
import structlog
from msgspec.structs import replace

from chan_ledger_client import Unavailable
from service import logs
from service.access.keys import create_key
from service.access.roles import Role
from service.cli.database import run_on
from service.cli.server import address_of, listen, run_server
from service.localdb.cluster import private_cluster
from service.settings import from_environment
from service.simulate.past import write_past
from service.simulate.room import KEY_NAMES, room_at
from service.simulate.statement import PROVIDER
from service.store.connection import Connection
from service.store.migrate import adopt_zone, migrate

BEAT_S = 0.4

_WELCOME = """
The bots are playing.

  Console          {url}/
  API reference    {url}/docs
  Admin key        {admin}
  Scorekeeper key  {scorekeeper}
  Bank statement   {statement}

  curl -H 'Authorization: Bearer {admin}' {url}/v1/tables

Ctrl-C stops the demo and deletes its ledger."""


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8001, show_default=True, type=click.IntRange(0, 65535))
@click.option("--seed", default=1, show_default=True, help="Another seed deals other cards.")
def demo(host: str, port: int, seed: int) -> None:
    """Serve a throwaway ledger, with bots playing into it.

    It ignores the settings of the database and its backup, so no real ledger is touched.
    """
    with listen(host, port) as listener, tempfile.TemporaryDirectory(prefix="chan-demo-") as folder:
        settings = replace(
            from_environment(),
            database_url=None,
            data_dir=folder,
            backup_dir=None,
            log_level="warning",
        )
        logs.configure(settings.log_level)
        click.echo("Making a ledger, and playing its first month…", err=True)
        stop, statement = threading.Event(), Path(folder, f"{PROVIDER}.csv")
        with (
            private_cluster(Path(folder), disposable=True) as cluster,
            ThreadPoolExecutor(1) as thread,
        ):
            keys = run_on(cluster.url, partial(_prepare, zone=settings.zone))
            asyncio.run(write_past(cluster.url, keys, ZoneInfo(settings.zone), seed))
            try:
                thread.submit(_play, address_of(listener), keys, seed, statement, stop)
                run_server(cluster.url, settings, listener)
            finally:
                stop.set()
                listener.close()  # or a request that nobody will accept waits out its timeout


async def _prepare(connection: Connection, zone: str) -> dict[Role, str]:
    await migrate(connection)
    await adopt_zone(connection, zone)
    names: dict[Role, str] = {"admin": "admin", **KEY_NAMES}
    return {
        role: await create_key(connection, name, role, role == "game")
        for role, name in names.items()
    }


def _play(
    url: str, keys: dict[Role, str], seed: int, statement: Path, stop: threading.Event
) -> None:
    try:
        with room_at(url, keys, seed) as room:
            room.head_start()
            room.reconcile(statement)
            click.echo(_WELCOME.format(url=url, statement=statement, **keys))
            while not stop.wait(BEAT_S):
                room.beat()
    except Exception as error:
        # The server hangs up on the bots a moment before they are told that it has stopped.
        if not (isinstance(error, Unavailable) and stop.wait(20)):
            structlog.get_logger().exception("the bots have stopped")
