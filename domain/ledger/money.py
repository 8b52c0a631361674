"""Amounts are integers in a currency's smallest unit."""

from typing import Annotated

from msgspec import Meta

MAX_AMOUNT = 2**53 - 1  # the last integer that JavaScript reads exactly
DEFAULT_CURRENCY = "VND"

Amount = Annotated[int, Meta(ge=1, le=MAX_AMOUNT)]
Holding = Annotated[int, Meta(ge=0, le=MAX_AMOUNT)]
SignedAmount = Annotated[int, Meta(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]
Ordinal = Annotated[int, Meta(ge=1, le=MAX_AMOUNT)]

# `$` would let a trailing newline through.
Currency = Annotated[
    str,
    Meta(
        pattern=r"^[A-Z]{2,8}\Z",
        description="2 to 8 capital letters: an ISO 4217 code, or the room's own coin.",
    ),
]
