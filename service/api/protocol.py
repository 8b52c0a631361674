"""uvicorn's HTTP/1.1, with bounds on how long and how large a request may be on its way in."""

import asyncio

import msgspec
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from domain.refusal import Refusal
from service.api.problems import MEDIA_TYPE, problem

PATIENCE_S = 10
STALL_S = 60
MAX_HEAD_BYTES = 256 * 1024  # room for `balances` with a thousand players


class BoundedProtocol(HttpToolsProtocol):
    """A timer for each connection, since one for each request would slow every write."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._began: float | None = self.loop.time()
        self._head_bytes: int | None = 0
        self._watch = self.loop.call_later(PATIENCE_S, self._check)
        self._stall: asyncio.TimerHandle | None = None

    def connection_lost(self, exc: Exception | None) -> None:
        self._watch.cancel()
        if self._stall is not None:
            self._stall.cancel()
        super().connection_lost(exc)

    def pause_writing(self) -> None:
        """A reader who has stopped reading must not keep a download's or a feed's place."""
        super().pause_writing()
        self._stall = self.loop.call_later(STALL_S, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._stall is not None:
            self._stall.cancel()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self._head_bytes is not None:
            self._head_bytes += len(data)
            if self._head_bytes > MAX_HEAD_BYTES:
                detail = f"the URL and headers are over {MAX_HEAD_BYTES:,} bytes; send less"
                self._refuse(Refusal("headers_too_large", detail))

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._began, self._head_bytes = self.loop.time(), 0

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._began = None
        super().on_message_complete()

    def send_400_response(self, msg: str) -> None:
        detail = "this is not valid HTTP/1.1; check that the URL is percent-encoded"
        self._refuse(Refusal("invalid_request", detail))

    def shutdown(self) -> None:
        """Requests that were accepted run to their end. Feeds end now, read or not."""
        self.app_state["ledger"].stopping.set()
        if self.flow.write_paused:
            self.transport.abort()
        else:
            super().shutdown()

    def _check(self) -> None:
        waited = 0 if self._began is None else self.loop.time() - self._began
        if waited < PATIENCE_S - 0.01:
            self._watch = self.loop.call_later(PATIENCE_S - waited, self._check)
        else:
            detail = f"the request did not arrive whole in {PATIENCE_S} s; send it again"
            self._refuse(Refusal("too_slow", detail))

    def _refuse(self, refusal: Refusal) -> None:
        if self.transport.is_closing():
            return
        cycle = self.cycle
        is_next = cycle is None or (cycle.response_complete and not cycle.more_body)
        # Otherwise the client would take this for the answer to a request that has its own.
        if is_next or (cycle.more_body and not cycle.response_started):
            found = problem(refusal)
            body = msgspec.json.encode(found)
            head = (
                f"HTTP/1.1 {found.status} {found.title}\r\ncontent-type: {MEDIA_TYPE}\r\n"
                f"content-length: {len(body)}\r\nconnection: close\r\n\r\n"
            )
            self.transport.write(head.encode() + body)
        self.transport.close()
