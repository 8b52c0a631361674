"""Nuôi gà: who feeds the pot, and who takes it."""

import pytest

from tests.domain.chan.given import PLAYERS, WALLET, claim, play, pot, reported, settle


def everyone(points):
    return dict.fromkeys(PLAYERS, points)


def test_the_deal_after_a_draw_takes_two_points_from_everyone_dealt_in():
    table = reported()
    assert (settle(table).outcome, pot(table)) == ("draw", {})
    table.post("deal", players=["an", "chi"])
    assert claim(table, "an", "xuong").net == {"an": 0, "chi": -4_000}
    table.post("deal")
    assert pot(table) == {"an": 2, "chi": 2}


@pytest.mark.parametrize(
    ("event", "fields", "paid"),
    [
        ("chiu", {"card": "2m", "from": None}, everyone(1)),
        ("chiu", {"card": "chichi", "from": None}, everyone(2)),
        ("chiu", {"card": "2m", "from": "dung"}, {"dung": 1}),
        ("chiu", {"card": "chichi", "from": "dung"}, {"dung": 2}),
        ("nhai", {"card": "2m"}, everyone(1)),
        ("nhai", {"card": "2m", "run": 2}, everyone(2)),
        ("nhai", {"card": "2m", "run": 3}, everyone(4)),
        ("nhai", {"card": "2m", "run": 4}, everyone(4)),
        ("nhai", {"card": "chichi", "run": 3}, everyone(8)),
    ],
)
def test_chiu_and_nhai_feed_the_pot_and_chi_chi_doubles_them(event, fields, paid):
    spared = {player: points for player, points in paid.items() if player != "an"}
    for rules, expected in (({}, paid), ({"actor_pays": False}, spared), ({"nuoi_ga": False}, {})):
        table = reported(**rules)
        table.post(event, player="an", **fields)
        assert pot(table) == expected


def test_a_contribution_stops_at_the_stack_and_is_no_shortfall():
    table = reported(stacks={"binh": 3_000}, kick_multiple=1)
    table.post("nhai", player="an", card="2m", run=3)
    assert pot(table) == everyone(4) | {"binh": 3}
    assert settle(table).shortfall == 0


@pytest.mark.parametrize(
    ("held", "called", "award"),
    [
        ("chi bach_thu", None, 4_000),
        ("chi bach_thu_chi", None, 4_000),
        ("hoa_roi_cua_phat", None, 4_000),
        ("ca_loi_san_dinh", None, 4_000),
        ("nha_lau_xe_hoi", None, 4_000),
        ("ngu_ong_bat_ca", None, 4_000),
        ("chi bach_thu", "bach_thu", 0),
        ("chi thap_thanh", None, 0),
        ("bach_thu", "chi bach_thu", 0),
    ],
)
def test_only_a_win_called_as_chi_bach_thu_takes_the_pot(held, called, award):
    table = reported()
    play(table, "binh nhai 2m")
    assert claim(table, "an", held, called).pot_award == award
    assert sum(table.table.pot.values()) == 4_000 - award


@pytest.mark.parametrize(("fee_on_pot", "fee"), [(True, 950), (False, 750)])
def test_the_fee_is_taken_on_the_pot_too_unless_the_table_exempts_it(fee_on_pot, fee):
    table = reported(fees=None, fee_on_pot=fee_on_pot)
    play(table, "binh nhai 2m")
    result = claim(table, "an", "chi bach_thu")
    assert (result.fee, result.net["an"]) == (fee, 15_000 + 4_000 - 1_000 - fee)


def test_a_void_round_gives_its_contributions_back_and_leaves_the_ante_due():
    table = reported()
    play(table, "an nhai 2m")
    settle(table)
    table.post("deal")
    table.post("penalty", player="an", fault="u_lao")
    result = table.post("void", reason="misdeal").result
    assert (result.round, result.net, result.faults) == (2, everyone(0), {})
    assert pot(table) == everyone(1)
    table.post("deal")
    assert pot(table) == everyone(3)


def test_at_close_everyone_gets_back_what_they_put_in_even_a_leaver():
    table = reported(fees=None)
    play(table, "an nhai 2m; binh leave")
    settle(table)
    assert pot(table) == everyone(1)
    table.post("close")
    assert {player: table.facts.wallet(player) for player in PLAYERS} == everyone(WALLET)
