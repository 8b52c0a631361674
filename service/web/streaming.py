"""Responses that are sent as they are made: downloads and the feed."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

import structlog
from litestar import Response
from litestar.types import Receive, Scope, Send

from domain.refusal import Failure
from service.web.quotas import Quota
from service.web.state import state_of

log = structlog.get_logger()


class Streamed(Response[bytes]):
    """A refusal before the first chunk is an ordinary problem, and after it breaks the connection.

    Litestar's `Stream` cancels its source when the reader goes, and a cancelled query costs a
    connection to the database. This one stops between chunks, which may be empty.
    """

    def __init__(
        self,
        chunks: AsyncGenerator[bytes],
        quota: Quota,
        media_type: str,
        headers: dict[str, str],
    ) -> None:
        # nginx would otherwise hold the response back until its own buffer fills.
        unbuffered = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        super().__init__(b"", media_type=media_type, headers=unbuffered | headers)
        self._chunks = chunks
        self._quota = quota
        self._media_type = media_type

    def to_asgi_response(self, *args: Any, **kwargs: Any) -> Any:
        return self

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._quota.take(state_of(scope))
        gone = asyncio.create_task(until_gone(receive))
        try:
            async with aclosing(self._chunks):
                await self._start(send)
                if state_of(scope).is_head or await self._send_rest(send, gone):
                    await send({"type": "http.response.body", "body": b"", "more_body": False})
        finally:
            gone.cancel()

    async def _start(self, send: Send) -> None:
        first = await anext(self._chunks)
        charset = "; charset=utf-8" if self._media_type.startswith("text/") else ""
        headers = {**self.headers, "Content-Type": self._media_type + charset}
        encoded = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
        await send({"type": "http.response.start", "status": 200, "headers": encoded})
        await send({"type": "http.response.body", "body": first, "more_body": True})

    async def _send_rest(self, send: Send, gone: asyncio.Task[None]) -> bool:
        """Whether it sent everything."""
        try:
            async for chunk in self._chunks:
                if chunk:
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
                if gone.done():
                    return False
        except Failure as refusal:
            log.warning("answer cut short", code=refusal.code)
            return False
        return True


async def until_gone(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
