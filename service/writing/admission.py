"""When a request may start, and how much of it goes into one commit.

Work is counted in units of cost. An event costs one, and so does a plain transfer.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import cache
from itertools import accumulate, islice, takewhile

from domain.ledger.needs import Needs

# A long request gives up the journal after each slice, and the event loop after each step.
SLICE_COST = 500
STEP_COST = 500
# A part, a transfer or a round's result takes several times as long as a move.
SLICE_LENGTH = 200
STEP_ROUNDS = 100
# A part that is longer than this is decoded in steps too.
STEP_BYTES = 128 * 1024
# A request that is being decided takes a hundred times the memory of its body. So of those that
# cost more than each of these, only so many are in flight. A request never waits for larger ones.
_IN_FLIGHT_OVER = {4_096: 1, 1_024: 4, 256: 16, 64: 64, 16: 256}
_UNCOUNTED = min(_IN_FLIGHT_OVER)


def first_slice(costs: Iterable[int]) -> int:
    """How many of these go together. One at least, since none can be split."""
    totals = accumulate(islice(costs, SLICE_LENGTH))
    return len([*takewhile(lambda total: total <= SLICE_COST, totals)]) or 1


def is_too_much(needs: Needs) -> bool:
    """Whether a slice must end early, because it looks back at large batches or far at tables."""
    if len(needs.entries) > SLICE_COST:
        return True
    return len(needs.rounds) > SLICE_COST and len({table_id for table_id, _ in needs.rounds}) > 1


class Admission:
    """Requests for the same table take turns, in the order that they arrive.

    A request joins the queues of all its tables at once, so no two can wait for each other.
    """

    def __init__(self) -> None:
        # By table: those who wait for its latest request.
        self._last: dict[str, list[asyncio.Event]] = {}
        self._in_flight = cache(lambda size, caller: asyncio.Semaphore(_IN_FLIGHT_OVER[size]))

    async def run(
        self,
        work: Callable[[], Awaitable[None]],
        parts: Sequence[tuple[str, object]],
        cost: int,
        caller: str,
    ) -> None:
        last, ahead = self._last, []
        behind: list[asyncio.Event] = []
        for table_id, _ in parts:
            if (queue := last.get(table_id, behind)) is not behind:
                ahead.append(asyncio.Event())
                queue.append(ahead[-1])
            last[table_id] = behind
        try:
            for ended in ahead:
                await ended.wait()
            if cost <= _UNCOUNTED:
                return await work()
            size = max(size for size in _IN_FLIGHT_OVER if cost > size)
            # A caller queues behind itself first, so that callers take turns.
            async with self._in_flight(size, caller), self._in_flight(size, None):
                await work()
        finally:
            for ended in behind:
                ended.set()
            for table_id, _ in parts:
                if last.get(table_id) is behind:
                    del last[table_id]
