"""A hand as it is posted: by cards, by places, as a foul or as a special."""

from typing import Annotated

from msgspec import Meta, Struct

from domain.capsa.cards import Cards, read_cards
from domain.capsa.ranking import ROWS
from domain.capsa.terms import Term, read_term
from domain.ledger.money import Ordinal
from domain.refusal import Malformed
from domain.table.events import SEATS
from domain.text import Id, read_id, read_keys


class CapsaPlaces(Struct, forbid_unknown_fields=True, gc=False):
    """Each row's place among the players. 1 is strongest, and equal places tie."""

    front: Ordinal
    middle: Ordinal
    back: Ordinal


class CapsaBonus(Struct, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """The rows that hold a bonus hand, such as `full_house`."""

    front: Term | None = None
    middle: Term | None = None
    back: Term | None = None


class CapsaHand(Struct, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """One of: three rows of cards; `places` and any `bonus`; `foul`; `special` and any `cards`."""

    front: Cards | None = None
    middle: Cards | None = None
    back: Cards | None = None
    places: CapsaPlaces | None = None
    bonus: CapsaBonus | None = None
    foul: bool = False
    special: Term | None = None
    cards: Cards | None = None

    @property
    def held(self) -> list[str]:
        """Every card given, in whichever form."""
        return self.cards or [*(self.front or ()), *(self.middle or ()), *(self.back or ())]


Hands = Annotated[dict[Id, CapsaHand], Meta(max_length=SEATS, description="By player.")]

_CARD_FIELDS = (*ROWS, "cards")
_FORMS = {
    ("front", "middle", "back"),
    ("places",),
    ("places", "bonus"),
    ("foul",),
    ("special",),
    ("special", "cards"),
}


def read_hands(given: Hands) -> Hands:
    """Done here and not by each hand, which does not know whose it is."""
    hands = read_keys(given, "hands", _read_player)
    for player, hand in hands.items():
        _read_hand(player, hand)
    return hands


def _read_player(text: str, field: str) -> str:
    try:
        return read_id(text, "player")
    except Malformed as error:
        raise Malformed(field, f"in {field}, {error}") from None


def _read_hand(player: str, hand: CapsaHand) -> None:
    if hand.special is not None:
        hand.special = read_term(hand.special, f"hands.{player}.special")
    if hand.bonus is not None:
        hand.bonus = _read_bonus(player, hand.bonus)
    form = tuple([f for f in hand.__struct_fields__ if getattr(hand, f) not in (None, False)])
    if form not in _FORMS:
        raise Malformed(
            f"hands.{player}",
            f"{player}'s hand has {' and '.join(form) or 'nothing'}; give front, middle and back, "
            "or places (with any bonus), or foul, or special (with any cards)",
        )
    for field in form:
        if field in _CARD_FIELDS:
            setattr(hand, field, read_cards(getattr(hand, field), player, field))


def _read_bonus(player: str, bonus: CapsaBonus) -> CapsaBonus | None:
    kinds = {
        row: read_term(kind, f"hands.{player}.bonus.{row}")
        for row in ROWS
        if (kind := getattr(bonus, row)) is not None
    }
    return CapsaBonus(**kinds) if kinds else None
