"""Streaming the log to the backup, in the keeper.

pg_receivewal is the server's synchronous standby, so a commit returns only once it has flushed it.
Its connection passes through this process, which marks each flush before the server hears of it.
"""

import fcntl
import socket
import subprocess
import tempfile
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from time import monotonic

from service.localdb.backup import wal
from service.localdb.backup.folder import Chain, Folder
from service.localdb.backup.marker import Marker
from service.localdb.backup.relay import relay
from service.localdb.configuration import BACKUP, PORT, socket_name
from service.localdb.errors import ClusterError
from service.localdb.files import write_durably
from service.localdb.locks import locked
from service.localdb.server import Server

_LOOK_EVERY_S = 0.1
_RETRY_S = 0.5
# pg_receivewal reports each second, even when there is nothing to write.
_SILENCE_S = 8

_START_AGAIN = "run `chan-ledger backup off`, and then set the backup again"


class Stream:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._closed = threading.Event()
        self._receiver: subprocess.Popen[bytes] | None = None
        self._thread: threading.Thread | None = None
        # What is wrong with streaming to a chain, or "". None until that is known.
        self._status: tuple[str, str] | None = None
        self._heard_at = monotonic()

    def run(self) -> None:
        """Follow the cluster's state. The backup's disk may hang, so another thread touches it."""
        home, published = self._server.home, None
        while not self._closed.wait(_LOOK_EVERY_S):
            with suppress(OSError, ClusterError):  # the data folder's own disk is full, or gone
                backup = home.state().backup
                if not (backup and backup.chain):
                    continue
                if not (self._thread and self._thread.is_alive()):
                    self._heard_at = monotonic()
                    chain = Chain(Path(backup.folder, backup.chain))
                    self._thread = threading.Thread(target=self._attempt, args=[chain], daemon=True)
                    self._thread.start()
                if monotonic() > self._heard_at + _SILENCE_S:
                    self._status = backup.chain, "its disk does not answer"
                if (status := self._status) != published:
                    write_durably(home.backup_status, " ".join(status or ()).encode())
                    published = status

    def close(self) -> None:
        """Leave no file open on the backup's disk, unless that hangs."""
        self._closed.set()
        if self._receiver:
            self._receiver.kill()
        if self._thread:
            self._thread.join(_SILENCE_S)

    def _attempt(self, chain: Chain) -> None:
        if not self._server.answers():
            self._status = None
            return
        try:
            cause = self._stream(chain)
        except BlockingIOError:
            cause = "another copy of this ledger is using it"
        except FileNotFoundError:
            cause = f"its files are not there; mount its disk, or {_START_AGAIN}"
        except OSError as error:
            cause = error.strerror or "pg_receivewal did not connect"
        except (ClusterError, EOFError) as error:
            cause = str(error)
        # A server that has stopped is not the backup's fault.
        self._status = (chain.path.name, cause) if self._server.answers() else None
        self._heard_at = monotonic()
        self._closed.wait(_RETRY_S)

    def _stream(self, chain: Chain) -> str:
        """Returns why it has stopped."""
        reports = 0

        def on_flush(position: int) -> None:
            nonlocal reports
            marker.advance(position)
            self._heard_at, reports = monotonic(), reports + 1
            # The first report comes before anything has been written.
            if reports > 1 and position == marker.mark.position:
                self._status = chain.path.name, ""

        with ExitStack() as stack:
            chain.wal.stat()  # or the lock would be made in an empty mount point
            stack.enter_context(locked(Folder.of(chain).lock, fcntl.LOCK_EX | fcntl.LOCK_NB))
            marker = Marker(chain, self._where_to_continue(chain))
            for partial in chain.wal.glob(f"*{wal.PARTIAL}"):
                if partial.stat().st_size < wal.SEGMENT_BYTES:
                    _pad(partial)
            server = stack.enter_context(socket.socket(socket.AF_UNIX))
            server.connect(str(self._server.socket_folder / socket_name()))
            process, receiver = self._start_receiver(chain, stack)
            with receiver, suppress(ConnectionError):
                relay(server, receiver, on_flush)
            said, _ = process.communicate()
        return said.decode(errors="replace").strip().partition("\n")[0] or "pg_receivewal ended"

    def _where_to_continue(self, chain: Chain) -> wal.Mark:
        if chain.behind.exists():
            raise ClusterError(
                "it is marked as behind, so another copy of this ledger may have taken its place; "
                f"if this copy is the right one, {_START_AGAIN}"
            )
        if not (mark := wal.Mark.read(chain.acknowledged)):
            raise ClusterError(f"its file `acknowledged` is damaged or missing; {_START_AGAIN}")
        # Streaming rewrites the last segment, so an old copy of the data folder would destroy what
        # was acknowledged since. The slot keeps that segment on the server, unless it is finished.
        if mark.position % wal.SEGMENT_BYTES and not mark.matches(
            self._server.home.data / "pg_wal"
        ):
            raise ClusterError(
                "its log differs from the data folder's, so one of the two is an old copy; "
                f"restore the backup if it is the newer, or else {_START_AGAIN}"
            )
        return mark

    def _start_receiver(
        self, chain: Chain, stack: ExitStack
    ) -> tuple[subprocess.Popen[bytes], socket.socket]:
        with (
            tempfile.TemporaryDirectory(prefix="chan-ledger-", dir="/tmp") as private,
            socket.create_server(f"{private}/{socket_name()}", family=socket.AF_UNIX) as listener,
        ):
            self._receiver = process = self._server.programs.spawn(
                *("pg_receivewal", "--directory=.", f"--slot={BACKUP}", "--synchronous"),
                *("--no-loop", "--status-interval=1"),
                f"--dbname=host={private} port={PORT} user=postgres application_name={BACKUP}",
                cwd=chain.wal,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            listener.settimeout(_SILENCE_S)
            return process, listener.accept()[0]


def _pad(segment: Path) -> None:
    """A full disk leaves a new segment short, and pg_receivewal then refuses it."""
    with segment.open("ab") as file:
        file.write(bytes(wal.SEGMENT_BYTES - file.tell()))
