"""Making a cluster from a base backup and the log that follows it."""

import os
import re
import shutil
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from service.localdb.backup import wal
from service.localdb.backup.folder import Base, Chain
from service.localdb.backup.wal import SEGMENT_BYTES, Mark
from service.localdb.errors import ClusterError
from service.localdb.installation import Installation

_COMMIT = re.compile(rb"desc: COMMIT (\d{4}-\d\d-\d\d [\d:.]+) UTC")


def copy_log(chain: Chain, base: Base, data: Path, copied: Callable[[int], None]) -> str | None:
    """Copy the log as far as it is sound. Returns what is wrong, if it is not all there."""
    end = Mark.read(chain.acknowledged) or Mark.read(chain.behind)
    files = {wal.segment_of(file): file for file in wal.segment_files(chain.wal)}
    start, needed = base.log_needed()
    # What follows the mark was never acknowledged, unless a power cut has left the mark behind.
    segment = start // SEGMENT_BYTES
    while file := files.get(segment):
        name = file.name.removesuffix(wal.PARTIAL)
        copy = data / "pg_wal" / name
        shutil.copyfile(file if file.exists() else file.with_name(name), copy)
        copied(SEGMENT_BYTES)
        is_sound = not end or segment > end.segment or _is_sound(chain, copy, end)
        os.truncate(copy, SEGMENT_BYTES)
        if not is_sound:
            return f"{file}, or its checksum, is damaged"
        segment += 1
    if not end or end.position < needed:
        return f"{chain.acknowledged} is damaged or missing, so the log's end is not known"
    if segment <= max([end.segment, *files]):
        return f"{chain.wal / wal.segment_name(end.timeline, segment)} is missing"
    return None


def last_commit(programs: Installation, data: Path) -> datetime | None:
    """The time of the last commit that PostgreSQL can read in the copied log."""
    for file in reversed(wal.segment_files(data / "pg_wal")):
        # It always ends with an error, at the first record that it cannot read.
        arguments = ("--rmgr=Transaction", f"--path={file.parent}", file.name)
        output, _ = programs.spawn("pg_waldump", *arguments).communicate()
        if times := _COMMIT.findall(output):
            return datetime.fromisoformat(max(times).decode()).replace(tzinfo=UTC)
    return None


def replay(programs: Installation, data: Path, until: datetime | None) -> None:
    """Without a server, so that nothing can connect to a cluster that is half recovered."""
    settings = {
        "restore_command": "false",  # the log is in pg_wal already
        "recovery_target_timeline": "current",
        "recovery_target_action": "promote",
        "recovery_target_time": until.astimezone(UTC).isoformat(" ") if until else "",
        "hot_standby": "off",
        "synchronous_standby_names": "",
        # It is flushed once, at the end. By then the copied log has been deleted.
        "fsync": "off",
        "wal_recycle": "off",
    }
    (data / "recovery.signal").touch(mode=0o600)
    options = (f"--{name}={value}" for name, value in settings.items())
    try:
        programs.run("postgres", "--single", *options, "postgres", data=data)
    except ClusterError as error:
        raise ClusterError(f"the backup's log cannot be replayed: {error}") from error
    programs.run("initdb", "--sync-only", data=data)


def _is_sound(chain: Chain, copy: Path, end: Mark) -> bool:
    mark = end if copy.name == end.name else Mark.read(chain.wal / f"{copy.name}{wal.CHECKSUM}")
    return mark is not None and mark.name == copy.name and mark.matches(copy.parent)
