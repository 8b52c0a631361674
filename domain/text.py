"""Ids and free text, in the one form in which they are stored and compared."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, TypeVar

from msgspec import Meta

from domain.refusal import Malformed

T = TypeVar("T")

MAX_ID_LENGTH = 64
MAX_NOTE_LENGTH = 500

# Lengths count after NFC, so the readers below check them and the schema only states them.
Id = Annotated[
    str,
    Meta(
        description="Any Unicode but control characters and `/`. Compared exactly, after NFC.",
        extra_json_schema={"minLength": 1, "maxLength": MAX_ID_LENGTH},
    ),
]
Note = Annotated[
    str,
    Meta(
        description="Free text with no control characters.",
        extra_json_schema={"minLength": 1, "maxLength": MAX_NOTE_LENGTH},
    ),
]

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@lru_cache(maxsize=1 << 16)
def read_id(text: str, field: str) -> str:
    """A player's, table's or transfer's id. Never folded: `an`, `An` and `ân` are three."""
    normal = _read(text, field, MAX_ID_LENGTH)
    if "/" in normal:
        raise Malformed(field, f"{field} {normal!r} has a '/'; choose an id without one")
    return normal


def read_note(text: str, field: str = "reason") -> str:
    return _read(text, field, MAX_NOTE_LENGTH)


def read_keys(given: dict[str, T], field: str, read: Callable[[str, str], str]) -> dict[str, T]:
    """Two spellings of one key would otherwise leave the last to win, unseen."""
    normal: dict[str, T] = {}
    for text, value in given.items():
        if (key := read(text, field)) in normal:
            raise Malformed(field, f"{field} names {key} twice; keep one of them")
        normal[key] = value
    return normal


def _read(text: str, field: str, longest: int) -> str:
    # No character composes from more than four, and normalising a long run of accents is slow.
    normal = unicodedata.normalize("NFC", text) if len(text) <= 4 * longest else text
    if not 1 <= len(normal) <= longest:
        raise Malformed(field, f"{field} has {len(normal)} characters; use 1 to {longest}")
    if _CONTROL.search(normal):
        raise Malformed(field, f"{field} {normal!r} has a control character; remove it")
    return normal
