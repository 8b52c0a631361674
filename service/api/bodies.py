"""Reading a request's body, with a limit on each one and on all of them together."""

from typing import Any

from litestar.types import Receive

from domain.refusal import Refusal
from service.batcher import overloaded

MAX_BODY_BYTES = 4 * 2**20
# A decoded body takes several times its own size, and keeps it until it is answered.
MAX_HELD_BYTES = 32 * 2**20
# Bodies up to this size do not count, so large ones can never shut out a table's moves.
# The limit on requests in flight bounds them.
SMALL_BODY_BYTES = 8 * 1024

_held_bytes = 0


async def read_body(state: dict[str, Any], receive: Receive) -> bytes:
    """The body counts towards the shared limit until `release_body`."""
    global _held_bytes
    _check_size(declared_length(state))
    chunk, has_more = next_chunk(await receive())
    if not has_more and len(chunk) <= SMALL_BODY_BYTES:
        return chunk
    body = bytearray()
    while True:
        body += chunk
        _held_bytes += len(chunk)
        state["body_bytes"] = len(body)
        _check_size(len(body))
        if len(body) > SMALL_BODY_BYTES and _held_bytes > MAX_HELD_BYTES:
            raise overloaded()
        if not has_more:
            return bytes(body)
        chunk, has_more = next_chunk(await receive())


def release_body(state: dict[str, Any]) -> None:
    global _held_bytes
    _held_bytes -= state.pop("body_bytes")


def declared_length(state: dict[str, Any]) -> int:
    # Python's `int` refuses thousands of digits, even if they are zeros.
    return int(state["headers"].get(b"content-length", b"").lstrip(b"0") or 0)


def next_chunk(message: Any) -> tuple[bytes, bool]:
    """The bytes in an ASGI message, and whether more will follow."""
    if message["type"] != "http.request":
        raise Refusal("too_slow", "the connection closed before the body had arrived")
    return message["body"], message["more_body"]


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise Refusal("body_too_large", "a body takes at most 4 MiB; split the request")
