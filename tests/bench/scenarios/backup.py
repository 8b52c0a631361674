"""What the continuous backup costs, and how long a restore takes."""

import shutil
import subprocess
from contextlib import contextmanager
from functools import partial
from time import perf_counter
from types import SimpleNamespace

from service.localdb.backup.control import BackupSettings
from service.localdb.backup.folder import Folder
from service.localdb.cluster import private_cluster
from service.store.migrate import migrate
from tests.bench import history
from tests.bench.figures import Figure, at_least, beside_peers, column
from tests.bench.lab import say
from tests.bench.play import EVENT, REPORTED, ROUND
from tests.bench.servers import Spoiled
from tests.processes import holders_of
from tests.rig import COMMAND, Database, environment

WITHOUT = "no backup"


@contextmanager
def _private_ledger(lab, name, backup=None):
    with private_cluster(data := lab.scratch / name, BackupSettings(backup)) as cluster:
        (database := Database(cluster.url)).run(migrate)
        postmaster = int((data / "postgres/data/postmaster.pid").read_text().split()[0])
        with lab.serving(database, name=name) as ledger:
            yield ledger, [postmaster, *holders_of(data / "postgres/keeper.lock")]


def cost(lab):
    """Writes with a backup on the same disk, beside the same with none."""
    with (
        _private_ledger(lab, "a backup", lab.scratch / "backup") as (backed_up, ours),
        _private_ledger(lab, WITHOUT) as (plain, theirs),
        lab.counting([SimpleNamespace(pid=pid) for pid in ours + theirs]),
    ):
        for play in (EVENT, REPORTED, ROUND):
            title = f"With a backup: {play.title.lower()}"
            trials = {server.name: partial(lab.play, server, play) for server in (backed_up, plain)}
            rates = column(lab.compare(title, trials), "rate")
            yield from beside_peers(title, "/s", rates, {WITHOUT: at_least(0.75)})


def restore(lab):
    """restore, beside import of the same ledger."""
    events = lab.options.events or history.USUAL_EVENTS
    export, data, backup = (lab.scratch / name for name in ("export.jsonl", "data", "restored"))

    def seconds(*arguments, **settings):
        began = perf_counter()
        env = environment(data_dir=data, **settings)
        done = subprocess.run([COMMAND, *arguments], env=env, capture_output=True, text=True)
        if done.returncode:
            raise Spoiled(f"{arguments[0]} failed: {done.stderr}")
        say(f"  {arguments[0]}: {(taken := perf_counter() - began):.1f} s")
        return taken

    with lab.database(history.built(lab, events)) as database:
        lab.command(database, "export", export)

    def restoring(source, target=None):
        shutil.rmtree(data)
        rate = events / seconds("restore", backup)
        title = f"`restore` from {source}, {events:,} events"
        return Figure(title, rate, "events/s", target, "`import`", importing)

    importing = events / seconds("import", export, "--complete", backup_dir=backup)
    yield Figure(f"A base backup, {events:,} events", seconds("backup", "now"), "s")
    yield restoring("a base backup", at_least(10))
    for base in Folder(backup).chains[-1].bases[1:]:
        shutil.rmtree(base.path)
    yield restoring("the log alone")
