"""What one worker asks of another, and the answer. Events and replies stay JSON."""

from msgspec import Struct

from service.access.roles import Caller


class Forwarded(Struct, array_like=True, gc=False):
    number: int
    caller: Caller
    # Each part's table and events.
    parts: list[tuple[str, memoryview]]
    live: bool


class Refused(Struct, array_like=True, gc=False):
    code: str
    detail: str
    field: str | None = None
    seq: int | None = None
    next_seq: int | None = None


class Answered(Struct, array_like=True, gc=False):
    number: int
    # For each part. None leaves them all to the sender.
    answers: list[bytes | Refused] | None
