"""How a command reaches its database."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from service.localdb.cluster import has_cluster, private_cluster
from service.settings import Settings, SetupError, from_environment
from service.store.connection import Connection, connected
from service.store.migrate import require_up_to_date

T = TypeVar("T")


@contextmanager
def database_url(settings: Settings) -> Iterator[str]:
    """The configured database, or else the private cluster for as long as this lasts."""
    if settings.database_url:
        yield settings.database_url
        return
    with private_cluster(settings.data_path) as cluster:
        yield cluster.url


def run_on(url: str, work: Callable[[Connection], Awaitable[T]]) -> T:
    async def session() -> T:
        async with connected(url) as connection:
            return await work(connection)

    return asyncio.run(session())


def run(work: Callable[[Connection], Awaitable[T]], *, may_create: bool = False) -> T:
    """Without `may_create`, a mistyped data folder is an error, and not a new, empty ledger."""
    settings = from_environment()
    if not (may_create or settings.database_url or has_cluster(settings.data_path)):
        raise SetupError(
            f"there is no ledger in {settings.data_path}; check CHAN_LEDGER_DATA_DIR and "
            "CHAN_LEDGER_DATABASE_URL, or run `chan-ledger migrate` to make one"
        )

    async def checked_work(connection: Connection) -> T:
        if not may_create:
            await require_up_to_date(connection)
        return await work(connection)

    with database_url(settings) as url:
        return run_on(url, checked_work)
