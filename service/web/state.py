"""What is known of one request, from its head to its log line."""

from asyncio import Semaphore
from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct

from service.access.roles import Caller, Role
from service.wiring import Ledger

# Its key in the ASGI scope. `state` is Litestar's.
KEY = "chan_ledger"


class RequestState(Struct, gc=False):
    """`Edge` makes it, and later steps fill in the rest. Nothing in it may refer to the scope."""

    ledger: Ledger
    id: str
    # By lower-case name.
    headers: dict[bytes, bytes]
    is_head: bool
    caller: Caller | None = None
    # The hash by which the keyring knows the caller.
    credential: bytes = b""
    # Of a console page.
    session: str = ""

    # What it holds of the quotas: a way to give each part back, and its place among the reads.
    held: list[Callable[[], None]] | None = None
    reading: Semaphore | None = None

    # The query and the body of an API route, of the types that its handler names.
    params: Any = None
    data: Any = None
    # For a list's next cursor: the digest of its filter, and the filter itself.
    listing: tuple[str, str] | None = None
    # Filters that a page shows in place of those in its address.
    read_as: dict[str, object] | None = None

    # For the log: the ids that it asked about, and the code of its refusal.
    about: dict[str, object] | None = None
    code: str | None = None

    @property
    def role(self) -> Role:
        assert self.caller is not None, "the key has not been checked"
        return self.caller.role


def state_of(scope: Mapping[str, Any]) -> RequestState:
    state: RequestState = scope[KEY]
    return state
