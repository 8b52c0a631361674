"""When a request may start, and how much of it goes into one commit.

Work is counted in units of cost. An event costs one, and so does a plain transfer.
"""

import asyncio
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from domain.ledger.needs import Needs

# A long request gives up the journal after each slice, and the event loop after each step.
SLICE_COST = 1_000
STEP_COST = 500
# A request that is being decided takes a hundred times the memory of its body. So of those that
# cost more than each of these, only so many are in flight. A request never waits for larger ones.
_IN_FLIGHT_OVER = {4_096: 1, 1_024: 4, 256: 16, 64: 64, 16: 256}
LEAST_COUNTED = min(_IN_FLIGHT_OVER)


def first_slice(costs: Iterable[int]) -> int:
    """How many of these go together. One at least, since none can be split."""
    return max(1, bisect_right(list(accumulate(costs)), SLICE_COST))


def is_too_much(needs: Needs) -> bool:
    """Whether a slice must end early, because it looks far back at more than one table."""
    return len(needs.rounds) > SLICE_COST and len({table_id for table_id, _ in needs.rounds}) > 1


class Turn:
    __slots__ = ("ahead", "ended", "has_ended", "permit", "tables")

    def __init__(self, tables: list[str]) -> None:
        self.tables = tables
        self.ahead: list[Turn] = []
        self.has_ended = False
        # Made only if someone has to wait.
        self.ended: asyncio.Event | None = None
        self.permit: asyncio.Semaphore | None = None


class Admission:
    """Requests for the same table take turns, in the order that they arrive.

    A request joins the queues of all its tables at once, so no two can wait for each other.
    """

    def __init__(self) -> None:
        self._last: dict[str, Turn] = {}
        self._in_flight = {cost: asyncio.Semaphore(n) for cost, n in _IN_FLIGHT_OVER.items()}

    def join(self, tables: list[str]) -> Turn:
        turn, last = Turn(tables), self._last
        for table_id in tables:
            if (before := last.get(table_id, turn)) is not turn:
                turn.ahead.append(before)
            last[table_id] = turn
        return turn

    async def wait(self, turn: Turn, cost: int) -> None:
        while turn.ahead:
            if not (before := turn.ahead.pop()).has_ended:
                before.ended = before.ended or asyncio.Event()
                await before.ended.wait()
        for least, semaphore in self._in_flight.items():
            if cost > least:
                await semaphore.acquire()
                turn.permit = semaphore
                return

    def leave(self, turn: Turn) -> None:
        turn.has_ended = True
        if turn.ended is not None:
            turn.ended.set()
        if turn.permit is not None:
            turn.permit.release()
        for table_id in turn.tables:
            if self._last.get(table_id) is turn:
                del self._last[table_id]
