"""Group commit: take every job that waits, run them as one batch, and repeat. No timer."""

import asyncio
from bisect import bisect_right
from collections.abc import Awaitable, Callable, Sequence
from itertools import accumulate
from time import perf_counter
from typing import Generic, TypeVar

from domain.refusal import Refusal
from service import metrics
from service.store.connection import Unavailable

J = TypeVar("J")
R = TypeVar("R")

MAX_BATCH = 512
# A batch that outlasts the database's timeouts fails everyone in it, and again when they retry.
MAX_BATCH_WEIGHT = 5_000
GIVE_WAY_S = 0.02

_at_work: set[asyncio.Task[None]] = set()


def overloaded() -> Refusal:
    return Refusal("overloaded", "the ledger is full; send the same request again in a moment")


async def give_way() -> None:
    """For a long read to call between its steps, and wait a moment if any lane is at work.

    A commit takes several turns of the event loop, and would wait for one step at each of them.
    """
    if _at_work:
        await asyncio.wait(_at_work, timeout=GIVE_WAY_S)


class Batcher(Generic[J, R]):
    """`work` returns each job's outcome, in order. The API's admission bounds the queue."""

    def __init__(
        self,
        name: str,
        work: Callable[[list[J]], Awaitable[Sequence[R | Exception]]],
        weigh: Callable[[J], int] | None = None,
    ) -> None:
        self._work = work
        self._waiting: list[tuple[J, asyncio.Future[R]]] = []
        self._weigh = weigh
        self._task: asyncio.Task[None] | None = None
        self._seconds = metrics.BATCH_SECONDS.labels(name)
        self._jobs = metrics.BATCHED.labels(name)

    def submit(self, job: J) -> asyncio.Future[R]:
        loop = asyncio.get_running_loop()
        future: asyncio.Future[R] = loop.create_future()
        self._waiting.append((job, future))
        if self._task is None:
            self._task = loop.create_task(self._drain())
            _at_work.add(self._task)
            self._task.add_done_callback(_at_work.discard)
        return future

    async def _drain(self) -> None:
        try:
            while self._waiting:
                batch = self._next_batch()
                started = perf_counter()
                await self._run(batch)
                self._seconds.observe(perf_counter() - started)
                self._jobs.inc(len(batch))
        finally:
            self._task = None

    def _next_batch(self) -> list[tuple[J, asyncio.Future[R]]]:
        batch = self._waiting[:MAX_BATCH]
        if self._weigh is not None:
            weights = list(accumulate([self._weigh(job) for job, _ in batch]))
            del batch[max(1, bisect_right(weights, MAX_BATCH_WEIGHT)) :]
        del self._waiting[: len(batch)]
        return batch

    async def _run(self, batch: list[tuple[J, asyncio.Future[R]]]) -> None:
        outcomes: Sequence[R | Exception]
        try:
            outcomes = await self._work([job for job, _ in batch])
        except Unavailable:
            # Those behind would only wait as long again for the same answer.
            batch, self._waiting = batch + self._waiting, []
            outcomes = [Unavailable() for _ in batch]
        except Exception as error:
            if len(batch) > 1:
                # Halve it until the culprit stands alone, so that it fails nobody else.
                await self._run(batch[: len(batch) // 2])
                await self._run(batch[len(batch) // 2 :])
                return
            outcomes = [error]
        for (_, future), outcome in zip(batch, outcomes, strict=True):
            if future.cancelled():
                continue
            if isinstance(outcome, Exception):
                future.set_exception(outcome)
            else:
                future.set_result(outcome)
