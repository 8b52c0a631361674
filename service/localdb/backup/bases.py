"""Taking and checking a base backup."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from threading import Event

from service.localdb.backup import wal
from service.localdb.backup.folder import Base, Chain, Folder
from service.localdb.backup.watchdog import watched
from service.localdb.errors import ClusterError
from service.localdb.files import size_of
from service.localdb.home import Home
from service.localdb.installation import Installation
from service.localdb.locks import locked
from service.localdb.server import Server

# A base backup that filled the disk would stop the log, and with it the ledger.
_SPARE_BYTES = 2 * wal.SEGMENT_BYTES
_LOG_WAIT_S = 60
# A base backup that is slower than this, by ten minutes, is taken to hang.
_SLOWEST_BYTES_A_S = 1_000_000
_ANSWER_S = 600
_BULK_BYTES = 8 * wal.SEGMENT_BYTES


def take_base(server: Server, *, only_first: bool = False) -> None:
    """Add one to the cluster's chain, and delete what has grown too old."""
    home = server.home
    if only_first and not watched(home, lambda _: _lacks_base(home), _ANSWER_S):
        return
    limit_s = _ANSWER_S + size_of(home.data, leaving_out="pg_wal") / _SLOWEST_BYTES_A_S
    watched(home, partial(_take_base, server, only_first), limit_s)


def _take_base(server: Server, only_first: bool, stop: Event) -> None:
    home = server.home
    # A pg_basebackup that outlives a killed command goes on holding this.
    with locked(home.path / "base.lock") as lock:
        backup = home.state().backup
        if stop.is_set() or not (backup and backup.chain) or (only_first and not _lacks_base(home)):
            return
        chain = Chain(Path(backup.folder, backup.chain))
        shutil.rmtree(chain.unfinished_base, ignore_errors=True)
        Folder.of(chain).prune(backup.days)
        try:
            _copy(server, chain, lock, stop)
            base = chain.finish_base()
        finally:
            shutil.rmtree(chain.unfinished_base, ignore_errors=True)
        with locked(home.control_lock), home.changing_state() as state:
            if state.backup and state.backup.chain == backup.chain:
                state.backup.base_taken_at = base.finished_at
        Folder.of(chain).prune(backup.days)


@contextmanager
def base_after_bulk_writes(server: Server) -> Iterator[None]:
    """A restore would otherwise replay all of an import or a rebuild, which is much slower."""
    before = _log_position(server)
    yield
    # The work is done, and is in the log. If this fails, the daily base backup will say why.
    with suppress(ClusterError, OSError):
        written, data = _log_position(server) - before, server.home.data
        if before and written > max(_BULK_BYTES, size_of(data, leaving_out="pg_wal") / 2):
            take_base(server)


def _log_position(server: Server) -> int:
    backup = server.home.state().backup
    if not (backup and backup.chain):
        return 0
    file = Chain(Path(backup.folder, backup.chain)).acknowledged
    mark = watched(server.home, lambda _: wal.Mark.read(file), _ANSWER_S)
    return mark.position if mark else 0


def _lacks_base(home: Home) -> bool:
    """Also if someone has deleted them all."""
    backup = home.state().backup
    if not (backup and backup.chain):
        return False
    return not (backup.base_taken_at and Chain(Path(backup.folder, backup.chain)).bases)


def check_files(programs: Installation, base: Path, stop: Event | None = None) -> None:
    programs.run_tool(
        "pg_verifybackup", "--no-parse-wal", "--exit-on-error", "--quiet", base, stop=stop
    )


def _copy(server: Server, chain: Chain, lock: int, stop: Event) -> None:
    needed = size_of(server.home.data, leaving_out="pg_wal") * 1.05 + _SPARE_BYTES
    if (free := shutil.disk_usage(chain.path).free) < needed:
        raise ClusterError(
            f"there is no space for a base backup in {chain.path.parent}: it needs "
            f"{needed / 1e6:,.0f} MB, and {free / 1e6:,.0f} MB are free"
        )
    chain.unfinished_base.mkdir(mode=0o700)
    # It also checks each page's checksum, so a damaged database never replaces a sound backup.
    server.run_client(
        *("pg_basebackup", f"--pgdata={chain.unfinished_base}"),
        *("--wal-method=none", "--checkpoint=fast"),
        inherit=[lock],
        stop=stop,
    )
    check_files(server.programs, chain.unfinished_base, stop)
    _check_log(chain, *Base(chain.unfinished_base).log_needed())


def _check_log(chain: Chain, start: int, end: int) -> None:
    """pg_basebackup ends its last segment, so each that it needs will get a checksum."""
    deadline = time.monotonic() + _LOG_WAIT_S
    timeline = wal.latest_timeline(chain.wal)
    for segment in range(start // wal.SEGMENT_BYTES, (end - 1) // wal.SEGMENT_BYTES + 1):
        name = wal.segment_name(timeline, segment)
        while not (mark := wal.Mark.read(chain.wal / f"{name}{wal.CHECKSUM}")):
            if time.monotonic() > deadline:
                raise ClusterError(f"the log's segment {name} did not reach {chain.wal}")
            time.sleep(0.05)
        if not mark.matches(chain.wal):
            raise ClusterError(f"{chain.wal / name} is damaged, so its disk may be failing")
