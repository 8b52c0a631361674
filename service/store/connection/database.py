"""The service's database: running work on it, and noticing when its server fails or changes."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

import structlog

from service.store.connection.driver import IS_CITUS, Connection
from service.store.connection.errors import Unavailable
from service.store.connection.lease import Lease
from service.store.connection.pool import Pool
from service.store.connection.servers import Servers
from service.store.connection.session import PROMPT_S, Session

T = TypeVar("T")

READERS = 6
DEADLINE_S = 12

# The last column ends the sessions of workers that froze halfway through a statement. Those are
# not idle, so no timeout frees their locks.
_STATUS = f"""
    select current_setting('fsync')::boolean and pg_backend_pid() = $1,
           (rebuild_count, {IS_CITUS}),
           (select count(pg_terminate_backend(pid)) from pg_stat_activity
            where application_name = 'chan-ledger serve' and usename = current_user
              and datname = current_database() and backend_xid is not null
              and wait_event_type = 'Client' and state_change < now() - interval '5s')
    from journal_head
"""

log = structlog.get_logger()


class Database:
    def __init__(self, url: str) -> None:
        # True from a failed check until the next good one, so that requests fail without waiting.
        self.is_down = False
        # Goes up whenever the server may have changed. Sessions, and whatever was cached through
        # them, are good for one generation only.
        self.generation = 0
        self.url = url
        self._servers = Servers(url)
        self._lease = Lease()
        self._pool = Pool(self._open_session, self._is_current)
        # The checks have a session of their own, so that a busy pool is not taken for a failure.
        self._monitor: Session | None = None
        self._layout: tuple[int, bool] | None = None
        self._readers: asyncio.LifoQueue[ManagedConnection] = asyncio.LifoQueue()
        for _ in range(READERS):
            self._readers.put_nowait(self.connection(plans="auto"))

    def connection(self, plans: str = "force_generic_plan") -> "ManagedConnection":
        """`plans` is the `plan_cache_mode` for its queries."""
        self._pool.max_size += 1
        return ManagedConnection(self, plans)

    async def run(self, work: Callable[[Connection], Awaitable[T]]) -> T:
        """Only `READERS` run at once, which leaves room in the pool for every writer."""
        try:
            async with asyncio.timeout(DEADLINE_S):
                reader = await self._readers.get()
        except TimeoutError:
            raise Unavailable from None
        try:
            return await reader.run(work)
        finally:
            self._readers.put_nowait(reader)

    async def check(self) -> None:
        """Raise `Unavailable` unless requests can be served. Call it about once a second.

        It notices what drops no connection: a frozen or replaced primary, a rebuild, or Citus.
        """
        try:
            layout = await self._check_server()
        except Unavailable:
            self.is_down = True
            self._next_generation()
            self.close()
            raise
        if self._layout not in (None, layout):
            self._next_generation()
        self._layout, self.is_down = layout, False
        await self._pool.resize(PROMPT_S)
        if self._pool.is_starved:
            log.warning("database unavailable", cause="the server or its pooler is full")
            raise Unavailable

    def close(self) -> None:
        self._pool.close()
        self._close_monitor()

    async def _check_server(self) -> tuple[int, bool]:
        if self._monitor is None or not self._is_current(self._monitor):
            self._close_monitor()
            self._monitor = await self._open_session()
        monitor = self._monitor

        async def read_status(connection: Connection) -> tuple[int, bool]:
            await self._lease.renew(monitor)
            [(is_safe, layout, _)] = await connection.fetch(_STATUS, monitor.pid)
            if not is_safe:
                raise ConnectionError("fsync is off, or a pooler has left session mode")
            return layout[0], layout[1]

        return await monitor.run(read_status, PROMPT_S)

    async def run_for(
        self,
        user: "ManagedConnection",
        work: Callable[[Connection], Awaitable[T]],
        deadline_s: float,
    ) -> T:
        if self.is_down:
            raise Unavailable
        session = await self._pool.acquire(user.plans, deadline_s)
        user.generation = session.generation

        async def prepare_and_work(connection: Connection) -> T:
            if self._lease.has_expired:
                await self._lease.renew(session)
            if session.plans != user.plans:
                await session.use_plans(user.plans)
            return await work(connection)

        try:
            return await session.run(prepare_and_work, deadline_s)
        except asyncio.CancelledError:
            # The caller closed this session, so it says nothing about the server.
            session.generation = -1
            raise
        finally:
            self._pool.release(session)

    async def _open_session(self) -> Session:
        try:
            return await self._servers.connect(self._start_session)
        except Exception as error:
            log.warning("database unavailable", cause=repr(error))
            raise Unavailable from error

    async def _start_session(self, connection: Connection) -> Session:
        session = await Session.start(connection)
        if session.started_at != self._lease.server:
            if self._lease.server is not None:
                self._next_generation()
                # A commit on the old primary may be awaiting a standby that will never answer.
                self._pool.terminate_sessions()
                self._close_monitor()
            self._lease.move_to(session)
        session.generation = self.generation
        await self._lease.wait_for_others(session)
        return session

    def _is_current(self, session: Session) -> bool:
        """Finding a session of this generation closed ends the generation."""
        if session.generation == self.generation and session.is_closed:
            self._next_generation()
        return session.generation == self.generation

    def _next_generation(self) -> None:
        self.generation += 1
        self._servers.recheck_poolers()

    def _close_monitor(self) -> None:
        if self._monitor is not None:
            self._monitor.terminate()
            self._monitor = None


class ManagedConnection:
    """The right to one of the pool's sessions, for one user at a time.

    Each `run` may get another session, so work must leave no setting or lock behind.
    """

    def __init__(self, database: Database, plans: str) -> None:
        self.plans = plans
        # The generation of the session that the latest `run` got.
        self.generation = -1
        self._database = database

    async def run(
        self, work: Callable[[Connection], Awaitable[T]], deadline_s: float = DEADLINE_S
    ) -> T:
        """Raises `Conflict` if nothing was stored, and `Unavailable` if that is not known."""
        return await self._database.run_for(self, work, deadline_s)
