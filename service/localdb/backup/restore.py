"""Restoring a backup into an empty data folder. Nothing here writes to the backup."""

import fcntl
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from service.localdb.backup import replay
from service.localdb.backup.bases import check_files
from service.localdb.backup.folder import Base, Chain, Folder
from service.localdb.cluster import RESTORING, explaining, has_cluster, private_cluster
from service.localdb.errors import ClusterError
from service.localdb.files import rename_durably, size_of, sync
from service.localdb.folders import make_private_folder
from service.localdb.home import Home, State
from service.localdb.installation import Installation
from service.localdb.locks import locked
from service.localdb.programs import programs_for

# Is told what is being done, and how many bytes that is if known. Returns a counter of bytes done.
Progress = Callable[[str, int | None], Callable[[int], None]]

_KEEPER_ENDS_S = 3


@dataclass
class Restored:
    url: str = ""
    # Why the ledger may have acknowledged writes that are not here.
    why_behind: str | None = None
    warnings: list[str] = field(default_factory=list)


@contextmanager
def restoring(
    source: Path, data_dir: Path, until: datetime | None, progress: Progress
) -> Iterator[Restored]:
    """Yield the restored cluster for checks. It becomes the data folder's only if they pass."""
    if data_dir.resolve().is_relative_to(source.resolve()):
        raise ClusterError(f"{data_dir} is in the backup; set CHAN_LEDGER_DATA_DIR to a new folder")
    with _reading(source):
        chain, bases = _choose(Folder(source), until)
        restored = Restored(why_behind=_why_behind(chain, until))
    with explaining(data_dir):
        home = Home(make_private_folder(data_dir.absolute()))
    with locked(home.control_lock), _workspace(home) as workspace:
        data = make_private_folder(workspace) / "data"
        with _reading(source):
            programs, base = _copy_sound_base(bases, data, progress, restored.warnings)
            damage = replay.copy_log(chain, base, data, progress("Copying the log", None))
            _forget_backup(chain, data)
        progress("Replaying the log", None)
        replay.replay(programs, data, _target(programs, data, base, until, damage))
        with private_cluster(workspace) as cluster:
            restored.url = cluster.url
            if (port := cluster.server.home.state().reporting_port) != cluster.server.port:
                restored.warnings.append(
                    f"The reporting port, {port}, is in use by another program."
                )
            yield restored
        shutil.rmtree(home.daily, ignore_errors=True)
        rename_durably(data, home.data)
        sync(home.path.parent)


def _choose(folder: Folder, until: datetime | None) -> tuple[Chain, list[Base]]:
    """The newest chain that reaches back to that time, and its bases that do, newest first."""
    oldest = None
    for chain in reversed(folder.chains):
        if bases := [base for base in chain.bases if not until or base.finished_at <= until]:
            return chain, bases[::-1]
        oldest = chain.bases[0].finished_at if chain.bases else oldest
    if oldest:
        raise ClusterError(f"the backup goes back only to {oldest.isoformat()}")
    os.listdir(folder.path)  # noqa: PTH208 (it raises the cause, which `glob` hides)
    raise ClusterError(f"{folder.path} holds no complete backup; is its disk mounted?")


def _why_behind(chain: Chain, until: datetime | None) -> str | None:
    if until:
        return f"Writes after {until.isoformat()} were left out."
    if chain.behind.exists() or chain != Folder.of(chain).chains[-1]:
        return "The backup is marked as behind: the ledger went on without it."
    if _is_in_use(Folder.of(chain)):
        return "The ledger is still running, and adding to this backup."
    return None


def _is_in_use(folder: Folder) -> bool:
    """A ledger that has just been killed takes a moment to let go."""
    deadline = time.monotonic() + _KEEPER_ENDS_S
    with suppress(FileNotFoundError), folder.lock.open("rb") as lock:
        while time.monotonic() < deadline:
            with suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
                return False
            time.sleep(0.1)
        return True
    return False


@contextmanager
def _workspace(home: Home) -> Iterator[Path]:
    """A data folder of its own. If this is killed, it keeps `serve` from making an empty ledger."""
    if has_cluster(home.path.parent):
        raise ClusterError(
            f"{home.path.parent} holds a ledger already; move it away, or set "
            "CHAN_LEDGER_DATA_DIR to an empty folder"
        )
    killed = list(home.path.glob(f"{RESTORING}*"))
    workspace = Path(tempfile.mkdtemp(prefix=RESTORING, dir=home.path))
    try:
        for folder in killed:
            shutil.rmtree(folder, ignore_errors=True)
        yield workspace
    finally:
        for folder in (*killed, workspace):
            shutil.rmtree(folder, ignore_errors=True)


def _copy_sound_base(
    bases: list[Base], data: Path, progress: Progress, warnings: list[str]
) -> tuple[Installation, Base]:
    """An older one serves as well as a damaged one would have, since the log after it is kept."""
    faults = []
    for base in bases:
        try:
            programs = programs_for(base.path)
            _copy_folder(base.path, data, progress("Copying the base backup", size_of(base.path)))
            progress("Checking its files", None)
            check_files(programs, data)
        except (ClusterError, OSError) as error:
            faults.append(f"The base backup {base.path} is damaged, or cannot be copied: {error}")
            shutil.rmtree(data, ignore_errors=True)
        else:
            (data / "backup_manifest").unlink()
            warnings += [f"{fault}\nAn older one was used." for fault in faults]
            return programs, base
    raise ClusterError("\n".join(faults))


def _copy_folder(source: Path, target: Path, copied: Callable[[int], None]) -> None:
    target.mkdir(mode=0o700)
    for path in source.iterdir():
        if path.is_dir():
            _copy_folder(path, target / path.name, copied)
        else:
            (target / path.name).touch(mode=0o600)
            shutil.copyfile(path, target / path.name)
            copied(path.stat().st_size)


def _forget_backup(chain: Chain, data: Path) -> None:
    """The base backup's own copy of the state has been checked, but may have an older port."""
    if not (state := State.read(data)):
        raise ClusterError(f"{chain.path} is not a ledger's backup")
    with suppress(ClusterError):
        state.reporting_port = (State.read(chain.path) or state).reporting_port
    State(ledger=state.ledger, reporting_port=state.reporting_port).write(data)


def _target(
    programs: Installation, data: Path, base: Base, until: datetime | None, damage: str | None
) -> datetime | None:
    """The time at which to stop. PostgreSQL would fail if no commit came after it."""
    if not (until or damage):
        return None
    reach = replay.last_commit(programs, data)
    if until and reach and until < reach:
        return until
    if not damage or (until and until == reach):
        return None
    if reach and reach >= base.finished_at:
        advice = f"To restore what is sound, and start a recovery, add --to {reach.isoformat()}"
    else:
        advice = f"An older base backup may serve: try --to a time before {base.finished_at}"
    raise ClusterError(f"{damage}, so acknowledged writes may be lost.\n{advice}")


@contextmanager
def _reading(source: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ClusterError(f"cannot restore {source}: {error}") from error
