"""A layout is how a provider's files with one set of headings are read."""

import hashlib
from datetime import datetime
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from service.finance.providers import spellings
from service.finance.reading.cells import letter, phrase_of
from service.finance.reading.headings import Heading
from service.finance.reading.options import StatementOptions, each_of
from service.store.connection import Record

# These belong to one file.
_NOT_REMEMBERED = ("sheet", "encoding", "opening_balance")
# A later file adds its words to those that are known. A word has only one meaning.
_OPPOSITES = {"paid_status": "unpaid_status", "credit_word": "debit_word"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}


class Layout(Struct):
    id: str
    provider: str
    headings: list[str]
    is_partial: Annotated[bool, Meta(description="The files may have other headings too.")]
    options: dict[str, str]
    saved_by: str
    saved_at: datetime

    @classmethod
    def stored(cls, row: Record) -> "Layout":
        decoded = {name: msgspec.json.decode(row[name]) for name in ("headings", "options")}
        return cls(**dict(row) | decoded)

    def fits(self, labels: list[str]) -> bool:
        own, theirs = _phrases(self.headings), _phrases(labels)
        return set(own) <= set(theirs) if self.is_partial else own == theirs


class Layouts:
    """Those of one provider."""

    def __init__(self, provider: str, every: list[Layout]) -> None:
        self._provider = provider
        names = spellings(provider, {layout.provider for layout in every})
        own = (layout for layout in every if layout.provider in names)
        self._own = sorted(own, key=lambda layout: layout.is_partial)

    def fitting(self, labels: list[str]) -> list[Layout]:
        return [layout for layout in self._own if any(labels) and layout.fits(labels)]

    def options_for(self, labels: list[str]) -> StatementOptions | None:
        found = self.fitting(labels)
        return replace(StatementOptions(), **found[0].options) if found else None

    def id_for(self, labels: list[str]) -> str | None:
        """A file with no headings has nothing to be known by."""
        facts = msgspec.json.encode((self._provider.casefold(), _phrases(labels)))
        return hashlib.sha256(facts).hexdigest()[:24] if any(labels) else None


def in_force(
    given: StatementOptions, usual: StatementOptions, heading: Heading
) -> StatementOptions:
    """What is remembered, as far as the caller has said nothing else."""
    options = {
        name: getattr(given, name) or getattr(usual, name) for name in usual.__struct_fields__
    }
    for role in usual.columns.keys() - given.columns.keys():
        is_replaced = role == "amount" and given.columns.keys() & {"debit", "credit"}
        if role not in heading.columns or is_replaced:
            options[f"{role}_column"] = None
    options["ignore_columns"] = ",".join(f"${letter(at)}" for at in heading.ignored) or None
    for name, opposite in _OPPOSITES.items():
        moved = set(map(phrase_of, each_of(getattr(given, opposite))))
        kept = [w for w in (getattr(usual, name) or "").split(",") if phrase_of(w) not in moved]
        words = filter(None, (*kept, *(getattr(given, name) or "").split(",")))
        options[name] = ",".join(dict.fromkeys(words)) or None
    return StatementOptions(**options)


def to_remember(options: StatementOptions) -> dict[str, str]:
    said = asdict(options).items()
    return {name: value for name, value in said if value and name not in _NOT_REMEMBERED}


def remembered_in(options: StatementOptions, given: StatementOptions) -> dict[str, str]:
    return {name: value for name, value in to_remember(options).items() if not getattr(given, name)}


def _phrases(labels: list[str]) -> list[str]:
    """Empty columns at the end come and go."""
    return "\n".join(map(phrase_of, labels)).rstrip("\n").split("\n")
