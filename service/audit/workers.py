"""Spreading the replay of the play over processes. Each table is a chain of its own."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import cache
from itertools import takewhile

from service.audit.earlier_play import EarlierPlay
from service.audit.links import AppendLink, LinkPage
from service.audit.play import Batch, PlayReplay, PlayResult, Snapshots
from service.settings import SetupError

# Less play than this is replayed sooner than a process can start.
START_AFTER_BYTES = 2 * 2**20
# The journal is replayed by one process, and more workers than this would only wait for it.
_MOST_WORKERS = 8
# Enough that a worker has its next batch at hand.
_QUEUED_BYTES_EACH = 6 * 2**20
# About what a link and its rows take in memory, beside its record.
_LINK_BYTES = 500


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class PlayWorkers:
    """Pages go in and their results come out, both in the log's order."""

    def __init__(self, *, checks_rules: bool, earlier: EarlierPlay | None = None) -> None:
        # The journal is the slowest part, so while it is being replayed it has a core to itself.
        self.leaves_a_core = False
        self._checks_rules = checks_rules
        self._local = PlayReplay(checks_rules, earlier)
        # Only this process can look up the earlier play.
        self._cores = usable_cores() if earlier is None else 1
        self._workers: list[_Worker] = []
        # The last table, and the worker that holds its state. None is this process.
        self._table: str | None = None
        self._holder: _Worker | None = None
        self._bytes_seen = 0
        self._queued_bytes = 0
        self._queue: deque[tuple[int, list[Future[PlayResult]]]] = deque()

    @property
    def is_busy(self) -> bool:
        return bool(self._queue)

    @property
    def has_room(self) -> bool:
        return self._queued_bytes <= len(self._in_use) * _QUEUED_BYTES_EACH

    def submit(self, page: LinkPage[AppendLink], snapshots: Snapshots) -> None:
        size = _LINK_BYTES + sum([len(link.record) + _LINK_BYTES for _, link in page])
        self._bytes_seen += size
        if not self._workers and self._bytes_seen > START_AFTER_BYTES and self._cores > 1:
            self._workers = [_Worker() for _ in range(min(self._cores, _MOST_WORKERS))]
        continued = list(takewhile(lambda item: item[1].table == self._table, page))
        parts = [self._start(continued, snapshots)] if continued else []
        if rest := page[len(continued) :]:
            self._holder = min(self._in_use, key=_Worker.backlog, default=None)
            parts.append(self._start(rest, snapshots))
        self._queue.append((size, parts))
        self._queued_bytes += size

    def results(self, *, wait: bool) -> Iterator[PlayResult]:
        """One for each page that is done. With `wait`, there is at least one if any is queued."""
        while self._queue and (wait or all(part.done() for part in self._queue[0][1])):
            size, parts = self._queue.popleft()
            self._queued_bytes -= size
            wait, result = False, PlayResult()
            for part in parts:
                with _reporting_a_lost_worker():
                    result.add(part.result())
                if result.fault:
                    self._queue.clear()
                    break
            yield result

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
        self._local.close()

    @property
    def _in_use(self) -> list["_Worker"]:
        return self._workers[:-1] if self.leaves_a_core else self._workers

    def _start(self, page: LinkPage[AppendLink], snapshots: Snapshots) -> Future[PlayResult]:
        tables = {link.table for _, link in page}
        batch = Batch(page, self._table, {k: v for k, v in snapshots.items() if k[0] in tables})
        self._table = page[-1][1].table
        if self._holder is not None:
            return self._holder.submit(self._checks_rules, batch)
        done: Future[PlayResult] = Future()
        done.set_result(self._local.apply(batch))
        return done


class _Worker:
    """A pool of one process, because a table's next page must go where its state is."""

    def __init__(self) -> None:
        # A fork would inherit the database connection, and the locks of other threads.
        context = multiprocessing.get_context("spawn")
        self._pool = ProcessPoolExecutor(1, context, _set_up, (gc.get_threshold(),))
        self._unfinished: dict[Future[PlayResult], int] = {}

    def backlog(self) -> int:
        self._unfinished = {part: n for part, n in self._unfinished.items() if not part.done()}
        return sum(self._unfinished.values())

    def submit(self, checks_rules: bool, batch: Batch) -> Future[PlayResult]:
        # The process starts here and inherits the mask, so Ctrl-C reaches only its parent.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            with _reporting_a_lost_worker():
                part = self._pool.submit(_follow, checks_rules, batch)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        self.backlog()
        self._unfinished[part] = len(batch.page)
        return part

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


@contextmanager
def _reporting_a_lost_worker() -> Iterator[None]:
    try:
        yield
    except BrokenProcessPool:
        raise SetupError(
            "a worker process was killed; check the free memory, and run the command again"
        ) from None


# The rest runs in a worker.

_replay = cache(PlayReplay)


def _follow(checks_rules: bool, batch: Batch) -> PlayResult:
    return _replay(checks_rules).apply(batch)


def _set_up(gc_threshold: tuple[int, int, int]) -> None:
    gc.freeze()
    gc.set_threshold(*gc_threshold)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A parent that is killed cannot tell its workers to stop."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
