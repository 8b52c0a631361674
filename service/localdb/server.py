"""Making, starting and stopping the PostgreSQL server of a private cluster."""

import os
import shutil
import sys
import time
from pathlib import Path

from service.localdb.errors import ClusterError
from service.localdb.locks import is_held, locked
from service.localdb.programs import find_programs

PORT = 5432  # only names the socket
SOCKET = f".s.PGSQL.{PORT}"
TIMEOUT_S = 600  # replaying a full write-ahead log after a crash can take minutes

_CONFIGURATION = f"""
# chan-ledger. The socket is in this folder, where no other user can reach it.
listen_addresses = ''
port = {PORT}
unix_socket_directories = '.'
unix_socket_permissions = 0700
fsync = on
full_page_writes = on
synchronous_commit = on
max_connections = 250
shared_buffers = 512MB
max_wal_size = 4GB
checkpoint_timeout = 15min
random_page_cost = 1.1
jit = off
logging_collector = off
log_checkpoints = off
log_error_verbosity = terse  # an error's detail can quote a row, and so a live round's cards
"""
if sys.platform == "darwin":  # where a plain fsync stops at the drive's cache
    _CONFIGURATION += "wal_sync_method = fsync_writethrough\n"


class Server:
    """The server whose files are in `home`. Callers must hold the control lock."""

    def __init__(self, home: Path, socket_folder: Path) -> None:
        self._data = home / "data"
        self._log = home / "postgres.log"
        self._pid_file = self._data / "postmaster.pid"
        # Every PostgreSQL process inherits this lock. Unlike a process id it is never stale, and
        # it also covers the children that outlive a killed server or command.
        self._process_lock = home / "server.lock"
        self._socket_folder = socket_folder
        self._programs = find_programs(self._major())

    def start(self) -> None:
        """Start the server unless it is running, making its cluster first if need be."""
        if self._is_running():
            return
        if not self._data.exists():
            self._create()
        # PostgreSQL would not start if the process id in these files has been reused.
        self._pid_file.unlink(missing_ok=True)
        (self._data / f"{SOCKET}.lock").unlink(missing_ok=True)
        self._data.chmod(0o700)  # a copy may have lost the mode that PostgreSQL requires
        with locked(self._process_lock) as process_lock, self._log.open("a+b") as log:
            start = log.tell()
            try:
                self._programs.run(
                    *("pg_ctl", "start", "--silent", f"--timeout={TIMEOUT_S}"),
                    data=self._data,
                    log=log,
                    inherit=[process_lock],
                )
            except ClusterError as error:
                log.seek(start)
                output = log.read().decode(errors="replace").strip() or error
                raise ClusterError(
                    f"PostgreSQL did not start in {self._data}:\n{output}"
                ) from error

    def stop(self) -> None:
        if self._is_running():
            self._programs.run(
                "pg_ctl", "stop", "--mode=fast", f"--timeout={TIMEOUT_S}", data=self._data
            )

    def has_crashed(self) -> bool:
        return self._pid_file.exists() and not is_held(self._process_lock)

    def _major(self) -> int | None:
        if not self._data.exists():
            return None
        try:
            return int((self._data / "PG_VERSION").read_text())
        except (FileNotFoundError, ValueError):
            raise ClusterError(
                f"{self._data} is not a complete PostgreSQL cluster; restore it from a backup, "
                "or move it away to start an empty ledger"
            ) from None

    def _is_running(self) -> bool:
        """Waits while the server is starting, recovering or stopping."""
        deadline = time.monotonic() + TIMEOUT_S
        while not self._programs.accepts_connections(self._socket_folder, PORT):
            if not is_held(self._process_lock):
                return False
            if time.monotonic() > deadline:
                raise ClusterError(f"PostgreSQL is running but does not answer; see {self._log}")
            time.sleep(0.05)
        return True

    def _create(self) -> None:
        """Build the cluster in another folder and rename it, so that it is never half made."""
        unfinished = self._data.with_name("unfinished")
        if unfinished.exists():
            shutil.rmtree(unfinished)
        with locked(self._process_lock) as process_lock:
            self._programs.run(
                "initdb",
                "--username=postgres",
                "--encoding=UTF8",
                "--locale=C",  # any other can change with the C library, and corrupt the indexes
                "--data-checksums",
                "--auth-local=trust",
                "--auth-host=reject",
                data=unfinished,
                inherit=[process_lock],
            )
        with (unfinished / "postgresql.conf").open("a") as configuration:
            configuration.write(_CONFIGURATION)
        _sync(unfinished / "postgresql.conf")
        unfinished.rename(self._data)
        for folder in self._data.parents[:3]:
            if os.access(folder, os.R_OK):
                _sync(folder)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
