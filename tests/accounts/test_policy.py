"""The policy, approvals, and the house's own money."""

from contextlib import closing

import pytest

from tests.accounts.given import OPEN, flags, holds, join
from tests.api.scenes import Table, win
from tests.browser.given import signed_in
from tests.client import numbered, ok, refused, unique
from tests.domain.capsa.given import edge

DEFAULTS = {
    "fees": {},
    "max_fee_bps": 1_000,
    "max_stake": None,
    "approval_over": None,
    "registered_only": False,
}


@pytest.fixture
def api(room):
    ok(room.api.control("policy", policy=DEFAULTS))
    return room.api


def opened(api, **terms):
    return api.events(unique("table"), numbered([OPEN | terms]))


def test_an_opening_balance_is_an_exception_only_after_a_round_and_fees_can_be_taken_out(api):
    assert flags(api, ok(api.transfer("opening", player="early", amount=5))) == []
    table = Table(api)
    [entry] = table.post(*win(table.an))["entries"]
    assert flags(api, ok(api.transfer("opening", player="late", amount=5))) == ["late_opening"]

    refused(api.transfer("payout", amount=1_001, reason="May"), 422, "insufficient_funds")
    ok(api.transfer("payout", amount=1_000, reason="May"))
    table.post({"type": "close"})
    ok(api.transfer("reversal", entry=entry, reason="Collusion"))

    assert api.read("/v1/reports/trial-balance")["accounts"]["fees"] == -1_000
    assert api.read("/v1/reports/fees")["total"] == 0


def test_a_coin_must_be_declared_and_its_decimals_never_change(api, an):
    refused(api.transfer("deposit", player=an, amount=1, currency="VDN"), 422, "unknown_currency")
    refused(opened(api, currency="VDN"), 422, "unknown_currency")
    refused(api.control("policy", policy={"approval_over": {"VDN": 1}}), 422, "unknown_currency")
    api.deposit(an, 150, currency=api.declare("GOLD", 2))

    refused(api.control("policy", policy={"coins": {"GOLD": 0}}), 422, "against_policy")
    ok(api.control("policy", policy={"coins": {}}))
    assert api.read("/v1/policy")["coins"] == {"GOLD": 2}
    overdrawn = api.transfer("withdrawal", player=an, amount=151, currency="GOLD")
    assert "holds 1.50 GOLD" in refused(overdrawn, 422, "insufficient_funds")["detail"]


def test_fees_and_stakes_have_caps(api):
    ok(opened(api, rules={"fees": [{"from_stake": 0, "bps": 1_000}]}))
    refused(opened(api, rules={"fees": [{"from_stake": 0, "bps": 1_001}]}), 422, "against_policy")
    ok(api.control("policy", policy={"max_stake": {"VND": 1_000}}))
    ok(opened(api))
    refused(opened(api, stake=1_001), 422, "against_policy")
    ok(opened(api, stake=1_001, score_only=True))


def test_new_tables_get_the_policys_fees_and_only_others_are_exceptions(api):
    tiers = [{"from_stake": 0, "bps": 200}]
    ok(api.control("policy", policy={"fees": {"capsa": tiers}}))

    usual = ok(opened(api, game="capsa"))
    assert api.read(f"/v1/tables/{usual['table']}")["fee_bps"] == 200
    assert usual["entries"] == ok(opened(api, game="capsa", rules={"fees": tiers}))["entries"] == []
    [entry] = ok(opened(api, game="capsa", rules={"fees": []}))["entries"]
    assert flags(api, {"entry": entry}) == ["custom_fees"]

    ok(api.control("policy", policy={"fees": {}}))
    assert ok(api.events(usual["table"], numbered([OPEN | {"game": "capsa"}])))["duplicates"] == 1
    refused(api.control("policy", policy={"fees": {"poker": []}}), 400, "invalid_request")


def test_a_room_may_take_registered_players_only(api):
    ok(api.control("policy", policy={"registered_only": True}))
    refused(api.transfer("deposit", player="typo", amount=1), 422, "unknown_player")
    refused(join(api, "typo"), 422, "unknown_player")
    ok(api.control("open", player="typo"))
    api.deposit("typo", 1)


@pytest.fixture
def lan(room, api):
    """A finance name that has moved nothing yet, under a threshold of 10,000."""
    ok(api.control("policy", policy={"approval_over": {"VND": 10_000}}))
    return room.client("finance", unique("lan"))


