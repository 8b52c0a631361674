"""Funds, and the sends that fill and empty them."""

import unicodedata

import pytest

from domain.ledger.money import MAX_AMOUNT
from tests.api.scenes import Table, win
from tests.client import ok, refused, unique
from tests.economy.given import post, posted, send, transfer
from tests.finance.reading import csv_rows


def test_a_send_is_in_every_book_and_is_no_exception(room, api, an):
    before = api.read("/v1/reports/trial-balance")["accounts"]["funds"]
    sent = ok(room.send(an, room.cup, 50_000, by=room.cashier))
    ok(room.send(room.cup, room.till, 20_000))

    assert sent["postings"] == [
        {"account": "wallet", "amount": -50_000, "reason": "sent", "player": an},
        {"account": "funds", "amount": 50_000, "reason": "sent", **room.cup},
    ]
    assert [room.holds(each) for each in (an, room.cup, room.till)] == [50_000, 30_000, 20_000]
    trial, general = (api.read(f"/v1/reports/{r}") for r in ("trial-balance", "general-ledger"))
    assert (trial["accounts"]["funds"], trial["total"]) == (before + 50_000, 0)
    assert general["items"][-1]["closing"] == before + 50_000
    assert general["debit"] == general["credit"]
    [day] = api.read("/v1/reports/daily", player=an)["items"]
    assert (day["sent"], day["closing"]) == (-50_000, 50_000)
    [line] = api.every(f"/v1/players/{an}/statement", movement="sent")
    assert line["transfer"] == sent["id"]
    assert [len(api.every("/v1/entries", **fund)) for fund in (room.cup, room.till)] == [2, 1]
    rows = csv_rows(api.get("/v1/entries", params=room.till | {"format": "csv"}).content)
    assert [(row["fund"], row["counted"]) for row in rows] == [
        *((room.cup["fund"], ""), (room.till["fund"], "20000"))
    ]
    assert api.every("/v1/reports/exceptions", after=sent["entry"] - 1) == []


def test_who_may_pay_from_a_fund(room, an):
    for fund in (room.cup, room.till, room.shop, room.tax):
        ok(room.send(an, fund, 10, by=room.cashier))
    for fund in (room.cup, room.tax):
        refused(post(room.cashier, prize := send(fund, an, 1)), 403, "forbidden")
        ok(post(room.finance, prize))
    for fund in (room.till, room.shop):
        ok(room.send(fund, an, 1, by=room.cashier))
    refused(room.send(an, room.cup, 1, by=room.service.client("game")), 403, "forbidden")


def test_only_an_issuer_goes_below_zero_and_only_in_coins(room, api, an):
    ok(room.send(room.shop, an, 3, "XU"))
    room.set(coins={"CHIP": 0, "VND": 0})
    ok(room.send(room.shop, an, 4, "XU"))
    refused(room.send(room.shop, an, 1), 422, "insufficient_funds")
    refused(room.send(room.till, an, 1, "XU"), 422, "insufficient_funds")
    refused(room.send(room.shop, room.cup, MAX_AMOUNT, "XU"), 422, "too_much_money")
    assert api.every("/v1/funds", **room.shop) == [room.shop | {"currency": "XU", "balance": -7}]


def test_a_fund_is_declared_and_stays_while_it_holds_money(room, api, an):
    problem = refused(room.send(an, {"fund": "typo"}, 1), 422, "unknown_fund")
    assert problem["field"] == "to.fund"
    name = unique("quỹ-tết")
    room.declare({unicodedata.normalize("NFD", name): {"issuer": True}})
    issued = ok(room.send({"fund": name}, an, 5, "XU"))
    funds = api.read("/v1/policy")["funds"]
    without = {key: flags for key, flags in funds.items() if key != name}

    for change in (without, funds | {name: {}}, None):
        refused(api.control("policy", policy={"funds": change}), 422, "against_policy")
    ok(api.transfer("reversal", entry=issued["entry"], reason="x"))
    room.set(funds=without)

    assert api.every("/v1/funds", fund=name) == []
    as_of = api.read(f"/v1/entries/{issued['entry']}")["recorded_at"]
    assert room.holds({"fund": name}, "XU", as_of=as_of) == -5
    assert api.every("/v1/funds", limit=3) == api.every("/v1/funds")
    refused(api.control("policy", policy={"funds": without | {" x": {}}}), 400, "invalid_request")


def test_a_payout_fills_a_fund_from_fees_or_empties_one_to_the_cashier(room, api):
    table = Table(api)
    table.post(*win(table.an), {"type": "close"})

    def payout(amount, **ends):
        return post(api, transfer("payout", amount=amount, **ends))

    name = room.cup["fund"]
    refused(payout(10**9, to_fund=name), 422, "insufficient_funds")
    refused(payout(1, to_fund="typo"), 422, "unknown_fund")
    refused(payout(1, to_fund=name, from_fund=name), 400, "invalid_request")
    filled = ok(payout(600, to_fund=name))
    refused(payout(601, from_fund=name), 422, "insufficient_funds")
    paid = ok(payout(100, from_fund=name))

    assert [p["account"] for p in filled["postings"] + paid["postings"]] == [
        *("fees", "funds", "funds", "cashier")
    ]
    refused(api.transfer("reversal", entry=filled["entry"], reason="x"), 422, "insufficient_funds")
    assert room.holds(room.cup) == 500


