"""Responses that are sent as they are made: downloads and the feed."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

import structlog
from litestar import Response
from litestar.types import Receive, Scope, Send

from domain.refusal import Refusal

log = structlog.get_logger()


class ConcurrencyLimit:
    """How many requests of a kind one process serves at once."""

    def __init__(self, count: int, kind: str) -> None:
        self._free = count
        self._detail = f"this server already has {count} {kind} in progress; try again in a moment"

    def __enter__(self) -> None:
        if not self._free:
            raise Refusal("overloaded", self._detail)
        self._free -= 1

    def __exit__(self, *error: object) -> None:
        self._free += 1


class Streamed(Response[bytes]):
    """A refusal before the first chunk is an ordinary problem, and after it breaks the connection.

    Litestar's `Stream` cancels its source when the reader goes, and a cancelled query costs a
    connection to the database. This one stops between chunks, which may be empty.
    """

    def __init__(
        self,
        chunks: AsyncGenerator[bytes],
        limit: ConcurrencyLimit,
        media_type: str,
        headers: dict[str, str],
    ) -> None:
        # nginx would otherwise hold the response back until its own buffer fills.
        unbuffered = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        super().__init__(b"", media_type=media_type, headers=unbuffered | headers)
        self._chunks = chunks
        self._limit = limit
        self._media_type = media_type

    def to_asgi_response(self, *args: Any, **kwargs: Any) -> Any:
        return self

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._limit:
            gone = asyncio.create_task(_until_gone(receive))
            try:
                async with aclosing(self._chunks):
                    await self._send_all(send, gone)
            finally:
                gone.cancel()

    async def _send_all(self, send: Send, gone: asyncio.Task[None]) -> None:
        first = await anext(self._chunks)
        charset = "; charset=utf-8" if self._media_type.startswith("text/") else ""
        headers = {**self.headers, "Content-Type": self._media_type + charset}
        encoded = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
        await send({"type": "http.response.start", "status": 200, "headers": encoded})
        await send({"type": "http.response.body", "body": first, "more_body": True})
        try:
            async for chunk in self._chunks:
                if chunk:
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
                if gone.done():
                    return
        except Refusal as refusal:
            log.warning("answer cut short", code=refusal.code)
        else:
            await send({"type": "http.response.body", "body": b"", "more_body": False})


async def _until_gone(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
