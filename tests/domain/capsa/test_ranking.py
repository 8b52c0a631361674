"""Poker ranking, held against eval7 for every class of row."""

from collections import Counter
from itertools import combinations, combinations_with_replacement, pairwise

import eval7
import pytest

from domain.capsa.cards import DECK, RANKS, SUITS
from domain.capsa.ranking import is_foul, rank_row

ORACLE_CARDS = {card: eval7.Card(card) for card in DECK}
ORACLE_KINDS = {"Trips": "three_of_a_kind", "Quads": "four_of_a_kind"}


def classes(size):
    """One row for each set of ranks, and one more in a single suit where that is possible."""
    for ranks in combinations_with_replacement(RANKS, size):
        if max(Counter(ranks).values()) <= len(SUITS):
            yield [rank + SUITS[n % len(SUITS)] for n, rank in enumerate(ranks)]
    if size == 5:
        for n, ranks in enumerate(combinations(RANKS, size)):
            yield [rank + SUITS[n % len(SUITS)] for rank in ranks]


def oracle(row):
    return eval7.evaluate([ORACLE_CARDS[card] for card in row])


def strength(row, wheel="lowest"):
    return rank_row(row.split(), wheel).strength


@pytest.mark.parametrize(("size", "count"), [(3, 455), (5, 7_462)])
def test_every_class_of_row_has_the_kind_and_the_order_that_eval7_gives(size, count):
    rows = sorted(classes(size), key=oracle)
    assert len({oracle(row) for row in rows}) == len(rows) == count
    for row in rows:
        kind = eval7.handtype(oracle(row))
        assert rank_row(row).kind == ORACLE_KINDS.get(kind, kind.lower().replace(" ", "_")), row
    for weaker, stronger in pairwise(rows):
        assert rank_row(weaker).strength < rank_row(stronger).strength, (weaker, stronger)


def test_every_front_stands_against_every_middle_as_eval7_has_it():
    rows = sorted([*classes(3), *classes(5)], key=oracle)
    for weaker, stronger in pairwise(rows):
        assert rank_row(weaker).strength < rank_row(stronger).strength, (weaker, stronger)


def test_suits_never_break_a_tie():
    assert strength("As Ks 9s 5s 2s") == strength("2c 5c 9c Kc Ac")
    assert strength("Qs Qh 3d") == strength("Qd Qc 3s")


def test_straights_and_flushes_do_not_count_in_front():
    assert rank_row(["5s", "6s", "7s"]).kind == "high_card"


def test_no_straight_wraps_around_the_ace():
    assert rank_row(["Qs", "Kh", "Ad", "2c", "3s"]).kind == "high_card"


@pytest.mark.parametrize("last_suit", "sh", ids=["straight_flush", "straight"])
def test_the_wheel_is_the_lowest_straight_unless_the_house_puts_it_second(last_suit):
    wheel, six_high, king_high, ace_high = (
        "s ".join(ranks) + last_suit for ranks in ("A2345", "23456", "9TJQK", "TJQKA")
    )
    assert strength(wheel) < strength(six_high)
    second = "second_highest"
    assert strength(king_high, second) < strength(wheel, second) < strength(ace_high, second)


@pytest.mark.parametrize(
    ("front", "middle", "back", "foul"),
    [
        ("Qs Qh 9d", "Qd Qc 8s 5h 2d", "As Ah Ad 3c 4s", True),
        ("9s 9h Kd", "9d 9c Ks 3h 2d", "As Ah Ad 3c 4s", False),
        ("2s 3h 4d", "Ks Kh 8d 7c 5s", "Qs Qh Ad 9c 6s", True),
        ("2s 3h 4d", "Ks Kh 8d 7c 5s", "Kd Kc 8s 7h 5d", False),
    ],
    ids=["kickers count", "a missing card is lowest", "middle over back", "middle equals back"],
)
def test_a_hand_is_foul_unless_back_is_at_least_middle_and_middle_beats_front(
    front, middle, back, foul
):
    assert is_foul(strength(front), strength(middle), strength(back)) is foul
