"""A service's connections, and how they come back when the database does."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import datetime
from typing import TypeVar

import asyncpg
import structlog

from service.settings import SetupError
from service.store.connection.connect import (
    BUSY,
    IS_CITUS,
    LOST,
    Conflict,
    Connection,
    Servers,
    Unavailable,
)

T = TypeVar("T")

READERS = 6
DEADLINE_S = 12
# For what takes no time at all on a server that is well.
PROMPT_S = 3

# A worker that freezes while it holds the journal's head is cut off before the others give up.
# Every query here follows an index, and must go on doing so as tables outgrow their statistics.
# Citus must see a query's values to find its shards, so it cannot be held to a generic plan.
_SETTINGS = f"""
    select pg_postmaster_start_time(),
           {IS_CITUS},
           set_config('application_name', 'chan-ledger serve', false),
           set_config('idle_in_transaction_session_timeout', '5s', false),
           set_config('lock_timeout', '8s', false),
           set_config('enable_seqscan', 'off', false),
           set_config('plan_cache_mode', case when {IS_CITUS} then 'auto' else $1 end, false)
"""
# A server that restarts shows commits for which it was still awaiting its standby, and a retry
# would be told that they are safe. A commit of our own returns once the standby has all before it.
# The lock keeps attempts from piling up behind an absent standby, each holding a connection.
_AWAIT_STANDBY = """
    select pg_advisory_xact_lock(hashtext('chan-ledger standby')),
           pg_logical_emit_message(true, 'chan-ledger', '')
    where current_setting('synchronous_standby_names') <> ''
"""
# A worker that freezes halfway through a statement is not idle, so no timeout frees its locks.
_STATUS = f"""
    select current_setting('fsync')::boolean
           and not current_setting('transaction_read_only')::boolean,
           (rebuilds, {IS_CITUS}),
           (select count(pg_terminate_backend(pid)) from pg_stat_activity
            where application_name = 'chan-ledger serve' and usename = current_user
              and datname = current_database() and backend_xid is not null
              and wait_event_type = 'Client' and state_change < now() - interval '5s')
    from journal_head
"""

log = structlog.get_logger()


class Database:
    def __init__(self, url: str) -> None:
        self.servers = Servers(url)
        # From a failed check until the next good one, nobody else waits to find out the same.
        self.is_down = False
        # Goes up whenever the server may have changed under us. Connections, and whatever was
        # cached through them, are good for one generation only.
        self.generation = 0
        self._started_at: datetime | None = None
        self._layout: tuple[int, bool] | None = None
        self._lines: list[ManagedConnection] = []
        self._status = self.connection()
        self._readers: asyncio.LifoQueue[ManagedConnection] = asyncio.LifoQueue()
        for _ in range(READERS):
            self._readers.put_nowait(self.connection(plans="auto"))

    def connection(self, plans: str = "force_generic_plan") -> "ManagedConnection":
        self._lines.append(ManagedConnection(self, plans))
        return self._lines[-1]

    async def read(self, work: Callable[[Connection], Awaitable[T]]) -> T:
        """Run on a connection that no write ever waits for."""
        try:
            async with asyncio.timeout(DEADLINE_S):
                line = await self._readers.get()
        except TimeoutError:
            raise Unavailable from None
        try:
            return await line.run(work)
        finally:
            self._readers.put_nowait(line)

    async def check(self) -> None:
        """Notice a frozen or demoted primary, a rebuild or Citus: none drops a connection."""
        try:
            [(is_fit, layout, _)] = await self._status.run(lambda c: c.fetch(_STATUS), PROMPT_S)
            if not is_fit:
                log.warning("database unavailable", cause="it is read-only, or has fsync off")
                raise Unavailable
        except Unavailable:
            self.is_down = True
            self.generation += 1
            self.close()
            raise
        if self._layout not in (None, layout):
            self.generation += 1
        self._layout, self.is_down = layout, False

    def may_connect(self, line: "ManagedConnection") -> bool:
        return line is self._status or not self.is_down

    def reached(self, started_at: datetime) -> None:
        if self._started_at not in (None, started_at):
            self.generation += 1
            # A commit on the old primary may be awaiting a standby that will never answer.
            for line in self._lines:
                if line.started_at == self._started_at:
                    line.terminate()
        self._started_at = started_at

    def close(self) -> None:
        for line in self._lines:
            line.terminate()


class ManagedConnection:
    """One connection for one user at a time, made again whenever it has gone stale."""

    def __init__(self, database: Database, plans: str) -> None:
        self.generation = -1
        # When the server that it is connected to started.
        self.started_at: datetime | None = None
        self._database = database
        self._plans = plans
        self._connection: Connection | None = None
        self._is_citus = False
        self._warned = False

    async def run(
        self, work: Callable[[Connection], Awaitable[T]], deadline_s: float = DEADLINE_S
    ) -> T:
        connection = self._connection
        if connection is not None and connection.is_closed():
            self._lose()
        if connection is None or self.generation != self._database.generation:
            connection = await self._connect()
        # Hang up rather than cancel: a cancelled wait for the standby would commit unreplicated.
        deadline = asyncio.get_running_loop().call_later(deadline_s, connection.terminate)
        self._warned = False
        try:
            outcome = await work(connection)
        except (asyncpg.UniqueViolationError, asyncpg.TransactionRollbackError) as error:
            raise Conflict from error
        except Exception as error:
            if isinstance(error, LOST) or connection.is_closed():
                self._lose()
            elif type(error) is asyncpg.InternalServerError and self._is_citus:
                # Citus drops the code of whatever a worker says while it is taking rows in.
                log.warning("a Citus worker refused", cause=error.args[0])
                raise Conflict from error
            elif not isinstance(error, BUSY):
                raise
            log.warning("database unavailable", cause=repr(error))
            raise Unavailable from error
        except asyncio.CancelledError:
            self.terminate()
            raise
        finally:
            deadline.cancel()
        if self._warned:
            self._lose()
            raise Unavailable
        return outcome

    def terminate(self) -> None:
        if self._connection is not None:
            self._connection.terminate()
            self._connection = self.started_at = None

    def _lose(self) -> None:
        self.terminate()
        if self.generation == self._database.generation:
            self._database.generation += 1

    async def _connect(self) -> Connection:
        self.terminate()
        if not self._database.may_connect(self):
            raise Unavailable
        try:
            self._connection = connection = await self._database.servers.connect()
            connection.add_log_listener(self._hear)
            self._warned = False
            [server] = await connection.fetch(_SETTINGS, self._plans, timeout=PROMPT_S)
            await connection.execute(_AWAIT_STANDBY, timeout=PROMPT_S)
        except (*LOST, asyncpg.PostgresError, asyncpg.InterfaceError, SetupError) as error:
            self.terminate()
            log.warning("database unavailable", cause=repr(error))
            raise Unavailable from error
        if self._warned:
            self.terminate()
            raise Unavailable
        started_at, self._is_citus, *_ = server
        self._database.reached(started_at)
        self.started_at, self.generation = started_at, self._database.generation
        return connection

    def _hear(self, connection: object, message: asyncpg.PostgresLogMessage) -> None:
        """A commit that warns, of a standby or of a Citus worker, has an unknown fate."""
        if message.severity_en == "WARNING":
            log.warning("database warning", cause=message.message)
            self._warned = True


@asynccontextmanager
async def one_snapshot(connection: Connection) -> AsyncIterator[None]:
    """For a read of several statements that must agree with each other."""
    async with connection.transaction(isolation="repeatable_read", readonly=True):
        yield
