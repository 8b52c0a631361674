"""The game's own words, read as people type them."""

from collections.abc import Collection
from typing import Annotated

from msgspec import Meta

from domain.refusal import Malformed
from domain.text import MAX_ID_LENGTH, read_id

Term = Annotated[
    str,
    Meta(
        description="Read in any letter case, with spaces or hyphens for `_`.",
        extra_json_schema={"minLength": 1, "maxLength": MAX_ID_LENGTH},
    ),
]


def read_term(text: str, field: str) -> str:
    """`Full House` is `full_house`."""
    words = read_id(text, field).lower().replace("-", " ").split()
    return read_id("_".join(words), field)


def read_choice(text: str, field: str, choices: Collection[str]) -> str:
    if (term := read_term(text, field)) not in choices:
        raise Malformed(field, f"{field} cannot have {term!r}; choose from {', '.join(choices)}")
    return term
