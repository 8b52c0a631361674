"""Funds, sends and batches, as staff see them."""

from contextlib import closing

import pytest

from service.console.templating import url
from tests.browser.given import signed_in
from tests.browser.test_accounts import do, previewed, words
from tests.client import unique
from tests.economy.given import bonus, posted, send


@pytest.fixture
def admin(service):
    with closing(signed_in(service, "admin")) as visitor:
        yield visitor


def test_an_admin_edits_funds_gifts_and_cash(room, admin, api, an):
    name = unique("<b>hũ")
    assert f"{name}Collects tax" in do(admin, "/policy/fund", name=name, tax="on")
    do(admin, "/policy/rules", max_fee_bps="10", gifts="on")
    do(admin, url("/policy/currency", currency="XU"), no_cash="on")
    do(admin, url("/policy/currency", currency="CHIP"))

    policy = api.read("/v1/policy")
    assert (policy["funds"][name], policy["gifts"], policy["no_cash"]) == (
        {"tax": True},
        True,
        ["XU"],
    )
    room.send(an, {"fund": name}, 5)
    assert "holds ₫5" in previewed(admin, "/policy/fund", name=name, remove="on")
    do(admin, "/policy/fund", name=room.cup["fund"], remove="on")
    assert room.cup["fund"] not in api.read("/v1/policy")["funds"]


def test_a_cashier_sends_and_a_funds_balance_leads_to_its_entries(room, admin, an):
    cup, till = room.cup["fund"], room.till["fund"]
    with closing(signed_in(room.service, "cashier")) as cashier:
        assert "Posted as entry" in do(
            cashier, "/send", from_player=an, to_fund=till, amount="7,000"
        )
        both = previewed(cashier, "/send", from_player=an, from_fund=till, to_fund=cup, amount="1")
        short = previewed(cashier, "/send", from_fund=till, to_fund=cup, amount="7,001")
        for payee, is_new in ((an, False), (an.upper(), True)):
            shown = previewed(cashier, "/send", from_fund=till, to_player=payee, amount="1")
            assert ("has no account" in shown) == is_new
        do(cashier, "/send", from_fund=till, to_fund=cup, amount="3,000")

    assert "but not both" in both and "holds ₫7,000" in short
    assert (room.holds(room.till), room.holds(room.cup)) == (4_000, 3_000)
    journal = words(admin.get("/journal", params={"fund": till, "currency": "VND"}))
    assert "Total of all pages+₫4,000" in journal and "−₫3,000" in journal


def test_a_waiting_batch_is_one_item_and_is_approved_and_reversed_whole(room, admin, an):
    lan, batch = room.new_name(over=0), unique("b")
    parts = [bonus(an, 1_200), bonus(an, 34), send(room.shop, an, 56, "XU")]
    posted(lan.batch(*parts, batch=batch), "awaiting_approval")

    queue = words(admin.get("/approvals"))
    assert queue.count(batch) == 1 and "Transfers: 3 ₫1,234" in queue
    assert not any(part["id"] in queue for part in parts)
    shown = previewed(admin, url("/approve", transfer=batch))
    assert "+₫1,200" in shown and room.shop["fund"] in shown
    do(admin, url("/approve", transfer=batch))
    assert room.holds(an, "XU") == 56

    room.set(approval_over={})
    [*_, last] = posted(lan.batch(*parts, batch=batch))
    assert f"3 of 3 in batch {batch}" in words(admin.get(url("/entry", n=last["entry"])))
    assert "−₫1,200" in previewed(admin, url("/reverse", entry=last["entry"]))
    do(admin, url("/reverse", entry=last["entry"]))
    assert (room.holds(an), room.holds(an, "XU")) == (100_000, 0)
