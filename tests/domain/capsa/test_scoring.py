"""Points, pair by pair."""

import pytest

from tests.domain.capsa.given import FOUL, cards, edge, places, points, scored, special, tembak

PLAIN = cards("2h 3d 5c / 6h 6d 7c 8h 9d / Th Td Jc Qh Kd")
BIG = cards("Ah Ad Ac / 4s 4h 4d 4c 2c / 9s Ts Js Qs Ks")
SEMUA = {"tembak_semua": True}


def test_two_rows_won_and_one_lost_is_one_point():
    assert points(**edge("an", "binh")) == {"an": 1, "binh": -1}


def test_all_three_rows_won_is_six_points():
    assert points(**tembak("an", "binh")) == {"an": 6, "binh": -6}


def test_a_players_points_are_the_sum_of_their_pairs():
    score = scored(an=places(1, 1, 2), binh=places(2, 2, 1), chi=places(3, 3, 3))
    assert [(pair.players, pair.rows, pair.tembak, pair.points) for pair in score.pairs] == [
        (("an", "binh"), [1, 1, -1], None, 1),
        (("an", "chi"), [1, 1, 1], "an", 6),
        (("binh", "chi"), [1, 1, 1], "binh", 6),
    ]
    assert score.points == {"an": 7, "binh": 5, "chi": -12}


def test_a_tied_row_is_worth_nothing_and_spoils_the_tembak():
    assert points(an=places(1, 1, 1, front="three_of_a_kind"), binh=places(1, 2, 2))["an"] == 2


def test_only_the_order_of_places_matters():
    assert points(an=places(2, 3, 40), binh=places(9, 4, 7)) == points(**edge("an", "binh"))


@pytest.mark.parametrize(
    ("row", "kind", "worth"),
    [
        ("front", "three_of_a_kind", 3),
        ("middle", "full_house", 2),
        ("middle", "four_of_a_kind", 8),
        ("back", "four_of_a_kind", 4),
        ("middle", "straight_flush", 10),
        ("back", "straight_flush", 5),
    ],
)
def test_a_row_won_with_a_bonus_hand_is_worth_the_bonus(row, kind, worth):
    beaten = {"places": {"front": 1, "middle": 1, "back": 1, row: 2}}
    assert points(an=places(1, 1, 1, **{row: kind}), binh=beaten)["an"] == worth


def test_a_bonus_hand_that_loses_its_row_earns_nothing():
    assert points(an=places(2, 1, 1, front="three_of_a_kind"), binh=places(1, 1, 1))["an"] == -1


@pytest.mark.parametrize(("rule", "won"), [("double", 32), ("plus_three", 19), ("off", 16)])
def test_tembak_counts_on_top_of_the_bonuses(rule, won):
    assert points({"tembak": rule}, an=BIG, binh=PLAIN)["an"] == won
    assert points({"tembak": rule}, binh=PLAIN, an=BIG)["an"] == won


def test_a_bonus_is_for_that_exact_hand_and_not_a_better_one():
    rules = {"tembak": "off", "bonuses": {"four_of_a_kind": None}}
    assert scored(rules, an=BIG, binh=PLAIN).pairs[0].rows == [3, 1, 5]


def test_the_house_may_add_a_bonus():
    rules = {"bonuses": {"pair": {"middle": 2}}}
    assert scored(rules, an=PLAIN, binh=FOUL).pairs[0].rows == [1, 2, 1]


def test_a_row_worth_nothing_still_counts_towards_a_tembak():
    rules = {"bonuses": {"high_card": {"front": 0}}}
    assert points(rules, an=PLAIN, binh=FOUL)["an"] == 4


def test_a_foul_loses_all_three_rows_with_their_bonuses():
    assert points(an=BIG, binh=FOUL)["an"] == 32
    assert points({"foul_is_tembak": False}, an=BIG, binh=FOUL)["an"] == 16


def test_the_ledger_finds_a_foul_in_the_cards():
    score = scored(an=BIG | {"middle": BIG["back"], "back": BIG["middle"]}, binh=PLAIN)
    assert (score.fouls, score.points["an"]) == (["an"], -6)


def test_two_fouls_give_nothing():
    assert points(an=FOUL, binh=FOUL) == {"an": 0, "binh": 0}


def test_tembak_semua_is_off_unless_the_house_turns_it_on():
    hands = {"an": places(1, 1, 1), "binh": places(2, 2, 2), "chi": places(3, 3, 3)}
    assert points(**hands) == {"an": 12, "binh": 0, "chi": -12}
    assert points(SEMUA, **hands) == {"an": 24, "binh": -6, "chi": -18}
    house = SEMUA | {"tembak": "plus_three", "tembak_semua_multiplier": 3}
    assert points(house, **hands) == {"an": 36, "binh": -12, "chi": -24}


def test_tembak_semua_needs_two_opponents():
    assert points(SEMUA, **tembak("an", "binh"))["an"] == 6


@pytest.mark.parametrize(
    ("fourth", "won"), [(places(1, 2, 2), 14), (special("six_pairs"), 9), (FOUL, 36)]
)
def test_tembak_semua_needs_a_tembak_over_every_opponent(fourth, won):
    assert points(SEMUA, **tembak("an", "binh"), chi=FOUL, dung=fourth)["an"] == won


@pytest.mark.parametrize(
    ("name", "worth"),
    [("dragon", 13), ("six_pairs", 3), ("three_flushes", 3), ("three_straights", 3)],
)
def test_a_special_collects_its_points_from_everyone_with_no_tembak(name, worth):
    assert points(SEMUA, an=special(name), binh=BIG, chi=FOUL)["an"] == 2 * worth


def test_the_higher_special_collects_in_full_and_equal_values_give_nothing():
    hands = {"an": special("six_pairs"), "binh": special("three_flushes"), "chi": special("dragon")}
    assert points(**hands) == {"an": -13, "binh": -13, "chi": 26}


def test_a_special_is_claimed_and_never_assumed():
    dragon = cards("2s 3h 4d / 5c 6s 7h 8d 9c / Ts Jh Qd Kc As")
    assert points(an=dragon, binh=FOUL)["an"] == 6


def test_a_special_of_the_houses_own_is_taken_on_trust():
    black = special("all_red", "2s 3s 4s 5s 6s 7s 8s 9s Ts Js Qs Ks 2c")
    assert points({"specials": {"all_red": 5}}, an=black, binh=FOUL)["an"] == 5


def test_the_wheel_rule_decides_between_straights():
    hands = {
        "an": cards("7s 8h Td / Js Jh 9d 8c 7d / As 2h 3d 4c 5s"),
        "binh": cards("7h 8d Tc / Jd Jc 9s 8s 7c / 2s 3h 4d 5c 6s"),
    }
    assert points(**hands)["an"] == -1
    assert points({"wheel": "second_highest"}, **hands)["an"] == 1
