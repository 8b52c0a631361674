"""Ù in a refereed round: on which card, who has priority, and bỏ ù."""

import pytest

from tests.domain.chan.given import claim, play, pot, refereed, settle
from tests.domain.refused import refused

# Each is 18 cards with no cước: six chắn and three cạ, or five and three with room for a chíu ù.
ONE = "4c*2 5c*2 6c*2 6m*2 6s*2 7c*2 7m 7s 4m 4s 9c 9s"
OTHER = "4m*2 5m*2 5s*2 7m*2 7s*2 8c*2 6m 6s 4c 4s 9c 9m"
SHORT = OTHER.removeprefix("4m*2 ")


def waiting(rules=None, /, **held):
    """An has dealt and thrown a 3m, at seq 7. Chi is waiting on any nhị."""
    table = refereed(rules, **{"an": "3m", "binh": "", "chi": f"{ONE} 2m", "dung": ""} | held)
    play(table, "an discard 3m")
    return table


def winner(table):
    return settle(table).claimant


def test_the_ledger_finds_the_hand_and_its_cuoc():
    table = waiting()
    found = play(table, "binh draw 3c; binh pass; chi draw 2s; chi u").claim
    assert (found.on, found.hand.card, found.hand.source) == (10, "2s", "own_draw")
    table.post("xuong", player="chi", cuoc=["chi"])
    ruling = table.post("round_result")
    assert (ruling.result.outcome, ruling.result.cuoc) == ("win", ["chi"])
    assert (ruling.result.net["chi"], ruling.working.claim_seq) == (9_000, 11)


def test_thien_u_is_claimed_on_the_deal():
    table = refereed(an=f"{ONE} 2m*2", binh="")
    with refused("not_a_win"):
        play(table, "binh u")
    assert play(table, "an u").claim.cuoc == ["thien_u"]


def test_a_claim_on_a_card_that_does_not_win_is_refused():
    with refused("not_a_win", "seq 8", "binh's turn"):
        play(waiting(), "binh draw 3c; chi u")


def test_a_discard_wins_only_as_a_chiu_u_which_feeds_no_pot():
    table = waiting(binh="3m 2s", dung=f"{SHORT} 2s*3")
    with refused("not_a_win"):
        play(table, "binh eat 3m 3m; binh discard 2s; chi u")
    assert play(table, "dung u").claim.cuoc == ["chiu_u"]
    assert pot(table) == {}


def test_nobody_wins_on_their_own_discard():
    with refused("not_a_win"):
        play(refereed(an=f"{SHORT} 2s*4", binh=""), "an discard 2s; an u")


def test_a_card_returned_to_ones_own_door_is_chi():
    table = refereed(an=f"{SHORT} 2s*3 3m", binh="", chi="3m*3 2s")
    found = play(table, "an discard 3m; chi chiu 3m; chi discard 2s; an u").claim
    assert (found.hand.source, found.cuoc) == ("returned_to_own_door", ["chi", "chiu_u"])


def test_a_card_may_be_claimed_until_the_claimant_moves():
    table = waiting(binh="2s 3s")
    play(table, "binh draw 2s; binh eat 2s 2s; binh discard 3s")
    assert table.post("u", player="chi", on=8).fault is None

    table = waiting()
    play(table, "binh draw 2s; binh pass; chi draw 3c")
    with refused("not_a_win", "has moved since seq 8"):
        table.post("u", player="chi", on=8)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("held", "before", "claims"),
    [
        ({"dung": f"{OTHER} 2c"}, "binh draw 2s", ["chi", "dung"]),
        ({"an": f"{OTHER} 2c 3m"}, "binh draw 2s", ["chi", "an"]),
        ({"dung": f"{SHORT} 2s*3"}, "binh draw 2s", ["dung", "chi"]),
        ({"dung": f"{SHORT} 2s*3"}, "binh draw 3c; binh pass; chi draw 2s", ["chi", "dung"]),
    ],
    ids=["turn order", "turn order wraps", "chíu ù", "chì"],
)
def test_on_one_card_chi_beats_chiu_u_which_beats_turn_order(held, before, claims, order):
    table = waiting(**held)
    play(table, before)
    for player in claims[::order]:
        play(table, f"{player} u")
    with refused("not_the_winner", claims[0]):
        table.post("xuong", player=claims[1], cuoc=[])
    assert winner(table) == claims[0]


def test_the_earliest_card_wins_even_if_it_is_claimed_last():
    table = waiting(dung=f"{OTHER} 3s")
    play(table, "binh draw 3c; binh pass; chi draw 2s; chi u")
    table.post("u", player="dung", on=8)
    assert winner(table) == "dung"


def test_after_the_first_u_there_are_only_claims_penalties_and_one_call():
    table = waiting(dung=f"{OTHER} 2c")
    play(table, "binh draw 2s; chi u")
    assert table.table.phase == "claimed"
    with refused("play_is_over"):
        play(table, "binh pass")
    with refused("play_is_over"):
        table.post("stop_refereeing", reason="too late")
    with refused("already_claimed"):
        play(table, "chi u")
    table.post("xuong", player="chi", cuoc=[])
    with refused("already_called"):
        play(table, "dung u")


def test_a_refereed_claim_brings_no_cards_of_its_own():
    with refused("refereed"):
        waiting().post("u", player="chi", cuoc=["thap_thanh"])


LETS_ONE_GO = "binh draw 2s; binh pass; chi draw 2c"


def test_letting_a_win_go_by_and_claiming_later_is_bo_u():
    table = waiting()
    fault = play(table, f"{LETS_ONE_GO}; chi u").fault
    assert (fault.fault, fault.seq, fault.earlier) == ("bo_u", 11, 8)
    result = settle(table)
    assert (result.outcome, result.net["chi"]) == ("bo_u", -36_000)


def test_letting_a_thien_u_go_by_is_bo_u():
    table = refereed(an=f"{ONE} 2m*2", binh="")
    assert play(table, "an discard 2m; binh draw 2s; an u").fault.earlier == 4


def test_it_is_no_bo_u_to_let_go_a_win_under_the_minimum():
    assert play(waiting({"min_points": 3}), f"{LETS_ONE_GO}; chi u").fault is None


def test_it_is_no_bo_u_without_a_later_claim():
    table = waiting()
    play(table, LETS_ONE_GO)
    assert settle(table).faults == {}


def test_bo_u_shows_even_if_another_claim_wins():
    table = waiting(dung=f"{OTHER} 2c")
    play(table, f"{LETS_ONE_GO}; chi u; dung u")
    result = settle(table)
    assert (result.claimant, result.faults) == ("chi", {"chi": "bo_u", "dung": "bo_u"})


def test_wins_let_go_before_stop_refereeing_are_forgotten():
    table = waiting()
    play(table, LETS_ONE_GO)
    table.post("stop_refereeing", reason="lost a move")
    assert claim(table, "chi", "chi").outcome == "win"
