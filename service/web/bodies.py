"""Reading a request's body, with a limit on each one and on all of them together."""

import asyncio
from typing import Any

from litestar.types import Receive

from domain.refusal import Refusal
from service.pacing import yield_to_writes
from service.web.quotas import MAX_REQUESTS, Quota
from service.web.state import RequestState

MAX_BODY_BYTES = 4 * 2**20
# A decoded body takes several times its own size, and keeps it until it is answered.
MAX_HELD_BYTES = 32 * 2**20
# Bodies up to this size do not count, so large ones can never shut out a table's moves.
# The limit on requests in flight bounds them.
SMALL_BODY_BYTES = 8 * 1024
# A larger one takes milliseconds to decode, so those that arrive together take turns.
SLOW_BODY_BYTES = 128 * 1024

_one_slow_body = asyncio.Lock()
_HELD = Quota(MAX_HELD_BYTES, "large bodies")
_HELD_APART = {role: Quota(MAX_BODY_BYTES, f"large bodies of {role} keys") for role in MAX_REQUESTS}


async def read_body(state: RequestState, receive: Receive) -> bytes:
    _check_size(declared_length(state))
    chunk, has_more = next_chunk(await receive())
    if not has_more and len(chunk) <= SMALL_BODY_BYTES:
        return chunk
    quota = _HELD_APART.get(state.role, _HELD)
    body, counted = bytearray(chunk), SMALL_BODY_BYTES
    while True:
        _check_size(len(body))
        # In steps, so that a body that comes a byte at a time is not counted a byte at a time.
        while counted < len(body):
            quota.take(state, SMALL_BODY_BYTES)
            counted += SMALL_BODY_BYTES
        if not has_more:
            if len(body) > SLOW_BODY_BYTES:
                async with _one_slow_body:
                    await yield_to_writes()
            return bytes(body)
        chunk, has_more = next_chunk(await receive())
        body += chunk


def declared_length(state: RequestState) -> int:
    # Python's `int` refuses thousands of digits, even if they are zeros.
    return int(state.headers.get(b"content-length", b"").lstrip(b"0") or 0)


def next_chunk(message: Any) -> tuple[bytes, bool]:
    """The bytes in an ASGI message, and whether more will follow."""
    if message["type"] != "http.request":
        raise Refusal("too_slow", "the connection closed before the body had arrived")
    return message["body"], message["more_body"]


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise Refusal("body_too_large", "a body may have at most 4 MiB; split the request")
