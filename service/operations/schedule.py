"""Running the daily jobs at a quiet hour. Each is a command of its own, at a low priority."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import structlog

from service.settings import PREFIX

# Card rooms play late into the night.
QUIET_HOUR = time(5)
_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)
_CHAN_LEDGER = ("nice", sys.executable, "-P", "-m", "service")
# After `backup off`, a job must not begin a backup. Nor is it one of the service's workers.
_WITHHELD = (f"{PREFIX}BACKUP_DIR", "PROMETHEUS_MULTIPROC_DIR")

log = structlog.get_logger()


def is_due(last: datetime, now: datetime, zone: ZoneInfo) -> bool:
    """In the quiet hour, or as soon as it can be if that was missed."""
    local = now.astimezone(zone)
    quiet = datetime.combine(local, QUIET_HOUR, zone)
    # The second test also holds if the clock was far ahead when the job last ran.
    return last < quiet <= now < quiet + _HOUR or abs(now - last) >= _DAY


class Job:
    """Commands that run in turn, each only if the one before it succeeded."""

    def __init__(
        self, commands: Sequence[Sequence[str]], last_done: Callable[[], datetime | None]
    ) -> None:
        self.commands = commands
        # None while there is nothing to do.
        self.last_done = last_done
        self.retry_at = datetime.min.replace(tzinfo=UTC)

    def finish(self, started_at: datetime) -> None:
        """For a job whose commands do not themselves change what `last_done` reads."""


class CheckAndCompact(Job):
    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._done = folder / "done"
        super().__init__([["verify", "--state", str(folder / "verified")], ["compact"]], self._read)

    def finish(self, started_at: datetime) -> None:
        self._done.write_text(started_at.isoformat())

    def _read(self) -> datetime:
        try:
            return datetime.fromisoformat(self._done.read_text())
        except (FileNotFoundError, ValueError):
            # The first check reads the whole log, so it too waits for a quiet hour.
            self.finish(now := datetime.now(UTC))
            return now


class Schedule:
    def __init__(self, jobs: Sequence[Job], zone: ZoneInfo) -> None:
        self._jobs, self._zone = jobs, zone
        self._stopped = threading.Event()

    def run(self, look_every_s: float = 10) -> None:
        """Until `stop` is called, which also ends a command that is running."""
        while not self._stopped.is_set():
            for job in self._jobs:
                try:
                    self.run_if_due(job, datetime.now(UTC))
                except Exception as error:  # or nothing would ever run again
                    log.error("daily job failed", command=job.commands[0][0], cause=str(error))
            self._stopped.wait(look_every_s)

    def stop(self) -> None:
        self._stopped.set()

    def run_if_due(self, job: Job, now: datetime) -> None:
        if now < job.retry_at:
            return
        job.retry_at = now + _HOUR
        if (last := job.last_done()) and is_due(last, now, self._zone):
            if not all(map(self._succeeds, job.commands)):
                return
            job.finish(now)
        job.retry_at = now

    def _succeeds(self, command: Sequence[str]) -> bool:
        with subprocess.Popen(
            [*_CHAN_LEDGER, *command],
            env={name: value for name, value in os.environ.items() if name not in _WITHHELD},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as process:
            try:
                output = self._output_of(process)
            finally:
                process.terminate()
        if output is not None:
            say, how = (log.error, "failed") if process.returncode else (log.info, "done")
            say(f"daily job {how}", command=command[0], output=output.strip())
        return process.returncode == 0

    def _output_of(self, process: subprocess.Popen[str]) -> str | None:
        while not self._stopped.is_set():
            try:
                return process.communicate(timeout=0.5)[0]
            except subprocess.TimeoutExpired:
                continue
        return None
