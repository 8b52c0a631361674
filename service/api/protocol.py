"""uvicorn's HTTP/1.1, with limits on the time and memory that a connection may take.

uvicorn has no settings for these, so this overrides its internals. That is why its version is
capped. `tests/api/test_library_internals.py` fails if they change.
"""

import asyncio
from typing import ClassVar, cast

import httptools
import msgspec
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from domain.refusal import Refusal
from service.api.corking import CorkedTransport
from service.api.problems import MEDIA_TYPE, problem
from service.batcher import overloaded

REQUEST_TIMEOUT_S = 10
STALL_S = 60
# A connection with more than this unsent is stalled.
WRITE_BUFFER_BYTES = 4 * 1024
MAX_STALLED = 2_048
MAX_HEAD_BYTES = 256 * 1024
MAX_URL_BYTES = 65_535  # all that httptools can parse
MAX_HEADERS = 100
MAX_PIPELINED = 16
MAX_CONNECTIONS = 16_384
# Heads over the small size share one allowance, and so can never shut out a table's moves.
SMALL_HEAD_BYTES = 4 * 1024
MAX_HELD_HEAD_BYTES = 16 * 2**20


class BoundedProtocol(HttpToolsProtocol):
    """A timer for each connection, since one for each request would slow every write."""

    _held_by_all = 0
    # The connections whose readers are behind, the longest first.
    _stalled: ClassVar[dict["BoundedProtocol", asyncio.TimerHandle]] = {}

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._corked = CorkedTransport(transport, self.loop)
        super().connection_made(cast(asyncio.Transport, self._corked))
        transport.set_write_buffer_limits(WRITE_BUFFER_BYTES)
        self._began: float | None = self.loop.time()
        # All that has come of the request but its body, and so its trailers too.
        self._head_bytes = 0
        self._held = 0
        self._answered = self.loop.time()
        self._watch = self.loop.call_later(REQUEST_TIMEOUT_S, self._check_timeouts)
        if len(self.connections) > MAX_CONNECTIONS:
            self._refuse(overloaded())

    def connection_lost(self, exc: Exception | None) -> None:
        self._watch.cancel()
        self._end_stall()
        self._hold(0)
        super().connection_lost(exc)
        # Requests point back at their connection, and the collector frees a cycle late.
        self.pipeline.clear()
        self.cycle = None  # type: ignore[assignment]

    def pause_writing(self) -> None:
        """A reader who has stopped reading must not keep a download's or a feed's place."""
        super().pause_writing()
        self._stalled[self] = self.loop.call_later(STALL_S, self.transport.abort)
        if len(self._stalled) > MAX_STALLED:
            longest = next(iter(self._stalled))
            longest._end_stall()
            longest.transport.abort()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._end_stall()

    def data_received(self, data: bytes) -> None:
        while data:
            self._head_bytes += len(data)
            data = self._parse(data)
        if self._began is None:
            self._head_bytes = 0
        elif refusal := self._check_head(max(self._head_bytes, self._held)):
            self._refuse(refusal)

    def _parse(self, data: bytes) -> bytes:
        """Returns what is still to be parsed."""
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserUpgrade as upgrade:
            if self.parser.get_method() != b"CONNECT":
                return self._decline_upgrade() + data[upgrade.args[0] :]
            self._refuse(_not_http())
        except httptools.HttpParserError:
            self._refuse(_not_http())
        return b""

    def _decline_upgrade(self) -> bytes:
        """The request's head without its `Upgrade`, for a new parser.

        Java's client and `curl --http2` offer HTTP/2 in this way. httptools assumes that the offer
        is accepted, and does not read the body.
        """
        method, version = self.parser.get_method(), self.parser.get_http_version().encode()
        fields = [b"%b: %b\r\n" % field for field in self.headers if field[0] != b"upgrade"]
        self.parser, self._head_bytes = httptools.HttpRequestParser(self), 0
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # as uvicorn does
        return b"%b %b HTTP/%b\r\n%b\r\n" % (method, self.url, version, b"".join(fields))

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._began = self.loop.time()
        if self._held:
            self._hold(0)

    def on_headers_complete(self) -> None:
        if self._head_bytes > SMALL_HEAD_BYTES or len(self.headers) > MAX_HEADERS or self.pipeline:
            size = len(self.url) + sum([len(name) + len(value) for name, value in self.headers])
            if refusal := self._check_head(size, len(self.url)):
                self._refuse(refusal)
                raise refusal  # which stops the parser
        if not self.parser.should_upgrade():
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes -= len(body)
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._began = None
            super().on_message_complete()

    def on_response_complete(self) -> None:
        """Frees a body that was refused. `_check_timeouts` does the work of uvicorn's timer."""
        if len(self.tasks) == 1:
            self._corked.flush()  # there is no other reply to wait for
        if self.pipeline:
            super().on_response_complete()
        elif self.cycle is not None:
            self.cycle.body = bytearray()
            self.flow.resume_reading()
            self._answered = self.loop.time()

    def shutdown(self) -> None:
        """Requests that were accepted run to their end. Feeds end now, read or not."""
        self.app_state["ledger"].stopping.set()
        if self.flow.write_paused:
            self.transport.abort()
        else:
            super().shutdown()

    def _end_stall(self) -> None:
        if (timer := self._stalled.pop(self, None)) is not None:
            timer.cancel()

    def _check_head(self, head_bytes: int, url_bytes: int = 0) -> Refusal | None:
        is_long = head_bytes > MAX_HEAD_BYTES or url_bytes > MAX_URL_BYTES
        if is_long or len(self.headers or ()) > MAX_HEADERS:
            return Refusal(
                "headers_too_large",
                f"a request may have at most {MAX_URL_BYTES:,} bytes of URL, {MAX_HEADERS} "
                "headers, "
                f"and {MAX_HEAD_BYTES:,} bytes of both together; send less",
            )
        if head_bytes > SMALL_HEAD_BYTES:
            self._hold(head_bytes)
            if self._held_by_all > MAX_HELD_HEAD_BYTES:
                return overloaded()
        return overloaded() if len(self.pipeline) >= MAX_PIPELINED else None

    def _hold(self, head_bytes: int) -> None:
        """A head is kept until the connection's next request."""
        BoundedProtocol._held_by_all += head_bytes - self._held
        self._held = head_bytes

    def _check_timeouts(self) -> None:
        now = self.loop.time()
        timeout = self._request_timeout()
        waited = 0 if self._began is None else now - self._began
        is_idle = self._began is None and self.cycle.response_complete
        if is_idle and now - self._answered > self.timeout_keep_alive:
            self.transport.close()
        elif waited < timeout - 0.01:
            self._watch = self.loop.call_later(
                min(timeout - waited, REQUEST_TIMEOUT_S), self._check_timeouts
            )
        else:
            detail = f"the request did not arrive completely in {timeout} s; send it again"
            self._refuse(Refusal("too_slow", detail))

    def _request_timeout(self) -> float:
        """An upload's handler allows more time, once it has checked the key."""
        if self.cycle is None or self.cycle.response_complete:
            return REQUEST_TIMEOUT_S
        timeout: float = self.scope["state"].get("request_timeout_s", REQUEST_TIMEOUT_S)
        return timeout

    def _refuse(self, refusal: Refusal) -> None:
        if self.transport.is_closing():
            return
        cycle = self.cycle
        is_next = cycle is None or (cycle.response_complete and not cycle.more_body)
        # Otherwise the client would take this for the answer to a request that has its own.
        if is_next or (cycle.more_body and not cycle.response_started):
            found = problem(refusal)
            body = msgspec.json.encode(found)
            retry = "retry-after: 1\r\n" if found.status == 503 else ""
            head = (
                f"HTTP/1.1 {found.status} {found.title}\r\ncontent-type: {MEDIA_TYPE}\r\n"
                f"{retry}content-length: {len(body)}\r\nconnection: close\r\n\r\n"
            )
            self.transport.write(head.encode() + body)
        self.transport.close()


def _not_http() -> Refusal:
    detail = "this is not valid HTTP/1.1; check that the URL is percent-encoded"
    return Refusal("invalid_request", detail)
