"""Poker ranking, on one scale for rows of three and of five cards."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from domain.capsa.cards import RANKS

ROWS = {"front": 3, "middle": 5, "back": 5}

# Weakest first.
KINDS = (
    "high_card",
    "pair",
    "two_pair",
    "three_of_a_kind",
    "straight",
    "flush",
    "full_house",
    "four_of_a_kind",
    "straight_flush",
)
FRONT_KINDS = ("high_card", "pair", "three_of_a_kind")

_WHEEL = [14, 5, 4, 3, 2]
_KIND_BY_SETS: dict[tuple[int, ...], str] = {
    (): "high_card",
    (2,): "pair",
    (2, 2): "two_pair",
    (3,): "three_of_a_kind",
    (3, 2): "full_house",
    (4,): "four_of_a_kind",
}


class Ranking(NamedTuple):
    # The greater wins. Suits never break a tie.
    strength: int
    kind: str


def rank_row(cards: Iterable[str], wheel: str = "lowest") -> Ranking:
    """Three or five different cards."""
    row = "".join(cards)
    return _rank("".join(sorted(row[::2])), row.count(row[1]) == 5, wheel)


def is_foul(front: int, middle: int, back: int) -> bool:
    return not back >= middle > front


@cache  # There are only 7,917 different rows once suits are set aside.
def _rank(ranks: str, flush: bool, wheel: str) -> Ranking:
    counts = Counter(RANKS.index(rank) + 2 for rank in ranks)
    # The order in which two rows of a kind are compared: sets, then kickers, high to low.
    values = sorted(counts, key=lambda value: (counts[value], value), reverse=True)
    straight = len(values) == 5 and (values[0] - values[4] == 4 or values == _WHEEL)
    if straight:
        kind = "straight_flush" if flush else "straight"
    elif flush:
        kind = "flush"
    else:
        kind = _KIND_BY_SETS[tuple(counts[value] for value in values if counts[value] > 1)]
    # Led by its ace, the wheel already falls between A-K-Q-J-T and K-Q-J-T-9.
    if values == _WHEEL and wheel == "lowest":
        values = [5, 4, 3, 2, 1]
    strength = KINDS.index(kind)
    # A missing kicker counts as 0: the lowest.
    for value in [*values, 0, 0, 0, 0][:5]:
        strength = strength * 16 + value
    return Ranking(strength, kind)
