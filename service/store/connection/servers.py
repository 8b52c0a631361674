"""Finding the server that takes writes, among those that a URL names."""

import asyncio
import ssl
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

import asyncpg
from asyncpg.connect_utils import SessionAttribute

from service.settings import SetupError
from service.store.connection import pooler
from service.store.connection.driver import Connection
from service.store.connection.errors import CONNECT_FAILURES, LOST
from service.store.connection.setup import set_up
from service.store.connection.targets import Target, read_targets

T = TypeVar("T")


class Servers:
    """asyncpg can try several hosts too, but one that never answers uses up the time for all."""

    def __init__(self, url: str) -> None:
        self._targets = read_targets(url)
        self._in_session_mode: set[Target] = set()
        # Checking a pooler takes a second connection, so two checks at once could fill it.
        self._lock = asyncio.Lock()

    async def connect(self, accept: Callable[[Connection], Awaitable[T]]) -> T:
        """Return what `accept` makes of a new connection. If it fails, try the next server.

        The server that was used last is tried first.
        """
        failures = []
        async with self._lock:
            for target in self._targets:
                try:
                    accepted = await self._connect_to(target, accept)
                except CONNECT_FAILURES as failure:
                    failures.append(failure)
                else:
                    self._targets.sort(key=target.__ne__)
                    return accepted
        # A wrong password says more than a standby's refusal does.
        raise min(failures, key=lambda failure: isinstance(failure, LOST))

    def recheck_poolers(self) -> None:
        """After a lost connection, a pooler may have come back in another mode."""
        self._in_session_mode.clear()

    async def _connect_to(self, target: Target, accept: Callable[[Connection], Awaitable[T]]) -> T:
        connection = await _open(target)
        try:
            async with asyncio.timeout(target.timeout_s):
                if target not in self._in_session_mode and await pooler.is_pooled(connection):
                    await pooler.check_session_mode(connection, partial(_open, target))
                    self._in_session_mode.add(target)
                await set_up(connection)
            return await accept(connection)
        except BaseException:
            connection.terminate()
            raise


async def _open(target: Target) -> Connection:
    try:
        return await asyncpg.connect(
            target.dsn,
            timeout=target.timeout_s,
            target_session_attrs=SessionAttribute.read_write,
            server_settings={"application_name": "chan-ledger"},
        )
    except ssl.SSLCertVerificationError as error:
        raise ConnectionError(f"{error.verify_message}. {target.tls_note}".strip()) from error
    except ValueError as error:
        raise SetupError(f"cannot use CHAN_LEDGER_DATABASE_URL: {error.args[0]}") from None
