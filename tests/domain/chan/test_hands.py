"""Which hands win, and which cước they hold."""

from collections import Counter
from functools import cache
from random import Random

import pytest

from domain.chan.cards import CARD_NAMES, DECK
from domain.chan.cuoc import CUOC_NAMES
from domain.chan.rules import ChanRules
from domain.chan.truth import cuoc_of, reported_cuoc
from domain.chan.waiting import Cards
from service.simulate.chan import winning_hand
from tests.domain.chan.given import cards, hand, scored
from tests.domain.refused import refused

# Black chắn, and cạ of which one card is red: on their own they make no cước.
THREE = "3c*2 4c*2 5c*2"
FOUR = f"{THREE} 6c*2"
FIVE = f"{FOUR} 6m*2"
SIX = f"{FIVE} 6s*2"
CA3 = "9c 9s 7m 7s 4m 4s"
CA4 = f"{CA3} 3m 3s"
PLAIN = f"{SIX} {CA3}"


def own(concealed, card, melds=""):
    return hand(concealed, card, melds, source="own_draw")


# For each cước: a hand that holds it, and one that just misses it.
HELD_AND_MISSED = {
    "xuong": (hand(f"{PLAIN} 2m", "2c"), own(f"{PLAIN} 2m", "2c")),
    "chi": (own(f"{PLAIN} 2m", "2c"), hand(f"{PLAIN} 2m", "2c")),
    "thien_u": (hand(f"{PLAIN} 2m*2"), hand(f"{PLAIN} 2m", "2m")),
    "thien_khai": (hand(f"{FOUR} 2s*4 {CA3} 2m", "2c"), hand(f"{FIVE} {CA3} 2s*3", "2s")),
    "chiu": (hand(f"{FOUR} {CA3} 2m", "2c", "2s*4"), hand(f"{FOUR} {CA3} 2m", "2c", "2s*2,2s*2")),
    "bon": (
        hand(f"{FOUR} {CA3} 2m", "2c", "2s*2,2s*2"),
        hand(f"{FOUR} {CA3} 2m 2s*2", "2c", "2s*2"),
    ),
    "chiu_u": (hand(f"{FIVE} {CA3} 2s*3", "2s"), hand(f"{FIVE} {CA3} 2s*3", "2c")),
    "u_bon": (hand(f"{FIVE} {CA3} 2s", "2s", "2s*2"), hand(f"{FIVE} {CA3} 2m", "2s", "2s*2")),
    "bach_thu": (hand(f"{FIVE} {CA4} 2m", "2m"), hand(f"{FIVE} {CA3} 2m 2c 2s", "2m")),
    "tom": (hand(f"{SIX} 3m 3s 7c 7s 9c 9s 2m", "2c"), hand(f"{SIX} 3m 3s 7m 7s 9c 9s 2m", "2c")),
    "leo": (
        hand(f"{FIVE} chichi*2 9m 9c 8s 8c 4m 4s 2m", "2c"),
        hand(f"{FIVE} chichi*2 9s 9c 8s 8c 4m 4s 2m", "2c"),
    ),
    "bach_thu_chi": (hand(f"{FIVE} {CA4} chichi", "chichi"), hand(f"{FIVE} {CA4} 2m", "2m")),
    "bach_dinh": (
        hand(f"{SIX} 9c*2 7m 7s 4m 4s 8c", "8c"),
        hand(f"{SIX} 9c*2 7m 7s 4m 4s 8c", "8m"),
    ),
    "tam_do": (
        hand(f"{FOUR} 8m*2 8s*2 9m*2 9s*2 4m 4s 2m", "2c"),
        hand(f"{FOUR} 8m*2 8s*2 9m*2 9s*2 4m 4s 8c", "8m"),
    ),
    "thap_thanh": (hand(f"{SIX} 7m*2 7s*2 9s*2 2m", "2m"), hand(f"{SIX} 7m*2 7s*2 9s*2 2m", "2c")),
    "kinh_tu_chi": (
        hand(f"{FIVE} chichi*4 7m 7s 4m 4s 8c", "8c"),
        hand(f"{FIVE} chichi*4 7m 7s 4m 4s 8c", "8s"),
    ),
    "hoa_roi_cua_phat": (
        own(f"{FIVE} {CA3} 2m", "2m", "5s 5m"),
        own(f"{FIVE} {CA3} 5s 5m 2m", "2m"),
    ),
    "ca_loi_san_dinh": (
        own(f"{FOUR} {CA4} 8m", "8m", "5m*2"),
        hand(f"{FOUR} {CA4} 8m", "8m", "5m*2"),
    ),
    "nha_lau_xe_hoi": (
        own(f"{THREE} 5m*2 4m*2 9c 9s 7m 7s 6m 6s 3m 3s 2m", "2m"),
        own(f"{THREE} 5m*2 9c 9s 7m 7s 6m 6s 3m 3s 2m", "2m", "4m*2"),
    ),
    "ngu_ong_bat_ca": (
        own(f"{THREE} chichi*2 5s*2 {CA4} 8m", "8m"),
        own(f"{THREE} chichi*2 5s*2 {CA4} 8s", "8s"),
    ),
}


@pytest.mark.parametrize("cuoc", [cuoc for cuoc in CUOC_NAMES if cuoc != "thong"])
def test_a_cuoc_is_held_by_its_hand_and_not_by_a_near_miss(cuoc):
    held, missed = HELD_AND_MISSED[cuoc]
    assert scored(hand=held).cuoc.count(cuoc) == 1
    assert cuoc not in scored(hand=missed).cuoc


