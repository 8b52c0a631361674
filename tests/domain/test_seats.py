"""Seats, stacks and the kick. They are the same for every game, and are shown here with Capsa."""

import pytest

from domain.table.game import MAX_ROUND_EVENTS
from tests.domain.capsa.given import WALLET, edge, flat_fee, funded, score_only, tembak
from tests.domain.refused import refused


def test_a_table_opens_once_so_its_rules_are_locked():
    with refused("already_open"):
        funded().post("open", game="capsa", stake=5)


def test_a_joiner_takes_the_lowest_free_seat_unless_they_ask_for_another():
    table = funded()
    asked = {"an": 1, "binh": None, "chi": None}
    assert [table.post("join", player=p, seat=seat).seat for p, seat in asked.items()] == [1, 0, 2]
    assert list(table.table.seats) == ["binh", "an", "chi"]


def test_one_player_has_one_of_four_seats():
    table = funded(an=1_000, binh=1_000, chi=1_000)
    with refused("already_seated", "an"):
        table.post("join", player="an")
    with refused("seat_taken", "[3]"):
        table.post("join", player="dung", seat=0)
    table.post("join", player="dung")
    with refused("table_full"):
        table.post("join", player="em")


def test_a_joiner_brings_the_whole_wallet_unless_they_name_a_buy_in():
    table = funded(an=4_000)
    table.post("join", player="binh")
    assert table.table.stacks == {"an": 4_000, "binh": WALLET}
    assert (table.facts.wallet("an"), table.facts.wallet("binh")) == (WALLET - 4_000, 0)


def test_a_buy_in_is_at_least_the_kick_level_and_at_most_the_wallet():
    table = funded({"kick_multiple": 15})
    with refused("buy_in_too_low", "an brings 14,999 VND", "needs 15,000 VND"):
        table.post("join", player="an", buy_in=14_999)
    with refused("buy_in_too_low", "stranger brings 0"):
        table.post("join", player="stranger")
    with refused("insufficient_funds", "an's wallet"):
        table.post("join", player="an", buy_in=WALLET + 1)
    table.post("join", player="an", buy_in=15_000)


def test_a_top_up_moves_what_the_wallet_holds_to_a_seated_players_stack():
    table = funded(an=1_000)
    with refused("not_seated", "binh"):
        table.post("top_up", player="binh", amount=1)
    with refused("insufficient_funds"):
        table.post("top_up", player="an", amount=WALLET)
    table.post("top_up", player="an", amount=WALLET - 1_000)
    assert (table.table.stacks, table.facts.wallet("an")) == ({"an": WALLET}, 0)


def test_someone_who_joins_during_a_round_waits_and_may_top_up_or_go():
    table = funded(an=9_000, binh=9_000)
    table.post("deal")
    table.post("join", player="chi", buy_in=1_000)
    table.post("top_up", player="chi", amount=1)
    with refused("round_in_progress", "an is in a round"):
        table.post("top_up", player="an", amount=1)
    assert table.post("leave", player="chi").gone == ["chi"]


def test_a_player_who_leaves_during_their_round_stays_liable_and_goes_when_it_ends():
    table = funded(an=9_000, binh=9_000)
    table.post("deal")
    table.post("leave", player="binh")
    assert table.table.stacks["binh"] == 9_000
    assert table.post("showdown", hands=tembak("an", "binh")).gone == ["binh"]
    assert table.facts.wallet("binh") == WALLET - 6_000


def test_leaving_twice_does_nothing_and_leaving_without_joining_is_refused():
    table = funded(an=9_000)
    table.post("leave", player="an")
    assert table.post("leave", player="an") is None
    assert table.facts.wallet("an") == WALLET
    with refused("not_seated", "binh has never joined"):
        table.post("leave", player="binh")


def test_nobody_pays_more_than_their_stack_and_the_rest_is_not_owed_later():
    table = funded(an=9_000, binh=2_500)
    result = table.post("showdown", hands=tembak("an", "binh")).result
    assert (result.net, result.shortfall) == ({"an": 2_500, "binh": -2_500}, 3_500)
    table.post("join", player="binh")
    assert table.table.stacks["binh"] == WALLET - 2_500


@pytest.mark.parametrize(("stack", "kicked"), [(16_000, []), (15_999, ["binh"])])
def test_a_stack_below_the_kick_level_goes_home_and_one_exactly_at_it_stays(stack, kicked):
    table = funded({"kick_multiple": 15}, an=20_000, binh=stack)
    assert table.post("showdown", hands=edge("an", "binh")).result.kicked == kicked
    assert table.facts.wallet("binh") == WALLET - (1_000 if kicked else stack)


def test_a_leaver_goes_before_the_kick_and_is_not_kicked():
    table = funded(an=9_000, binh=1_500)
    table.post("deal")
    table.post("leave", player="binh")
    ruling = table.post("showdown", hands=edge("an", "binh"))
    assert (ruling.gone, ruling.result.kicked) == (["binh"], [])


def test_standings_span_every_sitting_of_everyone_who_has_played():
    table = funded(an=9_000, binh=9_000, chi=9_000)
    table.post("showdown", hands=tembak("an", "binh"))
    table.post("leave", player="an")
    table.post("join", player="an")
    table.post("showdown", hands=edge("binh", "an"))
    table.post("close")
    assert table.standings == {"an": 5_000, "binh": -5_000}


def test_close_waits_for_the_round_returns_every_stack_and_is_the_last_event():
    table = funded(an=9_000, binh=9_000)
    table.post("deal")
    with refused("round_in_progress"):
        table.post("close")
    table.post("showdown", hands=edge("an", "binh"))
    table.post("close")
    assert [table.facts.wallet(p) - WALLET for p in ("an", "binh")] == [1_000, -1_000]
    with refused("table_closed"):
        table.post("join", player="an")


def test_a_round_at_its_limit_of_events_can_still_be_ended():
    table = funded(an=9_000, binh=9_000)
    table.post("deal")
    for _ in range(MAX_ROUND_EVENTS - 1):
        table.post("leave", player="an")
    with refused("round_too_long"):
        table.post("leave", player="an")
    assert table.post("void", reason="stuck").gone == ["an"]


def test_a_score_only_table_has_no_fee_cap_or_kick():
    table = score_only("an", "binh", rules=flat_fee(5_000))
    result = table.post("showdown", hands=tembak("an", "binh")).result
    assert (result.fee, result.shortfall, result.kicked) == (0, 0, [])
    assert table.table.stacks == {"an": 6, "binh": -6}


def test_a_score_only_table_takes_no_money():
    table = score_only("an")
    with refused("score_only"):
        table.post("join", player="binh", buy_in=5)
    with refused("score_only"):
        table.post("top_up", player="an", amount=5)


def test_a_score_only_stack_vanishes_on_leaving_and_the_standings_keep_the_score():
    table = score_only("an", "binh")
    table.post("showdown", hands=tembak("an", "binh"))
    assert table.post("leave", player="an").postings == []
    table.post("join", player="an")
    assert (table.table.stacks["an"], table.standings["an"]) == (0, 6)
