"""How a round ends, and who pays whom."""

import pytest

from tests.domain.chan.given import claim, hand, play, reported, seated, settle
from tests.domain.refused import refused

PLAIN = hand("4c*2 5c*2 6c*2 6m*2 6s*2 7c*2 7m 7s 4m 4s 9c 9s 2m", "2c")


def net(result):
    """In points, by seat."""
    return [amount / 1_000 for amount in result.net.values()]


def at(seconds):
    return f"2026-01-01T20:{seconds // 60:02}:{seconds % 60:02}+07:00"


@pytest.mark.parametrize(
    ("rules", "fault", "held", "called", "outcome", "points"),
    [
        ({}, None, "leo tom", "leo tom", "win", 6),
        ({}, None, "leo tom", "tom", "win", 4),
        ({}, "an_treo_tranh", "leo", "leo", "no_pay", 0),
        ({}, "an_treo_tranh", "tom", "leo", "wrong_call", 5),
        ({}, None, "bach_thu tom", "tom", "wrong_call", 4),
        ({}, "bo_u", "tom", "leo", "bo_u", 12),
        ({}, "an_chon_ca", "tom", "leo", "u_bao", 12),
        ({"ga": True}, "bo_u", "tom", "tom", "bo_u", 17),
        ({"ga": True, "penalty_points": 10}, "bo_u", "tom", "tom", "bo_u", 10),
        ({"cuoc": {"leo": {"dich": 3}}}, "bo_u", "tom", "tom", "bo_u", 14),
        ({"min_points": 3}, "an_chon_ca", "xuong", "leo", "under_minimum", 12),
        ({"min_points": 3}, None, "chi", "chi", "win", 3),
        ({"min_points": 4}, None, "chi tom", "chi", "under_minimum", 12),
        ({"min_points": 6, "ga": True}, None, "chi bach_thu", "chi bach_thu", "under_minimum", 17),
    ],
)
def test_the_outcome_is_the_first_that_applies(rules, fault, held, called, outcome, points):
    table = reported(**rules)
    if fault:
        table.post("penalty", player="an", fault=fault)
    result = claim(table, "an", held, called)
    each = points if outcome == "win" else -points
    assert (result.outcome, result.points) == (outcome, points)
    assert net(result) == [3 * each, -each, -each, -each]


def test_with_no_u_the_round_is_a_draw():
    result = settle(reported())
    assert (result.outcome, result.claimant, result.called, result.points) == ("draw", None, [], 0)


def test_a_hidden_fault_costs_a_loser_nothing():
    table = reported()
    table.post("penalty", player="binh", fault="an_chon_ca")
    assert table.table.bao == []
    result = claim(table, "an", "tom")
    assert (net(result), result.faults) == ([12, -4, -4, -4], {"binh": "an_chon_ca"})


def test_a_winner_made_bao_after_the_claim_pays_the_penalty():
    table = reported()
    table.post("u", player="an", cuoc=["tom"])
    table.post("penalty", player="an", fault="u_lao")
    assert settle(table).outcome == "u_bao"


@pytest.mark.parametrize(
    ("bao", "stacks", "paid", "shortfall"),
    [
        (["binh"], {}, [60, -60, 0, 0], 0),
        (["binh", "dung"], {}, [60, -30, 0, -30], 0),
        (["binh"], {"binh": 30_000}, [60, -30, -15, -15], 0),
        (["binh"], {"binh": 16_000}, [56, -16, -20, -20], 4_000),
        (["binh"], {"binh": 24_000, "chi": 15_000}, [57, -24, -15, -18], 3_000),
        (["binh", "chi", "dung"], {"chi": 15_000}, [55, -20, -15, -20], 5_000),
        ([], {"chi": 15_000}, [55, -20, -15, -20], 5_000),
    ],
)
def test_bao_players_pay_for_the_table_and_what_they_cannot_falls_back_once(
    bao, stacks, paid, shortfall
):
    table = reported(stacks=stacks)
    for player in bao:
        table.post("penalty", player=player, fault="danh_doi_chan")
    assert table.table.bao == bao
    result = claim(table, "an", "chi thap_thanh bach_dinh")
    assert (net(result), result.shortfall, table.table.bao) == (paid, shortfall, [])


def test_a_claimant_who_cannot_pay_the_penalty_pays_equal_shares_and_is_kicked():
    result = claim(reported(stacks={"binh": 20_000}, min_points=3), "binh", "xuong")
    assert result.net == {"an": 6_667, "binh": -20_000, "chi": 6_667, "dung": 6_666}
    assert (result.shortfall, result.kicked) == (16_000, ["binh"])


def test_under_15_times_the_stake_is_kicked_and_exactly_15_stays():
    table = reported(stacks={"binh": 17_000, "chi": 16_999})
    assert claim(table, "an", "xuong").kicked == ["chi"]


@pytest.mark.parametrize(("stake", "fee"), [(99_999, 9_999), (100_000, 6_000)])
def test_the_fee_is_five_percent_below_100k_and_three_from_there(stake, fee):
    result = claim(reported(2, stake=stake, fees=None), "an", "xuong")
    assert (result.fee, result.net["an"]) == (fee, 2 * stake - fee)


def test_a_score_only_table_has_no_cap_fee_or_kick():
    result = claim(reported(score_only=True, fees=None), "an", "nha_lau_xe_hoi")
    assert (net(result), result.kicked) == ([90, -30, -30, -30], [])


def test_a_leaver_stays_liable_and_goes_when_the_round_ends():
    table = reported(3)
    play(table, "binh leave; dung join")
    assert claim(table, "an", "tom").net == {"an": 8_000, "binh": -4_000, "chi": -4_000}
    assert list(table.table.seats) == ["an", "chi", "dung"]


