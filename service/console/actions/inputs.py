"""The fields of an action's form. `form.py` reads each kind, and `inputs.html` shows it."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

Kind = Literal[
    "amount",
    "amount_or_zero",
    "signed_amount",
    "rate",
    "id",
    "code",
    "note",
    "last_day",
    "moment",
    "choice",
    "check",
]


class Input(NamedTuple):
    name: str
    label: str
    kind: Kind
    required: bool = True
    hint: str | None = None
    # For a choice: labels by value.
    options: Mapping[str, str] = {}
