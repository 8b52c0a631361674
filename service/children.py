"""A worker's child processes, which use what CPU its writes leave."""

import asyncio
import os
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from service.gc_tuning import tune_gc

NICENESS = 10
MAX_LINE_BYTES = 2**20


@asynccontextmanager
async def child_process(module: str, stdin: int) -> AsyncIterator[asyncio.subprocess.Process]:
    """It must call `begin_as_child`, and end when its input does. Give it secrets only that way."""
    # -P keeps the working directory out of its import path. It has no metrics of its own.
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", module),
        stdin=stdin,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
        env={k: v for k, v in os.environ.items() if k != "PROMETHEUS_MULTIPROC_DIR"},
        limit=MAX_LINE_BYTES,
    )
    try:
        # From here, so that its imports count. A session of its own would undo this, on a Linux
        # that shares the CPU between sessions first.
        with suppress(ProcessLookupError):
            os.setpriority(os.PRIO_PROCESS, child.pid, os.nice(0) + NICENESS)
        yield child
    finally:
        if child.returncode is None:
            with suppress(ProcessLookupError):
                child.kill()
            await child.wait()


def begin_as_child() -> None:
    """Ctrl-C and systemd signal every process, but the worker needs its children as it drains."""
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.SIG_IGN)
    tune_gc()
