"""The special hands that the ledger can check against thirteen cards."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import product

from domain.capsa.cards import RANKS


def is_dragon(cards: list[str]) -> bool:
    return len({card[0] for card in cards}) == len(RANKS)


def is_six_pairs(cards: list[str]) -> bool:
    """Four of a kind counts as two pairs, and three of a kind as one."""
    return sum(count // 2 for count in Counter(card[0] for card in cards).values()) == 6


def is_three_flushes(cards: list[str]) -> bool:
    """Groups of 3, 5 and 5, each of one suit. A suit may repeat."""
    suits = sorted(Counter(card[1] for card in cards).values())
    return suits in ([3, 5, 5], [5, 8], [3, 10], [13])


def is_three_straights(cards: list[str]) -> bool:
    """Runs of 3, 5 and 5. The ace is high or low, and no run wraps around it."""
    return "".join(sorted(card[0] for card in cards)) in _three_runs()


@cache
def _three_runs() -> frozenset[str]:
    ladder = "A" + RANKS
    threes, fives = ([ladder[i : i + n] for i in range(len(ladder) - n + 1)] for n in (3, 5))
    return frozenset("".join(sorted(a + b + c)) for a, b, c in product(threes, fives, fives))


# Each test, and what it asks for. Any other special is the house's own, and taken on trust.
CHECKED: dict[str, tuple[Callable[[list[str]], bool], str]] = {
    "dragon": (is_dragon, "one card of each rank"),
    "six_pairs": (is_six_pairs, "six pairs"),
    "three_flushes": (is_three_flushes, "groups of 3, 5 and 5 cards, each of one suit"),
    "three_straights": (is_three_straights, "runs of 3, 5 and 5 cards"),
}
