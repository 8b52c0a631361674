"""`chan-ledger schedule`, and the same daily jobs beside a service on the private cluster."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import click
import structlog

from service import logs
from service.cli.database import run, run_on
from service.localdb.backup.status import backup_status, lacks_backup
from service.localdb.cluster import missed_reporting_port
from service.localdb.home import Home
from service.operations.schedule import CheckAndCompact, Job, Schedule
from service.settings import Settings, SetupError, from_environment
from service.store.health import has_only_asynchronous_standbys
from service.store.log import tail
from service.store.migrate import stored_zone

_WATCH_EVERY_S = 0.5

log = structlog.get_logger()


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def schedule(folder: Path) -> None:
    """Run `verify --state` and then `compact`, each day at 05:00 in the ledger's zone.

    It keeps its progress in DIR, and runs until it is stopped. A service on the private cluster
    does this by itself.
    """
    logs.configure(from_environment().log_level)
    zone = ZoneInfo(run(stored_zone))
    try:
        job = CheckAndCompact(folder.absolute())
    except OSError as error:
        raise SetupError(f"cannot write in {folder}: {error.strerror}") from None
    Schedule([job], zone).run()


@contextmanager
def looking_after(url: str, settings: Settings) -> Iterator[None]:
    """Run a private cluster's daily jobs. Your own server gets only a warning about its standby."""
    if settings.database_url:
        if run_on(url, has_only_asynchronous_standbys):
            log.warning("a failover could lose acknowledged writes; set synchronous_standby_names")
        yield
        return
    if lacks_backup(settings) and run_on(url, tail.has_money):
        log.warning("this ledger holds money and has no backup; set CHAN_LEDGER_BACKUP_DIR")
    if port := missed_reporting_port(settings.data_path):
        log.warning("BI tools cannot connect; free the reporting port, and restart", port=port)

    def last_base() -> datetime | None:
        status = backup_status(settings)
        return status.base_taken_at if status else None

    jobs = [Job([["backup", "now"]], last_base), CheckAndCompact(Home.of(settings.data_path).daily)]
    daily, done = Schedule(jobs, ZoneInfo(settings.zone)), threading.Event()
    threads = [
        threading.Thread(target=daily.run, name="daily-jobs", daemon=True),
        threading.Thread(target=_log_backup, args=[settings, done], name="backup", daemon=True),
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        daily.stop()
        done.set()
        for thread in threads:
            thread.join()


def _log_backup(settings: Settings, done: threading.Event) -> None:
    logged = None
    while not done.wait(_WATCH_EVERY_S):
        status = backup_status(settings)
        if status and status.trouble != logged:
            if logged := status.trouble:
                log.warning("backup unavailable", folder=status.folder, cause=logged)
            else:
                log.info("backup available", folder=status.folder)
