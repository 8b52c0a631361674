"""Deals, showdowns and voids, and the money that a round moves."""

from domain.ledger.entries import Tally
from tests.domain.capsa.given import FOUL, edge, flat_fee, funded, places, special, tembak
from tests.domain.refused import refused


def test_a_point_is_worth_the_stake():
    table = funded(an=10_000, binh=10_000)
    result = table.post("showdown", hands=tembak("an", "binh")).result
    assert (result.round, result.outcome, result.fee, result.shortfall) == (1, "scored", 0, 0)
    assert result.net == table.standings == {"an": 6_000, "binh": -6_000}
    assert table.table.stacks == {"an": 16_000, "binh": 4_000}


def test_points_are_netted_before_any_cap_or_fee():
    table = funded(flat_fee(1_000), an=20_000, binh=1_000, chi=20_000)
    hands = tembak("an", "binh") | {"chi": places(3, 3, 3)}
    result = table.post("showdown", hands=hands).result
    assert result.net == {"an": 10_800, "binh": 0, "chi": -12_000}
    assert (result.fee, result.shortfall) == (1_200, 0)


def test_winners_share_what_a_short_loser_can_pay_in_proportion_to_their_points():
    table = funded(binh=5_000, an=5_000, chi=1_001)
    result = table.post("showdown", hands=edge("an", "binh") | {"chi": FOUL}).result
    assert result.points == {"an": 7, "binh": 5, "chi": -12}
    # 583.9 and 417.1 round down, and the unit left over goes to the lower seat.
    assert result.net == {"an": 583, "binh": 418, "chi": -1_001}
    assert (result.shortfall, result.kicked) == (10_999, ["chi"])


def test_with_no_deal_a_showdown_is_for_any_two_or_more_seated_players():
    table = funded(an=9_000, binh=9_000, chi=9_000)
    assert table.post("showdown", hands=edge("an", "chi")).result.net.keys() == {"an", "chi"}
    with refused("not_seated", "dung"):
        table.post("showdown", hands=edge("an", "dung"))
    with refused("wrong_players", "two players"):
        table.post("showdown", hands={"an": FOUL})


def test_after_a_deal_a_showdown_is_for_exactly_those_dealt_in():
    table = funded(an=9_000, binh=9_000, chi=9_000)
    table.post("deal", players=["binh", "an"])
    with refused("wrong_players", "binh has no hand"):
        table.post("showdown", hands={"an": FOUL})
    with refused("wrong_players", "chi is not in the round"):
        table.post("showdown", hands=edge("an", "binh") | {"chi": FOUL})


def test_a_deal_names_each_player_once_and_waits_for_the_last_round_to_end():
    table = funded(an=9_000, binh=9_000)
    with refused("wrong_players", "named twice"):
        table.post("deal", players=["an", "binh", "an"])
    table.post("deal")
    with refused("round_in_progress"):
        table.post("deal")


def test_a_voided_deal_takes_no_round_number_and_its_leavers_go():
    table = funded(an=9_000, binh=9_000, chi=9_000)
    with refused("no_round"):
        table.post("void", reason="misdeal")
    table.post("deal")
    table.post("leave", player="chi")
    ruling = table.post("void", reason="misdeal")
    assert (ruling.result, ruling.gone, ruling.flags) == (None, ["chi"], ["void"])
    assert table.post("showdown", hands=edge("an", "binh")).result.round == 1


def test_stats_count_a_win_for_the_top_score_with_specials_and_fouls():
    table = funded(an=50_000, binh=50_000, chi=50_000)
    hands = {"an": special("six_pairs"), "binh": places(1, 1, 1), "chi": FOUL}
    assert table.post("showdown", hands=hands).result.tallies() == [
        Tally("an", 1, 1, 6, 6_000, ["six_pairs"], []),
        Tally("binh", 1, 0, 3, 3_000, [], []),
        Tally("chi", 1, 0, -9, -9_000, [], ["foul"]),
    ]


def test_nobody_wins_a_round_in_which_nobody_scores():
    result = funded(an=9_000, binh=9_000).post("showdown", hands={"an": FOUL, "binh": FOUL}).result
    assert [tally.wins for tally in result.tallies()] == [0, 0]
