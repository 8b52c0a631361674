"""Moving the cluster to a newer major version of PostgreSQL.

`pg_upgrade --link` shares the tables' files between the two clusters, so it takes no longer for a
large ledger. The old cluster stays whole until the new one is started, and that happens only once
it has taken the old one's name.
"""

import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from service.localdb.errors import ClusterError
from service.localdb.files import rename_durably, write_durably
from service.localdb.home import Home
from service.localdb.installation import Installation
from service.localdb.locks import is_held, locked
from service.localdb.programs import programs_for
from service.localdb.server import initialize

_NEW, _OLD = "upgraded", "superseded"
_SETTINGS = ("postgresql.conf", "postgresql.auto.conf", "pg_hba.conf")


def upgrade(home: Home, programs: Installation) -> None:
    """The server must have been shut down in good order. Its backup will need a new chain."""
    with locked(home.control_lock):
        if is_held(home.users_lock) or is_held(home.server_lock):
            raise ClusterError("the ledger is in use; stop the service and every other command")
        try:
            _build(home, programs)
            rename_durably(home.data, home.path / _OLD)
            rename_durably(home.path / _NEW, home.data)
        finally:
            tidy(home)


def is_unfinished(home: Home) -> bool:
    return (home.path / _NEW).exists()


def tidy(home: Home) -> None:
    """Undo an upgrade that did not finish, or delete the old cluster after one that did."""
    new, old = home.path / _NEW, home.path / _OLD
    if is_unfinished(home):
        _stop_servers(home, new)
        if not home.data.exists():
            rename_durably(old, home.data)
        # pg_upgrade renames this file, so that nobody starts the old cluster by mistake.
        if (disabled := home.data / "global/pg_control.old").exists():
            rename_durably(disabled, disabled.with_suffix(""))
        shutil.rmtree(new)
    elif old.exists():
        shutil.rmtree(old)


def _build(home: Home, programs: Installation) -> None:
    new, state = home.path / _NEW, home.state()
    with (
        locked(home.server_lock) as server_lock,
        # For its sockets and scripts. The account that it runs as must reach it by name.
        tempfile.TemporaryDirectory(prefix="chan-ledger-", dir="/tmp") as scratch,
    ):
        initialize(programs, new, server_lock)
        programs.run(
            "pg_upgrade",
            "--link",
            "--username=postgres",
            f"--old-bindir={programs_for(home.data).folder}",
            data=new,
            inherit=[server_lock],
            cwd=Path(scratch),
            PGDATAOLD=home.data,
            PGDATANEW=new,
            PGSOCKETDIR=Path(scratch),
        )
        for name in _SETTINGS:
            write_durably(new / name, (home.data / name).read_bytes())
        # A setting that the new version refuses must fail the upgrade, and not the next start.
        programs.run("postgres", "-C", "port", data=new)
    if state.backup:
        state.backup.chain = state.backup.base_taken_at = None
    state.write(new)


def _stop_servers(home: Home, new: Path) -> None:
    """A killed pg_upgrade leaves its server running, and one that lives on fails without it."""
    while is_held(home.server_lock):
        for data in (home.data, new):
            if (data / "postmaster.pid").exists():
                with suppress(ClusterError):
                    programs_for(data).run("pg_ctl", "stop", "--mode=fast", data=data)
        time.sleep(0.1)
