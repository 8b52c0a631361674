"""Taking in a request's body, within bounds on each one and on all of them together."""

from typing import Any

from litestar.types import Receive

from domain.refusal import Refusal
from service.batcher import overloaded

MAX_BODY_BYTES = 4 * 2**20
# A decoded body takes several times its own size, and keeps it until it is answered.
MAX_HELD_BYTES = 32 * 2**20
# So that large bodies never shut out a table's moves. Admission bounds how many there are.
SMALL_BODY_BYTES = 8 * 1024


class BodyReader:
    def __init__(self) -> None:
        self._held = 0

    async def take(self, receive: Receive, headers: dict[bytes, bytes]) -> bytes:
        """The caller must `release` what it gets."""
        _check_size(int(headers.get(b"content-length", b"").lstrip(b"0") or 0))
        body = bytearray()
        try:
            while True:
                message: Any = await receive()
                if message["type"] != "http.request":
                    raise Refusal("too_slow", "the connection closed before the body had arrived")
                self._held += len(message["body"])
                body += message["body"]
                if len(body) > SMALL_BODY_BYTES:
                    _check_size(len(body))
                    if self._held > MAX_HELD_BYTES:
                        raise overloaded()
                if not message["more_body"]:
                    return bytes(body)
        except BaseException:
            self._held -= len(body)
            raise

    def release(self, body: bytes) -> None:
        self._held -= len(body)


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise Refusal("body_too_large", "a body takes at most 4 MiB; split the request")
