"""A card is its rank and its suit: `As`, `Td`, `2c`."""

from typing import Annotated

from msgspec import Meta

from domain.refusal import Malformed

RANKS = "23456789TJQKA"
SUITS = "shdc"
DECK = tuple(rank + suit for rank in RANKS for suit in SUITS)
HAND_SIZE = 13

Card = Annotated[str, Meta(description="Rank and suit: `As`, `Td`, `2c`. Also `10d` and `A♠`.")]
# Roomier than any row, so that a row of the wrong size is refused with its player's name.
Cards = Annotated[list[Card], Meta(max_length=len(DECK))]

_LONGEST_ECHO = 20
# Hands share these strings, so a long request has far fewer objects to keep and to free.
_NORMAL = {card: card for card in DECK}
_SIGNS = {"s": "s♠♤", "h": "h♥♡", "d": "d♦♢", "c": "c♣♧"}
# Phone keyboards put an invisible variation selector after a suit's symbol.
_SPELLINGS = {
    number + sign + selector: rank + suit
    for rank in RANKS
    for suit in SUITS
    for number in (("t", "10") if rank == "T" else (rank.lower(),))
    for sign in _SIGNS[suit]
    for selector in ("", "\ufe0e", "\ufe0f")
}


def read_cards(cards: list[str], player: str, field: str) -> list[str]:
    return [_NORMAL.get(text) or _read_card(text, player, field) for text in cards]


def _read_card(text: str, player: str, field: str) -> str:
    if (card := _SPELLINGS.get(text.strip().lower())) is None:
        raise Malformed(
            f"hands.{player}.{field}",
            f"{player} has {text[:_LONGEST_ECHO]!r} in {field}, which is not a card; "
            "write a rank (2 to 9, T, J, Q, K, A) and a suit (s, h, d, c), as in As",
        )
    return card
