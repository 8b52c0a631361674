"""Each fault of play, where it holds and where it just does not."""

import pytest

from domain.chan.faults import FAULT_NAMES
from tests.domain.chan.given import play, refereed, settle
from tests.domain.refused import refused

WAITING = "4c*2 5c*2 6c*2 6m*2 6s*2 7c*2 7m 7s 4m 4s 9c 9s"
# An deals and throws a card, binh eats it as a cạ and throws, and an draws a card for binh.
ATE_CA = "an discard 2s; binh eat 2s 2m; binh discard {}; an draw {}; an pass"
# Binh eats a chắn of 9s only to throw a card, and an draws a card for binh.
THREW = "an discard 9s; binh eat 9s 9s; binh discard {}; an draw {}; an pass"
THREW_TWICE = THREW.format("2m", "9m") + "; binh eat 9m 9m; binh discard {}; an draw {}; an pass"
# Binh declines a card, passes a 3s, and an draws a card for binh.
DECLINED = "an discard {}; binh draw 3s; binh pass; an draw {}; an pass"

DEAL = 4

# Fault, class, binh's cards, the play so far, the move, and the earlier move (1 is the first).
FAULTS = [
    ("danh_roi_an_lai", "bao", "2m 2c", THREW.format("2m", "2m"), "eat 2m 2c", 3),
    ("bo_chan_an_chan", "bao", "2m", DECLINED.format("2m", "2m"), "eat 2m 2m", 2),
    ("bo_chan_an_chan", "bao", "3s", DECLINED.format("2m", "3s"), "eat 3s 3s", 3),
    ("bo_chan_an_ca", "bao", "2m", DECLINED.format("2m", "2c"), "eat 2c 2m", 2),
    ("danh_ca_an_ca", "bao", "2m 2c 3m", THREW_TWICE.format("2c", "3c"), "eat 3c 3m", 7),
    ("bo_ca_an_ca", "bao", "2m", DECLINED.format("2s", "2c"), "eat 2c 2m", 2),
    ("xe_ca_an_ca", "bao", "2m 2c", THREW.format("2c", "2s"), "eat 2s 2m", 3),
    ("an_ca_an_cung_hang", "bao", "2m 2c*2", ATE_CA.format("9s", "2c"), "eat 2c 2c", 2),
    ("co_chan_cau_ca", "u_bao", "2m*2", "an discard 2s", "eat 2s 2m", None),
    ("co_chan_cau_ca", "u_bao", "2c*4", "an discard 2s", "eat 2s 2c", None),
    ("an_treo_tranh", "no_pay", "2m 2s", "an discard 2s", "eat 2s 2m", None),
    ("chiu_duoc_an_thuong", "no_pay", "2s*3", "an discard 2s", "eat 2s 2s", None),
    ("chiu_duoc_an_thuong", "no_pay", "2s*3 2m", "an discard 2s", "eat 2s 2m", None),
    ("an_chon_ca", "u_bao", "2m 2c", "an discard 2s", "eat 2s 2m", None),
    ("an_ca_chuyen_cho", "u_bao", f"{WAITING} 2m", "an discard 2s", "eat 2s 2m", None),
    (
        "bo_chan_danh_chan",
        "bao",
        "2m",
        DECLINED.format("2m", "9s") + "; binh eat 9s 9s",
        "discard 2m",
        2,
    ),
    (
        "danh_doi_chan",
        "bao",
        "2m*2",
        THREW.format("2m", "9m") + "; binh eat 9m 9m",
        "discard 2m",
        3,
    ),
    ("an_roi_danh_lai", "bao", "2m*2", "an discard 2m; binh eat 2m 2m", "discard 2m", 2),
    (
        "danh_ca_khi_an_ca",
        "bao",
        "2m 3m 3c",
        ATE_CA.format("3m", "9m") + "; binh eat 9m 9m",
        "discard 3c",
        3,
    ),
    ("an_ca_danh_cung_hang", "bao", "2m*3", "an discard 2s; binh eat 2s 2m", "discard 2m", 2),
]

