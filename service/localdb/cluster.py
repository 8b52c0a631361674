"""The private PostgreSQL cluster, which runs for as long as any command is using it."""

import fcntl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlencode

from service.localdb.errors import ClusterError
from service.localdb.folders import make_private_folder, short_path
from service.localdb.locks import is_held, locked
from service.localdb.server import PORT, Server
from service.localdb.supervisor import supervised

__all__ = ["Cluster", "ClusterError", "has_cluster", "private_cluster"]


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
            home = make_private_folder(data_dir.absolute())
            socket_folder = stack.enter_context(short_path(home / "data"))
            server = Server(home, socket_folder)
            # One is held to start or stop the server. The other is shared by all who use it.
            control_lock, users_lock = home / "turn.lock", home / "users.lock"
            stack.callback(_stop_if_unused, server, control_lock, users_lock)
            stack.enter_context(locked(users_lock, fcntl.LOCK_SH))
            with locked(control_lock):
                server.start()
        except OSError as error:
            raise ClusterError(
                f"cannot keep a ledger in {data_dir} ({error}); "
                "set CHAN_LEDGER_DATA_DIR to a folder that you can write to"
            ) from error
        stack.enter_context(supervised(server, control_lock))
        address = urlencode({"host": socket_folder, "port": PORT}, quote_via=quote)
        yield Cluster(f"postgresql://postgres@/postgres?{address}")


def _stop_if_unused(server: Server, control_lock: Path, users_lock: Path) -> None:
    if not control_lock.exists():  # the folder was deleted, and PostgreSQL stops by itself
        return
    with locked(control_lock):
        if not is_held(users_lock):
            server.stop()
