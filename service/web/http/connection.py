"""A connection's requests, served in order, with limits on the time and memory that they take."""

import asyncio
import heapq
from collections import deque
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import Any, cast

from domain.refusal import Refusal
from service.contract.problems import overloaded
from service.web.http.exchange import Exchange
from service.web.http.heads import size_of
from service.web.http.limits import SMALL_INPUT_BYTES, HeldInput, max_connections
from service.web.http.parser import SLICE_BYTES, Parser
from service.web.http.rejections import Rejection
from service.web.http.transport import Transport

REQUEST_TIMEOUT_S = 10
# Longer than the minute after which load balancers commonly drop an idle connection themselves.
KEEP_ALIVE_S = 75
# Finding them takes a pass over all connections, so several go together.
EVICTED_AT_ONCE = 32

_held = HeldInput["Connection"]()


class Connection(asyncio.Protocol):
    """uvicorn's `http` protocol. The application's lifespan state has its `serve` and `stop`.

    It has one task and one timer, since one of each for each request would slow every write.
    """

    def __init__(self, server_state: Any, app_state: dict[str, Any], **unused: Any) -> None:
        self._server = server_state
        self._serve: Callable[[Exchange], Awaitable[None]] = app_state["serve"]
        self._stop: Callable[[], None] = app_state["stop"]
        self._loop = asyncio.get_running_loop()
        # While a request waits behind the first, further input stays in the backlog, or unread.
        self._queue: deque[Exchange] = deque()
        self._serving: Exchange | None = None
        self._backlog = b""
        self._arrival: asyncio.Future[None] | None = None
        self._answered = monotonic()
        self._held_bytes = 0
        # To be sent after the queue's responses.
        self._last_response = b""

    # What uvicorn and asyncio call.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = Transport(cast(asyncio.Transport, transport))
        # None once no more requests will be accepted.
        self._parser: Parser | None = Parser(self._transport, self._queue)
        self._timer = self._loop.call_later(REQUEST_TIMEOUT_S, self._check_timeouts)
        self._server.tasks.add(task := self._loop.create_task(self._serve_in_order()))
        task.add_done_callback(self._server.tasks.discard)
        if len(self._server.connections) >= max_connections() and not self._evict_idle():
            self._end_input(Rejection(overloaded()))
        self._server.connections.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._server.connections.discard(self)
        self._timer.cancel()
        self._transport.forget()
        for exchange in self._queue:
            exchange.end()
        self._end_input()

    def eof_received(self) -> bool:
        """A client that has sent all that it will may still be reading. True keeps it open."""
        self._transport.stop_lingering()
        for exchange in self._queue:
            exchange.end_input()
        self._end_input()
        return True

    def pause_writing(self) -> None:
        self._transport.begin_stall()

    def resume_writing(self) -> None:
        self._transport.end_stall()

    def data_received(self, data: bytes) -> None:
        parser, queue = self._parser, self._queue
        if parser is None or self._transport.is_closing:
            self._transport.discard_input()
            return
        data, start = self._backlog + data, 0
        try:
            while start < len(data) and len(queue) < 2:
                parser.feed(data[start : start + SLICE_BYTES])
                start += SLICE_BYTES
        except Rejection as rejection:
            self._end_input(rejection)
            return
        self._backlog = data[start:]
        if len(queue) > 1:
            self._transport.pause_reading()
        self._wake()
        if self._held_bytes or len(data) + parser.unfinished_bytes > SMALL_INPUT_BYTES:
            self._count_input()
            self._make_room()

    def shutdown(self) -> None:
        """Requests that were accepted run to their end. Feeds end now, read or not."""
        self._stop()
        if self._transport.is_stalled:
            self._transport.abort()
        elif self._queue and not self._queue[-1].is_over:
            self._queue[-1].keep_alive = False
            if len(self._queue) == 1 and self._queue[0].is_received:
                self._transport.stop_lingering()
        else:
            self._transport.close()

    # Serving.

    async def _serve_in_order(self) -> None:
        queue, transport = self._queue, self._transport
        try:
            while not transport.is_closing:
                if transport.is_stalled:
                    await transport.drain()
                elif queue:
                    if not queue[0].is_over:
                        self._serving = queue[0]
                        await self._serve(self._serving)
                        self._serving = None
                    # Only a broken connection can tell the client that a response is incomplete.
                    if not queue.popleft().is_over:
                        return
                    self._answered = monotonic()
                    if len(queue) == 1:
                        self._parse_backlog()
                    if self._held_bytes and len(queue) < 2:
                        self._count_input()
                elif self._parser is None:
                    self._send_last_response()
                else:
                    transport.resume_reading()
                    self._arrival = self._loop.create_future()
                    await self._arrival
        finally:
            if not transport.is_closing:
                transport.close()
            self._end_input()
            queue.clear()
            self._count_input()

    def _wake(self) -> None:
        arrival, self._arrival = self._arrival, None
        if arrival is not None and not arrival.done():
            arrival.set_result(None)

    def _parse_backlog(self) -> None:
        if self._parser is not None:
            if self._parser.began is not None:
                self._parser.began = monotonic()  # the wait was not the client's fault
            self._transport.resume_reading()
            self.data_received(b"")

    def _end_input(self, rejection: Rejection | None = None) -> None:
        """The requests that have arrived whole are answered, and then the rejection is sent."""
        parser, self._parser, self._backlog = self._parser, None, b""
        if parser is None:
            return
        if parser.arriving is not None and parser.arriving.status:
            parser.arriving.end_input()  # and it keeps the answer that it has
        else:
            self._last_response = rejection.response(parser.method) if rejection else b""
            if parser.arriving is not None:
                parser.arriving.end()
        parser.close()
        if all(exchange.is_over for exchange in self._queue):
            self._send_last_response()
        self._count_input()
        self._wake()

    def _send_last_response(self) -> None:
        self._transport.write(self._last_response)
        self._transport.finish()

    # Limits.

    def _check_timeouts(self) -> None:
        if (parser := self._parser) is None:
            return
        now, timeout = monotonic(), REQUEST_TIMEOUT_S
        if parser.arriving is not None and not parser.arriving.is_over:
            # An upload's handler allows more time, once it has checked the key.
            timeout = parser.arriving.scope.get("request_timeout_s", timeout)
        waited = 0 if parser.began is None or len(self._queue) > 1 else now - parser.began
        if parser.began is None and not self._queue and now - self._answered > KEEP_ALIVE_S:
            self._transport.close()
        elif waited < timeout - 0.01:
            delay = min(timeout - waited, REQUEST_TIMEOUT_S)
            self._timer = self._loop.call_later(delay, self._check_timeouts)
        else:
            detail = f"the request did not arrive completely in {timeout} s; send it again"
            self._end_input(Rejection(Refusal("too_slow", detail)))

    def _count_input(self) -> None:
        size = len(self._backlog) + (self._parser.unfinished_bytes if self._parser else 0)
        for scope in [exchange.scope for exchange in self._queue if not exchange.is_over]:
            size += size_of(scope["raw_path"] + scope["query_string"], scope["headers"])
        self._held_bytes = _held.count(self, size)

    def _make_room(self) -> None:
        """Those who keep input waiting lose it, so that they cannot shut out a prompt request."""
        while self._held_bytes and _held.is_over_limit:
            waiting = [each for each in _held.holders if each is not self and each._keeps_waiting]
            if not waiting:
                self._shed_input()
                return
            max(waiting, key=_held.holders.__getitem__)._shed_input()

    @property
    def _keeps_waiting(self) -> bool:
        if self._transport.is_stalled:
            return True
        return self._parser is not None and (self._parser.began is not None or len(self._queue) > 1)

    def _shed_input(self) -> None:
        """A 503 answers the first request that has not been started."""
        if self._transport.is_stalled:
            self._transport.abort()
        for exchange in self._queue:
            if exchange is not self._serving or self._transport.is_closing:
                exchange.end()
        self._end_input(Rejection(overloaded()))
        self._count_input()

    def _evict_idle(self) -> bool:
        """Close those that have gone longest without an answer. False if all are being served."""
        connections: set[Connection] = self._server.connections
        idle = [each for each in connections if not each._queue or each._transport.is_stalled]
        for each in heapq.nsmallest(EVICTED_AT_ONCE, idle, key=lambda each: each._answered):
            if each._parser is not None and each._parser.began is not None:
                each._end_input(Rejection(overloaded()))
            each._transport.close_now()
            connections.discard(each)
        return bool(idle)
