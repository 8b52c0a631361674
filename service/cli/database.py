"""How a command reaches its database."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from service.localdb.backup.bases import base_after_bulk_writes
from service.localdb.backup.control import BackupSettings
from service.localdb.backup.status import backup_status
from service.localdb.backup.watchdog import PATIENCE_S, unwritable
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
    with private_cluster(settings.data_path, wanted_backup(settings)) as cluster:
        yield cluster.url


def wanted_backup(settings: Settings) -> BackupSettings:
    folder = Path(settings.backup_dir).expanduser().absolute() if settings.backup_dir else None
    return BackupSettings(folder, settings.backup_days)


def require_ledger(settings: Settings) -> None:
    """A mistyped data folder is an error, and not a new, empty ledger."""
    if not (settings.database_url or has_cluster(settings.data_path)):
        raise SetupError(
            f"there is no ledger in {settings.data_path}; check CHAN_LEDGER_DATA_DIR and "
            "CHAN_LEDGER_DATABASE_URL, or run `chan-ledger migrate` to make one"
        )


def run_on(
    url: str, work: Callable[[Connection], Awaitable[T]], settings: Settings | None = None
) -> T:
    """With the `settings` of a private cluster, it fails if the backup does, and does not hang."""

    async def session() -> T:
        async with connected(url) as connection:
            if settings is None or settings.database_url:
                return await work(connection)
            watch = asyncio.create_task(_disconnect_without_backup(connection, settings))
            try:
                return await work(connection)
            finally:
                if not watch.cancel():
                    watch.result()

    return asyncio.run(session())


async def _disconnect_without_backup(connection: Connection, settings: Settings) -> None:
    """A commit would wait for as long as the backup is away."""
    strikes = 0
    while True:
        await asyncio.sleep(1)
        status = backup_status(settings)
        strikes = strikes + 1 if status and status.trouble else 0
        if status and strikes > PATIENCE_S:
            connection.terminate()
            raise unwritable(
                status.folder,
                f"{status.trouble}. This command may have taken effect; check once it is mended",
            )


def run(work: Callable[[Connection], Awaitable[T]], *, may_create: bool = False) -> T:
    settings = from_environment()
    if not may_create:
        require_ledger(settings)

    async def checked_work(connection: Connection) -> T:
        if not may_create:
            await require_up_to_date(connection)
        return await work(connection)

    if settings.database_url:
        return run_on(settings.database_url, checked_work)
    with (
        private_cluster(settings.data_path, wanted_backup(settings)) as cluster,
        base_after_bulk_writes(cluster.server),
    ):
        return run_on(cluster.url, checked_work, settings)
