"""`chan-ledger sql-access`."""

import click

from service.cli.database import database_url, require_ledger, run_on
from service.localdb.cluster import listen_on
from service.localdb.configuration import LOOPBACK
from service.localdb.home import Home
from service.settings import from_environment
from service.store import sql_access as store
from service.store.connection import Connection
from service.store.migrate import require_up_to_date

# Not PostgreSQL's own, which another server on this machine may have.
USUAL_PORT = 5439


@click.command("sql-access")
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    help=f"For a private cluster to listen on, at {LOOPBACK}. A new one restarts it.  "
    f"[default: the one that it has, or else {USUAL_PORT}]",
)
def sql_access(port: int | None) -> None:
    """Let BI tools read the `reporting` views, and print the URL to give them.

    Each run makes a new password, and the one before stops working.
    """
    settings = from_environment()
    require_ledger(settings)
    if port and settings.database_url:
        raise click.UsageError("--port is for a private cluster; your own server has its port")

    async def grant(connection: Connection) -> tuple[str, str]:
        return await store.database_name(connection), await store.grant(connection)

    with database_url(settings) as url:
        run_on(url, require_up_to_date, settings)
        server = url
        if not settings.database_url:
            port = port or Home.of(settings.data_path).state().reporting_port or USUAL_PORT
            listen_on(settings.data_path, port)
            server = f"host={LOOPBACK} port={port} sslmode=disable"
        click.echo(store.url_of(server, *run_on(url, grant, settings)))
