import asyncio
import re

import pytest
from playwright.async_api import expect

from service.console.templating import url
from tests.browser.given import ATE, THREW, post, round_in_progress, settle, signed_in
from tests.client import numbered, unique
from tests.finance.reading import own_currency

pytestmark = pytest.mark.asyncio(loop_scope="module")

RED = "rgb(194, 31, 20)"


async def test_a_dispute_is_traced_from_the_player_to_the_move(shared, visit):
    table, an, binh = round_in_progress(shared)
    settle(shared, table, an)
    page = await visit(shared, shared.client("finance").key)
    await page.get_by_role("searchbox").fill(binh)
    await page.keyboard.press("Enter")
    await page.get_by_role("link", name=binh).click()
    loss = page.get_by_role("row").filter(has_text="Lost")
    await expect(loss).to_contain_text("−₫3,000")
    await loss.get_by_role("link", name="round 1").click()

    await expect(page.locator(".verdict")).to_contain_text(f"pays for the whole table: {binh}")
    await expect(page.locator("#hand .card")).to_have_count(20)
    await expect(page.locator("#hand .card.marked")).to_contain_text("tam vạn")
    await expect(page.locator("#hand .card", has_text="cửu sách")).to_have_css("color", RED)
    await expect(page.locator("#hand .card", has_text="cửu văn")).not_to_have_css("color", RED)
    await expect(page.locator("#points")).to_contain_text("3 × ₫1,000 = ₫3,000")
    await expect(page.locator("#money .total td")).to_have_text(["+2,850", "−3,000"])
    await expect(page.locator(f"#move-{THREW}")).to_contain_text("Ăn cạ đánh quân cùng hàng")

    await page.locator("#faults").get_by_role("link", name=f"Move {ATE}").last.click()
    current = page.locator(".moves [aria-current]")
    await expect(current).to_contain_text(f"{binh} eats nhị sách with nhị vạn")
    in_hand = page.locator(".place", has_text=binh).locator(".holding").first
    await expect(in_hand.locator(".card", has_text="nhị")).to_contain_text(["nhị văn"])
    await page.keyboard.press("ArrowLeft")
    await expect(current).to_contain_text(f"{an} discards nhị sách")
    await expect(in_hand.locator(".card", has_text="nhị")).to_contain_text(["nhị văn", "nhị vạn"])


async def test_a_wrong_call_is_shown_beside_the_hand_in_the_chosen_language(shared, visit):
    table, an, _ = round_in_progress(shared)
    settle(shared, table, an, called=["chi", "leo"])
    page = await visit(shared, shared.client("finance").key, viewport={"width": 360, "height": 700})
    await page.goto(url("/round", table=table, n=1))
    await expect(page.get_by_role("row", name="Lèo")).to_contain_text("Not in the hand")
    await page.get_by_role("link", name="Tiếng Việt").click()
    await expect(page.locator("#points")).to_contain_text("6 × 1.000 ₫ = 6.000 ₫")
    assert await page.evaluate("document.documentElement.scrollWidth") == 360
    await page.get_by_role("link", name=table).click()
    await expect(page.get_by_role("heading", name="Bảng xếp hạng")).to_be_visible()


async def test_a_live_rounds_cards_show_to_its_host_alone(shared):
    table, _, _ = round_in_progress(shared)
    addresses = [url("/events", table=table), url("/table", id=table), "/"]
    addresses += [url("/round", table=table, n=1, at=THREW), url("/rescue", table=table)]
    for role in ("finance", "admin", "dashboard"):
        visitor = signed_in(shared, role)
        assert not any(re.search("nhị|tam vạn|Ăn cạ", visitor.get(a).text) for a in addresses)
    assert "tam vạn" in signed_in(shared, "game").get(addresses[0]).text


@pytest.mark.parametrize("name", ["..", "<img src=x onerror=alert(1)> \"'?a=1&b#%2F+"])
async def test_any_id_stays_text_and_its_links_lead_to_it(shared, visit, name):
    table, an, _ = round_in_progress(shared, table=name, an=name)
    settle(shared, table, an)
    page = await visit(shared, shared.client("finance").key)
    await page.goto(url("/search", q=name))
    await page.get_by_role("region", name="Players").get_by_role("link").click()
    await expect(page.locator("h1 .id")).to_have_text(name)
    async with page.expect_download() as started:
        await page.get_by_role("link", name="CSV").click()
    assert ",win,3000," in (await (await started.value).path()).read_text()
    await page.get_by_role("link", name="round 1").first.click()
    await expect(page.locator(".lead")).to_contain_text(f"{name} won with Chì")
    await page.locator(".heading").get_by_role("link", name=name).click()
    await expect(page.get_by_role("heading", level=1)).to_have_text(f"{name} Open")


async def test_the_overview_keeps_up_or_says_that_it_cannot(shared, visit, complaints):
    table, an, _ = round_in_progress(shared, table=unique("live"))
    page = await visit(shared, shared.client("finance").key)
    await page.clock.install()
    await page.reload()

    async def shows(part, text):
        for _ in range(200):
            await page.clock.run_for(1_000)
            if await page.locator(part, has_text=text).is_visible():
                return
            await asyncio.sleep(0.05)
        pytest.fail(f"{part} never showed {text}")

    await expect(page.locator("#books")).to_contain_text("Balanced")
    await page.locator("#settlements a").first.focus()
    settle(shared, table, an)
    await shows("#settlements", f"{table} · round 1")
    await expect(page.locator("#settlements a").first).to_be_focused()

    currency, quiet = own_currency(shared.api), unique("quiet")
    await page.goto(url("/", currency=currency))
    post(
        shared,
        quiet,
        numbered([{"type": "open", "game": "chan", "stake": 1, "currency": currency}]),
    )
    await shows("#tables", quiet)
    await page.route(page.url, lambda route: route.fulfill(status=503))
    await shows("#stalled", "not answering")
    await page.goto("about:blank")
    complaints[:] = [said for said in complaints if "503" not in said]


async def test_no_key_press_is_lost_on_a_slow_line_nor_the_move_by_a_language(shared, visit):
    table, an, _ = round_in_progress(shared)
    settle(shared, table, an)
    page = await visit(shared, shared.client("finance").key)
    await page.goto(url("/round", table=table, n=1, at=4))
    await page.route(re.compile(r"at=[56]$"), lambda route: None)
    for _ in range(3):
        await page.keyboard.press("ArrowRight")
    await expect(page.locator("[data-caption]")).to_contain_text("Move 7")
    await page.get_by_role("link", name="Tiếng Việt").click()
    await expect(page.locator("html")).to_have_attribute("lang", "vi")
    await expect(page.locator(".moves [aria-current] .seq")).to_have_text("7")


async def test_a_reports_figure_leads_to_the_entries_that_make_it(shared, visit):
    table, an, _ = round_in_progress(shared)
    settle(shared, table, an)
    page = await visit(shared, shared.client("finance").key)
    await page.goto(url("/reports/daily", player=an, first="2020-01-01"))
    await page.get_by_role("row", name=an).get_by_role("link", name="−150").click()
    await expect(page.locator(".entries .nets")).to_have_text([f"{an} −₫150"])
