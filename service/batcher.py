"""Group commit: take the jobs that wait, run them as one batch, and repeat. There is no timer."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from time import perf_counter
from typing import Generic, TypeVar

from service import metrics, pacing
from service.store.connection import Unavailable

J = TypeVar("J")
R = TypeVar("R")

MAX_BATCH = 512
# So few jobs gain less from a second batch than it costs.
NEVER_SPLIT = 16
# Whoever comes next waits for the whole batch.
MAX_BATCH_WEIGHT = 250


class Batcher(Generic[J, R]):
    """`work` returns each job's outcome, in order. If it raises, every job gets that error."""

    def __init__(
        self,
        name: str,
        work: Callable[[list[J]], Awaitable[Sequence[R | Exception]]],
        weigh: Callable[[J], float] | None = None,
        *,
        gathers: bool = False,
    ) -> None:
        self._gathers = gathers
        self._work = work
        # The API's admission limit bounds this.
        self._waiting: list[tuple[J, asyncio.Future[R]]] = []
        self._weigh = weigh
        self._task: asyncio.Task[None] | None = None
        self._light_first = False
        self._seconds = metrics.BATCH_SECONDS.labels(name)
        self._jobs = metrics.BATCHED.labels(name)

    def submit(self, job: J) -> asyncio.Future[R]:
        if self._task is None:
            self._task = asyncio.create_task(self._drain())
            pacing.batches.add(self._task)
            self._task.add_done_callback(pacing.batches.discard)
        future: asyncio.Future[R] = self._task.get_loop().create_future()
        self._waiting.append((job, future))
        return future

    async def _drain(self) -> None:
        batch: list[tuple[J, asyncio.Future[R]]] = []
        try:
            while self._waiting:
                if self._gathers and (len(batch) > 1 or len(pacing.batches) > 1):
                    await self._gather()
                # Batches of equal size let the database store one while this process serves the
                # callers of the other. Unequal ones would stay so, and each side would be idle.
                even = (len(batch) + len(self._waiting) + 1) // 2
                batch = self._next_batch(min(max(even, NEVER_SPLIT), MAX_BATCH))
                started = perf_counter()
                await self._run(batch)
                self._seconds.observe(perf_counter() - started)
                self._jobs.inc(len(batch))
        finally:
            self._task = None

    async def _gather(self) -> None:
        """Wait for as long as jobs keep coming. A commit costs as much as several of them."""
        seen = 0
        while seen < len(self._waiting) < NEVER_SPLIT:
            seen = len(self._waiting)
            # One turn of the event loop reads a request, and the next makes it a job.
            await asyncio.sleep(0)
            await asyncio.sleep(0)

    def _next_batch(self, size: int) -> list[tuple[J, asyncio.Future[R]]]:
        """The oldest jobs. After a full batch the lightest go, so none waits for every long one."""
        waiting, weigh = self._waiting, self._weigh
        if weigh is None:
            self._waiting = waiting[size:]
            return waiting[:size]
        weights = [weigh(job) for job, _ in waiting]
        if len(waiting) <= size and sum(weights) <= MAX_BATCH_WEIGHT:
            self._waiting, self._light_first = [], False
            return waiting
        order = sorted(range(len(waiting)), key=weights.__getitem__ if self._light_first else None)
        taken, total = {order[0]}, weights[order[0]]
        for n in order[1:size]:
            if (total := total + weights[n]) > MAX_BATCH_WEIGHT:
                break
            taken.add(n)
        self._light_first = not self._light_first
        self._waiting = [item for n, item in enumerate(waiting) if n not in taken]
        return [waiting[n] for n in sorted(taken)]

    async def _run(self, batch: list[tuple[J, asyncio.Future[R]]]) -> None:
        outcomes: Sequence[R | Exception]
        try:
            outcomes = await self._work([job for job, _ in batch])
        except Unavailable:
            # Those behind would only wait as long again for the same answer.
            batch, self._waiting = batch + self._waiting, []
            outcomes = [Unavailable() for _ in batch]
        except Exception as error:
            outcomes = [error] * len(batch)
        for (_, future), outcome in zip(batch, outcomes, strict=True):
            if future.cancelled():
                continue
            if isinstance(outcome, Exception):
                future.set_exception(outcome)
            else:
                future.set_result(outcome)
