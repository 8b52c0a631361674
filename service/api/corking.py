"""Holding small replies until the event loop's turn ends, and then sending them all.

uvicorn writes a reply's head and its body apart. Each write is a packet that wakes the client,
and that costs more than a move's rules do.
"""

import asyncio
from typing import Any, ClassVar

# More is sent at once, so that a slow reader still pauses its writer.
MAX_HELD_BYTES = 4 * 1024


class CorkedTransport:
    _holding: ClassVar[list["CorkedTransport"]] = []

    def __init__(self, transport: asyncio.Transport, loop: asyncio.AbstractEventLoop) -> None:
        self._transport = transport
        self._loop = loop
        self._held = b""

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def is_closing(self) -> bool:
        return self._transport.is_closing()

    def write(self, data: bytes) -> None:
        if not self._held:
            if not self._holding:
                self._loop.call_soon(self._flush_all)
            self._holding.append(self)
        self._held += data
        if len(self._held) > MAX_HELD_BYTES:
            self.flush()

    def close(self) -> None:
        self.flush()
        self._transport.close()

    def flush(self) -> None:
        held, self._held = self._held, b""
        if held and not self._transport.is_closing():
            self._transport.write(held)

    @classmethod
    def _flush_all(cls) -> None:
        holding, cls._holding = cls._holding, []
        for transport in holding:
            transport.flush()
