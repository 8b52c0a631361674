"""A connection's socket, with flow control in both directions."""

import asyncio

# A connection with more than this unsent is stalled.
WRITE_BUFFER_BYTES = 4 * 1024
STALL_S = 60
MAX_STALLED = 2_048

_holding: list["Transport"] = []
# The connections whose readers are behind, the longest first.
_stalled: dict["Transport", asyncio.TimerHandle] = {}


class Transport:
    """Small writes wait until the event loop's turn ends.

    Each write is a packet that wakes the client, and that costs more than a move's rules do.
    """

    __slots__ = ("_drained", "_held", "_is_reading", "_loop", "_socket")

    def __init__(self, socket: asyncio.Transport) -> None:
        socket.set_write_buffer_limits(WRITE_BUFFER_BYTES)
        self._socket = socket
        self._loop = asyncio.get_running_loop()
        self._held = b""
        self._is_reading = True
        self._drained: asyncio.Event | None = None

    @property
    def is_stalled(self) -> bool:
        return self._drained is not None

    def is_closing(self) -> bool:
        return self._socket.is_closing()

    def write(self, data: bytes) -> None:
        if not self._held:
            if not _holding:
                self._loop.call_soon(_flush_all)
            _holding.append(self)
        self._held += data
        # So that a slow reader still stalls its writer.
        if len(self._held) > WRITE_BUFFER_BYTES:
            self.flush()

    def flush(self) -> None:
        held, self._held = self._held, b""
        if held and not self._socket.is_closing():
            self._socket.write(held)

    async def drain(self) -> None:
        if self._drained is not None:
            await self._drained.wait()

    def close(self) -> None:
        self.flush()
        self._socket.close()

    def abort(self) -> None:
        self.end_stall()
        self._socket.abort()

    def begin_stall(self) -> None:
        """A reader who has stopped reading must not keep a download's or a feed's place."""
        self._drained = asyncio.Event()
        _stalled[self] = self._loop.call_later(STALL_S, self.abort)
        if len(_stalled) > MAX_STALLED:
            next(iter(_stalled)).abort()

    def end_stall(self) -> None:
        if self._drained is not None:
            _stalled.pop(self).cancel()
            self._drained.set()
            self._drained = None

    def pause_reading(self) -> None:
        if self._is_reading:
            self._is_reading = False
            self._socket.pause_reading()

    def resume_reading(self) -> None:
        if not self._is_reading:
            self._is_reading = True
            self._socket.resume_reading()


def _flush_all() -> None:
    holding = _holding.copy()
    _holding.clear()
    for transport in holding:
        transport.flush()
