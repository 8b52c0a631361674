"""Private ledgers with a backup, and the mishaps that befall them."""

import os
import shutil
import subprocess
from contextlib import contextmanager, suppress

import pytest
from click.testing import CliRunner

from service.cli import main
from service.localdb.backup.control import BackupSettings
from service.localdb.backup.folder import Folder
from service.localdb.cluster import private_cluster
from service.settings import SetupError
from tests.processes import kill_holders_of
from tests.rig import Database

# How many times each disaster strikes.
ROUNDS = int(os.environ.get("SOAK_FAULTS", 0)) // 100 or 1


class Site:
    """A data folder and a backup's folder."""

    def __init__(self, root):
        self.data, self.backup = root / "data", root / "disk" / "backup"

    @contextmanager
    def open(self, backed_up=True):
        with private_cluster(
            self.data, BackupSettings(self.backup if backed_up else None)
        ) as cluster:
            yield Database(cluster.url)

    def command(self, name, *arguments, **settings):
        """In this process, which is quicker. Returns the exit status and all that it printed."""
        env = {name: None for name in os.environ if name.startswith("CHAN_LEDGER_")}
        for key, value in {"data_dir": self.data, **settings}.items():
            env[f"CHAN_LEDGER_{key.upper()}"] = str(value)
        command = main.get_command(None, name)
        try:
            done = CliRunner(env=env).invoke(command, map(str, arguments), catch_exceptions=False)
        except SetupError as error:
            return 1, str(error)
        return done.exit_code, done.output

    def succeeds(self, *arguments, **settings):
        status, output = self.command(*arguments, **settings)
        assert status == 0, output
        return output

    def fails(self, *arguments, **settings):
        status, output = self.command(*arguments, **settings)
        assert status == 1, output
        return output

    def restore(self, *arguments):
        """After losing the data folder."""
        shutil.rmtree(self.data, ignore_errors=True)
        return self.succeeds("restore", self.backup, *arguments)

    def notes(self):
        """What `note` has written, and whether the ledger is in recovery."""
        with self.open(backed_up=False) as database:
            [row] = database.sql(
                "select array(select n from notes order by n), last_restored is not null "
                "from journal_head"
            )
        return tuple(row)

    @property
    def chain(self):
        return Folder(self.backup).chains[-1]

    def kill_everything(self):
        kill_holders_of(self.data, self.backup)


def note(database, *numbers):
    """One commit for each. The backup does not care which table they are in."""
    database.sql(*(f"insert into notes values ({number})" for number in numbers))


def end_segment(database):
    database.sql("select pg_switch_wal()")


def contents(folder):
    return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in folder.rglob("*")}


def mount(*arguments):
    if os.geteuid() != 0 or subprocess.run(["mount", *arguments], capture_output=True).returncode:
        pytest.skip("needs root, to mount a disk")


@contextmanager
def small_disk(folder, megabytes):
    folder.mkdir(parents=True, exist_ok=True)
    mount("-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk):
    """Returns the file that takes all the space."""
    with suppress(OSError), (disk / "filler").open("wb", buffering=0) as filler:
        while True:
            filler.write(bytes(1024 * 1024))
    return disk / "filler"
