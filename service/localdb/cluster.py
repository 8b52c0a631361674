"""The private PostgreSQL cluster, which runs for as long as any command is using it."""

import fcntl
import os
import re
import stat
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlencode

import structlog

from service.localdb.locks import is_held, locked
from service.localdb.programs import ClusterError
from service.localdb.server import PORT, Server

__all__ = ["Cluster", "ClusterError", "has_cluster", "private_cluster"]

_WATCH_EVERY_S = 1
# Fits a socket address (104 bytes on macOS) with the socket's name, and holds nothing that a
# client would take for a list of hosts.
_PLAIN_PATH = re.compile(r"[\w ./-]{1,88}", re.ASCII)


@dataclass(frozen=True)
class Cluster:
    url: str


def has_cluster(data_dir: Path) -> bool:
    try:
        (data_dir / "postgres" / "data").stat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError:
        pass  # it may be another user's, which `private_cluster` explains
    return True


@contextmanager
def private_cluster(data_dir: Path) -> Iterator[Cluster]:
    """Use the cluster in `data_dir`, making and starting it if need be. The last user stops it."""
    with ExitStack() as stack:
        try:
            home = _claim(data_dir.absolute())
            socket_folder = stack.enter_context(_short_path(home / "data"))
            server = Server(home, socket_folder)
            turn, users = home / "turn.lock", home / "users.lock"
            stack.callback(_stop_if_unused, server, turn, users)
            stack.enter_context(locked(users, fcntl.LOCK_SH))
            with locked(turn):
                server.start()
        except OSError as error:
            raise ClusterError(
                f"cannot keep a ledger in {data_dir} ({error}); "
                "set CHAN_LEDGER_DATA_DIR to a folder that you can write to"
            ) from error
        stack.enter_context(_restarting(server, turn))
        address = urlencode({"host": socket_folder, "port": PORT}, quote_via=quote)
        yield Cluster(f"postgresql://postgres@/postgres?{address}")


def _stop_if_unused(server: Server, turn: Path, users: Path) -> None:
    if not turn.exists():  # the folder was deleted, and PostgreSQL stops by itself
        return
    with locked(turn):
        if not is_held(users):
            server.stop()


def _claim(data_dir: Path) -> Path:
    """The cluster's folder, which no other user may enter or swap for one of their own."""
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    mode = data_dir.stat().st_mode
    if mode & stat.S_IWOTH and not mode & stat.S_ISVTX:
        data_dir.chmod(mode & ~(stat.S_IWGRP | stat.S_IWOTH))
    home = data_dir / "postgres"
    home.mkdir(mode=0o700, exist_ok=True)
    if (owner := home.lstat().st_uid) != os.geteuid():
        raise ClusterError(
            f"the ledger in {data_dir} belongs to another user (uid {owner}); "
            "run this as that user, or set CHAN_LEDGER_DATA_DIR to a folder of your own"
        )
    home.chmod(0o700)
    return home


@contextmanager
def _short_path(folder: Path) -> Iterator[Path]:
    """A name for `folder` that a client can connect through."""
    if _PLAIN_PATH.fullmatch(str(folder)):
        yield folder
        return
    # Not TMPDIR, which may be just as long. The name is unguessable, and the mode 0700.
    with tempfile.TemporaryDirectory(prefix="chan-ledger-", dir="/tmp") as private:
        link = Path(private, "socket")
        link.symlink_to(folder)
        descriptor = os.open(private, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_SH)  # systemd-tmpfiles spares a locked folder
            yield link
        finally:
            os.close(descriptor)


@contextmanager
def _restarting(server: Server, turn: Path) -> Iterator[None]:
    """Bring the server back if it is killed: no service manager knows of it."""
    done = threading.Event()

    def watch() -> None:
        while not done.wait(_WATCH_EVERY_S):
            try:
                with locked(turn):
                    if server.has_crashed():
                        server.start()
            except (ClusterError, OSError) as error:
                structlog.get_logger().error("cannot restart PostgreSQL", cause=str(error))

    watcher = threading.Thread(target=watch, name="postgres-watcher", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
