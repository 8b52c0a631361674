"""What can happen at a Chắn table, beyond what happens at any."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType, field

from domain.chan.cards import LARGEST_NOC, Card, read_card, read_cards
from domain.chan.cuoc import CuocList, check_beside_hand, read_cuoc_list
from domain.chan.faults import Fault, read_fault
from domain.chan.hands import ChanHand, Concealed
from domain.chan.rules import ChanRules
from domain.ledger.money import Amount, Ordinal, SignedAmount
from domain.refusal import Malformed
from domain.table.events import (
    MAX_POT_SHARES,
    SEATS,
    Event,
    Open,
    PlayerEvent,
    Players,
    ReasonedEvent,
)
from domain.text import Id, Note, read_id, read_keys, read_note

# Naming someone who was not dealt in is a mismatch to look into, not a reason to hold up a round.
Expected = Annotated[dict[Id, SignedAmount], Meta(max_length=4 * SEATS)]
Noc = Annotated[
    list[Card],
    Meta(
        max_length=LARGEST_NOC,
        description="The undealt cards that may be drawn, in order. As secret as the hands.",
    ),
]


class ChanOpen(Open, tag="open", kw_only=True):
    """Open a table of Chắn. Always `seq` 1."""

    game: Literal["chan"]
    rules: ChanRules = field(default_factory=ChanRules)
    pot: Annotated[
        dict[Id, Amount],
        Meta(max_length=MAX_POT_SHARES, description="A gà pot carried over, from these wallets."),
    ] = {}

    def __post_init__(self) -> None:
        self.pot = read_keys(self.pot, "pot", read_id)

    @property
    def carried_pot(self) -> dict[str, int]:
        return self.pot


class ChanDeal(Event, tag="deal"):
    """Start a round: refereed if `hands` gives the cards, and otherwise reported."""

    players: Players | None = None
    dealer: Id | None = None
    hands: Annotated[dict[Id, Concealed], Meta(max_length=SEATS)] | None = None
    noc: Noc | None = None

    def __post_init__(self) -> None:
        # Seats give the order, so the order of the names means nothing.
        if self.players is not None:
            self.players = sorted(read_id(player, "players") for player in self.players)
        if self.dealer is not None:
            self.dealer = read_id(self.dealer, "dealer")
        if self.hands is not None:
            self.hands = {
                player: read_cards(cards, f"hands.{player}")
                for player, cards in read_keys(self.hands, "hands", read_id).items()
            }
        if self.noc is not None:
            if self.hands is None:
                raise Malformed("noc", "only a refereed round has a noc; add hands, or remove noc")
            self.noc = read_cards(self.noc, "noc")


class CardEvent(PlayerEvent):
    card: Card

    def __post_init__(self) -> None:
        self.player = read_id(self.player, "player")
        self.card = read_card(self.card, "card")


class Draw(CardEvent, tag="draw"):
    """Decline the card at the upper door, and turn one up from the nọc."""


class Eat(CardEvent, tag="eat"):
    """Take the card on offer, and lay it `with` one from the hand as a chắn or a cạ."""

    own: Card = field(name="with")

    def __post_init__(self) -> None:
        self.player = read_id(self.player, "player")
        self.card = read_card(self.card, "card")
        self.own = read_card(self.own, "with")


class Discard(CardEvent, tag="discard"):
    """Put a card down. After a chíu out of turn, it is returned (trả cửa) to that card's door."""


class Pass(PlayerEvent, tag="pass"):
    """Give up the card at one's own door (dưới)."""


class Chiu(CardEvent, tag="chiu"):
    """Take the card on offer with its three other copies, in or out of turn."""

    put_down_by: Annotated[
        Id | UnsetType | None,
        Meta(description="Who put it down, or `null` for the nọc. A reported round needs it."),
    ] = field(default=UNSET, name="from")

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.put_down_by, str):
            self.put_down_by = read_id(self.put_down_by, "from")


class Nhai(CardEvent, tag="nhai"):
    """In a reported round: the player declined a card and drew its twin."""

    run: Annotated[Ordinal, Meta(description="2 for the second nhái in a row, and so on.")] = 1


class Penalty(PlayerEvent, tag="penalty"):
    """A fault that the game server saw."""

    fault: Fault

    def __post_init__(self) -> None:
        super().__post_init__()
        self.fault = read_fault(self.fault, "fault")


class U(PlayerEvent, tag="u"):
    """Claim the win: `on` a card shown in a refereed round; by `hand` or `cuoc` if reported."""

    on: Annotated[
        Ordinal | None,
        Meta(description="The `seq` that showed the winning card. By default, the latest."),
    ] = None
    hand: ChanHand | None = None
    cuoc: CuocList | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.cuoc is not None:
            self.cuoc = read_cuoc_list(self.cuoc, "cuoc")
            if self.hand is not None:
                check_beside_hand(self.cuoc)


class Xuong(PlayerEvent, tag="xuong"):
    """The winner's call. An empty one is xuông."""

    cuoc: CuocList

    def __post_init__(self) -> None:
        super().__post_init__()
        self.cuoc = read_cuoc_list(self.cuoc, "cuoc")


class Disconnect(PlayerEvent, tag="disconnect"):
    """Between a player's ù and the call, this makes the call xuông. Otherwise it is only noted."""

    needs = "visit"


class RoundResult(Event, tag="round_result"):
    """Settle the round. If the players' `net` is not what you `expect`, finance is told."""

    expect: Expected | None = None
    reason: Annotated[Note, Meta(description="Why finance settles it.")] | None = None

    ends_round = rescues = settles_claim = True

    def __post_init__(self) -> None:
        if self.expect is not None:
            self.expect = read_keys(self.expect, "expect", read_id)
        if self.reason is not None:
            self.reason = read_note(self.reason)


class StopRefereeing(ReasonedEvent, tag="stop_refereeing"):
    """Go on as a reported round, keeping the faults and contributions so far."""
