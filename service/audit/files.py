"""Writing a file that is private, and either whole or not there."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from service.audit.links import AuditError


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
