import pytest
from playwright.async_api import expect

from service.console.templating import url
from tests.browser.given import post
from tests.client import numbered, ok, unique

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_finance_finds_a_pair_reads_its_rounds_and_is_offered_freeze(shared, visit):
    table, mule, boss = unique("bàn"), unique("<b>Tín &"), unique("Lộc")
    events = [{"type": "open", "game": "chan", "stake": 1_000}]
    for player in (mule, boss):
        shared.api.deposit(player, 100_000)
        events.append({"type": "join", "player": player})
    events += 12 * [
        {"type": "deal"},
        {"type": "penalty", "player": mule, "fault": "danh_doi_chan"},
        {"type": "u", "player": boss, "cuoc": ["xuong"]},
        {"type": "round_result"},
    ]
    post(shared, table, numbered(events))
    page = await visit(shared, shared.client("finance").key)

    await page.goto(url("/reports/daily", currency="VND"))
    await page.get_by_role("link", name="Collusion").click()
    await page.get_by_role("textbox", name="Player", exact=True).fill(mule)
    await page.get_by_role("button", name="Show").click()

    line = page.locator("#pairs > li")
    await expect(line).to_have_count(1)
    await expect(line).to_contain_text("12 losses in a row")
    await expect(line).to_contain_text("Báo, paying for the table × 12")
    freeze = line.get_by_role("link", name=f"Freeze {mule}")
    await expect(freeze).to_have_attribute("href", url("/freeze", player=mule))

    await line.get_by_text("Rounds to look at").click()
    await line.get_by_role("link", name="More of their rounds").click()
    await expect(page.locator(".round-links > li")).to_have_count(12)
    await page.goto(f"{page.url}&lang=vi")
    await expect(page.get_by_role("heading", name="Ai đang bơm tiền cho ai")).to_be_visible()
    await page.locator(f'a[href="{url("/round", table=table, n=12)}"]').click()
    await expect(page.locator("main")).to_contain_text(mule)

    ok(shared.api.control("freeze", player=mule, reason="A mule"))
    await page.goto(url("/reports/collusion", player=mule, lang="en"))
    await expect(line.locator(".suspect").first).to_contain_text("Frozen")
    await expect(freeze).to_have_count(0)
