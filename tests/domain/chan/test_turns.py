"""Dealing, turn order, chíu, trả cửa and nhái in a refereed round."""

import pytest

from tests.domain.chan.given import claim, filled, play, pot, refereed, seated
from tests.domain.refused import refused


def four(rules=None, /, **held):
    """An deals, holding 2m and 3m."""
    return refereed(rules, **{"an": "2m 3m", "binh": "", "chi": "", "dung": ""} | held)


def on_turn(table, words):
    """An owes no discard, and the refusal of one says whose turn it is."""
    with refused("out_of_turn", f"it is {words}"):
        play(table, "an discard 2m")


def test_play_goes_by_rising_seat_and_wraps():
    table = four(chi="3c")
    play(table, "an discard 2m; binh draw 3c; binh pass; chi eat 3c 3c; chi discard 9s")
    play(table, "dung draw 2s; dung pass")
    on_turn(table, "an's turn to eat the 2s at the previous player's door, or draw")


def test_seats_give_the_order_and_not_the_hands():
    table = seated()
    table.post("deal", hands=filled(dung="2m", chi="", an=""))
    play(table, "dung discard 2m")
    on_turn(table, "an's turn")
    with refused("not_in_round", "an, chi, dung"):
        play(table, "binh draw 2c")


@pytest.mark.parametrize(
    ("before", "move", "code", "cure"),
    [
        ("", "binh draw 2c", "out_of_turn", "an's turn to discard"),
        ("", "an pass", "out_of_turn", "an's turn to discard"),
        ("", "binh chiu 2m", "out_of_turn", "an's turn to discard"),
        ("", "an discard 2s", "card_not_held", "an's turn to discard"),
        ("an discard 2m", "chi draw 2c", "out_of_turn", "binh's turn"),
        ("an discard 2m", "chi eat 2m 2m", "out_of_turn", "binh's turn"),
        ("an discard 2m", "binh pass", "out_of_turn", "previous player's door, or draw"),
        ("an discard 2m", "binh draw 9s", "fifth_copy", "binh's turn"),
        ("an discard 2m", "binh eat 9s 9s", "wrong_card", "the 2m"),
        ("an discard 2m", "binh eat 2m 2c", "card_not_held", "binh's turn"),
        ("an discard 2m", "binh eat 2m 9s", "not_a_meld", "its rank"),
        ("an discard 2m", "chi chiu 2m", "card_not_held", "needs 3"),
        ("an discard 2m", "binh nhai 2m", "refereed", "post the draw"),
        ("an discard 2m; binh draw 2c", "binh draw 2s", "out_of_turn", "own door, or pass"),
    ],
)
def test_an_impossible_move_is_refused_with_what_may_be_done(before, move, code, cure):
    table = four()
    if before:
        play(table, before)
    with refused(code, cure):
        play(table, move)
    assert table.table == table.replayed


@pytest.mark.parametrize(
    ("change", "code", "words"),
    [
        (lambda h: {"hands": h | {"an": h["an"][1:]}}, "invalid_hand", "an has 19"),
        (lambda h: {"hands": h | {"binh": [*h["binh"], "2s"]}}, "invalid_hand", "binh has 20"),
        (lambda h: {"hands": h, "dealer": "binh"}, "invalid_hand", "an has 20"),
        (lambda h: {"hands": h, "dealer": "chi"}, "wrong_players", "dealer chi"),
        (lambda h: {"hands": h, "players": ["an", "chi"]}, "wrong_players", "different"),
        (lambda h: {"hands": h | {"binh": ["2m"] * 19}}, "fifth_copy", "2m"),
        (lambda h: {"hands": {"an": h["an"]}}, "wrong_players", "two players"),
        (lambda h: {"hands": h | {"em": []}}, "not_seated", "em"),
    ],
)
def test_a_deal_is_20_cards_to_the_dealer_and_19_to_the_rest_from_one_deck(change, code, words):
    with refused(code, words):
        seated().post("deal", **change(filled(an="", binh="")))


def test_after_a_chiu_on_a_discard_the_returned_card_stands_in_for_it():
    table = four(dung="2m*3 3c")
    play(table, "an discard 2m; dung chiu 2m")
    on_turn(table, "dung's turn to discard")
    play(table, "dung discard 3c")
    on_turn(table, "binh's turn to eat the 3c at the previous player's door")
    assert pot(table) == {"an": 1}


@pytest.mark.parametrize("passed", ["", "; binh pass"])
def test_after_a_chiu_on_a_drawn_card_the_drawer_is_on_turn_again(passed):
    table = four(dung="2s*3 3c")
    play(table, f"an discard 2m; binh draw 2s{passed}; dung chiu 2s; dung discard 3c")
    on_turn(table, "binh's turn to eat the 3c at their own door, or pass")
    assert pot(table) == {"an": 1, "binh": 1, "chi": 1, "dung": 1}


