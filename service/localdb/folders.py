"""The cluster's private folder, and a path to its socket that clients can use."""

import fcntl
import os
import re
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from service.localdb.errors import ClusterError

# Fits a socket address (104 bytes on macOS) with the socket's name, and holds nothing that a
# client would take for a list of hosts.
_PLAIN_PATH = re.compile(r"[\w ./-]{1,88}", re.ASCII)


def make_private_folder(data_dir: Path) -> Path:
    """The cluster's folder, which no other user may enter or swap for one of their own."""
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    mode = data_dir.stat().st_mode
    if mode & stat.S_IWOTH and not mode & stat.S_ISVTX:
        data_dir.chmod(mode & ~(stat.S_IWGRP | stat.S_IWOTH))
    home = data_dir / "postgres"
    home.mkdir(mode=0o700, exist_ok=True)
    if (owner := home.lstat().st_uid) != os.geteuid():
        raise ClusterError(
            f"the ledger in {data_dir} belongs to another user (uid {owner}); "
            "run this as that user, or set CHAN_LEDGER_DATA_DIR to a folder of your own"
        )
    home.chmod(0o700)
    return home


@contextmanager
def short_path(folder: Path) -> Iterator[Path]:
    """A name for `folder` that a client can connect through."""
    if _PLAIN_PATH.fullmatch(str(folder)):
        yield folder
        return
    # Not TMPDIR, which may be just as long. The name is unguessable, and the mode 0700.
    with tempfile.TemporaryDirectory(prefix="chan-ledger-", dir="/tmp") as private:
        link = Path(private, "socket")
        link.symlink_to(folder)
        descriptor = os.open(private, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_SH)  # systemd-tmpfiles keeps a locked folder
            yield link
        finally:
            os.close(descriptor)
