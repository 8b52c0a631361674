"""How a cluster's backup is. It is read from the data folder, as the backup's own disk may hang."""

from datetime import datetime
from typing import NamedTuple

from service.localdb.home import Backup, Home, State
from service.settings import Settings


class Status(NamedTuple):
    folder: str
    # What keeps commits from reaching the backup. It names no path, so anyone may read it.
    trouble: str | None
    base_taken_at: datetime | None


def backup_status(settings: Settings) -> Status | None:
    """None unless this is a private cluster with a backup."""
    state = _private_state(settings)
    if not (state and (backup := state.backup)):
        return None
    cause = trouble(Home.of(settings.data_path), backup)
    return Status(backup.folder, cause or None, backup.base_taken_at)


def lacks_backup(settings: Settings) -> bool:
    """Any other database has its own archiving, of which the ledger knows nothing."""
    state = _private_state(settings)
    return state is not None and not (
        state.backup or Home.of(settings.data_path).disposable.exists()
    )


def trouble(home: Home, backup: Backup) -> str | None:
    """The keeper's word: "" if it is streaming, and None if it has yet to say."""
    try:
        chain, _, cause = home.backup_status.read_text().partition(" ")
    except FileNotFoundError:
        return None
    return cause if chain == backup.chain else None


def _private_state(settings: Settings) -> State | None:
    return None if settings.database_url else State.read(Home.of(settings.data_path).data)
