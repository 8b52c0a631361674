"""Rules that are off unless a table asks."""

from random import Random

import msgspec
import pytest

from tests.domain.chan.given import (
    PLAYERS,
    cards,
    claim,
    hand,
    play,
    refereed,
    reported,
    scored,
    seated,
    settle,
)
from tests.domain.refused import refused

BOTH = {"cuoc": {"Địa ù": {}, "pha_thien": {}}}
OWN = {"cuoc": {"Tứ quý": {"diem": 6, "dich": 3}}}
# Six chắn, three cạ and a què: it wins on any nhị, with no cước.
WAITING = "3m*2 3c*2 4m*2 4c*2 5m*2 5c*2 6m 6c 7m 7s 9m 9c 2m"
LONE_CHI_CHI = WAITING.replace("2m", "chichi")
BIG = "chi thap_thanh bach_dinh"  # 20 points


def held_by(sitting, player):
    return sitting.post("u", player=player).claim.cuoc


def working(sitting):
    return sitting.log[-1][1].working


@pytest.mark.parametrize(
    ("rules", "moves", "held"),
    [
        (BOTH, "an discard 3s; binh draw 2c", ["chi", "dia_u"]),
        ({}, "an discard 3s; binh draw 2c", ["chi"]),
        (BOTH, "an discard 3s; binh draw 4s; binh pass; an draw 2c", ["xuong"]),
    ],
)
def test_dia_u_is_won_on_the_first_draw(rules, moves, held):
    sitting = refereed(rules, an="3s", binh=WAITING)
    play(sitting, moves)
    assert held_by(sitting, "binh") == held


@pytest.mark.parametrize(
    ("moves", "held"),
    [
        ("an discard 2m", ["chiu_u", "dia_u"]),
        ("an discard 3s; binh draw 4s; binh eat 4s 4s; binh discard 2m", ["chiu_u"]),
    ],
)
def test_a_discard_wins_dia_u_only_before_the_first_draw(moves, held):
    holder, other = ("2m 3s", "4s") if "draw" not in moves else ("3s", "4s 2m")
    sitting = refereed(BOTH, an=holder, binh=other, chi=WAITING.replace("5c*2", "2m*2"))
    play(sitting, moves)
    assert held_by(sitting, "chi") == held


def test_thien_u_is_not_dia_u():
    assert held_by(refereed(BOTH, an=f"{WAITING} 2m", binh=""), "an") == ["thien_u"]


def test_letting_a_dia_u_go_is_bo_u_where_only_it_reached_the_minimum():
    sitting = refereed(BOTH | {"min_points": 3}, an="3s", binh="", chi=WAITING)
    play(sitting, "an discard 3s; binh draw 2c; binh pass; chi draw 2s")
    assert sitting.post("u", player="chi").fault.fault == "bo_u"


@pytest.mark.parametrize(("rules", "points"), [(BOTH, 13), (BOTH | {"ga": True}, 18), ({}, 3)])
def test_pha_thien_is_won_from_a_deal_with_no_chan(rules, points):
    no_chan = "2m 2c 2s 3m 3c 3s 4m 4c 4s 5m 5c 5s 6m 6c 7m 7s 8m 8c 9m"
    sitting = refereed(rules, an="9c", binh=no_chan)
    play(sitting, "an discard 9c")
    for card, thrown in zip(cards("2m 2c 2s 3m 3c 4m"), cards("9m 8m 7m 6m 6c 7s"), strict=True):
        play(sitting, f"binh draw {card}; binh eat {card} {card}; binh discard {thrown}")
        play(sitting, "an draw 6s; an pass" if card[0] == "2" else "an draw 7c; an pass")
    play(sitting, "binh draw 3s; binh eat 3s 3s; binh discard 8c; an draw 9s; an pass")
    play(sitting, "binh draw 5m")
    held = held_by(sitting, "binh")
    sitting.post("xuong", player="binh", cuoc=held)

    assert [cuoc for cuoc in held if cuoc != "bach_dinh"] == ["chi", "pha_thien"][: 1 + bool(rules)]
    assert scored([c for c in held if c != "bach_dinh"], rules=rules).points == points
    assert settle(sitting).outcome == "win"


def test_the_two_take_other_values_like_any_cuoc():
    assert scored(["Địa ù", "tom"], rules=BOTH).points == 5
    assert scored(["Phá thiên"], rules={"cuoc": {"pha_thien": {"diem": 15}}}).points == 15


@pytest.mark.parametrize("name", ["dia_u", "Phá thiên", "Tứ quý"])
def test_a_table_that_did_not_ask_refuses_them(name):
    sitting = reported()
    with refused("invalid_request"):
        sitting.post("u", player="an", cuoc=[name])
    sitting.post("u", player="an", cuoc=[])
    with refused("invalid_request"):
        sitting.post("xuong", player="an", cuoc=[name])


@pytest.mark.parametrize("listed", ["dia_u thien_u", "pha_thien chiu", "dia_u dia_u"])
def test_no_hand_holds_some_lists_of_them(listed):
    with refused("impossible_cuoc"):
        claim(reported(**BOTH), "an", listed)


