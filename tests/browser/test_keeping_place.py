"""Filters survive tabs, forms and signing in, and a download is of what its page shows."""

import csv
from pathlib import Path

import pytest
from playwright.async_api import expect

from service.console.templating import url
from tests.api.scenes import Table, win
from tests.client import ok, unique

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def downloaded(page, kind="CSV"):
    async with page.expect_download() as coming:
        await page.get_by_role("link", name=kind).click()
    return await coming.value


async def rows_of(page):
    path = Path(await (await downloaded(page)).path())
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))  # noqa: ASYNC240


async def test_the_balances_tab_keeps_the_month_and_downloads_its_own_day(shared, visit):
    page = await visit(shared, shared.client("finance").key)
    await page.goto("/reports/balances?first=2025-12-01&last=2025-12-31")
    async with page.expect_navigation():
        await page.get_by_role("button", name="Show").click()
    assert "2025-12-31" in (await downloaded(page, "Excel")).suggested_filename
    await page.get_by_role("link", name="Fees").click()
    await expect(page.get_by_label("First day")).to_have_value("2025-12-01")

    await page.get_by_role("link", name="Balances").click()
    await page.get_by_label("Day").fill("2025-11-15")

    assert "2025-11-15" in (await downloaded(page, "Excel")).suggested_filename


@pytest.mark.parametrize("path", ["/reports/fees", "/journal"])
async def test_a_download_follows_a_swapped_range_and_a_dropped_filter(
    shared, visit, complaints, path
):
    page = await visit(shared, shared.client("finance").key)
    await page.goto(url(path, first="2025-12-31", last="2025-12-01", currency="?"))
    assert "400" in complaints.pop()

    assert "2025-12-01-2025-12-31" in (await downloaded(page)).suggested_filename.replace("_", "-")


async def test_a_review_leads_back_to_the_same_list(shared, visit):
    ok(shared.api.transfer("adjustment", player=unique("an"), amount=1, reason="A gift"))
    page = await visit(shared, shared.client("finance").key)
    address = url("/reports/exceptions", first="2020-01-01", kind="adjustment")
    await page.goto(address)
    await page.get_by_role("link", name="Mark as reviewed").first.click()
    await page.get_by_label("Reason").fill("Agreed")
    await page.keyboard.press("Enter")

    await page.get_by_role("button", name="Confirm").click()

    await expect(page.get_by_role("status")).to_contain_text("Posted as entry")
    assert page.url.startswith(f"{shared.url}{address}&posted=")


async def test_signing_in_leads_to_the_very_place_that_was_asked_for(shared, visit):
    table = Table(shared.api)
    table.post(*win(table.an))
    for address in ("/reports/general-ledger?last=2025-12-31", f"/events?table={table.id}#move-7"):
        page = await visit(shared)
        await page.goto(address)
        await page.get_by_label("Key").fill(shared.client("finance").key)
        await page.keyboard.press("Enter")
        await expect(page).to_have_url(address)


async def test_downloads_have_the_names_that_their_pages_show(shared, visit):
    table = Table(shared.api, brings=16_000)
    table.post(*win(table.binh))
    ok(shared.api.post(f"/v1/players/{table.an}/profile", json={"name": "Văn An"}))
    page = await visit(shared, shared.client("finance").key)
    pages = [url(path, player=table.an) for path in ("/journal", "/net", "/reports/daily")]
    for address in (url("/player", id=table.an), "/reports/exceptions?kind=shortfall", *pages):
        await page.goto(address)
        rows = await rows_of(page)
        assert {row["name"] for row in rows if row["player"] == table.an} == {"Văn An"}
    assert [row["scope"] for row in rows] == ["player", "everyone"]
