"""Valid requests at the edges of what the ledger takes. `room` is verified when they end."""

from random import Random

import pytest

from domain.ledger.money import MAX_AMOUNT
from tests.accounts.given import OPEN, flags, holds
from tests.audit.history import contents, rebuild, verify
from tests.client import numbered, ok, refused, unique


@pytest.fixture
def api(room):
    return room.api


def test_a_coin_may_have_two_letters(api, an):
    refused(api.transfer("deposit", player=an, amount=1, currency="VN"), 422, "unknown_currency")
    api.deposit(an, 5, currency=api.declare("XU"))
    assert holds(api, an, currency="XU") == (5, 0, 0)


def test_an_approved_transfer_that_makes_a_lookalike_account_is_verified(room, api, an):
    coin = api.declare("GIFTS")
    ok(api.control("policy", policy={"approval_over": {coin: 0}}))
    gift = {"id": unique("gift"), "player": an.upper(), "amount": 1, "currency": coin}
    assert api.transfer("bonus", **gift, reason="x").status_code == 202
    ok(room.client("finance").control("approve", transfer=gift["id"]))

    assert flags(api, ok(api.transfer("bonus", **gift, reason="x"))) == ["lookalike"]
    assert verify(room.database).differences == []


def test_a_days_turnover_may_pass_64_bits(room, api, an):
    coin = api.declare("HUGE")
    api.deposit(an, MAX_AMOUNT, currency=coin)
    visit = [{"type": "join", "player": an}, {"type": "leave", "player": an}]

    ok(api.events(unique("table"), numbered([OPEN | {"currency": coin}, *visit * 1_030])))

    assert holds(api, an, currency=coin) == (MAX_AMOUNT, 0, 0)
    before = contents(room.database)
    rebuild(room.database)
    assert contents(room.database) == before


def test_an_id_may_fold_to_nothing_or_to_a_great_deal(api):
    rng = Random(1)
    long_ones = "\ufdfa\ufdfb\u3316\u3356\u3315\u3317\u3319\u3320\u332b\u3332\u3334\u3347"
    ids = ["".join(rng.choices(long_ones[:n], k=64)) for n in (1, 2, 3, 12)]
    for player in ("\u0301", "\u0300", *ids):
        api.deposit(player, 1)
        assert holds(api, player) == (1, 0, 0)


def test_only_an_account_that_is_opened_again_changes_who_may_play(room, api):
    """Every instance reads all such changes when it starts."""
    player = unique("an")
    entries = [ok(api.control(k, player=player, reason="x")) for k in ("open", "close", "open")]

    rows = room.database.sql(
        f"select entry from accounts where sets_status and player = '{player}' order by entry"
    )
    assert [entry for (entry,) in rows] == [reply["entry"] for reply in entries[1:]]


def test_a_retry_of_many_parts_names_each_parts_own_entry(api, an):
    table, top_up = unique("table"), {"type": "top_up", "player": an, "amount": 1}
    ok(api.events(table, numbered([OPEN, {"type": "join", "player": an, "buy_in": 20_000}])))
    parts = [{"table": table, "events": numbered([top_up], seq)} for seq in range(3, 303)]

    first, again = (ok(api.post("/v1/events", json={"tables": parts}))["tables"] for _ in "ab")

    assert [part["entries"] for part in again] == [part["entries"] for part in first]
