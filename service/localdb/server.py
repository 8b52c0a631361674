"""Making, starting and stopping the PostgreSQL server of a private cluster."""

import os
import shutil
import time
from collections.abc import Sequence
from pathlib import Path
from threading import Event
from uuid import uuid4

from service.localdb import configuration
from service.localdb.configuration import BACKUP, PORT, socket_name
from service.localdb.errors import ClusterError
from service.localdb.files import sync
from service.localdb.home import STATE_FILE, Home, State
from service.localdb.installation import Installation
from service.localdb.locks import is_held, locked
from service.localdb.programs import programs_for

TIMEOUT_S = 600  # replaying a full write-ahead log after a crash can take minutes


class Server:
    """The server whose files are in `home`. Callers must hold the control lock."""

    def __init__(self, home: Home, socket_folder: Path) -> None:
        self.home = home
        self.socket_folder = socket_folder
        self.programs = programs_for(home.data)
        self._pid_file = home.data / "postmaster.pid"

    def start(self) -> None:
        """Start the server unless it is running, making its cluster first if need be."""
        data, is_running = self.home.data, self.is_running()
        if not (is_running or data.exists()):
            self._create()
        if not State.read(data):
            if configuration.had_backup(data):
                raise ClusterError(
                    f"{data / STATE_FILE} is missing, and it names this ledger's backup; copy it "
                    "from the newest `chain-` folder of the backup, and give it the same owner as "
                    "the files beside it"
                )
            State(ledger=uuid4().hex).write(data)
        if is_running:
            return
        self._prepare()
        with locked(self.home.server_lock) as server_lock, self.home.log.open("a+b") as log:
            start = log.tell()
            try:
                self.programs.run(
                    *("pg_ctl", "start", "--silent", f"--timeout={TIMEOUT_S}"),
                    data=data,
                    log=log,
                    inherit=[server_lock],
                )
            except ClusterError as error:
                log.seek(start)
                output = log.read().decode(errors="replace").strip() or error
                raise ClusterError(f"PostgreSQL did not start in {data}:\n{output}") from error

    def stop(self) -> None:
        if self.is_running():
            self.programs.run(
                "pg_ctl", "stop", "--mode=fast", f"--timeout={TIMEOUT_S}", data=self.home.data
            )

    def reload(self) -> None:
        """Have the running server follow a change to its backup."""
        configuration.configure(self.home.data, self.home.state(), self.port)
        self.programs.run("pg_ctl", "reload", data=self.home.data)

    def run_client(
        self, name: str, *arguments: str, inherit: Sequence[int] = (), stop: Event | None = None
    ) -> None:
        address = (f"--host={self.socket_folder}", f"--port={PORT}", "--username=postgres")
        self.programs.run_tool(name, *arguments, *address, inherit=inherit, stop=stop)

    @property
    def port(self) -> int | None:
        """The loopback port on which the running server listens."""
        _, _, _, port, _, address, *_ = self._pid_file.read_text().split("\n")
        return int(port) if address else None

    def has_crashed(self) -> bool:
        return self._pid_file.exists() and not is_held(self.home.server_lock)

    def answers(self) -> bool:
        return self.programs.accepts_connections(self.socket_folder, PORT)

    def is_running(self) -> bool:
        """Waits while the server is starting, recovering or stopping."""
        deadline = time.monotonic() + TIMEOUT_S
        while not self.answers():
            if not is_held(self.home.server_lock):
                return False
            if time.monotonic() > deadline:
                raise ClusterError(
                    f"PostgreSQL is running but does not answer; see {self.home.log}"
                )
            time.sleep(0.05)
        return True

    def _prepare(self) -> None:
        data, state = self.home.data, self.home.state()
        # PostgreSQL would not start if the process id in these files has been reused.
        for stale in (self._pid_file, *data.glob(".s.PGSQL.*")):
            stale.unlink(missing_ok=True)
        data.chmod(0o700)  # a copy may have lost the mode that PostgreSQL requires
        if not state.backup:  # a slot that nothing reads would keep the whole log
            shutil.rmtree(data / "pg_replslot" / BACKUP, ignore_errors=True)
        # Another program on the reporting port must not keep the ledger from starting.
        port = state.reporting_port
        port = port if port and configuration.is_free(port) else None
        configuration.configure(data, state, port)
        if port and port != PORT:  # it also names the socket, and the ledger's URL must not change
            (data / socket_name()).symlink_to(socket_name(port))

    def _create(self) -> None:
        """Build the cluster in another folder and rename it, so that it is never half made."""
        data, unfinished = self.home.data, self.home.path / "unfinished"
        if unfinished.exists():
            shutil.rmtree(unfinished)
        with locked(self.home.server_lock) as server_lock:
            initialize(self.programs, unfinished, server_lock)
        with (unfinished / "postgresql.conf").open("a") as settings:
            settings.write(configuration.INITIAL)
        sync(unfinished / "postgresql.conf")
        unfinished.rename(data)
        for folder in data.parents[:3]:
            if os.access(folder, os.R_OK):
                sync(folder)


def initialize(programs: Installation, data: Path, server_lock: int) -> None:
    programs.run(
        "initdb",
        "--username=postgres",
        "--encoding=UTF8",
        "--locale=C",  # any other can change with the C library, and corrupt the indexes
        "--data-checksums",
        "--auth-local=trust",
        "--auth-host=reject",
        data=data,
        inherit=[server_lock],
    )
