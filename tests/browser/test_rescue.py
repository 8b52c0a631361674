"""Rescuing a claimed round, and all of a server's tables."""

import asyncio

import pytest
from playwright.async_api import expect

from service.console.templating import url
from tests.api.test_rescue import SETTLE, claimed, high_table, wallets
from tests.browser.given import hidden_fields, signed_in
from tests.client import unique

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_the_rescue_of_a_claimed_round_pays_the_winner(shared, visit):
    table = claimed(shared)
    page = await visit(shared, shared.client("finance").key)
    await page.goto(url("/rescue", table=table.id))
    await page.get_by_label("Reason").fill("The server is gone")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("row", name=f"Wallet · {table.an}")).to_contain_text("1,190,000")
    async with page.expect_navigation():
        await page.get_by_role("button", name="Confirm").click()
    assert wallets(shared, table) == [1_190_000, 800_000]


async def test_a_table_whose_host_settles_the_round_after_the_preview_stays_open(shared):
    table, finance = claimed(shared), signed_in(shared)
    address = url("/rescue", table=table.id)
    form = hidden_fields(finance.get(address)) | {"step": "preview", "reason": "Stuck"}
    preview = hidden_fields(finance.post(address, data=form))
    table.post(SETTLE)

    assert "has moved on" in finance.post(address, data=preview | {"step": "confirm"}).text
    assert shared.api.read(table.path)["status"] == "open"


async def test_a_servers_tables_are_rescued_in_vietnamese(shared, visit):
    host = unique("server")
    won, revived = claimed(shared, host), high_table(shared, host)
    page = await visit(shared, shared.client("finance").key, locale="vi-VN")
    await page.goto(url("/rescue", table=won.id))
    await page.get_by_role("link", name="Xử lý các bàn của một máy chủ").click()
    await expect(page.get_by_label("Tên khóa của máy chủ")).to_have_value(host)
    await expect(page.get_by_label("Im lặng ít nhất")).to_have_value("600")
    await page.get_by_label("Im lặng ít nhất").fill("1")
    await page.get_by_label("Lý do").fill("Máy chủ hỏng")
    await asyncio.sleep(1)
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("row", name=won.id)).to_contain_text("+190.000")
    await expect(page.get_by_role("row", name=revived.id)).to_be_visible()

    revived.post({"type": "deal"})
    await page.get_by_role("button", name="Xác nhận").click()

    await expect(page.get_by_role("status")).to_contain_text("Số bàn đã xử lý: 1.")
    assert wallets(shared, won) == [1_190_000, 800_000]
    assert shared.api.read(revived.path)["status"] == "open"


@pytest.mark.parametrize(
    ("seconds", "told"), [("ten", "Check the time."), ("600", "No open table of that server")]
)
async def test_a_refused_rescue_of_a_server_says_why(shared, seconds, told):
    finance = signed_in(shared)
    typed = {"step": "preview", "opened_by": "nobody", "idle_seconds": seconds, "reason": "Why"}
    form = hidden_fields(finance.get("/rescue-server")) | typed
    reply = finance.post("/rescue-server", data=form)
    assert reply.is_client_error and told in reply.text and f'value="{seconds}"' in reply.text
    assert signed_in(shared, "dashboard").get("/rescue-server").status_code == 403
