"""Limits on what requests may hold at once, in one worker.

Each role has its own, because a dashboard's key is in a browser and a scorekeeper's is on a phone.
Whoever has such a key must not be able to shut out the games, the cashier or finance.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from domain.refusal import TemporaryFailure
from service.access.roles import ROLES, Caller, Role
from service.web.state import RequestState

# The rest of the worker's requests in flight are kept for the other roles.
MAX_REQUESTS: dict[Role, int] = {"dashboard": 1_500, "scorekeeper": 1_000}
# Reads share six database connections, and some writes need one too. So that the queue for them
# stays short, a role's other reads wait here.
MAX_READS = {role: 2 if role in MAX_REQUESTS else 6 for role in ROLES}
MAX_READ_WAIT_S = 12


class Quota:
    def __init__(self, size: int, what: str) -> None:
        self._size = size
        self._used = 0
        self._what = what

    @property
    def is_full(self) -> bool:
        return self._used >= self._size

    def take(self, state: RequestState, amount: int = 1) -> None:
        """Hold this much until the request ends. The last taker may go over the size."""
        if self.is_full:
            raise _too_many(self._what)
        self._used += amount
        state.held = state.held or []
        state.held.append(partial(self._give_back, amount))

    def _give_back(self, amount: int) -> None:
        self._used -= amount

    @contextmanager
    def counting(self, amount: int) -> Iterator[None]:
        """For a user that checks `is_full` itself, and then asks for less."""
        self._used += amount
        try:
            yield
        finally:
            self._used -= amount


def per_role(size: int, what: str) -> dict[Role, Quota]:
    return {role: Quota(size, f"{what} of {role} keys") for role in ROLES}


def release(state: RequestState) -> None:
    while state.held:
        state.held.pop()()


_REQUESTS = {role: Quota(size, f"requests of {role} keys") for role, size in MAX_REQUESTS.items()}
_READS = {role: asyncio.Semaphore(count) for role, count in MAX_READS.items()}


def admit(state: RequestState, caller: Caller) -> None:
    """Count a request against its role, once its key is known."""
    state.caller = caller
    if caller.role in _REQUESTS:
        _REQUESTS[caller.role].take(state)


async def begin_read(state: RequestState) -> None:
    """Wait until the caller's role may run another read. `end_read` follows with the response."""
    if state.reading is not None:
        return
    role = state.role
    try:
        async with asyncio.timeout(MAX_READ_WAIT_S):
            await _READS[role].acquire()
    except TimeoutError:
        raise _too_many(f"reads of {role} keys") from None
    state.reading = _READS[role]


def end_read(state: RequestState) -> None:
    if state.reading is not None:
        state.reading.release()
        state.reading = None


def _too_many(what: str) -> TemporaryFailure:
    return TemporaryFailure(
        "overloaded", f"this server has too many {what}; send this again in a moment"
    )