@pytest.mark.parametrize(
    ("between", "seconds", "auto_call"),
    [
        ("binh disconnect", 60, None),
        ("binh disconnect", 61, "timeout"),
        ("an disconnect", 1, "absent"),
        ("an leave", 61, "absent"),
    ],
)
def test_a_late_or_absent_winner_calls_xuong(between, seconds, auto_call):
    table = reported()
    play(table, "an disconnect")
    table.post("u", player="an", cuoc=["bach_thu"], at=at(0))
    play(table, between)
    table.post("xuong", player="an", cuoc=["bach_thu"], at=at(seconds))
    with refused("already_called"):
        table.post("xuong", player="an", cuoc=["bach_thu"])
    play(table, "an disconnect")
    result = settle(table)
    assert (result.outcome, result.auto_call) == ("win", auto_call)
    assert (result.called, result.points) == ((["xuong"], 2) if auto_call else (["bach_thu"], 4))


@pytest.mark.parametrize(("held", "outcome"), [("tom", "win"), ("chi", "under_minimum")])
def test_with_no_call_only_the_hand_is_held_against_the_minimum(held, outcome):
    table = reported(min_points=4)
    table.post("u", player="an", cuoc=[held])
    result = settle(table)
    assert (result.outcome, result.auto_call) == (outcome, "timeout")


def test_the_winners_first_call_after_the_settlement_changes_nothing():
    table = reported()
    table.post("u", player="an", cuoc=["tom"])
    settle(table)
    with refused("no_round"):
        table.post("xuong", player="binh", cuoc=[])
    assert table.post("xuong", player="an", cuoc=["tom"]) is None
    with refused("no_round"):
        table.post("xuong", player="an", cuoc=["tom"])


def void_round(table):
    table.post("deal")
    table.post("void", reason="misdeal")


def drawn_round(table):
    table.post("deal")
    settle(table)


@pytest.mark.parametrize(
    ("fault", "between", "thong"),
    [
        (None, lambda table: None, True),
        ("an_treo_tranh", lambda table: None, True),
        ("bo_u", lambda table: None, False),
        (None, void_round, True),
        (None, drawn_round, False),
        (None, lambda table: play(table, "an leave; an join"), False),
    ],
)
def test_thong_is_held_by_the_last_rounds_winner_who_has_stayed(fault, between, thong):
    table = reported()
    if fault:
        table.post("penalty", player="an", fault=fault)
    claim(table, "an", "xuong")
    between(table)
    table.post("deal")
    play(table, "an leave")
    assert table.post("u", player="an", hand=PLAIN).claim.cuoc == ["thong" if thong else "xuong"]


@pytest.mark.parametrize(
    ("expect", "mismatch"),
    [
        (None, False),
        ({"an": 2_000, "binh": -2_000, "em": 0}, False),
        ({"an": 2_000}, True),
        ({"an": 2_000, "binh": -2_000, "em": 1}, True),
    ],
)
def test_the_ledgers_amounts_stand_whatever_was_expected(expect, mismatch):
    table = reported(2)
    table.post("u", player="an", cuoc=[])
    ruling = table.post("round_result", expect=expect)
    assert (net(ruling.result), ruling.result.mismatch) == ([2, -2], mismatch)
    assert ruling.flags == ["mismatch"] * mismatch


def test_a_round_feeds_its_players_stats_unless_it_is_void():
    table = reported(3)
    table.post("penalty", player="chi", fault="bo_u")
    tallies = claim(table, "an", "tom").tallies()
    assert [(t.player, t.wins, t.points, t.net, t.cuoc, t.faults) for t in tallies] == [
        ("an", 1, 8, 8_000, ["tom"], []),
        ("binh", 0, -4, -4_000, [], []),
        ("chi", 0, -4, -4_000, [], ["bo_u"]),
    ]
    table.post("deal")
    assert table.post("void", reason="misdeal").result.tallies() == []


@pytest.mark.parametrize(
    ("event", "fields", "code"),
    [
        ("deal", {}, "round_in_progress"),
        ("u", {"player": "an"}, "reported"),
        ("u", {"player": "an", "cuoc": [], "on": 6}, "reported"),
        ("u", {"player": "binh", "cuoc": []}, "player_is_bao"),
        ("eat", {"player": "binh", "card": "2m", "with": "2m"}, "player_is_bao"),
        ("eat", {"player": "an", "card": "2m", "with": "chichi"}, "not_a_meld"),
        ("chiu", {"player": "an", "card": "2m"}, "wrong_card"),
        ("chiu", {"player": "an", "card": "2m", "from": "an"}, "wrong_card"),
        ("chiu", {"player": "an", "card": "2m", "from": "em"}, "not_in_round"),
        ("xuong", {"player": "an", "cuoc": []}, "no_claim"),
        ("disconnect", {"player": "em"}, "not_seated"),
    ],
)
def test_a_reported_round_refuses_what_cannot_have_happened(event, fields, code):
    table = reported()
    table.post("penalty", player="binh", fault="u_lao")
    with refused(code):
        table.post(event, **fields)


def test_a_reported_round_has_one_claim():
    table = reported()
    table.post("u", player="an", cuoc=[])
    with refused("already_claimed", "an"):
        table.post("u", player="binh", cuoc=[])


@pytest.mark.parametrize("event", ["round_result", "void", "stop_refereeing"])
def test_there_is_nothing_to_end_between_rounds(event):
    with refused("no_round"):
        seated().post(event, **{} if event == "round_result" else {"reason": "why"})