def test_a_card_returned_for_a_drawn_one_is_drawn_for_the_turn_and_returned_for_the_pot():
    table = four({"actor_pays": False}, an="2m 3c*3 3m", dung="2s*3 3c")
    play(table, "an discard 2m; binh draw 2s; dung chiu 2s; dung discard 3c; binh pass")
    play(table, "an chiu 3c; an discard 3m")
    on_turn(table, "binh's turn to eat the 3m at their own door")
    assert pot(table) == {"an": 1, "binh": 1, "chi": 1, "dung": 1}


@pytest.mark.parametrize("before", ["an discard 2s", "an discard 2m; binh draw 2s"])
def test_a_chiu_on_ones_own_turn_is_followed_by_an_ordinary_discard(before):
    table = four(an="2m 2s" if before.endswith("discard 2s") else "2m", binh="2s*3 3c")
    play(table, f"{before}; binh chiu 2s; binh discard 3c")
    on_turn(table, "chi's turn to eat the 3c at the previous player's door")


def test_nobody_may_chiu_a_card_they_gave_up():
    table = four(an="2m*4", binh="2s*3")
    with refused("own_card"):
        play(table, "an discard 2m; an chiu 2m")
    with refused("own_card"):
        play(table, "binh draw 2s; binh pass; binh chiu 2s")


def test_from_must_agree_with_the_play():
    table = four(dung="2m*3")
    play(table, "an discard 2m")
    with refused("wrong_card", "came from an"):
        table.post("chiu", player="dung", card="2m", from_=None)
    table.post("chiu", player="dung", card="2m", from_="an")


def test_the_last_concealed_card_cannot_be_laid():
    eaten = ["2m", "2c", "2s", "3m", "3c", "3s", "4m", "4c", "4s"]
    thrown = ["5m", "5c", "5s", "6m", "6c", "6s", "7m", "7c", "7s"]
    table = refereed(an="9s", binh=" ".join([*eaten, *thrown, "8m"]))
    play(table, "an discard 9s; binh draw 9m; binh pass")
    for card, spare in zip(eaten, thrown, strict=True):
        play(table, f"an draw {card}; an pass; binh eat {card} {card}; binh discard {spare}")
    with refused("last_card"):
        play(table, "an draw 8m; an pass; binh eat 8m 8m")


def test_nhai_in_a_row_cost_one_point_then_two_then_four():
    table = four(an="2m 3m 3c")
    assert play(table, "an discard 2m; binh draw 2m").nhai == 1
    assert play(table, "binh pass; chi draw 2m").nhai == 2
    assert play(table, "chi pass; dung draw 2m").nhai == 3
    assert set(pot(table).values()) == {1 + 2 + 4}
    assert play(table, "dung pass; an draw 2s") is None
    assert play(table, "an pass; binh draw 2s").nhai == 1


def test_an_eat_between_two_nhai_does_not_break_the_run():
    table = four(chi="2c 3s")
    play(table, "an discard 2m; binh draw 2m; binh pass; chi eat 2m 2c; chi discard 3s")
    assert play(table, "dung draw 3s").nhai == 2


@pytest.mark.parametrize(("rules", "limit"), [({}, 15), ({"turn_seconds": 8}, 8)])
def test_a_late_move_is_marked_and_costs_nothing(rules, limit):
    table = seated(2, **rules)
    at = "2026-01-01T20:00:{:02}+07:00".format
    table.post("deal", hands=filled(an="2m", binh=""), at=at(0))
    assert table.post("discard", player="an", card="2m", at=at(limit)) is None
    assert table.post("draw", player="binh", card="2s", at=at(2 * limit + 1)).late
    assert table.post("pass", player="binh") is None
    assert table.post("draw", player="an", card="3s", at=at(59)) is None
    ruling = table.post("round_result")
    assert (ruling.working.late_moves, ruling.result.net) == ([6], {"an": 0, "binh": 0})


def test_after_stop_refereeing_the_round_is_reported_with_its_faults_and_pot():
    table = four(chi="2m 2c")
    play(table, "an discard 2m; binh draw 2m; binh pass; chi eat 2m 2c")
    assert table.post("stop_refereeing", reason="lost a move").flags == ["stop_refereeing"]
    with refused("reported"):
        table.post("stop_refereeing", reason="again")
    play(table, "dung draw 9s")
    result = claim(table, "chi", "tom")
    assert (result.outcome, result.faults) == ("no_pay", {"chi": "an_treo_tranh"})
    assert set(result.net.values()) == {-1_000}
