"""Two instances get two requests at once, of which only one can win."""

from collections import Counter

import pytest

from tests.accounts.given import OPEN, holds
from tests.client import numbered, ok, unique
from tests.finance.reading import own_currency

TRANSFERS, CONTROLS = "/v1/transfers", "/v1/controls"


@pytest.fixture
def players(api):
    names = [unique("an") for _ in range(12)]
    deposits = [command("deposit", player=name, amount=100_000) for name in names]
    ok(api.post("/v1/transfers/many", json={"transfers": deposits}))
    return names


def command(kind, /, **fields):
    return {"id": unique(kind), "type": kind, **fields}


def outcomes(replies):
    """Of each pair, in either order."""
    codes = [reply.json().get("code", "ok") for reply in replies]
    return Counter(tuple(sorted(pair)) for pair in zip(codes[::2], codes[1::2], strict=True))


async def test_no_withdrawal_comes_after_a_freeze(api, at_once, players):
    replies = await at_once(
        request
        for player in players
        for request in (
            (CONTROLS, command("freeze", player=player, reason="A suspect")),
            (TRANSFERS, command("withdrawal", player=player, amount=1)),
        )
    )

    for player, freeze, withdrawal in zip(players, replies[::2], replies[1::2], strict=True):
        if withdrawal.is_success:
            assert withdrawal.json()["entry"] < ok(freeze)["entry"]
        else:
            assert withdrawal.json()["code"] == "account_frozen"
        assert holds(api, player)[0] == 100_000 - withdrawal.is_success


async def test_a_confirm_or_a_cancel(api, at_once, players):
    ids = [ok(api.transfer("withdrawal", player=p, amount=9, pending=True))["id"] for p in players]

    replies = await at_once(
        (TRANSFERS, command(kind, transfer=each)) for each in ids for kind in ("confirm", "cancel")
    )

    assert outcomes(replies) == {("not_pending", "ok"): len(players)}
    for player, confirm in zip(players, replies[::2], strict=True):
        assert holds(api, player) == (100_000 - 9 * confirm.is_success, 0, 0)


async def test_one_of_two_approvals(shared, api, at_once, players):
    currency, thresholds = own_currency(api), api.read("/v1/policy")["approval_over"]
    ok(api.control("policy", policy={"approval_over": thresholds | {currency: 0}}))
    gifts = [
        api.transfer("bonus", player=p, amount=5, currency=currency, reason="x") for p in players
    ]
    keys = [shared.client("finance", name).key for name in ("lan", "mai")]

    replies = await at_once(
        (CONTROLS, command("approve", transfer=gift.json()["id"]), key)
        for gift in gifts
        for key in keys
    )

    assert outcomes(replies) == {("not_awaiting_approval", "ok"): len(players)}
    assert {holds(api, player, currency=currency) for player in players} == {(5, 0, 0)}


async def test_one_of_two_deposits_under_a_limit(api, at_once, players):
    for player in players:
        ok(api.control("limit", player=player, kind="deposit", period="month", amount=100_015))

    replies = await at_once(
        (TRANSFERS, command("deposit", player=player, amount=10))
        for player in players
        for _ in "ab"
    )

    assert outcomes(replies) == {("limit_reached", "ok"): len(players)}


async def test_one_of_two_buy_ins_on_an_allowance(api, hall, at_once, players):
    for player in players:
        ok(api.control("allow", player=player, host="hall", amount=30_000))

    replies = await at_once(
        (
            f"/v1/tables/{unique('table')}/events",
            {"events": numbered([OPEN, {"type": "join", "player": player, "buy_in": 20_000}])},
            hall.key,
        )
        for player in players
        for _ in "ab"
    )

    assert outcomes(replies) == {("no_allowance", "ok"): len(players)}
    assert {holds(api, player) for player in players} == {(80_000, 20_000, 0)}
