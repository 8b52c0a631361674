"""A card is its rank and its suit: `As`, `Td`, `2c`."""

from typing import Annotated

from msgspec import Meta

from domain.refusal import Malformed

RANKS = "23456789TJQKA"
SUITS = "shdc"
DECK = tuple(rank + suit for rank in RANKS for suit in SUITS)
HAND_SIZE = 13

Card = Annotated[
    str, Meta(max_length=16, description="Rank and suit: `As`, `Td`, `2c`. Also `10d` and `A♠`.")
]
# Roomier than any row, so that a row of the wrong size is refused with its player's name.
Cards = Annotated[list[Card], Meta(max_length=len(DECK))]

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
    try:
        return [_SPELLINGS[card.strip().lower()] for card in cards]
    except KeyError as unknown:
        raise Malformed(
            f"hands.{player}.{field}",
            f"{player} has {unknown} in {field}, which is not a card; "
            "write a rank (2 to 9, T, J, Q, K, A) and a suit (s, h, d, c), as in As",
        ) from None
