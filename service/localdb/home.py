"""Where a private cluster keeps its files, and what it remembers between commands."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self

import msgspec

from service.localdb.errors import ClusterError
from service.localdb.files import write_durably

STATE_FILE = "chan-ledger.json"


class Backup(msgspec.Struct, kw_only=True):
    folder: str
    days: int
    # None until the cluster has begun a chain in the folder.
    chain: str | None = None
    # When the newest base backup of that chain was finished.
    base_taken_at: datetime | None = None


class State(msgspec.Struct, kw_only=True):
    """It is kept in PostgreSQL's own folder, so that the two are moved and lost together."""

    # Tells this ledger's backups from another's. Restores and upgrades keep it.
    ledger: str
    backup: Backup | None = None
    # Chains that could not be reached when their backup was ended, and so are not marked as behind.
    abandoned: list[str] = []
    reporting_port: int | None = None

    @classmethod
    def read(cls, data: Path) -> Self | None:
        try:
            return msgspec.json.decode((data / STATE_FILE).read_bytes(), type=cls)
        except FileNotFoundError:
            return None
        except msgspec.DecodeError as error:
            raise ClusterError(f"{data / STATE_FILE} is damaged ({error})") from None

    def write(self, data: Path) -> None:
        write_durably(data / STATE_FILE, msgspec.json.encode(self))


@dataclass(frozen=True)
class Home:
    """The folder `postgres` in a data folder."""

    path: Path

    @classmethod
    def of(cls, data_dir: Path) -> Self:
        return cls(data_dir.absolute() / "postgres")

    @property
    def data(self) -> Path:
        return self.path / "data"

    @property
    def log(self) -> Path:
        return self.path / "postgres.log"

    @property
    def control_lock(self) -> Path:
        """Held to start or stop the server or its keeper, and to change the state."""
        return self.path / "turn.lock"

    @property
    def users_lock(self) -> Path:
        """Shared by every process that uses the server."""
        return self.path / "users.lock"

    @property
    def server_lock(self) -> Path:
        """Every PostgreSQL process inherits it. Unlike a process id it is never stale, and it also
        covers the children that outlive a killed server or command."""
        return self.path / "server.lock"

    @property
    def keeper_lock(self) -> Path:
        return self.path / "keeper.lock"

    @property
    def backup_status(self) -> Path:
        """The keeper's latest word on the backup: what is wrong, or nothing."""
        return self.path / "backup.status"

    @property
    def disposable(self) -> Path:
        """If this exists, the keeper deletes the data folder after its last user."""
        return self.path / "disposable"

    @property
    def daily(self) -> Path:
        """The folder in which the daily jobs keep their progress."""
        return self.path / "daily"

    def state(self) -> State:
        if state := State.read(self.data):
            return state
        raise ClusterError(f"{self.data / STATE_FILE} is missing")

    @contextmanager
    def changing_state(self) -> Iterator[State]:
        """Callers must hold the control lock."""
        state = self.state()
        yield state
        state.write(self.data)
