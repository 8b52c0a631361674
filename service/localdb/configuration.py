"""PostgreSQL's settings: those that a cluster is made with, and those that its state decides."""

import socket
import sys
from pathlib import Path

from service.localdb.files import write_durably
from service.localdb.home import State

PORT = 5432  # only names the socket
# The name of the backup's replication slot, and of its connection.
BACKUP = "chan_ledger_backup"
LOOPBACK = "127.0.0.1"

INITIAL = f"""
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
    INITIAL += "wal_sync_method = fsync_writethrough\n"

_MANAGED = "chan-ledger.conf"
_WITH_BACKUP = f"""
synchronous_standby_names = '{BACKUP}'
wal_sender_timeout = 20s  # a shutdown waits this long for a backup whose disk does not answer
"""
# The lines that initdb wrote for this address reject everyone, and the first that matches counts.
_LET_REPORTING_IN = f"host postgres chan_ledger_reporting {LOOPBACK}/32 scram-sha-256\n"


def configure(data: Path, state: State, port: int | None) -> None:
    """Write the settings that follow from the state. The server is to listen on `port`, if any."""
    managed = "# chan-ledger writes this file at each start.\n"
    if state.backup:
        managed += _WITH_BACKUP
    if port:
        managed += f"listen_addresses = '{LOOPBACK}'\nport = {port}\n"
        _ensure(data / "pg_hba.conf", _LET_REPORTING_IN, first=True)
    # A start must need no free space when nothing has changed.
    if not (data / _MANAGED).exists() or (data / _MANAGED).read_text() != managed:
        write_durably(data / _MANAGED, managed.encode())
    _ensure(data / "postgresql.conf", f"\ninclude_if_exists = '{_MANAGED}'\n")


def had_backup(data: Path) -> bool:
    """Whether the server last ran with one."""
    return (data / _MANAGED).exists() and _WITH_BACKUP in (data / _MANAGED).read_text()


def socket_name(port: int = PORT) -> str:
    return f".s.PGSQL.{port}"


def is_free(port: int) -> bool:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError:
        return False
    return True


def _ensure(file: Path, line: str, *, first: bool = False) -> None:
    present, wanted = file.read_bytes(), line.encode()
    if wanted not in present:
        write_durably(file, wanted + present if first else present + wanted)