def test_thong_comes_from_the_round_before_and_not_from_the_cards():
    plain = hand(f"{PLAIN} 2m", "2c")
    assert (scored(hand=plain, thong=True).cuoc, scored(hand=plain).cuoc) == (["thong"], ["xuong"])


@pytest.mark.parametrize(
    ("winning", "cuoc"),
    [
        (hand(f"{THREE} chichi*2 9m*2 8s*2 9s*2 4m 4s 7m 7s 2m", "2c"), "leo leo tam_do"),
        (hand(f"{PLAIN} 2m 2c"), "thien_u bach_thu"),
        (hand(f"{PLAIN} 2m*2"), "thien_u"),
        (hand(f"{FIVE} {CA4} chichi", "chichi"), "bach_thu_chi"),
        (hand(f"{FIVE} {CA3} 2s*3", "2s", source="discard"), "chiu_u"),
        (hand(f"{FIVE} {CA3} 2s*3", "2s", source="returned_to_own_door"), "chi chiu_u"),
        (
            own("3c*2 4c*2 5m*2 4m*2 9c 9s 7m 7s 6m 6s 3m 3s 2m", "2m", "5m*2"),
            "chi bach_thu hoa_roi_cua_phat nha_lau_xe_hoi",
        ),
    ],
)
def test_a_hand_holds_exactly_these(winning, cuoc):
    assert scored(hand=winning).cuoc == cuoc.split()


@pytest.mark.parametrize(
    ("concealed", "wins_on"),
    [
        (f"{FIVE} {CA4} 2m", "2m"),
        (f"{PLAIN} 2m", "2m 2c 2s"),
        (f"{FIVE} {CA3} 2m 2c 2s", "2m 2c 2s"),
        (f"{FIVE} {CA4} chichi", "chichi"),
        (f"{PLAIN} chichi", ""),
        (f"{FOUR} {CA4} 2m 2c 2s", ""),
        (f"{SIX} 9c 9s 7m 7s 4m 3m 2m", ""),
    ],
)
def test_what_a_hand_waits_on(concealed, wins_on):
    assert Cards.of(cards(concealed), []).winning_cards() == tuple(wins_on.split())


@pytest.mark.parametrize(
    ("laid_out", "code", "words"),
    [
        (hand(f"{FIVE} {CA4} 2m", "2c"), "not_a_win", "only on 2m"),
        (hand(f"{PLAIN} 2m", "2m", source="discard"), "not_a_win", "three other copies"),
        (hand(f"{FIVE} {CA4} 2m 2c"), "not_a_win", "six chắn"),
        (hand(PLAIN, "2m"), "invalid_hand", "19 cards"),
        (hand(f"{FIVE} {CA3} 2m", "2m", "2s 3s"), "invalid_hand", "2s 3s"),
        (hand(f"{FIVE} {CA3}", "2m", "2m*3"), "invalid_hand", "2m 2m 2m"),
        (hand(PLAIN, melds="2m*2"), "invalid_hand", "all 20"),
        (hand(f"{PLAIN} 2m*2") | {"source": "own_draw"}, "invalid_hand", "missing"),
        (hand(f"{FOUR} {CA3} 2m", "2m", "2m*4"), "fifth_copy", "2m"),
    ],
)
def test_a_hand_that_does_not_win_is_refused(laid_out, code, words):
    with refused(code, words):
        scored(hand=laid_out)


@cache
def most_chan(unpaired):
    """Over every way of splitting the cards into chắn and cạ. Negative if there is none."""
    if not unpaired:
        return 0
    first, *rest = unpaired
    splits = [
        (first == other) + most_chan((*rest[:n], *rest[n + 1 :]))
        for n, other in enumerate(rest)
        if first[0] == other[0]
    ]
    return max(splits, default=-100)


def near_wins(count):
    """Winning hands, with up to two concealed cards exchanged for any others."""
    rng = Random(1)
    for _ in range(count):
        won = winning_hand(rng)
        spare = list((Counter(DECK) - Counter(won.twenty())).elements())
        swapped = rng.sample(spare, rng.randrange(3))
        yield rng.sample(won.concealed, len(won.concealed) - len(swapped)) + swapped, won.melds


def test_the_win_test_agrees_with_trying_every_split():
    wins = 0
    for concealed, melds in near_wins(1_000):
        exposed = sum(one == other for one, other in melds)
        winning = Cards.of(concealed, melds).winning_cards()
        for card in CARD_NAMES:
            twenty = [*concealed, card]
            chan = exposed + most_chan(tuple(sorted(twenty)))
            # The one exception: a lone chi chi wins only as the sixth chắn.
            barred = card == "chichi" and chan > 6
            assert (card in winning) == (chan >= 6 and not barred), (concealed, melds, card)
            if not melds:
                assert Cards.of(twenty, []).is_thien_u() == (chan >= 6)
        wins += bool(winning)
    assert 300 < wins < 700


def test_no_list_that_a_real_hand_holds_is_refused_as_impossible():
    rng = Random(2)
    for _ in range(2_000):
        held = cuoc_of(winning_hand(rng), thong=rng.random() < 0.5)
        assert reported_cuoc(None, held, False, ChanRules()) == held
