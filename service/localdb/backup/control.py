"""Beginning and ending a cluster's backup, and asking how it is."""

import fcntl
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from service.localdb.backup import wal
from service.localdb.backup.bases import take_base
from service.localdb.backup.folder import Chain, Folder
from service.localdb.backup.status import trouble
from service.localdb.backup.watchdog import PATIENCE_S, unwritable
from service.localdb.configuration import BACKUP
from service.localdb.errors import ClusterError
from service.localdb.home import Backup, Home, State
from service.localdb.locks import locked
from service.localdb.server import Server

DEFAULT_DAYS = 7
_SLOT = f"--slot={BACKUP}"
_CONNECT_S = 60


class BackupSettings(NamedTuple):
    """What the settings say. Whatever they leave out stays as the cluster remembers it."""

    folder: Path | None = None
    days: int | None = None


def require(server: Server, wanted: BackupSettings | None) -> None:
    """Return once each commit will be in a backup that can be restored, if there is to be one."""
    home = server.home
    with locked(home.control_lock):
        _mark_abandoned(home)
        backup = _adopt(server, wanted or BackupSettings())
    if backup:
        with reaching(backup.folder):
            _await_streaming(home, backup)
            take_base(server, only_first=True)


def end(server: Server) -> Backup | None:
    """Returns the backup that there was. Its chain stays in `abandoned` if it is out of reach."""
    home = server.home
    with locked(home.control_lock):
        with home.changing_state() as state:
            ended, state.backup = state.backup, None
            if ended and ended.chain:
                state.abandoned.append(str(Path(ended.folder, ended.chain)))
        _mark_abandoned(home)
        server.reload()
        # The stream stops at its next report. Failing that, the next start drops the slot.
        for _ in range(PATIENCE_S * 5 if ended else 0):
            with suppress(ClusterError):
                server.run_client("pg_receivewal", "--drop-slot", _SLOT)
                break
            time.sleep(0.2)
    return ended


def copy_state(state: State) -> None:
    """For a restore, which would otherwise have the state as of the last base backup."""
    if state.backup and state.backup.chain:
        with reaching(state.backup.folder):
            state.write(Path(state.backup.folder, state.backup.chain))


def check_folder(home: Home, path: Path, ledger: str | None) -> None:
    """Refuse a folder in which this ledger, or a new one, may not begin a chain."""
    folder = Folder(path)
    with reaching(path):
        if path.resolve().is_relative_to(home.path.resolve()):
            raise ClusterError(f"{path} is in the cluster's own folder; back up to another disk")
        if folder.is_unused or (ledger and folder.ledger == ledger):
            return
        if folder.ledger is None:
            raise ClusterError(f"{path} is in use for other files; back up to an empty folder")
        raise ClusterError(
            f"{path} holds another ledger's backup; back up to an empty folder, or bring that "
            "ledger back with `chan-ledger restore`"
        )


@contextmanager
def reaching(folder: Path | str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise unwritable(folder, error.strerror or str(error)) from error


def _adopt(server: Server, wanted: BackupSettings) -> Backup | None:
    home, backup = server.home, server.home.state().backup
    if backup and wanted.folder and not _is_same(Path(backup.folder), wanted.folder):
        raise ClusterError(
            f"this ledger's backup is in {backup.folder}, not {wanted.folder}; correct "
            "CHAN_LEDGER_BACKUP_DIR, or run `chan-ledger backup off` to move it"
        )
    if backup and not backup.chain and Folder(Path(backup.folder)).ledger is None:
        raise unwritable(backup.folder, "its files are not there; mount its disk")
    if not backup and wanted.folder:
        backup = Backup(folder=str(wanted.folder), days=DEFAULT_DAYS)
    if backup and (not backup.chain or wanted.days not in (None, backup.days)):
        backup.days = wanted.days or backup.days
        with home.changing_state() as state:
            backup.chain = backup.chain or _begin_chain(server, Path(backup.folder), state.ledger)
            state.backup = backup
            copy_state(state)
    if backup and not backup.base_taken_at:
        server.reload()
    return backup


def _is_same(remembered: Path, given: Path) -> bool:
    return remembered == given or remembered.resolve() == given.resolve()


def _begin_chain(server: Server, path: Path, ledger: str) -> str:
    check_folder(server.home, path, ledger)
    folder = Folder(path)
    with reaching(path):
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            with locked(folder.lock, fcntl.LOCK_EX | fcntl.LOCK_NB):
                check_folder(server.home, path, ledger)  # another may have been quicker
                timeline = wal.latest_timeline(server.home.data / "pg_wal")
                chain = folder.begin_chain(ledger, timeline)
        except BlockingIOError:
            raise ClusterError(
                f"{path} is in use by another copy of this ledger; stop that one first"
            ) from None
    server.run_client("pg_receivewal", "--create-slot", "--if-not-exists", _SLOT)
    return chain.path.name


def _await_streaming(home: Home, backup: Backup) -> None:
    began = time.monotonic()
    while (cause := trouble(home, backup)) != "":
        if time.monotonic() > began + (PATIENCE_S if cause else _CONNECT_S):
            raise unwritable(backup.folder, cause or f"nothing streams to it; see {home.log}")
        time.sleep(0.05)


def _mark_abandoned(home: Home) -> None:
    for path in home.state().abandoned:
        chain = Chain(Path(path))
        if _mark_behind_in_time(chain):
            with home.changing_state() as state:
                state.abandoned.remove(path)


def _mark_behind_in_time(chain: Chain) -> bool:
    """A dead disk may never answer."""
    marked = threading.Event()

    def mark() -> None:
        with suppress(OSError):
            chain.mark_behind()
            marked.set()

    thread = threading.Thread(target=mark, daemon=True)
    thread.start()
    thread.join(PATIENCE_S)
    return marked.is_set()
