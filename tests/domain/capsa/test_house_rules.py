"""2-4 scoring and table stakes, which are off unless a table asks."""

import msgspec
import pytest

from tests.domain.capsa.given import FOUL, edge, funded, places, points, scored, special, tembak

TWO_FOUR = {"overall_point": True, "tembak": "off"}


@pytest.mark.parametrize(
    ("rules", "hands", "won"),
    [
        (TWO_FOUR, edge("an", "binh"), 2),
        (TWO_FOUR, tembak("an", "binh"), 4),
        (TWO_FOUR, tembak("binh", "an"), -4),
        (TWO_FOUR, {"an": places(1, 1, 1), "binh": places(2, 1, 1)}, 2),
        (TWO_FOUR, {"an": places(1, 2, 1), "binh": places(2, 1, 1)}, 0),
        (TWO_FOUR, {"an": places(1, 1, 1), "binh": FOUL}, 4),
        (TWO_FOUR, {"an": special("dragon"), "binh": places(1, 1, 1)}, 13),
        # Rows decide it, and not their points.
        (TWO_FOUR, {"an": places(1, 1, 2), "binh": places(2, 2, 1, back="straight_flush")}, -2),
        ({"overall_point": True}, tembak("an", "binh"), 8),
        ({"overall_point": True, "tembak": "plus_three"}, tembak("an", "binh"), 7),
    ],
)
def test_the_overall_point_goes_to_whoever_wins_more_rows(rules, hands, won):
    assert points(rules, **hands) == {"an": won, "binh": -won}


def test_a_pair_shows_the_overall_point_only_where_it_is_played():
    [usual], [two_four] = (scored(rules, **edge("an", "binh")).pairs for rules in ({}, TWO_FOUR))
    assert "overall" not in msgspec.to_builtins(usual)
    assert two_four.overall == 1


def test_with_cap_wins_a_short_stack_wins_only_its_own_size_from_each():
    sitting = funded({"cap_wins": True}, an=2_000, binh=50_000, chi=50_000)
    hands = tembak("an", "binh") | {"chi": places(3, 3, 3)}

    ruling = sitting.post("showdown", hands=hands)

    assert ruling.result.net == {"an": 4_000, "binh": 4_000, "chi": -8_000}
    assert (ruling.result.shortfall, ruling.working.capped_wins) == (0, {"an": 2_000})
    # An amendment is capped by the stacks as they were before the round.
    assert sitting.post("amend_round", round=1, hands=hands).result.net == ruling.result.net


def test_a_player_whose_win_is_capped_loses_no_more_than_that_to_anyone():
    sitting = funded({"cap_wins": True}, an=2_000, binh=50_000, chi=50_000)
    hands = {"an": places(2, 2, 2), "binh": places(3, 3, 3), "chi": places(1, 1, 1)}
    assert sitting.post("showdown", hands=hands).result.net["an"] == 0


def test_cap_wins_changes_nothing_while_the_winners_have_the_stacks():
    capped, usual = (
        funded({"cap_wins": on}, an=50_000, binh=2_000).post("showdown", hands=tembak("an", "binh"))
        for on in (True, False)
    )
    assert capped == usual
