"""uvicorn writes a reply's head and its body apart, and each write is a packet and a wake-up."""

import asyncio


class OnePacket:
    """As much of a transport as a reply uses. It holds a head until the body that it promises."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._head = b""
        self.is_closing = transport.is_closing
        self.close = transport.close

    def write(self, data: bytes) -> None:
        if not self._head and data.startswith(b"HTTP/1.1 200") and b"\ncontent-length:" in data:
            self._head = data
        else:
            self._transport.write(self._head + data)
            self._head = b""
