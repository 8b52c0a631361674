"""Amending, deleting and undoing."""

import msgspec
import pytest

from tests.domain.capsa.given import FOUL, edge, flat_fee, funded, places, score_only, tembak
from tests.domain.refused import refused

CORRECTIONS = pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("amend_round", {"round": 1, "hands": edge("binh", "an")}),
        ("delete_round", {"round": 1}),
        ("undo", {}),
    ],
)


def after_one_round(rules=None, an=20_000, binh=20_000):
    table = funded(rules, an=an, binh=binh)
    table.post("showdown", hands=tembak("an", "binh"))
    return table


def test_an_amendment_reverses_the_old_postings_fee_included_before_the_new_apply():
    table = after_one_round(flat_fee(500))
    ruling = table.post("amend_round", round=1, hands=edge("binh", "an"))
    assert [(p.undoing, p.reason, p.player, p.amount) for p in ruling.postings] == [
        ("correction", "loss", "binh", 6_000),
        ("correction", "win", "an", -6_000),
        ("correction", "fee", "an", 300),
        ("correction", "fee", None, -300),
        (None, "loss", "an", -1_000),
        (None, "win", "binh", 1_000),
        (None, "fee", "binh", -50),
        (None, "fee", None, 50),
    ]
    assert ruling.result.net == table.standings == {"an": -1_000, "binh": 950}


def test_an_amendment_is_for_the_same_players():
    table = after_one_round()
    table.post("join", player="chi")
    with refused("wrong_players", "binh has no hand"):
        table.post("amend_round", round=1, hands=edge("an", "chi"))


def test_afresh_a_score_only_round_may_change_its_players_and_come_back_once_deleted():
    table = score_only("an", "binh", "chi")
    table.post("showdown", hands=tembak("an", "binh"))
    table.post("amend_round", round=1, hands=edge("an", "chi"), afresh=True)
    assert table.standings == {"an": 1, "binh": 0, "chi": -1}
    table.post("undo")
    assert table.standings == {"an": 6, "binh": -6, "chi": 0}
    table.post("delete_round", round=1)
    table.post("leave", player="binh")
    assert (
        table.post("amend_round", round=1, hands=edge("binh", "chi"), afresh=True).result.round == 1
    )
    assert table.standings == {"an": 0, "binh": 1, "chi": -1}
    table.post("amend_round", round=1, hands=edge("an", "chi"), afresh=True)
    assert table.standings == {"an": 1, "binh": 0, "chi": -1}
    with refused("not_seated", "binh"):
        table.post("amend_round", round=1, hands=edge("an", "binh"), afresh=True)
    with refused("wrong_players", "two hands"):
        table.post("amend_round", round=1, hands={"an": FOUL}, afresh=True)


def test_afresh_changes_nothing_where_there_is_money():
    table = after_one_round()
    table.post("join", player="chi")
    with refused("wrong_players", "binh has no hand"):
        table.post("amend_round", round=1, hands=edge("an", "chi"), afresh=True)


def test_an_amendment_is_capped_by_todays_stacks_after_the_reversal():
    table = after_one_round(an=2_000)
    table.post("top_up", player="an", amount=1_500)
    result = table.post("amend_round", round=1, hands=tembak("binh", "an")).result
    assert result.net == {"an": -3_500, "binh": 3_500}
    assert (result.shortfall, result.kicked) == (2_500, ["an"])


def test_an_amendment_is_shared_by_todays_seats():
    table = funded(an=9_000, binh=9_000, chi=1_001)
    table.post("showdown", hands=dict.fromkeys(["an", "binh", "chi"], FOUL))
    table.post("leave", player="an")
    table.post("join", player="an", seat=3)
    hands = {"an": places(1, 1, 1), "binh": places(1, 1, 1), "chi": FOUL}
    net = table.post("amend_round", round=1, hands=hands).result.net
    assert net == {"an": 500, "binh": 501, "chi": -1_001}


