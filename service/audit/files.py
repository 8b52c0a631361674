"""Saving an export: the file is private, is whole or absent, and replaces no longer one."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import msgspec

from service.audit.exports import Trailer
from service.audit.links import AuditError

# Room for the trailer, and for blank lines that an editor has added after it.
_TAIL_BYTES = 4096


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file, mode 0600, that takes the place of `path` once it is safely on disk."""
    if path.exists() and not path.is_file():
        raise AuditError(f"{path} is not a plain file; name one, or - for standard output")
    path = path.resolve()
    descriptor, partial = tempfile.mkstemp(".partial", "chan-ledger-", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def check_replaceable(path: Path, trailer: Trailer, size: int) -> None:
    """Refuse to replace `path` with a shorter export, which has this trailer and size in bytes.

    A log only grows, so a shorter export is of another ledger, or of one that has lost records.
    """
    if not path.exists():
        return
    if old := _read_trailer(path):
        counts = zip(old.links, trailer.links, strict=True)
        is_longer, holds = any(before > now for before, now in counts), str(old)
    else:
        is_longer, holds = path.stat().st_size > size, "more than this export"
    if is_longer:
        raise AuditError(
            f"{path} holds {holds}, and this ledger has {trailer}, so the file was left as it is; "
            "check that this is the right ledger, and then name another file or give --force"
        )


def _read_trailer(path: Path) -> Trailer | None:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _TAIL_BYTES))
        last_line = file.read().rstrip().rpartition(b"\n")[2]
    try:
        return msgspec.json.decode(last_line, type=Trailer)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None
