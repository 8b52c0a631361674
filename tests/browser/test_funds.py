"""Finance fills a fund, and pays a list from it, in the console alone."""

import pytest
from playwright.async_api import expect

from service.web.auth import SESSION_COOKIE, csrf_token
from tests.browser.given import signed_in
from tests.browser.test_files import choose
from tests.client import ok, unique
from tests.files.samples import as_csv

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture
def cup(api):
    funds = api.read("/v1/policy")["funds"] | {(name := unique("cúp")): {}}
    ok(api.control("policy", policy={"funds": funds}))
    return name


@pytest.fixture
def players(api):
    names = [unique("an"), unique("binh")]
    for name in names:
        api.deposit(name, 100_000)
    return names


async def test_a_fund_is_filled_and_its_prizes_are_paid_once(shared, api, visit, cup, players):
    (an, binh), page = players, await visit(shared, shared.client("finance").key)
    await page.get_by_role("link", name="Funds").click()
    await page.get_by_role("link", name="Send money").click()
    await page.get_by_label("The player who pays").fill(an)
    await page.get_by_role("group", name="Paid to").get_by_label(cup).check()
    await page.get_by_label("Amount").fill("90.000đ")
    await page.get_by_label("Reason").fill("Entry")
    await page.get_by_role("button", name="Show the effect").click()
    await page.get_by_role("button", name="Confirm").click()
    await expect(page.get_by_role("row", name=cup)).to_contain_text("₫90,000")

    async def check_the_list():
        await page.goto("/funds")
        await page.get_by_role("link", name="Pay a list").click()
        rows = [[binh, "60.000"], [an, "20.000"], ["Tổng cộng", "80.000"]]
        await choose(page, [["Người chơi", "Giải thưởng"], *rows])
        await page.get_by_label("Paid by").select_option(cup)
        await page.get_by_label("Reason").fill("Tết")
        await page.get_by_role("button", name="Check the file").click()

    await check_the_list()
    await page.get_by_role("button", name="Pay the list").click()
    await expect(page.get_by_text("2 of 2 in batch")).to_be_visible()
    await check_the_list()
    await expect(page.get_by_text("in the ledger already")).to_be_visible()
    assert [api.balance(player)["wallet"] for player in players] == [30_000, 160_000]


async def test_a_list_with_a_bad_row_pays_nobody(shared, api, players):
    (an, binh), finance = players, signed_in(shared)
    headers = {"X-CSRF-Token": csrf_token(finance.cookies[SESSION_COOKIE])}

    def send(*rows):
        body, query = as_csv([["Player", "Bonus"], *rows]), {"reason": "May", "step": "confirm"}
        return finance.post("/pay-list", content=body, params=query, headers=headers)

    bad = send([an, 5], [binh, -5], [f"{an}x", 5]).text
    assert "B3" in bad and "below zero" in bad and "A4" in bad and "has no account" in bad
    assert "over 1,000" in send(*([f"p{n}", 5] for n in range(1_001))).text
    ok(api.control("exclude", player=binh))
    assert f"{binh} has excluded themselves" in send([an, 5], [binh, 5]).text
    assert api.balance(an)["wallet"] == 100_000

    assert [send([an, 5], [binh, 0]).status_code for _ in "12"] == [303, 303]
    assert api.balance(an)["wallet"] == 100_005
    finance.close()
