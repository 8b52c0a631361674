"""Why a round paid what it did.

Rulings do not store this. A game's payments note each reason as they come to it, and a round is
explained by working its payments out again, with the same functions.
"""

from typing import Literal, TypeVar

from msgspec import Struct

from domain.ledger.postings import net_of, standing
from domain.table.ruling import Ruling
from domain.table.settle import capped
from domain.table.state import Seat, Table

T = TypeVar("T", bound=Table)

Cause = Literal[
    # They pay for the whole table.
    "bao",
    # Their stack held no more.
    "short_stack",
    # The winner's stack was smaller, at a table that plays `cap_wins`.
    "cap_wins",
    # They take on a share of what the báo players did not pay, up to their own loss.
    "falls_back",
]


class Reason(Struct, gc=False):
    """What one player owes goes from `before` to `after`."""

    cause: Cause
    player: str
    before: int
    after: int


def no_reasons(empty: Table, ruling: Ruling) -> list[Reason]:
    """For a game in which everyone pays what is due."""
    return []


def affordable(table: Table, player: str, owed: int, stack: int, reasons: list[Reason]) -> int:
    if (paid := capped(table, owed, stack)) < owed:
        reasons.append(Reason("short_stack", player, owed, paid))
    return paid


def as_settled(table: T, ruling: Ruling) -> T:
    """Seat a ruling's players at an empty table, with the stacks from which they paid."""
    if ruling.result and ruling.working:
        moved, stacks = net_of(standing(ruling.postings), ruling.result.net), ruling.working.stacks
        table.dealt = list(ruling.result.net)
        table.seats = {
            p: Seat(n, 0, stacks.get(p, 0) - moved[p]) for n, p in enumerate(table.dealt)
        }
    return table


def if_they_fit(reasons: list[Reason], paid: dict[str, int], ruling: Ruling) -> list[Reason]:
    """It gives no reasons for a round that today's rules would pay otherwise."""
    stored = net_of(p for p in standing(ruling.postings) if p.reason in ("win", "loss"))
    return reasons if stored == {player: n for player, n in paid.items() if n} else []
