"""The hundred cards: eight ranks in three suits, and chi chi, four of each."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated

from msgspec import Meta

from domain.chan.terms import MAX_TERM_LENGTH, plain, squeezed
from domain.refusal import Malformed, Refusal

RANK_NAMES = dict(zip("23456789", "nhị tam tứ ngũ lục thất bát cửu".split(), strict=True))  # noqa: SIM905
SUIT_NAMES = {"m": "vạn", "c": "văn", "s": "sách"}
CHI_CHI = "chichi"
CARD_NAMES = {
    rank + suit: f"{RANK_NAMES[rank]} {SUIT_NAMES[suit]}"
    for rank in RANK_NAMES
    for suit in SUIT_NAMES
} | {CHI_CHI: "chi chi"}
RED = frozenset({CHI_CHI, "8m", "8s", "9m", "9s"})

COPIES = 4
DECK = tuple(CARD_NAMES) * COPIES
HAND_SIZE = 19
# What two players and the dealer's extra card leave.
LARGEST_NOC = len(DECK) - 2 * HAND_SIZE - 1

# A code starts with its rank, and chi chi is alone in its own.
SAME_RANK = {card: tuple(c for c in CARD_NAMES if c[0] == card[0]) for card in CARD_NAMES}
# The cards with which each makes a cạ.
OTHER_SUITS = {card: tuple(c for c in rank if c != card) for card, rank in SAME_RANK.items()}

Card = Annotated[
    str,
    Meta(
        description="A rank from 2 to 9 and a suit (`m` vạn, `c` văn, `s` sách), or `chichi`. "
        "Vietnamese names are read too: `nhị vạn`.",
        examples=["2m"],
        extra_json_schema={"maxLength": MAX_TERM_LENGTH},
    ),
]

# Reading gives these very strings, so a live table holds no copies of them.
_CODES = {card: card for card in CARD_NAMES}
_NO_COPIES = dict.fromkeys(CARD_NAMES, 0)
_SPELT = {plain(text): card for card, name in CARD_NAMES.items() for text in (card, name)}
_VAN = squeezed(SUIT_NAMES["m"], "suit"), squeezed(SUIT_NAMES["c"], "suit")


@lru_cache(maxsize=1 << 10)
def read_card(text: str, field: str) -> str:
    """
    >>> read_card("Nhị Vạn", "card"), read_card("cuu sach", "card")
    ('2m', '9s')
    """
    return _CODES.get(text) or _read_name(text, field)


def read_cards(texts: list[str], field: str) -> list[str]:
    try:
        return [_CODES[text] for text in texts]
    except KeyError:
        return [read_card(text, field) for text in texts]


def _read_name(text: str, field: str) -> str:
    bare = plain(text, field)
    if (card := _SPELT.get(bare)) is None:
        raise Malformed(
            field, f"{text!r} is not a card; use a rank from 2 to 9 with m, c or s, or chichi"
        )
    if not bare.endswith("van"):
        return card
    myriads, cash, _ = SAME_RANK[card]
    for suited, suit in zip((myriads, cash), _VAN, strict=True):
        if squeezed(text, field).endswith(suit):
            return suited
    raise Malformed(
        field,
        f"{text!r} could be {CARD_NAMES[myriads]} or {CARD_NAMES[cash]}; "
        f"add the accent, or use {myriads} or {cash}",
    )


def copies_in(cards: Iterable[str]) -> dict[str, int]:
    """Of every card, so 0 for most. A `Counter` is slower to make and to read."""
    copies = _NO_COPIES.copy()
    for card in cards:
        copies[card] += 1
    return copies


def check_copies(cards: Iterable[str], field: str) -> None:
    """A deck must be able to supply them."""
    copies = copies_in(cards)
    if (count := max(copies.values())) > COPIES:
        card = max(copies, key=copies.__getitem__)
        raise Refusal(
            "fifth_copy",
            f"{card} appears {count} times, but a deck has only {COPIES}; check the cards",
            field=field,
        )
