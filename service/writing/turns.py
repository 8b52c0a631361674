"""Requests for the same table take turns, in the order that they arrive."""

import asyncio


class Turn:
    __slots__ = ("ahead", "ended", "has_ended", "tables")

    def __init__(self, tables: list[str]) -> None:
        self.tables = tables
        self.ahead: set[Turn] | None = None
        self.has_ended = False
        # Made only if someone has to wait.
        self.ended: asyncio.Event | None = None

    async def wait(self) -> None:
        while self.ahead:
            turn = self.ahead.pop()
            if not turn.has_ended:
                turn.ended = turn.ended or asyncio.Event()
                await turn.ended.wait()


class Turns:
    """A request joins the queues of all its tables at once, so no two can wait for each other."""

    def __init__(self) -> None:
        self._last: dict[str, Turn] = {}

    def join(self, tables: list[str]) -> Turn:
        turn, last = Turn(tables), self._last
        for table_id in tables:
            if (before := last.get(table_id, turn)) is not turn:
                turn.ahead = turn.ahead or set()
                turn.ahead.add(before)
            last[table_id] = turn
        return turn

    def leave(self, turn: Turn) -> None:
        turn.has_ended = True
        if turn.ended is not None:
            turn.ended.set()
        for table_id in turn.tables:
            if self._last.get(table_id) is turn:
                del self._last[table_id]
