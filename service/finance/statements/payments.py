"""The ledger's side of a comparison."""

from datetime import date
from typing import NamedTuple

from msgspec import Struct

from service.finance.statements.references import key_of


class Payment(Struct, gc=False):
    """A deposit, or a withdrawal, whose amount is below zero."""

    entry: int
    id: str
    player: str
    reference: str | None
    amount: int
    day: date
    is_reversed: bool = False
    # The day on which another statement had it, by its reference or by hand.
    seen_on: date | None = None
    # What a row may name it by: its `name`, and then its id if that is another.
    keys: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self.keys = tuple(dict.fromkeys((key_of(self.name), key_of(self.id))))

    @property
    def name(self) -> str:
        return self.reference or self.id


class Period(NamedTuple):
    """Both days are included."""

    first: date
    last: date

    def has(self, day: date | None) -> bool:
        return day is None or self.first <= day <= self.last


def spellings_of(payments: list[Payment]) -> tuple[dict[str, str], dict[str, set[str]]]:
    """Each key's spelling, and the keys that different names have in common.

    An id beside a reference is only a second way to a payment. It is dropped if it is in doubt.
    """
    names: dict[str, str] = {}
    clashes: dict[str, set[str]] = {}
    for each in payments:
        if not each.is_reversed:
            first = names.setdefault(each.keys[0], each.name)
            if first.casefold() != each.name.casefold():
                clashes.setdefault(each.keys[0], {first}).add(each.name)
    ids: dict[str, str] = {}
    doubtful = set()
    for each in payments:
        names.setdefault(each.keys[0], each.name)
        if len(each.keys) > 1 and ids.setdefault(each.keys[1], each.id) != each.id:
            doubtful.add(each.keys[1])
    doubtful |= {
        key for key in ids.keys() & names.keys() if ids[key].casefold() != names[key].casefold()
    }
    return {key: id_ for key, id_ in ids.items() if key not in doubtful} | names, clashes
