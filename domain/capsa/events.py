"""What can happen at a Capsa table, beyond what happens at any."""

from typing import Annotated, Literal

from msgspec import Meta, field

from domain.capsa.hands import Hands, read_hands
from domain.capsa.rules import CapsaRules
from domain.ledger.money import Ordinal
from domain.table.events import Event, Open, Players
from domain.text import read_id


class CapsaOpen(Open, tag="open", kw_only=True):
    """Open a table of Capsa Susun. Always `seq` 1."""

    game: Literal["capsa"]
    rules: CapsaRules = field(default_factory=CapsaRules)


class CapsaDeal(Event, tag="deal"):
    """Start a round, so that those dealt in stay liable even if they leave. Optional."""

    players: Players | None = None

    def __post_init__(self) -> None:
        # Seats give the order, so the order of the names means nothing.
        if self.players is not None:
            self.players = sorted(read_id(player, "players") for player in self.players)


class HandsEvent(Event):
    hands: Hands

    def __post_init__(self) -> None:
        self.hands = read_hands(self.hands)


class Showdown(HandsEvent, tag="showdown"):
    """Score and settle one round."""

    ends_round = True


class AmendRound(HandsEvent, tag="amend_round"):
    """Replace a round's hands, for the same players."""

    round: Ordinal
    afresh: Annotated[
        bool,
        Meta(description="At a score-only table: allow other players, and a deleted round."),
    ] = False

    needs = "round"


class DeleteRound(Event, tag="delete_round"):
    """Take a round out of the standings. Its number is not used again."""

    round: Ordinal

    needs = "round"


class Undo(Event, tag="undo"):
    """Take back the latest `showdown`, `amend_round` or `delete_round` not yet undone."""

    needs = "round"
