"""A winning hand, laid out as a game server reports it and as the referee records it."""

from itertools import chain
from typing import Annotated, Literal

from msgspec import Meta, Struct

from domain.chan.cards import (
    COPIES,
    HAND_SIZE,
    OTHER_SUITS,
    Card,
    check_copies,
    read_card,
    read_cards,
)
from domain.chan.waiting import Cards
from domain.refusal import Refusal

Source = Literal["own_draw", "other_draw", "discard", "returned_to_own_door", "dealt"]
Concealed = Annotated[list[Card], Meta(max_length=HAND_SIZE + 1)]
Meld = Annotated[list[Card], Meta(min_length=2, max_length=COPIES)]


class ChanHand(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """19 cards, concealed or exposed, and the `card` that wins. For thiên ù, the 20 as `dealt`."""

    concealed: Concealed
    melds: Annotated[list[Meld], Meta(max_length=HAND_SIZE // 2)] = []
    card: Card | None = None
    source: Annotated[
        Source, Meta(description="A card returned to another player's door is a `discard`.")
    ]

    def __post_init__(self) -> None:
        self.concealed = read_cards(self.concealed, "concealed")
        self.melds = [read_cards(meld, "melds") for meld in self.melds]
        if self.card is not None:
            self.card = read_card(self.card, "card")

    def twenty(self) -> list[str]:
        winning = [self.card] if self.card else []
        return [*self.concealed, *chain.from_iterable(self.melds), *winning]


def may_win_from(source: Source, copies_concealed: int) -> bool:
    """A card that a player put down wins only as a chíu ù."""
    return source in ("own_draw", "other_draw") or copies_concealed == COPIES - 1


def check_wins(hand: ChanHand, wide_chi_chi: bool) -> None:
    _check_layout(hand)
    cards = Cards.of(hand.concealed, hand.melds)
    if hand.card is None:
        if not cards.is_thien_u():
            raise _no_win("the 20 cards are not ten chắn or cạ, with at least six chắn")
    elif hand.card not in (winning := cards.winning_cards(wide_chi_chi)):
        wait = f"only on {' or '.join(winning)}" if winning else "on no card"
        raise _no_win(
            f"the hand does not win on {hand.card}: with {cards.chan} chắn, it wins {wait}"
        )
    elif not may_win_from(hand.source, hand.concealed.count(hand.card)):
        raise _no_win(
            "a discarded or returned card wins only with its three other copies concealed"
        )


def _check_layout(hand: ChanHand) -> None:
    if hand.source == "dealt" and (hand.card or hand.melds):
        raise _bad_hand("a dealt hand has no card and no melds; list all 20 as concealed")
    if hand.source != "dealt" and not hand.card:
        raise _bad_hand("the winning card is missing; give it as card")
    for meld in hand.melds:
        is_chiu = meld.count(meld[0]) == COPIES
        if not (is_chiu or (len(meld) == 2 and meld[1] in (meld[0], *OTHER_SUITS[meld[0]]))):
            raise _bad_hand(f"{' '.join(meld)} is not a chắn, a cạ or a chíu; check the melds")
    twenty = hand.twenty()
    if len(twenty) != HAND_SIZE + 1:
        raise _bad_hand(
            f"the hand has {len(twenty)} cards in all; give 20, including the winning card"
        )
    check_copies(twenty, "hand")


def _bad_hand(detail: str) -> Refusal:
    return Refusal("invalid_hand", detail, field="hand")


def _no_win(cause: str) -> Refusal:
    cure = "check the cards, or post a false claim as the penalty u_lao"
    return Refusal("not_a_win", f"{cause}; {cure}", field="hand")
