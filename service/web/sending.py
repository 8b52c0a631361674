"""Sending a large response without keeping it in memory for readers who do not read it."""

from typing import Any

import msgspec
from litestar.types import Send

from domain.refusal import Failure, TemporaryFailure
from service.web.problems import MEDIA_TYPE, problem
from service.web.quotas import Quota, end_read, per_role
from service.web.state import state_of

# `send` waits for the reader before a write, and never after it. So a response goes in pieces,
# and its request stays in flight, and counted, until the reader has taken nearly all of it.
PIECE_BYTES = 32 * 1024
MAX_UNREAD_BYTES = 16 * 2**20

_UNREAD = per_role(MAX_UNREAD_BYTES, "unread replies")
_UNREAD_PUBLIC = Quota(2 * MAX_UNREAD_BYTES, "unread replies")


class BoundedSend:
    """An ASGI `send`. When a role has too many unread replies, a large one becomes a 503."""

    def __init__(self, scope: Any, send: Send) -> None:
        self._scope = scope
        self._send: Any = send
        self._is_refused = False

    async def __call__(self, message: Any) -> None:
        if message["type"] == "http.response.start":
            await self._start(message)
        elif not self._is_refused:
            body, start = message.get("body", b""), 0
            while len(body) - start > PIECE_BYTES:
                piece, start = body[start : start + PIECE_BYTES], start + PIECE_BYTES
                await self._send(message | {"body": piece, "more_body": True})
            await self._send(message | {"body": body[start:]})

    async def _start(self, message: Any) -> None:
        state = state_of(self._scope)
        end_read(state)
        length = int(dict(message["headers"]).get(b"content-length", 0))
        try:
            if length > PIECE_BYTES:
                caller = state.caller
                (_UNREAD[caller.role] if caller else _UNREAD_PUBLIC).take(state, length)
        except Failure as refusal:
            await self._refuse(message, refusal)
        else:
            await self._send(message)

    async def _refuse(self, message: Any, refusal: Failure) -> None:
        if self._scope["method"] == "POST":
            # `overloaded` promises that nothing was stored.
            refusal = TemporaryFailure(
                "reply_dropped", f"the request was processed, but {refusal.detail}"
            )
        self._is_refused, state_of(self._scope).code = True, refusal.code
        body = msgspec.json.encode(problem(refusal))
        headers = [
            *(header for header in message["headers"] if header[0].startswith(b"access-control-")),
            (b"content-type", MEDIA_TYPE.encode()),
            (b"content-length", b"%d" % len(body)),
            (b"retry-after", b"1"),
        ]
        await self._send({"type": "http.response.start", "status": 503, "headers": headers})
        await self._send({"type": "http.response.body", "body": body})
