"""A connection's socket, with flow control in both directions."""

import asyncio
import struct
from collections.abc import Callable
from socket import SO_LINGER, SOL_SOCKET

# A connection with more than this unsent is stalled.
WRITE_BUFFER_BYTES = 4 * 1024
STALL_S = 60
MAX_STALLED = 2_048
# After the last response, input is read and dropped for so long, unless it pauses for so long.
LINGER_S = 30
QUIET_S = 5

_holding: list["Transport"] = []
# The connections whose readers are behind, the longest first.
_stalled: dict["Transport", asyncio.TimerHandle] = {}


class Transport:
    """Small writes wait until the event loop's turn ends.

    Each write is a packet that wakes the client, and that costs more than a move's rules do.
    """

    __slots__ = (
        "_drained",
        "_held",
        "_is_reading",
        "_lingers_until",
        "_loop",
        "_may_linger",
        "_socket",
        "_timer",
        "is_closing",
        "is_stalled",
    )

    def __init__(self, socket: asyncio.Transport) -> None:
        socket.set_write_buffer_limits(WRITE_BUFFER_BYTES)
        self._socket = socket
        self._loop = asyncio.get_running_loop()
        self._held = b""
        self._is_reading = True
        self.is_stalled = False
        self._drained = asyncio.Event()
        # Nothing more will be sent.
        self.is_closing = False
        self._may_linger = True
        self._lingers_until: float | None = None
        self._timer: asyncio.TimerHandle | None = None

    def addresses(self) -> list[tuple[str, int] | None]:
        """The server's and the client's, which is unknown if it has gone already."""
        found = map(self._socket.get_extra_info, ("sockname", "peername"))
        return [address and address[:2] for address in found]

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
        if held and not (self.is_closing or self._socket.is_closing()):
            self._socket.write(held)

    async def drain(self) -> None:
        if self.is_stalled:
            await self._drained.wait()

    def finish(self) -> None:
        """Close in stages. A socket with unread input is reset, and the client loses the answer."""
        if self.is_closing:
            return
        self.flush()
        if not self._may_linger or self._socket.is_closing():
            self.close()
            return
        self.is_closing, self._lingers_until = True, self._loop.time() + LINGER_S
        self._socket.write_eof()
        self.resume_reading()
        self.discard_input()

    def discard_input(self) -> None:
        """Some has come that nobody will parse."""
        if self._lingers_until is None:
            self.pause_reading()
        else:
            self._set_timer(min(QUIET_S, self._lingers_until - self._loop.time()), self.close)

    def stop_lingering(self) -> None:
        self._may_linger = False
        if self._lingers_until is not None:
            self.close()

    def close(self) -> None:
        """Once what was written has been sent, which the reader cannot put off for ever."""
        self.flush()
        self.is_closing, self._lingers_until = True, None
        if not self._socket.is_closing():
            self._socket.close()
            self._set_timer(STALL_S, self.abort)

    def close_now(self) -> None:
        self.close()
        if self._socket.get_write_buffer_size():
            self.abort()

    def abort(self) -> None:
        self.forget()
        self._socket.abort()

    def forget(self) -> None:
        """The socket has gone."""
        self.is_closing, self._lingers_until = True, None
        self.end_stall()
        if self._timer is not None:
            self._timer.cancel()

    def reset_on_close(self, resets: bool) -> None:
        """For as long as a plain close would make half a response look whole, even after a kill."""
        if not self._socket.is_closing():
            option = struct.pack("ii", resets, 0)
            self._socket.get_extra_info("socket").setsockopt(SOL_SOCKET, SO_LINGER, option)

    def begin_stall(self) -> None:
        """A reader who has stopped reading must not keep a download's or a feed's place."""
        self.is_stalled = True
        self._drained.clear()
        _stalled[self] = self._loop.call_later(STALL_S, self.abort)
        if len(_stalled) > MAX_STALLED:
            next(iter(_stalled)).abort()

    def end_stall(self) -> None:
        if self.is_stalled:
            self.is_stalled = False
            _stalled.pop(self).cancel()
            self._drained.set()

    def pause_reading(self) -> None:
        if self._is_reading:
            self._is_reading = False
            self._socket.pause_reading()

    def resume_reading(self) -> None:
        if not self._is_reading:
            self._is_reading = True
            self._socket.resume_reading()

    def _set_timer(self, delay_s: float, action: Callable[[], None]) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = self._loop.call_later(delay_s, action)


def _flush_all() -> None:
    holding = _holding.copy()
    _holding.clear()
    for transport in holding:
        transport.flush()
