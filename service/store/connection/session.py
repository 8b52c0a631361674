"""One of the service's open connections, and the meaning of whatever goes wrong on it."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import datetime
from time import monotonic
from typing import TypeVar

import asyncpg
import structlog

from service.store.connection.driver import IS_CITUS, Connection
from service.store.connection.errors import BUSY, CONFLICTS, LOST, Conflict, Unavailable

T = TypeVar("T")

# For what takes no time at all on a healthy server.
PROMPT_S = 3

# A worker that freezes while it locks the journal's head is disconnected before others time out.
# Every query here follows an index, and must go on doing so as tables outgrow their statistics.
_SETTINGS = f"""
    select pg_postmaster_start_time(),
           pg_backend_pid(),
           {IS_CITUS},
           set_config('application_name', 'chan-ledger serve', false),
           set_config('idle_in_transaction_session_timeout', '5s', false),
           set_config('lock_timeout', '8s', false),
           set_config('enable_seqscan', 'off', false),
           set_config('plan_cache_mode', 'auto', false)
"""
# A commit of our own returns once the synchronous standby has it, and all that came before it.
# The lock keeps attempts from piling up behind an absent standby, each holding a connection.
_AWAIT_STANDBY = """
    select pg_advisory_xact_lock(hashtext('chan-ledger standby')),
           pg_logical_emit_message(true, 'chan-ledger', '')
    where current_setting('synchronous_standby_names') <> ''
"""

log = structlog.get_logger()


class Session:
    def __init__(
        self, connection: Connection, started_at: datetime, pid: int, is_citus: bool
    ) -> None:
        self.connection = connection
        # When its server started, which tells one server from another.
        self.started_at = started_at
        self.pid = pid
        self.generation = -1
        self.plans = "auto"
        self.idle_since = monotonic()
        self._is_citus = is_citus
        self._was_warned = False
        self._reported = connection.get_settings()
        connection.add_log_listener(self._on_message)

    @classmethod
    async def start(cls, connection: Connection) -> "Session":
        [(started_at, pid, is_citus, *_)] = await connection.fetch(_SETTINGS, timeout=PROMPT_S)
        session = cls(connection, started_at, pid, is_citus)
        # A server that restarts shows commits for which it was still awaiting its standby, and a
        # retry must not be told that they are safe.
        await session.await_standby()
        return session

    @property
    def is_closed(self) -> bool:
        return self.connection.is_closed()

    def terminate(self) -> None:
        self.connection.terminate()

    async def await_standby(self) -> None:
        await self.connection.execute(_AWAIT_STANDBY, timeout=PROMPT_S)
        if self._was_warned:
            raise ConnectionError("the synchronous standby did not confirm a commit")

    async def use_plans(self, plans: str) -> None:
        # Citus must see a query's values to find its shards, so it cannot use a generic plan.
        if not self._is_citus:
            await self.connection.execute(f"set plan_cache_mode = {plans}")
        self.plans = plans

    async def run(self, work: Callable[[Connection], Awaitable[T]], deadline_s: float) -> T:
        """Raises `Conflict` or `Unavailable`. Afterwards, a session that is unfit is closed."""
        # Disconnect, and never cancel: a cancelled wait for the standby commits unreplicated.
        deadline = asyncio.get_running_loop().call_later(deadline_s, self.terminate)
        try:
            outcome = await work(self.connection)
        except CONFLICTS as error:
            raise Conflict from error
        except Exception as error:
            if isinstance(error, LOST) or self.is_closed or self._is_suspect():
                self.terminate()
            elif type(error) is asyncpg.InternalServerError and self._is_citus:
                # Citus drops the code of a worker's error during an insert, which is how a
                # duplicate key arrives.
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
        if self._is_suspect():
            self.terminate()
            raise Unavailable
        return outcome

    def _is_suspect(self) -> bool:
        """Whether an answer from this session may be wrong, even an answer of "not found".

        After a warning about a standby or a Citus worker, a commit's result is unknown. A server
        that was made read-only may have been replaced. It reports that setting with its next
        reply, so this check costs no round trip.
        """
        if getattr(self._reported, "default_transaction_read_only", "off") == "on":
            log.warning("database unavailable", cause="it has been made read-only")
            return True
        return self._was_warned

    def _on_message(self, connection: object, message: asyncpg.PostgresLogMessage) -> None:
        if message.severity_en == "WARNING":
            log.warning("database warning", cause=message.message)
            self._was_warned = True
