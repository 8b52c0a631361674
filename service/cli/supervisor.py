"""The workers of `serve --workers` and their parent, who each notice when the other dies."""

import multiprocessing
import os
import signal
import threading
import time

import structlog
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from service.settings import SetupError

log = structlog.get_logger()


class Supervisor(Multiprocess):
    """uvicorn's replaces a worker that has died or hangs, but says so only at a hidden level."""

    def run(self) -> None:
        super().run()
        if any(worker.exitcode == STARTUP_FAILURE for worker in self.processes):
            raise SetupError("a worker could not start; the log above says why")

    def keep_subprocess_alive(self) -> None:
        before = self.processes.copy()
        super().keep_subprocess_alive()
        for old, new in zip(before, self.processes, strict=True):
            if new is not old:
                # A negative code is the number of the signal that ended it.
                log.warning("worker died", pid=old.pid, exit_code=old.exitcode, replaced_by=new.pid)


def end_with_parent(drain_s: float) -> None:
    """A parent that is killed cannot stop its workers, who would then keep its port for ever."""

    def watch(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        log.error("the worker stops, because its parent died", pid=os.getpid(), parent=parent.pid)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(drain_s + 1)
        os._exit(1)  # nobody else is left to end a worker that hangs

    if parent := multiprocessing.parent_process():
        threading.Thread(target=watch, args=[parent], daemon=True).start()