def test_a_rooms_own_cuoc_is_believed_in_a_reported_round():
    sitting = reported(**OWN)
    sitting.post("u", player="an", cuoc=["TỨ QUÝ", "tu_quy", "tôm"])
    sitting.post("xuong", player="an", cuoc=["Đôi tứ quý", "tom"])
    result = settle(sitting)
    assert (result.outcome, result.called, result.points) == (
        "win",
        ["tu_quy", "tu_quy", "tom"],
        10,
    )
    assert claim(reported(**OWN), "an", "tom", "tom tu_quy").outcome == "wrong_call"


def test_a_hand_may_come_with_the_cuoc_that_its_cards_cannot_show():
    won = hand(WAITING, "2c")
    assert scored(["tu_quy"], hand=won, cuoc=["tu_quy"], rules=OWN).right
    assert reported(**BOTH).post("u", player="an", hand=won, cuoc=["dia_u"]).claim.cuoc == ["dia_u"]
    with refused("impossible_cuoc", "concealed chắn"):
        scored(hand=won, cuoc=["pha_thien"], rules=BOTH)
    with pytest.raises(msgspec.ValidationError, match="both cuoc and hand"):
        scored(hand=won, cuoc=["tu_quy", "tom"], rules=OWN)


def test_the_referee_does_not_fine_a_call_that_it_cannot_judge():
    sitting = refereed(OWN, an="3s", binh=WAITING)
    play(sitting, "an discard 3s; binh draw 2c; binh u")
    with refused("refereed", "tu_quy"):
        sitting.post("xuong", player="binh", cuoc=["chi", "tu_quy"])


def test_with_wide_chi_chi_a_lone_one_wins_on_its_twin_but_is_not_bach_thu():
    usual, wide = (
        refereed({"wide_chi_chi": on}, an="3s", binh=LONE_CHI_CHI) for on in (False, True)
    )
    with refused("not_a_win"):
        play(usual, "an discard 3s; binh draw chichi; binh u")

    assert play(wide, "an discard 3s; binh draw chichi; binh u").claim.cuoc == ["chi"]
    settle(wide)
    assert working(wide).wide_chi_chi
    assert scored(hand=hand(LONE_CHI_CHI, "chichi"), rules={"wide_chi_chi": True}).cuoc == ["xuong"]


@pytest.mark.parametrize(
    ("on", "called", "fee"), [(True, "leo", 750), (False, "leo", 0), (False, "tom", 600)]
)
def test_the_fee_on_penalties_can_be_turned_off(on, called, fee):
    sitting = reported(fees=None, fee_on_penalties=on)
    assert claim(sitting, "an", "tom", called).fee == fee
    assert working(sitting).fee_waived == (fee == 0)
    assert sitting.table.rules.waives_fees != on


def short(*players, **rules):
    return reported(stacks=dict.fromkeys(players, 15_000), cap_wins=True, **rules)


def test_with_cap_wins_a_short_stack_wins_only_its_own_size_from_each():
    sitting = short("an")
    result = claim(sitting, "an", BIG)
    assert result.net == {"an": 45_000, "binh": -15_000, "chi": -15_000, "dung": -15_000}
    assert (result.shortfall, working(sitting).capped_wins) == (0, {"an": 15_000})
    assert claim(reported(stacks={"an": 15_000}), "an", BIG).net["an"] == 60_000


def test_cap_wins_holds_against_a_bao_player_too():
    sitting = short("an")
    sitting.post("penalty", player="binh", fault="u_lao")
    result = claim(sitting, "an", "bach_dinh")
    assert result.net == {"an": 21_000, "binh": -15_000, "chi": -3_000, "dung": -3_000}
    assert (result.shortfall, working(sitting).capped_wins) == (0, {"an": 15_000})


def test_cap_wins_holds_for_a_penalty():
    result = claim(short("binh"), "an", "tom", BIG)
    assert result.net == {"an": -55_000, "binh": 15_000, "chi": 20_000, "dung": 20_000}


def test_a_score_only_table_has_no_stack_to_cap_by():
    assert claim(reported(score_only=True, cap_wins=True), "an", BIG).net["an"] == 60_000


def test_a_table_that_asks_for_none_stores_no_trace_of_them_in_its_rulings():
    sitting = seated()
    sitting.post("deal")
    claim(sitting, "an", "tom")
    stored = msgspec.to_builtins(working(sitting))
    assert set(stored) == {"due", "stacks", "count", "claim_seq"}


def test_whatever_the_stacks_nobody_wins_more_from_one_player_than_their_own():
    rng = Random(4)
    for _ in range(300):
        stacks = {player: rng.choice([0, 1, 999, 7_001, 25_000, 90_000]) for player in PLAYERS}
        sitting = reported(stacks=stacks, cap_wins=True, kick_multiple=0)
        for player in rng.sample(PLAYERS[1:], rng.randrange(4)):
            sitting.post("penalty", player=player, fault="u_lao")
        net = claim(sitting, "an", rng.choice(["tom", BIG]), rng.choice([None, BIG])).net
        assert sum(net.values()) == 0
        for player in PLAYERS[1:]:
            assert abs(net[player]) <= min(stacks[player], stacks["an"])
