"""One request and its response. `receive` and `send` are ASGI's, and each has a short cut."""

import asyncio
import re
from collections.abc import Iterable
from email.utils import formatdate
from functools import lru_cache
from http import HTTPStatus
from time import time
from typing import Any, Literal

from msgspec import Struct

from service.web.http.transport import Transport

# With more of its body unread, a request's connection is not read.
MAX_UNREAD_BYTES = 64 * 1024

_FIELD = re.compile(rb"[\w!#$%&'*+.^`|~-]+: [\t\x20-\x7e\x80-\xff]*\r\n")
_NO_BODY = (204, 304)


class Exchange(Struct, eq=False):
    _transport: Transport
    scope: Any
    # The request's, by lower-case name.
    headers: dict[bytes, bytes]
    keep_alive: bool
    # Header lines to add to the response, whichever way it is sent.
    fields: bytes = b""
    # The response's, once it has begun.
    status: int = 0
    is_received: bool = False
    # The response is complete, or the client has gone.
    is_over: bool = False
    _body: bytes | bytearray = b""
    _has_news: bool = False
    _input_has_ended: bool = False
    # Made only if the application has to wait.
    _changed: asyncio.Event | None = None
    _may_continue: bool = True
    # How the client will know where the response ends.
    _framing: Literal["no body", "length", "chunks", "close"] = "length"

    def add_body(self, chunk: bytes) -> None:
        """The body of a request that has been refused is not kept."""
        if not self.is_over:
            # Most bodies come whole, and are not copied.
            if self._body and isinstance(self._body, bytes):
                self._body = bytearray(self._body)
            self._body += chunk
            if len(self._body) > MAX_UNREAD_BYTES:
                self._transport.pause_reading()
            self._has_news = True
            if self._changed is not None:
                self._changed.set()

    def end_body(self) -> None:
        self.is_received = self._has_news = True
        if self._changed is not None:
            self._changed.set()

    def end_input(self) -> None:
        """The client may have gone, so a response that would never end is told that it has."""
        self._input_has_ended = True
        if self._changed is not None:
            self._changed.set()

    def end(self) -> None:
        self.is_over, self._body = True, b""
        if self._changed is not None:
            self._changed.set()

    async def receive(self) -> Any:
        while not (self._has_news or self.is_over or self._input_has_ended):
            self._ask_for_body()
            self._changed = self._changed or asyncio.Event()
            self._changed.clear()
            await self._changed.wait()
        if self.is_over or not self._has_news:
            return {"type": "http.disconnect"}
        body, self._body = bytes(self._body), b""
        self._has_news = self._may_continue = False
        return {"type": "http.request", "body": body, "more_body": not self.is_received}

    def whole_body(self, most_bytes: int) -> bytes | None:
        """If it has all arrived, and is no longer than that."""
        return bytes(self._body) if self.is_received and len(self._body) <= most_bytes else None

    def respond(self, status: int, fields: bytes, body: bytes) -> None:
        """A whole response that is small. Nothing checks its header lines."""
        if not self.is_over:
            head = self._begin(status, b"%bcontent-length: %d\r\n" % (fields, len(body)))
            self._transport.write(head if self.scope["method"] == "HEAD" else head + body)
            self._finish()

    async def send(self, message: Any) -> None:
        await self._transport.drain()
        if message["type"] == "http.response.start":
            self._start(message["status"], message["headers"])
        elif not self.is_over:
            self._send_body(message.get("body", b""), message.get("more_body", False))

    def _start(self, status: int, headers: Iterable[tuple[bytes, bytes]]) -> None:
        lines = [b"%b: %b\r\n" % (name.lower(), value) for name, value in headers]
        if not all(map(_FIELD.fullmatch, lines)):
            raise ValueError("a response's header has a character that HTTP does not allow")
        if self.is_over:
            self.status = status  # for the log
            return
        if status in _NO_BODY or self.scope["method"] == "HEAD":
            self._framing = "no body"
        elif any(line.startswith(b"content-length:") for line in lines):
            self._framing = "length"
        elif self.scope["http_version"] == "1.0":
            self._framing = "close"
            self._transport.reset_on_close(True)
        else:
            self._framing = "chunks"
            lines.append(b"transfer-encoding: chunked\r\n")
        self._transport.write(self._begin(status, b"".join(lines)))

    def _begin(self, status: int, fields: bytes) -> bytes:
        """The response's head."""
        if not self.is_received and self._awaits_continue():
            # The client may send its body all the same, or its next request. Nothing tells which.
            self.keep_alive = False
        self.status, self._may_continue = status, False
        return head_of(status, fields + self.fields, self.keep_alive)

    def _send_body(self, body: bytes, has_more: bool) -> None:
        framing = self._framing
        if body and framing != "no body":
            self._transport.write(
                b"%x\r\n%b\r\n" % (len(body), body) if framing == "chunks" else body
            )
        if not has_more:
            if framing == "chunks":
                self._transport.write(b"0\r\n\r\n")
            elif framing == "close":
                self._transport.reset_on_close(False)
            self._finish()

    def _finish(self) -> None:
        self.end()
        if not self.keep_alive:
            self._transport.finish()

    def _ask_for_body(self) -> None:
        if self.is_received:
            return
        if self._awaits_continue():
            self._transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        self._may_continue = False
        self._transport.resume_reading()

    def _awaits_continue(self) -> bool:
        """A client that sent `Expect` holds its body back until its key has been accepted."""
        expects = b"100-continue" in self.headers.get(b"expect", b"").lower()
        return expects and self._may_continue and self.scope["http_version"] != "1.0"


def head_of(status: int, fields: bytes, keep_alive: bool) -> bytes:
    end = b"\r\n" if keep_alive else b"connection: close\r\n\r\n"
    return _status_and_date(status, time() // 1) + fields + end


@lru_cache(maxsize=16)
def _status_and_date(status: int, second: float) -> bytes:
    phrase, date = HTTPStatus(status).phrase, formatdate(second, usegmt=True)
    return f"HTTP/1.1 {status:d} {phrase}\r\ndate: {date}\r\n".encode()