NEAR_MISSES = [
    ("danh_roi_an_lai", "2m 2c", THREW.format("2m", "2c"), "eat 2c 2c"),
    ("bo_chan_an_chan", "2m", DECLINED.format("2s", "2m"), "eat 2m 2m"),
    ("bo_chan_an_ca", "2m 2c", DECLINED.format("2m", "2c"), "eat 2c 2c"),
    ("danh_ca_an_ca", "2m 3m", THREW_TWICE.format("chichi", "3c"), "eat 3c 3m"),
    ("bo_ca_an_ca", "2m", DECLINED.format("9s", "2c"), "eat 2c 2m"),
    ("xe_ca_an_ca", "2m 3c", THREW.format("3c", "2s"), "eat 2s 2m"),
    ("an_ca_an_cung_hang", "2m 3c*2", ATE_CA.format("9s", "3c"), "eat 3c 3c"),
    ("co_chan_cau_ca", "2m*3", "an discard 2s", "eat 2s 2m"),
    ("an_treo_tranh", "2m 2s", "an discard 2s", "eat 2s 2s"),
    ("chiu_duoc_an_thuong", "2s*2", "an discard 2s", "eat 2s 2s"),
    ("an_chon_ca", "2m 2c*2", "an discard 2s", "eat 2s 2m"),
    ("an_ca_chuyen_cho", f"{WAITING} 2s", "an discard 2s", "eat 2s 2s"),
    ("bo_chan_danh_chan", "2c", DECLINED.format("2m", "9s") + "; binh eat 9s 9s", "discard 2c"),
    ("danh_doi_chan", "2m 2c", THREW.format("2m", "9m") + "; binh eat 9m 9m", "discard 2c"),
    ("an_roi_danh_lai", "2m 2c", "an discard 2m; binh eat 2m 2m", "discard 2c"),
    ("danh_ca_khi_an_ca", "2m 3m", ATE_CA.format("3m", "9m") + "; binh eat 9m 9m", "discard 8c"),
    ("an_ca_danh_cung_hang", "2m 3m", "an discard 2s; binh eat 2s 2m", "discard 3m"),
]


def after(held, before, rules=None):
    table = refereed(rules, an="2m 2s", binh=held)
    play(table, before)
    assert not table.table.round.faults
    return table


def test_all_17_faults_of_play_are_tried_both_ways():
    of_play = FAULT_NAMES.keys() - {"u_lao", "bo_u"}
    assert len(of_play) == 17
    assert {case[0] for case in FAULTS} == {case[0] for case in NEAR_MISSES} == of_play


@pytest.mark.parametrize(("fault", "fault_class", "held", "before", "move", "earlier"), FAULTS)
def test_a_fault_is_recorded_with_the_move_that_makes_it_one(
    fault, fault_class, held, before, move, earlier
):
    table = after(held, before)
    found = play(table, f"binh {move}").fault
    assert (found.player, found.fault, found.fault_class) == ("binh", fault, fault_class)
    assert (found.seq, found.earlier) == (table.table.next_seq - 1, earlier and DEAL + earlier)
    assert table.table.bao == (["binh"] if fault_class == "bao" else [])
    ruling = table.post("round_result")
    assert (ruling.result.faults, ruling.working.faults) == ({"binh": fault}, [found])


@pytest.mark.parametrize(("fault", "held", "before", "move"), NEAR_MISSES)
def test_a_near_miss_is_no_fault(fault, held, before, move):
    assert play(after(held, before), f"binh {move}") is None


def test_a_chiu_in_the_rank_of_an_eaten_ca_is_a_fault_too():
    table = refereed(an="2s", binh="2m 2c*3")
    play(table, ATE_CA.format("9s", "2c"))
    found = play(table, "binh chiu 2c").fault
    assert (found.fault, found.earlier) == ("an_ca_an_cung_hang", DEAL + 2)


def test_a_table_may_give_a_fault_another_class():
    table = after("2m 2c", "an discard 2s", {"faults": {"an_chon_ca": "bao"}})
    play(table, "binh eat 2s 2m")
    assert table.table.bao == ["binh"]


def test_a_bao_player_makes_the_discard_owed_and_then_only_draws_and_passes():
    table = after("2m*2 3m", DECLINED.format("2m", "2c"))
    play(table, "binh eat 2c 2m")
    assert play(table, "binh discard 2m") is None
    play(table, "an draw 3m; an pass")
    for move in ("eat 3m 3m", "chiu 3m", "u"):
        with refused("player_is_bao", "may only draw and pass", "binh's turn"):
            play(table, f"binh {move}")
    play(table, "binh draw 3c; binh pass")
    assert table.post("penalty", player="binh", fault="u_lao") is None
    assert settle(table).faults == {"binh": "bo_chan_an_ca"}


def test_the_standing_fault_is_the_gravest_and_then_the_earliest():
    table = after("2m 2s", "an discard 2s")
    play(table, "binh eat 2s 2m")
    for fault in ("bo_u", "an_chon_ca", "co_chan_cau_ca", "chiu_duoc_an_thuong"):
        table.post("penalty", player="binh", fault=fault)
    assert settle(table).faults == {"binh": "an_chon_ca"}
