"""Receiving a file, which may be larger and slower than any other body."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from litestar import Request
from msgspec import Struct

from domain.refusal import Refusal
from service.web.bodies import declared_length, next_chunk
from service.web.quotas import Quota
from service.web.state import state_of

MEDIA_TYPE = "application/octet-stream"
MAX_UPLOADS = 4

_UPLOADS = Quota(MAX_UPLOADS, "uploads")


class Upload(Struct, frozen=True):
    """A route's limits. Give it to the handler as `upload=`, so that the document shows it."""

    max_bytes: int
    seconds: int

    @asynccontextmanager
    async def receive(self, request: Request[Any, Any, Any]) -> AsyncIterator[Path]:
        """The whole body in a temporary file. Check the caller's right first."""
        scope: Any = request.scope
        state = state_of(scope)
        self._check_size(declared_length(state))
        _UPLOADS.take(state)
        with tempfile.NamedTemporaryFile(prefix="chan-ledger-upload-") as file:
            scope["request_timeout_s"] = self.seconds
            has_more = True
            while has_more:
                chunk, has_more = next_chunk(await request.receive())
                self._check_size(file.tell() + len(chunk))
                file.write(chunk)
            file.flush()
            yield Path(file.name)

    def _check_size(self, size: int) -> None:
        if size > self.max_bytes:
            detail = f"a file may have at most {self.max_bytes:,} bytes; split it"
            raise Refusal("body_too_large", detail)
