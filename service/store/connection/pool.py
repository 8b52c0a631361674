"""The sessions that requests share: opened when they are needed, and closed when they are not.

asyncpg's own pool makes a caller wait for a new connection even if another comes free first. Behind
a full pooler, that wait would never end.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from math import inf
from time import monotonic

from service.store.connection.errors import Unavailable
from service.store.connection.session import Session

IDLE_S = 10
# After a failure to connect, how long the pool makes do with the sessions that it has.
RETRY_S = 0.5
# How long it counts as starved, after a caller waited for a session that could not be opened.
STARVED_S = 5


class Pool:
    def __init__(
        self, open_session: Callable[[], Awaitable[Session]], is_current: Callable[[Session], bool]
    ) -> None:
        self.max_size = 0
        self._open_session = open_session
        self._is_current = is_current
        self._sessions: set[Session] = set()
        # The one that was used last is at the end.
        self._idle: list[Session] = []
        self._waiters: deque[asyncio.Future[Session | None]] = deque()
        self._opening: asyncio.Task[None] | None = None
        self._retry_at = -inf
        self._starved_until = -inf

    @property
    def is_starved(self) -> bool:
        return monotonic() < self._starved_until

    async def acquire(self, plans: str, timeout_s: float) -> Session:
        """Prefers a session that has these `plans` already, since a change costs a round trip."""
        for session in self._idle[::-1]:
            if not self._is_current(session):
                self._discard(session)
            elif session.plans == plans:
                self._idle.remove(session)
                return session
        self._grow()
        return self._idle.pop() if self._idle else await self._wait(timeout_s)

    def release(self, session: Session) -> None:
        if not self._is_current(session) or session.connection.is_in_transaction():
            self._discard(session)
            if self._waiters:
                self._grow()
        elif self._waiters:
            self._waiters.popleft().set_result(session)
        else:
            session.idle_since = monotonic()
            self._idle.append(session)

    async def resize(self, timeout_s: float) -> None:
        """Close the sessions that are not needed, but have one ready for the next request."""
        for session in self._idle[:]:
            is_spare = len(self._sessions) > 1 and monotonic() - session.idle_since > IDLE_S
            if is_spare or not self._is_current(session):
                self._discard(session)
        if self._waiters or not self._sessions:
            self._grow()
        if not self._sessions:
            self.release(await self._wait(timeout_s))

    def terminate_sessions(self) -> None:
        for session in list(self._sessions):
            self._discard(session)

    def close(self) -> None:
        """Fail all who use or await a session. The pool can be used again afterwards."""
        if self._opening is not None:
            self._opening.cancel()
            self._opening = None
        self.terminate_sessions()
        self._fail_waiters()

    async def _wait(self, timeout_s: float) -> Session:
        waiter: asyncio.Future[Session | None] = asyncio.get_running_loop().create_future()
        self._waiters.append(waiter)
        try:
            await asyncio.wait([waiter], timeout=timeout_s)
        except asyncio.CancelledError:
            if waiter.done() and (unused := waiter.result()):
                self.release(unused)
            raise
        finally:
            if waiter.cancel():
                self._waiters.remove(waiter)
        if waiter.cancelled() or (session := waiter.result()) is None:
            raise Unavailable
        return session

    def _grow(self) -> None:
        may_grow = len(self._sessions) < self.max_size and monotonic() >= self._retry_at
        if self._opening is None and (may_grow or not self._sessions):
            self._opening = asyncio.create_task(self._add_session())

    async def _add_session(self) -> None:
        try:
            session = await self._open_session()
        except Unavailable:
            self._opening, self._retry_at = None, monotonic() + RETRY_S
            if not self._sessions:
                self._fail_waiters()
            elif self._waiters:
                self._starved_until = monotonic() + STARVED_S
            return
        self._opening, self._starved_until = None, -inf
        self._sessions.add(session)
        self.release(session)
        if self._waiters:
            self._grow()

    def _discard(self, session: Session) -> None:
        session.terminate()
        self._sessions.discard(session)
        if session in self._idle:
            self._idle.remove(session)

    def _fail_waiters(self) -> None:
        while self._waiters:
            self._waiters.popleft().set_result(None)
