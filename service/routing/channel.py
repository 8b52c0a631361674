"""Messages between two workers. Those of one turn of the event loop travel together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Generic, NoReturn, TypeVar

from msgspec import msgpack

S = TypeVar("S")
R = TypeVar("R")

HEARTBEAT_S = 1

_LENGTH_BYTES = 8
_encode = msgpack.Encoder().encode


class Channel(Generic[S, R]):
    def __init__(
        self,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        decoder: msgpack.Decoder[list[R]],
    ) -> None:
        self._reader = reader
        self._writer = writer
        self._decoder = decoder
        # The API's limits on requests in flight bound what is unsent.
        self._unsent: list[S] = []

    def send(self, message: S) -> None:
        if not self._unsent:
            asyncio.get_running_loop().call_soon(self._flush)
        self._unsent.append(message)

    async def send_heartbeats(self) -> NoReturn:
        while True:
            self._write([])
            await asyncio.sleep(HEARTBEAT_S)

    async def received(self) -> AsyncIterator[list[R]]:
        """It ends when the connection does."""
        with suppress(asyncio.IncompleteReadError, OSError):
            while True:
                length = int.from_bytes(await self._reader.readexactly(_LENGTH_BYTES))
                yield self._decoder.decode(await self._reader.readexactly(length))

    def close(self) -> None:
        self._flush()
        self._writer.close()

    def _flush(self) -> None:
        messages, self._unsent = self._unsent, []
        if messages:
            self._write(messages)

    def _write(self, messages: list[S]) -> None:
        if not self._writer.is_closing():
            frame = _encode(messages)
            self._writer.write(len(frame).to_bytes(_LENGTH_BYTES) + frame)
