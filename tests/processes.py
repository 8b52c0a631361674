"""Finding the processes of a test's private cluster, which are not the test's children."""

import os
import signal
from contextlib import suppress
from pathlib import Path

import pytest

from tests.rig import wait_until


def holders_of(*paths):
    """The other processes that have one of the test's own files open, or a file in its folder."""
    if not Path("/proc/self/fd").is_dir():
        pytest.skip("needs /proc")
    found, prefixes = set(), tuple(f"{path}/" for path in paths)
    for pid in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
        with suppress(OSError):
            for link in Path("/proc", pid, "fd").iterdir():
                with suppress(OSError):
                    if f"{link.readlink()}/".startswith(prefixes):
                        found.add(int(pid))
    return found - {os.getpid()}


def kill_holders_of(*paths):
    """All are frozen first, so that none can react to another's death."""

    def none_is_left():
        running = holders_of(*paths)
        for number in (signal.SIGSTOP, signal.SIGKILL):
            for pid in running:
                with suppress(ProcessLookupError):
                    os.kill(pid, number)
        return not running

    wait_until(none_is_left)