def test_chips_are_no_cash(room, api, an):
    ok(room.send(room.shop, an, 5, "CHIP"))
    for kind, more in [("deposit", {}), ("withdrawal", {}), ("withdrawal", {"pending": True})]:
        payment = api.transfer(kind, player=an, amount=1, currency="CHIP", **more)
        refused(payment, 422, "against_policy")
    refused(api.control("policy", policy={"no_cash": ["CHPI"]}), 422, "unknown_currency")


def test_no_payout_takes_chips_to_the_cashier(room, api, an):
    posted(api.batch(send(room.shop, an, 5, "CHIP"), send(an, room.cup, 5, "CHIP")))
    payout = transfer("payout", from_fund=room.cup["fund"], amount=5, currency="CHIP")

    refused(post(api, payout), 422, "against_policy")


def test_the_exceptions_of_a_gift_name_the_player_who_gained(room, api, an):
    room.set(gifts=True)
    gift = ok(room.send(an, an.upper(), 5))["entry"]
    ok(api.transfer("reversal", entry=gift, reason="Mistyped"))

    found = api.every("/v1/reports/exceptions", after=gift - 1)

    assert [(x["kind"], x["player"], x["amount"], x["net"]) for x in found] == [
        ("lookalike", an.upper(), 5, {an: -5, an.upper(): 5}),
        ("reversal", an, 5, {an: 5, an.upper(): -5}),
    ]


def test_gifts_need_the_policy(room, an):
    refused(room.send(an, binh := unique("binh"), 5), 422, "against_policy")
    room.set(gifts=True)
    ok(room.send(an, binh, 5))
    refused(room.send(an, f"{binh} ", 5), 400, "invalid_request")
    assert room.holds(binh) == 5


@pytest.mark.parametrize(
    ("control", "status", "allowed"),
    [
        ("freeze", "frozen", {"prize", "buy coins", "be paid for coins", "get a gift"}),
        ("exclude", "excluded", {"prize", "be paid for coins", "tax", "sell coins"}),
        ("close", "closed", set()),
    ],
)
def test_what_a_restricted_player_may_send_and_receive(room, api, an, control, status, allowed):
    room.set(gifts=True)
    ok(room.send(an, room.cup, 9))
    ok(room.send(an, room.shop, 9))
    ok(api.control("open", player=(player := unique("p"))))
    if control != "close":
        api.deposit(player, 9)
        ok(room.send(room.shop, player, 9, "XU"))
    ok(api.control(control, player=player, reason="x"))
    sends = {
        "entry": (player, room.cup, 1),
        "tax": (player, room.tax, 1),
        "pay for coins": (player, room.shop, 1),
        "sell coins": (player, room.shop, 1, "XU"),
        "give": (player, an, 1),
        "prize": (room.cup, player, 1),
        "buy coins": (room.shop, player, 1, "XU"),
        "be paid for coins": (room.shop, player, 1),
        "get a gift": (an, player, 1),
    }

    codes = {name: room.send(*terms).json().get("code") for name, terms in sends.items()}

    assert codes == {name: None if name in allowed else f"account_{status}" for name in sends}


def test_what_sends_count_as_for_limits(room, api, an):
    room.set(gifts=True)
    ok(room.send(room.shop, friend := unique("friend"), 1_000, "XU"))
    ok(room.send(room.shop, room.cup, 1_000, "XU"))
    for kind, amount in {"deposit": 500, "loss": 100}.items():
        ok(api.control("limit", player=an, kind=kind, period="day", amount=amount, currency="XU"))

    def left_after(*terms):
        ok(room.send(*terms, "XU"))
        return [limit["left"] for limit in api.read(f"/v1/players/{an}")["limits"]]

    assert left_after(room.shop, an, 400) == [100, 100]
    assert left_after(an, room.cup, 60) == [100, 40]
    assert left_after(an, room.tax, 50) == left_after(an, room.shop, 50) == [100, 40]
    assert left_after(room.cup, an, 20) == left_after(friend, an, 30) == [100, 60]
    assert left_after(an, friend, 10) == [100, 50]
    refused(room.send(an, room.cup, 51, "XU"), 422, "limit_reached")
    refused(room.send(room.shop, an, 101, "XU"), 422, "limit_reached")


def test_only_what_leaves_a_fund_counts_towards_approval(room, api, an):
    lan = room.new_name(over=100)
    ok(room.send(an, room.cup, 5_000, by=lan))
    ok(room.send(room.cup, an, 60, by=lan))
    waiting = room.send(room.cup, room.till, 41, by=lan)
    assert (waiting.status_code, room.holds(room.cup)) == (202, 4_940)
    ok(room.send(an, room.cup, 1, by=lan))
    ok(api.control("approve", transfer=waiting.json()["id"]))
    assert room.holds(room.till) == 41
