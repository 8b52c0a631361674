"""Which thirteen cards bear out which special."""

import pytest

from tests.domain.capsa.given import FOUL, scored, special
from tests.domain.refused import refused


def by_ranks(ranks):
    return " ".join(rank + "shdc"[ranks[:n].count(rank)] for n, rank in enumerate(ranks))


def by_suits(*sizes):
    suits = zip("shdc", sizes, strict=False)
    return " ".join(rank + suit for suit, size in suits for rank in "23456789TJQKA"[:size])


@pytest.mark.parametrize(
    ("name", "held"),
    [
        ("dragon", by_ranks("23456789TJQKA")),
        ("six_pairs", by_ranks("2233445566778")),
        ("six_pairs", by_ranks("2222333344448")),
        ("six_pairs", by_ranks("2223344556677")),
        ("three_flushes", by_suits(3, 5, 5)),
        ("three_flushes", by_suits(8, 5)),
        ("three_flushes", by_suits(10, 3)),
        ("three_flushes", by_suits(13)),
        ("three_straights", by_ranks("234" + "23456" + "23456")),
        ("three_straights", by_ranks("A23" + "A2345" + "TJQKA")),
        ("three_straights", by_ranks("QKA" + "45678" + "6789T")),
    ],
)
def test_cards_that_bear_a_special_out(name, held):
    assert scored(an=special(name, held), binh=FOUL).specials == {"an": name}


@pytest.mark.parametrize(
    ("name", "held"),
    [
        ("dragon", by_ranks("23456789TJQKK")),
        ("six_pairs", by_ranks("2233445566789")),
        ("six_pairs", by_ranks("2223334455667")),
        ("three_flushes", by_suits(4, 4, 5)),
        ("three_flushes", by_suits(7, 6)),
        ("three_flushes", by_suits(5, 5, 2, 1)),
        ("three_straights", by_ranks("KA2" + "45678" + "45678")),
        ("three_straights", by_ranks("678" + "QKA23" + "6789T")),
        ("three_straights", by_ranks("2345" + "2345" + "9TJQK")),
    ],
)
def test_cards_that_do_not_are_refused_with_the_player_and_the_claim(name, held):
    with refused("impossible_hand", f"an claims {name}") as caught:
        scored(an=special(name, held), binh=FOUL)
    assert caught.value.field == "hands.an.special"