def test_a_deleted_round_shows_zeros_and_keeps_its_number():
    table = after_one_round(flat_fee(500))
    result = table.post("delete_round", round=1).result
    assert (result.outcome, result.fee, result.tallies()) == ("deleted", 0, [])
    assert result.net == result.points == table.standings == {"an": 0, "binh": 0}
    assert table.table.stacks == {"an": 20_000, "binh": 20_000}
    assert table.post("showdown", hands=edge("an", "binh")).result.round == 2


def test_a_deleted_round_cannot_be_amended_or_deleted_again():
    table = after_one_round()
    table.post("delete_round", round=1)
    with refused("round_deleted"):
        table.post("delete_round", round=1)
    with refused("round_deleted"):
        table.post("amend_round", round=1, hands=edge("an", "binh"))


def test_a_round_not_yet_played_cannot_be_corrected():
    with refused("no_such_round", "no round 2"):
        after_one_round().post("delete_round", round=2)


def test_undo_takes_changes_back_one_by_one_latest_first():
    table = after_one_round()
    table.post("showdown", hands=edge("an", "binh"))
    table.post("amend_round", round=1, hands=edge("binh", "an"))
    table.post("delete_round", round=1)
    undone = [table.post("undo").result for _ in range(4)]
    assert [(result.round, result.outcome, result.points["an"]) for result in undone] == [
        (1, "scored", -1),
        (1, "scored", 6),
        (2, "deleted", 0),
        (1, "deleted", 0),
    ]
    with refused("nothing_to_undo"):
        table.post("undo")


def test_undo_passes_over_what_is_already_undone():
    table = after_one_round()
    table.post("showdown", hands=edge("an", "binh"))
    table.post("undo")
    table.post("showdown", hands=edge("an", "binh"))
    assert [table.post("undo").result.round for _ in range(2)] == [3, 1]


def test_undo_restores_the_earlier_amounts_without_settling_again():
    table = after_one_round({"kick_multiple": 0}, binh=2_000)
    table.post("delete_round", round=1)
    table.post("top_up", player="binh", amount=50_000)
    result = table.post("undo").result
    assert (result.net, result.shortfall) == ({"an": 2_000, "binh": -2_000}, 4_000)


@CORRECTIONS
def test_corrections_are_refused_during_a_dealt_round(kind, fields):
    table = after_one_round()
    table.post("deal")
    with refused("round_in_progress"):
        table.post(kind, **fields)


@CORRECTIONS
def test_on_a_funded_table_all_the_rounds_players_must_be_seated(kind, fields):
    table = after_one_round()
    table.post("leave", player="binh")
    with refused("not_seated", "binh played round 1"):
        table.post(kind, **fields)


@CORRECTIONS
def test_no_stack_may_end_below_zero(kind, fields):
    table = after_one_round()
    table.post("leave", player="an")
    table.post("join", player="an", buy_in=5_999)
    with refused("insufficient_funds", "an's stack would end at -1"):
        table.post(kind, **fields)


def test_the_kick_follows_a_correction():
    table = after_one_round()
    table.post("leave", player="an")
    table.post("join", player="an", buy_in=6_999)
    assert table.post("undo").result.kicked == ["an"]


def test_a_score_only_correction_moves_the_stacks_of_those_seated_and_everyones_standing():
    table = score_only("an", "binh")
    table.post("showdown", hands=tembak("an", "binh"))
    table.post("leave", player="binh")
    table.post("amend_round", round=1, hands=edge("binh", "an"))
    assert table.table.stacks == {"an": -1}
    assert table.standings == {"binh": 1, "an": -1}


def test_a_long_table_is_no_bigger_and_an_undo_reads_only_the_round_that_it_changes():
    table = score_only("an", "binh")
    draw = {"an": FOUL, "binh": FOUL}
    table.post("showdown", hands=draw)
    size = len(msgspec.json.encode(table.table))
    for _ in range(300):
        table.post("showdown", hands=draw)
    assert len(msgspec.json.encode(table.table)) < size + 10
    last = table.table.next_seq - 1
    table.facts.rounds, table.facts.rulings = {301: last}, {last: table.facts.rulings[last]}
    assert table.post("undo").result.round == 301
