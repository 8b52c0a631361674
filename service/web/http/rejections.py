"""Answers to input that never reaches the application. Each one ends its connection."""

import msgspec

from domain.refusal import Failure, Refusal
from service.web.http.exchange import head_of
from service.web.problems import MEDIA_TYPE, problem

_TITLE_OF = {414: "URI Too Long", 501: "Not Implemented"}


class Rejection(Exception):
    """`status` is for where HTTP asks for another than the code's own."""

    def __init__(self, refusal: Failure, status: int | None = None) -> None:
        self._refusal = refusal
        self._status = status

    def response(self, method: bytes) -> bytes:
        found = problem(self._refusal)
        if self._status is not None:
            found.status, found.title = self._status, _TITLE_OF[self._status]
        body = msgspec.json.encode(found)
        retry = "retry-after: 1\r\n" if found.status == 503 else ""
        fields = f"content-type: {MEDIA_TYPE}\r\ncontent-length: {len(body)}\r\n{retry}".encode()
        return head_of(found.status, fields, keep_alive=False) + body * (method != b"HEAD")


def invalid(detail: str, status: int | None = None) -> Rejection:
    return Rejection(Refusal("invalid_request", detail), status)
