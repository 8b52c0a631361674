"""A Capsa table, and what is ruled at it."""

from typing import Literal

from msgspec import field

from domain.capsa.rules import CapsaRules
from domain.capsa.scoring import CapsaPair
from domain.ledger.entries import Tally
from domain.table.ruling import Result, Ruling, Working
from domain.table.state import Table


class CapsaTable(Table, kw_only=True):
    rules: CapsaRules
    # The `seq` that an `undo` would take back. The changes before it are chained through their
    # rulings, so that the state does not grow with the rounds played.
    last_change: int | None = None


class CapsaResult(Result, kw_only=True):
    """A round of Capsa Susun, as it now stands."""

    outcome: Literal["scored", "deleted"]
    points: dict[str, int]
    pairs: list[CapsaPair]
    fouls: list[str]
    specials: dict[str, str]

    def tallies(self) -> list[Tally]:
        if self.outcome == "deleted":
            return []
        best = max(self.points.values())
        return [
            Tally(
                player,
                rounds=1,
                wins=int(points == best > 0),
                points=points,
                net=self.net[player],
                cuoc=[self.specials[player]] if player in self.specials else [],
                faults=["foul"] if player in self.fouls else [],
            )
            for player, points in self.points.items()
        ]


class CapsaWorking(Working, kw_only=True, omit_defaults=True):
    """What lies behind a round's `pairs`."""

    # The event whose `hands` this version scores: after an undo, an earlier one. None if deleted.
    hands_seq: int | None
    # Front, middle and back of each hand that was given by cards: `pair`, `flush` and so on.
    rows: dict[str, list[str]]
    # The players whom `cap_wins` held to this much, won from or lost to each opponent.
    capped_wins: dict[str, int] = field(default_factory=dict)

    def paid_at(self, seq: int) -> int:
        """An undo brings back the payments of the version whose hands it restores."""
        return self.hands_seq or seq


class CapsaRuling(Ruling, kw_only=True):
    result: CapsaResult | None = None
    working: CapsaWorking | None = None
    # The change that comes up for `undo` once this one, or the one that this undoes, is gone.
    earlier_change: int | None = None

    def standings_change(self) -> dict[str, int]:
        """A player whom a correction takes out of the round gives back their whole net."""
        return {p: -net for p, net in self.replaced_net.items()} | super().standings_change()
