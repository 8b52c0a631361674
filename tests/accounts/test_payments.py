"""Pending withdrawals, references, debts, and the ids that make each payment happen once."""

import pytest

from tests.accounts.given import OPEN, flags, holds, join
from tests.client import numbered, ok, refused, unique


def pending(api, player, amount=30_000):
    reply = ok(api.transfer("withdrawal", player=player, amount=amount, pending=True))
    assert reply["status"] == "pending"
    return reply["id"]


@pytest.mark.parametrize(("ending", "left"), [("confirm", 70_000), ("cancel", 100_000)])
def test_a_pending_withdrawal_is_held_until_it_ends_once(api, an, ending, left):
    withdrawal = pending(api, an)
    assert holds(api, an) == (70_000, 0, 30_000)
    refused(api.transfer("withdrawal", player=an, amount=70_001), 422, "insufficient_funds")
    refused(api.transfer("reversal", transfer=withdrawal, reason="x"), 422, "not_reversible")

    ok(api.transfer(ending, transfer=withdrawal))

    assert holds(api, an) == (left, 0, 0)
    for again in ("confirm", "cancel"):
        refused(api.transfer(again, transfer=withdrawal), 422, "not_pending")
    undone = api.transfer("reversal", transfer=withdrawal, reason="Returned by the bank")
    assert undone.json().get("code") == (None if ending == "confirm" else "not_reversible")
    assert holds(api, an) == (100_000, 0, 0)


def test_transfers_of_one_request_see_each_other(api, an):
    first, second = unique("w"), unique("d")
    transfers = [
        {"id": first, "type": "withdrawal", "player": an, "amount": 5, "pending": True},
        {"id": unique("c"), "type": "confirm", "transfer": first},
        {"id": second, "type": "deposit", "player": an, "amount": 7, "reference": second},
        {"id": unique("r"), "type": "reversal", "transfer": second, "reason": "x"},
        {"id": unique("d"), "type": "deposit", "player": an, "amount": 9, "reference": second},
    ]
    tried = ok(api.post("/v1/transfers/many?dry_run=true", json={"transfers": transfers}))
    assert holds(api, an) == (100_000, 0, 0)
    assert ok(api.post("/v1/transfers/many", json={"transfers": transfers})) == tried
    assert holds(api, an) == (100_004, 0, 0)


def test_one_deposit_stands_for_each_reference_in_any_case(api, an):
    paid = {"player": an, "amount": 5, "provider": "VCB", "reference": unique("FT/1")}
    first = api.deposit(**paid)

    shouted = paid | {"provider": "vcb", "reference": paid["reference"].upper()}
    problem = refused(api.transfer("deposit", **shouted), 422, "duplicate_reference")
    assert f"entry {first['entry']}" in problem["detail"]
    api.deposit(**paid | {"provider": "MoMo"})


def test_a_chargeback_on_spent_money_is_a_debt_that_whatever_comes_in_repays(api):
    deposit = api.deposit(player := unique("an"), 100_000)
    ok(api.transfer("withdrawal", player=player, amount=90_000))
    chargeback = {"transfer": deposit["id"], "reason": "Chargeback"}
    refused(api.transfer("reversal", **chargeback), 422, "insufficient_funds")

    ok(api.transfer("reversal", **chargeback, allow_debt=True))
    api.deposit(player, 40_000)

    assert holds(api, player) == (-50_000, 0, 0)
    refused(api.transfer("withdrawal", player=player, amount=1), 422, "insufficient_funds")
    refused(
        api.transfer("adjustment", player=player, amount=-1, reason="x"), 422, "insufficient_funds"
    )
    refused(join(api, player), 422, "buy_in_too_low")
    api.deposit(player, 50_001)
    ok(api.transfer("withdrawal", player=player, amount=1))


@pytest.mark.parametrize("amount", [-5, 0, 5])
def test_an_opening_balance_has_any_sign_and_comes_first(api, amount):
    ok(api.control("open", player=(player := unique("an"))))
    ok(api.transfer("opening", player=player, amount=amount))
    assert holds(api, player) == (amount, 0, 0)
    refused(api.transfer("opening", player=player, amount=1), 422, "has_history")


def test_a_bonus_is_no_exception_but_a_lookalike_is(api):
    name = unique("Hương")
    assert flags(api, ok(api.transfer("bonus", player=name, amount=5, reason="Tết"))) == []
    assert flags(api, api.deposit(name, 1, currency="MYR")) == []
    assert flags(api, api.deposit(name.replace("Hương", "HUONG"), 1)) == ["lookalike"]


def test_a_second_cashier_with_the_same_id_is_told_of_the_first(shared, api, an):
    withdrawal = {"id": unique("1001"), "player": an, "amount": 10_000}
    first = ok(shared.client("cashier", "front").transfer("withdrawal", **withdrawal))

    second = shared.client("cashier", "back").transfer("withdrawal", **withdrawal)

    assert (
        f"front already posted id {first['id']}, as entry {first['entry']}"
        in refused(second, 409, "id_conflict")["detail"]
    )
    assert holds(api, an) == (90_000, 0, 0)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("FT1 ", "U+0020"),
        (" ", "U+0020"),
        ("Lan\u00a0Anh", "U+00A0"),
        ("Tuan\u200b", "U+200B"),
        ("\ufeffan", "U+FEFF"),
        ("an\u3164", "U+3164"),
        ("an\ufe0f", "U+FE0F"),
    ],
)
def test_a_new_id_with_an_invisible_character_is_refused_by_name(api, an, text, named):
    sheet = [OPEN | {"score_only": True}, {"type": "join", "player": text}]
    for reply in (
        api.transfer("deposit", id=text, player=an, amount=1),
        api.transfer("deposit", player=text, amount=1),
        api.control("open", player=text),
        api.events(text, numbered([OPEN])),
        api.events(unique("table"), numbered(sheet)),
        join(api, text, buy_in=0),
    ):
        assert named in refused(reply, 400, "invalid_request")["detail"]


@pytest.mark.parametrize("blank", [" ", "\u00a0\u200b"])
def test_a_reason_is_not_blank(api, an, blank):
    refused(api.transfer("adjustment", player=an, amount=1, reason=blank), 400, "invalid_request")
    closing = numbered([OPEN, {"type": "close", "reason": blank}])
    refused(api.events(unique("table"), closing), 400, "invalid_request")
