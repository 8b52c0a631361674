"""What a worker and its child say. Each request has a connection, which gives it flow control."""

import asyncio
import pickle
from contextlib import suppress
from socket import socket
from typing import Any, NamedTuple

from service.access.keys import Trust
from service.access.roles import Caller

HEARTBEAT_S = 1

_LENGTH_BYTES = 8


class Read(NamedTuple):
    """The answer is ASGI's messages. The first has a `Noted` under `noted`."""

    scope: dict[str, Any]
    id: str
    headers: dict[bytes, bytes]
    is_head: bool
    trust: Trust
    # The worker knows a new currency's from its commit, and the child only a second later.
    decimals: dict[str, int]


class Noted(NamedTuple):
    """For the request's line in the log."""

    caller: Caller | None
    about: dict[str, object] | None
    code: str | None


class Link:
    """One end of a socket pair. No other process can reach it, so it may carry pickles."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    async def send(self, message: object) -> None:
        """Like ASGI's, it does nothing once the other end has gone."""
        if not self._writer.is_closing():
            frame = pickle.dumps(message)
            self._writer.write(len(frame).to_bytes(_LENGTH_BYTES) + frame)
            with suppress(OSError):
                await self._writer.drain()

    async def receive(self) -> Any:
        """None once the other end has no more to say."""
        try:
            length = int.from_bytes(await self._reader.readexactly(_LENGTH_BYTES))
            return pickle.loads(await self._reader.readexactly(length))
        except (asyncio.IncompleteReadError, OSError):
            return None

    def end_output(self) -> None:
        if not self._writer.is_closing():
            self._writer.write_eof()

    def close(self) -> None:
        self._writer.close()


async def link_of(end: socket) -> Link:
    return Link(*await asyncio.open_unix_connection(sock=end))
