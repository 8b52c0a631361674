"""A read lease, so that no instance answers from a primary that has been replaced.

A replaced primary may never learn of it, but its synchronous standby stops confirming commits. So
an instance uses a server only for `LEASE_S` after it began a commit that the standby confirmed, and
waits as long before it uses a newly promoted one. Every lease on the old primary has then ended
before the new one acknowledges a write.
"""

import asyncio
from datetime import datetime
from math import inf
from time import monotonic

import asyncpg

from service.store.connection.session import PROMPT_S, Session

# Longer than the time between two health checks, which renew it, so that no request has to.
LEASE_S = 1.5

_WAS_PROMOTED = "select pg_last_wal_receive_lsn() is not null"


class Lease:
    def __init__(self) -> None:
        # The start time of the server that it is for.
        self.server: datetime | None = None
        self._expires_at = -inf
        self._others_expire_at = -inf

    @property
    def has_expired(self) -> bool:
        return monotonic() >= self._expires_at

    async def renew(self, session: Session) -> None:
        began = monotonic()
        await session.await_standby()
        if session.started_at == self.server:
            self._expires_at = max(self._expires_at, began + LEASE_S)

    def move_to(self, session: Session) -> None:
        self.server, self._expires_at = session.started_at, -inf
        self._others_expire_at = monotonic() + LEASE_S

    async def wait_for_others(self, session: Session) -> None:
        if monotonic() < self._others_expire_at and await _was_promoted(session):
            await asyncio.sleep(self._others_expire_at - monotonic())


async def _was_promoted(session: Session) -> bool:
    try:
        return bool(await session.connection.fetchval(_WAS_PROMOTED, timeout=PROMPT_S))
    except (asyncpg.FeatureNotSupportedError, asyncpg.InsufficientPrivilegeError):
        return True  # a hosted server may not say, and waiting is always safe
