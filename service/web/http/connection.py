"""A connection's requests, served in order, with limits on the time and memory that they take."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any, cast
from urllib.parse import unquote

import httptools
import msgspec

from domain.refusal import Refusal
from service.batcher import overloaded
from service.web.http.exchange import Exchange, whole
from service.web.http.transport import Transport
from service.web.problems import MEDIA_TYPE, problem

REQUEST_TIMEOUT_S = 10
# Longer than the minute after which load balancers commonly drop an idle connection themselves.
KEEP_ALIVE_S = 75
MAX_HEAD_BYTES = 256 * 1024
MAX_URL_BYTES = 65_535  # all that httptools can parse
MAX_HEADERS = 100
MAX_PIPELINED = 16
MAX_CONNECTIONS = 16_384
# Heads over the small size share one allowance, and so can never shut out a table's moves.
SMALL_HEAD_BYTES = 4 * 1024
MAX_HELD_HEAD_BYTES = 16 * 2**20

_ASGI = {"version": "3.0", "spec_version": "2.3"}
# Of the large heads that all connections hold.
_all_counted_bytes = 0


class Connection(asyncio.Protocol):
    """uvicorn's `http` protocol. The application's lifespan state has its `serve` and `stop`.

    It has one task and one timer, since one of each for each request would slow every write.
    """

    def __init__(self, server_state: Any, app_state: dict[str, Any], **unused: Any) -> None:
        self._server = server_state
        self._serve: Callable[[Exchange], Awaitable[None]] = app_state["serve"]
        self._stop: Callable[[], None] = app_state["stop"]
        self._loop = asyncio.get_running_loop()
        self._parser: httptools.HttpRequestParser | None = self._new_parser()
        # The first is being served.
        self._queue: deque[Exchange] = deque()
        self._arrival: asyncio.Future[None] | None = None
        self._answered = self._loop.time()
        # The request that is arriving: since when, its head, and its exchange once that is whole.
        self._began: float | None = self._answered
        self._url = b""
        self._fields: list[tuple[bytes, bytes]] = []
        self._arriving: Exchange | None = None
        # All that has come of it but its body, and so its trailers too.
        self._head_bytes = 0
        # Its share of the allowance for large heads.
        self._counted_bytes = 0

    # What uvicorn and asyncio call.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = Transport(cast(asyncio.Transport, transport))
        self._address = transport.get_extra_info("sockname")[:2]
        self._timer = self._loop.call_later(REQUEST_TIMEOUT_S, self._check_timeouts)
        self._server.connections.add(self)
        self._server.tasks.add(task := self._loop.create_task(self._serve_in_order()))
        task.add_done_callback(self._server.tasks.discard)
        if len(self._server.connections) > MAX_CONNECTIONS:
            self._refuse(overloaded())

    def connection_lost(self, exc: Exception | None) -> None:
        self._server.connections.discard(self)
        self._timer.cancel()
        self._transport.end_stall()
        self._count_head(0)
        for exchange in self._queue:
            exchange.end()
        self._wake()
        # It points back here, and the collector frees a cycle late.
        self._parser = None

    def eof_received(self) -> bool:
        """A client that has sent all that it will may still be reading. True keeps it open."""
        if self._began is not None or not self._queue or self._queue[-1].is_over:
            self._transport.close()
            return False
        self._queue[-1].keep_alive = False
        for exchange in self._queue:
            exchange.end_input()
        return True

    def pause_writing(self) -> None:
        self._transport.begin_stall()

    def resume_writing(self) -> None:
        self._transport.end_stall()

    def data_received(self, data: bytes) -> None:
        while data:
            self._head_bytes += len(data)
            data = self._parse(data)
        if self._began is None:
            self._head_bytes = 0
        elif refusal := self._check_head(max(self._head_bytes, self._counted_bytes)):
            self._refuse(refusal)

    def shutdown(self) -> None:
        """Requests that were accepted run to their end. Feeds end now, read or not."""
        self._stop()
        if self._transport.is_stalled:
            self._transport.abort()
        elif self._queue and not self._queue[-1].is_over:
            self._queue[-1].keep_alive = False
        else:
            self._transport.close()

    # What the parser calls.

    def on_message_begin(self) -> None:
        self._began = self._loop.time()
        self._url, self._fields = b"", []
        if self._counted_bytes:
            self._count_head(0)

    def on_url(self, url: bytes) -> None:
        self._url += url

    def on_header(self, name: bytes, value: bytes) -> None:
        if self._arriving is None:  # or it is a trailer
            self._fields.append((name.lower(), value.rstrip(b" \t")))

    def on_headers_complete(self) -> None:
        parser, fields = cast(httptools.HttpRequestParser, self._parser), self._fields
        if self._head_bytes > SMALL_HEAD_BYTES or len(fields) > MAX_HEADERS or self._queue:
            size = len(self._url) + sum([len(name) + len(value) for name, value in fields])
            if refusal := self._check_head(size, len(self._url)):
                self._refuse(refusal)
                raise refusal  # which stops the parser
        if parser.should_upgrade():
            return
        url, version = httptools.parse_url(self._url), parser.get_http_version()
        path = url.path.decode("ascii")
        scope = {
            "type": "http",
            "asgi": _ASGI,
            "http_version": version,
            "server": self._address,
            "client": None,
            "scheme": "http",
            "method": parser.get_method().decode(),
            "root_path": "",
            "path": unquote(path) if "%" in path else path,
            "raw_path": url.path,
            "query_string": url.query or b"",
            "headers": fields,
            "state": {"headers": dict(fields)},
        }
        keep_alive = version != "1.0" and parser.should_keep_alive()
        self._arriving = Exchange(self._transport, scope, keep_alive)
        if self._queue:
            self._transport.pause_reading()
        self._queue.append(self._arriving)
        self._wake()

    def on_body(self, body: bytes) -> None:
        self._head_bytes -= len(body)
        cast(Exchange, self._arriving).add_body(body)

    def on_message_complete(self) -> None:
        if self._arriving is not None:
            self._arriving.end_body()
            self._arriving = self._began = None

    async def _serve_in_order(self) -> None:
        queue, transport = self._queue, self._transport
        try:
            while not transport.is_closing():
                if transport.is_stalled:
                    await transport.drain()
                elif not queue:
                    transport.resume_reading()
                    self._arrival = self._loop.create_future()
                    await self._arrival
                else:
                    await self._serve(queue[0])
                    # Only a broken connection can tell the client that a response is incomplete.
                    if not queue.popleft().is_over:
                        return
                    self._answered = self._loop.time()
        finally:
            transport.close()

    def _wake(self) -> None:
        arrival, self._arrival = self._arrival, None
        if arrival is not None and not arrival.done():
            arrival.set_result(None)

    def _new_parser(self) -> httptools.HttpRequestParser:
        parser = httptools.HttpRequestParser(self)
        # A request that says `Connection: close` is answered, whatever is sent after it.
        parser.set_dangerous_leniencies(lenient_data_after_close=True)
        return parser

    def _parse(self, data: bytes) -> bytes:
        """Returns what is still to be parsed."""
        parser = cast(httptools.HttpRequestParser, self._parser)
        try:
            parser.feed_data(data)
        except httptools.HttpParserUpgrade as upgrade:
            if parser.get_method() != b"CONNECT":
                return self._decline_upgrade(parser) + data[upgrade.args[0] :]
            self._refuse(_not_http())
        except httptools.HttpParserError:
            self._refuse(_not_http())
        return b""

    def _decline_upgrade(self, parser: httptools.HttpRequestParser) -> bytes:
        """The request's head without its `Upgrade`, for a new parser.

        Java's client and `curl --http2` offer HTTP/2 in this way. httptools assumes that the offer
        is accepted, and does not read the body.
        """
        method, version = parser.get_method(), parser.get_http_version().encode()
        fields = [b"%b: %b\r\n" % field for field in self._fields if field[0] != b"upgrade"]
        self._parser, self._head_bytes = self._new_parser(), 0
        return b"%b %b HTTP/%b\r\n%b\r\n" % (method, self._url, version, b"".join(fields))

    def _check_head(self, head_bytes: int, url_bytes: int = 0) -> Refusal | None:
        is_long = head_bytes > MAX_HEAD_BYTES or url_bytes > MAX_URL_BYTES
        if is_long or len(self._fields) > MAX_HEADERS:
            return Refusal(
                "headers_too_large",
                f"a request may have at most {MAX_URL_BYTES:,} bytes of URL, {MAX_HEADERS} "
                f"headers, and {MAX_HEAD_BYTES:,} bytes of both together; send less",
            )
        if head_bytes > SMALL_HEAD_BYTES:
            self._count_head(head_bytes)
            if _all_counted_bytes > MAX_HELD_HEAD_BYTES:
                return overloaded()
        return overloaded() if len(self._queue) > MAX_PIPELINED else None

    def _count_head(self, head_bytes: int) -> None:
        """A head is kept until the connection's next request."""
        global _all_counted_bytes
        _all_counted_bytes += head_bytes - self._counted_bytes
        self._counted_bytes = head_bytes

    def _check_timeouts(self) -> None:
        now, timeout = self._loop.time(), REQUEST_TIMEOUT_S
        if self._arriving is not None and not self._arriving.is_over:
            # An upload's handler allows more time, once it has checked the key.
            timeout = self._arriving.scope["state"].get("request_timeout_s", timeout)
        waited = 0 if self._began is None else now - self._began
        if self._began is None and not self._queue and now - self._answered > KEEP_ALIVE_S:
            self._transport.close()
        elif waited < timeout - 0.01:
            delay = min(timeout - waited, REQUEST_TIMEOUT_S)
            self._timer = self._loop.call_later(delay, self._check_timeouts)
        else:
            detail = f"the request did not arrive completely in {timeout} s; send it again"
            self._refuse(Refusal("too_slow", detail))

    def _refuse(self, refusal: Refusal) -> None:
        if self._transport.is_closing():
            return
        arriving = self._arriving
        is_next = all(each.is_over or each is arriving for each in self._queue)
        # Otherwise the client would take this for the answer to a request that has its own.
        if is_next and not (arriving and arriving.status):
            found = problem(refusal)
            retry = "retry-after: 1\r\n" if found.status == 503 else ""
            fields = f"content-type: {MEDIA_TYPE}\r\n{retry}".encode()
            body = msgspec.json.encode(found)
            self._transport.write(whole(found.status, fields, body, keep_alive=False))
        self._transport.close()


def _not_http() -> Refusal:
    detail = "this is not valid HTTP/1.1; check that the URL is percent-encoded"
    return Refusal("invalid_request", detail)
