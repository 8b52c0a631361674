"""The private PostgreSQL cluster, which runs for as long as any command is using it."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlencode

from service.localdb import keeper, upgrade
from service.localdb.backup import control
from service.localdb.backup.control import BackupSettings
from service.localdb.configuration import LOOPBACK, PORT, is_free
from service.localdb.errors import ClusterError
from service.localdb.folders import make_private_folder, short_path
from service.localdb.home import Home
from service.localdb.locks import is_held, locked
from service.localdb.server import Server
from service.localdb.supervisor import supervised

__all__ = [
    "Cluster",
    "ClusterError",
    "has_cluster",
    "listen_on",
    "missed_reporting_port",
    "private_cluster",
    "stay_up",
]

# A restore works in a folder of the home whose name starts with this.
RESTORING = "restoring-"


@dataclass(frozen=True)
class Cluster:
    url: str
    server: Server


def has_cluster(data_dir: Path) -> bool:
    home = Home.of(data_dir)
    try:
        home.data.stat()
    except (FileNotFoundError, NotADirectoryError):
        return upgrade.is_unfinished(home)
    except OSError:
        pass  # it may be another user's, which `private_cluster` explains
    return True


@contextmanager
def private_cluster(
    data_dir: Path, wanted: BackupSettings | None = None, *, disposable: bool = False
) -> Iterator[Cluster]:
    """Use the cluster in `data_dir`, with its backup working if it has or is to have one."""
    with running(data_dir, wanted, disposable=disposable) as cluster:
        control.require(cluster.server, wanted)
        yield cluster


@contextmanager
def running(
    data_dir: Path, wanted: BackupSettings | None = None, *, disposable: bool = False
) -> Iterator[Cluster]:
    """Make and start the cluster if need be. Its commits wait for as long as its backup is down."""
    with ExitStack() as stack:
        with explaining(data_dir):
            home = Home(make_private_folder(data_dir.absolute()))
            socket_folder = stack.enter_context(short_path(home.data))
            with locked(home.control_lock):
                upgrade.tidy(home)
                if not home.data.exists():
                    _check_before_making(home, wanted)
                server = Server(home, socket_folder)
                stack.callback(_wait_until_stopped_if_unused, server)
                stack.enter_context(locked(home.users_lock, fcntl.LOCK_SH))
                if disposable:
                    home.disposable.touch()
                keeper.start(home)  # first, so that no kill can leave the server without one
                server.start()
        stack.enter_context(supervised(server))
        address = urlencode({"host": socket_folder, "port": PORT}, quote_via=quote)
        yield Cluster(f"postgresql://postgres@/postgres?{address}", server)


def stay_up(data_dir: Path) -> None:
    """Keep the running cluster from being stopped until this process ends."""
    fcntl.flock(os.open(Home.of(data_dir).users_lock, os.O_RDWR), fcntl.LOCK_SH)


def listen_on(data_dir: Path, port: int) -> None:
    """Let the reporting role in on a loopback port, from now on. This may restart the server."""
    with running(data_dir) as cluster, locked(cluster.server.home.control_lock):
        server = cluster.server
        if server.port == port:
            return
        if not is_free(port):
            raise ClusterError(f"cannot listen on {LOOPBACK} port {port}; choose another --port")
        with server.home.changing_state() as state:
            state.reporting_port = port
        control.copy_state(state)
        server.stop()
        server.start()


def missed_reporting_port(data_dir: Path) -> int | None:
    """The reporting port, if another program had it when the running server started."""
    home = Home.of(data_dir)
    port = home.state().reporting_port
    return port if port != Server(home, home.data).port else None


@contextmanager
def explaining(data_dir: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ClusterError(
            f"cannot keep a ledger in {data_dir} ({error}); "
            "set CHAN_LEDGER_DATA_DIR to a folder that you can write to"
        ) from error


def _check_before_making(home: Home, wanted: BackupSettings | None) -> None:
    """An empty ledger must not take the place of one that is to be restored."""
    if any(home.path.glob(f"{RESTORING}*")):
        raise ClusterError(
            f"a restore into {home.path.parent} did not finish; run `chan-ledger restore` again"
        )
    if wanted and wanted.folder:
        control.check_folder(home, wanted.folder, ledger=None)


def _wait_until_stopped_if_unused(server: Server) -> None:
    home = server.home
    with suppress(FileNotFoundError):  # the folder was deleted, and PostgreSQL stops by itself
        while True:
            with locked(home.control_lock):
                if is_held(home.users_lock):
                    return
                if not is_held(home.keeper_lock):
                    server.stop()
                    return
            time.sleep(0.02)
