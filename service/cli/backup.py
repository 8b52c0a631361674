"""`backup`, `restore` and `upgrade-postgres`, which are for the private cluster."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import click

from service.audit.links import AuditError, Checkpoint
from service.cli.audit import checkpoints_option
from service.cli.database import require_ledger, run_on, wanted_backup
from service.cli.recovery import start_and_describe
from service.cli.terminal import printable, progress_bar
from service.localdb import upgrade
from service.localdb.backup import control
from service.localdb.backup.bases import take_base
from service.localdb.backup.restore import Progress, restoring
from service.localdb.cluster import ClusterError, private_cluster, running
from service.localdb.programs import find_programs, programs_for
from service.operations.restored import check_head
from service.settings import Settings, SetupError, from_environment


def _private_settings(*, has_ledger: bool = True) -> Settings:
    settings = from_environment()
    if settings.database_url:
        raise SetupError(
            "this command is for the private cluster, and CHAN_LEDGER_DATABASE_URL is set; use "
            "that server's own tools"
        )
    if has_ledger:
        require_ledger(settings)
    return settings


@contextmanager
def _showing_progress() -> Iterator[Progress]:
    with progress_bar() as bar:

        def step(doing: str, total: int | None) -> Callable[[int], None]:
            for finished in bar.task_ids:
                bar.remove_task(finished)
            task = bar.add_task(doing, total=total)
            return lambda done: bar.advance(task, done)

        yield step


@click.group()
def backup() -> None:
    """Manage the private cluster's backup. Setting CHAN_LEDGER_BACKUP_DIR begins it."""


@backup.command()
def now() -> None:
    """Take and check a base backup, and delete those that are too old.

    The service does this each day by itself.
    """
    settings = _private_settings()
    with private_cluster(settings.data_path, wanted_backup(settings)) as cluster:
        if not (kept := cluster.server.home.state().backup):
            raise SetupError("this ledger has no backup; set CHAN_LEDGER_BACKUP_DIR")
        with _showing_progress() as step, control.reaching(kept.folder):
            step("Taking a base backup", None)
            take_base(cluster.server)
    click.echo(f"Took and checked a base backup in {kept.folder}.")


@backup.command()
def off() -> None:
    """End the backup, and mark it as behind. A restore from it will start a recovery."""
    settings = _private_settings()
    with running(settings.data_path) as cluster:
        ended = control.end(cluster.server)
        is_marked = not any(
            ended and Path(chain).name == ended.chain
            for chain in cluster.server.home.state().abandoned
        )
    if not ended:
        click.echo("This ledger has no backup.")
    elif is_marked:
        click.echo(f"The backup has ended, and {ended.folder} is marked as behind.")
    else:
        click.echo(
            f"The backup has ended, but {ended.folder} cannot be reached. The first command that "
            "reaches it will mark it as behind. If you restore it before then, run "
            "`chan-ledger recovery start` afterwards."
        )
    if settings.backup_dir:
        click.echo("CHAN_LEDGER_BACKUP_DIR is still set, so the next command will begin it again.")


def _read_time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text.strip().upper())
    except ValueError:
        time = None
    if not (time and time.tzinfo):
        raise ValueError("give a date, a time and its offset, such as 2027-01-31T21:30:00+07:00")
    return time


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(readable=False, path_type=Path))
@checkpoints_option
@click.option(
    "--to",
    "until",
    type=_read_time,
    metavar="TIME",
    help="Leave out all that was written after this time, and start a recovery.",
)
def restore(folder: Path, checkpoints: tuple[Checkpoint, ...], until: datetime | None) -> None:
    """Restore the backup in DIR into an empty data folder.

    It brings back every acknowledged write, with keys, names and finance's papers. If any is
    missing from the backup, nothing is restored. DIR is not changed.
    """
    settings, source = _private_settings(has_ledger=False), folder.expanduser().absolute()
    try:
        with (
            _showing_progress() as step,
            restoring(source, settings.data_path, until, step) as restored,
        ):
            end = run_on(restored.url, lambda connection: check_head(connection, checkpoints))
            started = restored.why_behind and run_on(restored.url, start_and_describe)
    except (AuditError, ClusterError) as error:
        lines = [*map(printable, str(error).splitlines()), "Nothing was restored."]
        raise click.ClickException("\n".join(lines)) from None
    for warning in restored.warnings:
        click.echo(warning, err=True)
    entry, chain = end.checkpoint
    at = f", recorded at {end.recorded_at.isoformat()}" if end.recorded_at else ""
    click.echo(f"Restored the ledger. Its last entry is {entry}{at}.\nCheckpoint: {entry}:{chain}")
    if started:
        click.echo(f"{restored.why_behind} {started}")
    click.echo("It has no backup until you set CHAN_LEDGER_BACKUP_DIR. The same folder will do.")


@click.command("upgrade-postgres")
def upgrade_postgres() -> None:
    """Move the private cluster to the newest installed major version of PostgreSQL.

    Stop the service first, and keep the old version installed until this ends. If it fails, the
    old cluster goes on working.
    """
    settings, newest = _private_settings(), find_programs()
    # This also recovers from a crash, and shows that the backup is working.
    with private_cluster(settings.data_path, wanted_backup(settings)) as cluster:
        home, old = cluster.server.home, cluster.server.programs.major
    if old >= newest.major:
        click.echo(f"The cluster is on PostgreSQL {old}, and no newer version is installed.")
        return
    with _showing_progress() as step:
        step("Upgrading", None)
        try:
            upgrade.upgrade(home, newest)
        except (ClusterError, OSError) as error:
            version = programs_for(home.data).major
            raise click.ClickException(
                f"{error}\nThe cluster works, and is on PostgreSQL {version}."
            ) from None
        click.echo(f"The cluster has moved from PostgreSQL {old} to {newest.major}.")
        step("Taking a base backup" if home.state().backup else "Starting", None)
        with private_cluster(settings.data_path) as cluster:
            step("Gathering statistics", None)
            # Statistics need not wait for the backup, so this cannot hang without it.
            database = "dbname=postgres options=--synchronous_commit=local"
            cluster.server.run_client("vacuumdb", "--analyze-only", f"--dbname={database}")