def awaiting(reply):
    assert (reply.status_code, reply.json()["status"]) == (202, "awaiting_approval")
    assert reply.json()["postings"] == []
    return reply.json()["id"]


def test_what_takes_a_names_sum_over_the_threshold_waits_for_another_name(room, api, lan, an):
    ok(lan.transfer("adjustment", player=an, amount=-6_000, reason="x"))
    ok(lan.transfer("bonus", player=an, amount=4_000, reason="x"))
    gift = {"id": unique("gift"), "player": an, "amount": 1, "reason": "x"}
    awaiting(lan.transfer("bonus", **gift))
    awaiting(lan.transfer("bonus", **gift))
    assert holds(api, an) == (98_000, 0, 0)

    refused(lan.control("approve", transfer=gift["id"]), 403, "forbidden")
    ok(room.client("finance").control("approve", transfer=gift["id"]))

    assert holds(api, an) == (98_001, 0, 0)
    again = ok(lan.transfer("bonus", **gift))
    assert (again["status"], again["duplicate"], holds(api, an)[0]) == ("posted", True, 98_001)
    refused(api.control("approve", transfer=gift["id"]), 422, "not_awaiting_approval")
    ok(room.client("finance").transfer("reversal", transfer=gift["id"], reason="x"))
    assert holds(api, an) == (98_000, 0, 0)


def test_an_approved_transfer_is_judged_afresh_and_a_rejected_one_never_moves(api, lan, an):
    taking = {"id": unique("fine"), "player": an, "amount": -100_000, "reason": "x"}
    awaiting(lan.transfer("adjustment", **taking))
    ok(api.transfer("withdrawal", player=an, amount=1))

    why = api.read(f"/v1/transfers/{taking['id']}")["cannot_be_approved"]
    assert why["code"] == "insufficient_funds"
    refused(api.control("approve", transfer=taking["id"]), 422, "insufficient_funds")
    ok(api.control("reject", transfer=taking["id"], reason="No"))

    refused(lan.transfer("adjustment", **taking), 422, "rejected")
    refused(api.control("approve", transfer=taking["id"]), 422, "not_awaiting_approval")
    assert holds(api, an) == (99_999, 0, 0)


def test_a_reversal_needs_approval_by_what_it_moves(api, lan):
    table = Table(api)
    table.post(*win(table.an), {"type": "close"})
    reversal = awaiting(lan.transfer("reversal", table=table.id, round=1, reason="x"))
    ok(api.control("approve", transfer=reversal))
    assert table.totals() == [100_000, 100_000]


def test_an_approval_posts_what_was_proposed_or_nothing(room, api, lan):
    table, amended = Table(api, "capsa", stake=10_000), {"type": "amend_round", "round": 1}
    table.post({"type": "showdown", "hands": edge(table.an, table.binh)})
    ok(lan.transfer("bonus", player=table.an, amount=10_000, reason="x"))
    reversal = awaiting(lan.transfer("reversal", table=table.id, round=1, reason="x"))
    assert api.read(f"/v1/transfers/{reversal}")["cannot_be_approved"] is None

    table.post(amended | {"hands": edge(table.binh, table.an)}, {"type": "close"})
    before = table.totals()

    refused(api.control("approve", transfer=reversal), 422, "proposal_changed")
    assert table.totals() == before
    [queued] = [each for each in api.every("/v1/transfers") if each["id"] == reversal]
    assert queued == api.read(f"/v1/transfers/{reversal}")
    assert queued["cannot_be_approved"]["code"] == "proposal_changed"
    with closing(signed_in(room)) as console:
        page = console.get("/approvals").text
    assert "other money than was proposed" in page and f"/approve?transfer={reversal}" not in page
    ok(api.control("reject", transfer=reversal))


@pytest.mark.parametrize("threshold", [{}, None, {"VND": 9_999}, {"VND": 10_001}])
def test_to_change_the_threshold_is_an_exception_that_another_name_reviews(api, lan, threshold):
    change = ok(api.control("policy", policy={"approval_over": threshold}))
    assert flags(api, change) == ["approval_changed"]

    refused(api.control("review", entry=change["entry"], reason="Fine"), 422, "own_exception")
    review = ok(lan.control("review", entry=change["entry"], reason="Agreed"))
    refused(api.control("review", entry=review["entry"], reason="x"), 422, "not_an_exception")
    refused(lan.control("policy", policy={}), 403, "forbidden")
