"""Writing files so that a crash leaves the old or the new, and never a part."""

import os
from functools import partial
from pathlib import Path

open_privately = partial(os.open, mode=0o600)


def write_durably(path: Path, content: bytes) -> None:
    unfinished = path.with_name(f"{path.name}.tmp")
    with open(unfinished, "wb", opener=open_privately) as file:
        if os.geteuid() == 0:  # PostgreSQL must be able to read all that is in its folder
            folder = path.parent.stat()
            if folder.st_uid != 0:
                os.fchown(file.fileno(), folder.st_uid, folder.st_gid)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    rename_durably(unfinished, path)


def rename_durably(source: Path, target: Path) -> None:
    source.rename(target)
    sync(target.parent)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def size_of(folder: Path, leaving_out: str = "") -> int:
    """In bytes. PostgreSQL may be deleting files meanwhile."""
    total = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != leaving_out]
        for name in names:
            try:
                total += Path(parent, name).lstat().st_size
            except FileNotFoundError:
                continue
    return total
