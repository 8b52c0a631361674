"""What a replay of the log has found."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct

from domain.ledger.accounts import Totals, owed
from domain.ledger.entries import NO_CURRENCY
from service.audit.links import Checkpoint
from service.audit.rule_check import RulingDifference
from service.store.log.scan import Position

MAX_LISTED = 1_000


class Breach(Struct, gc=False):
    """An earlier release or zone accepted this entry, and today's checks would not. It stands."""

    entry: int
    code: str
    detail: str


class Owed(NamedTuple):
    """What the room owes its players after an entry, by currency."""

    entry: int
    amounts: dict[str, int]


class Report(Struct):
    tables: int
    events: int
    refusals: int
    # Of the last entry.
    checkpoint: Checkpoint
    zone: str
    differences: list[RulingDifference]
    difference_count: int
    breaches: list[Breach] = []
    breach_count: int = 0
    # At each checkpoint that was given, and at the end.
    owed: list[Owed] = []
    decimals: dict[str, int] = {}
    # Where it began, if an earlier check had proved the rest. If it could not use one, why not.
    after: Position | None = None
    why_all: str | None = None


def owed_in(entry: int, totals: Mapping[str, Totals]) -> Owed:
    used = sorted(code for code in totals if code != NO_CURRENCY and any(totals[code].values()))
    return Owed(entry, {code: owed(totals[code]) for code in used})
