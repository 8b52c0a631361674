"""Finance opens balances and reconciles a statement from the console alone."""

import pytest
from playwright.async_api import expect

from service.web.auth import SESSION_COOKIE, csrf_token
from tests.browser.given import signed_in
from tests.client import ok, unique
from tests.files.given import Bank
from tests.files.samples import FIRST, Paid, as_csv
from tests.finance.reading import own_currency

pytestmark = pytest.mark.asyncio(loop_scope="module")


PHONE = {"width": 320, "height": 640}


async def fits(page):
    return await page.evaluate("document.documentElement.scrollWidth <= innerWidth")


async def choose(page, rows):
    file = {"name": "<b>tệp.csv", "mimeType": "text/csv", "buffer": as_csv(rows)}
    await page.locator("input[type=file]").set_input_files(file)


async def test_balances_are_checked_corrected_and_opened(shared, visit, complaints):
    finance, player = shared.client("finance"), unique("an")
    page = await visit(shared, finance.key)
    await page.get_by_role("link", name="Files").click()
    await page.get_by_role("link", name="Opening balances").click()
    await choose(page, [["Player", "Balance", "Name"], [player, "1.250", "<i>An"]])
    await page.get_by_label("Currency").fill("MYR")

    await page.get_by_role("button", name="Check the file").click()
    await expect(page.get_by_role("row", name="Give “Point: 1,250.50” or")).to_be_visible()
    assert "422" in complaints.pop()
    await page.get_by_text("If the file is misread").click()
    await page.get_by_label("Decimal mark").select_option("comma")
    await page.get_by_role("button", name="Check the file").click()
    await expect(page.get_by_role("cell", name="<i>An").last).to_be_visible()
    assert finance.get(f"/v1/players/{player}/balance?currency=MYR").status_code == 404
    await page.get_by_role("button", name="Open the balances").click()

    await expect(page.get_by_role("heading", level=1)).to_contain_text("All opened")
    assert finance.balance(player, currency="MYR")["wallet"] == 125_000


async def test_a_new_layout_is_shown_corrected_remembered_and_forgotten(shared, visit, complaints):
    bank = Bank(shared)
    bank.post([Paid("A1", -5_000, FIRST)])
    rows = [["Bila", "<b>Kod", "Nilai"], ["02/03/2026", "A1", "5.000"]]
    page = await visit(shared, bank.finance.key)
    await page.set_viewport_size(PHONE)
    confirm = page.get_by_role("button", name="This is right")

    async def send():
        await page.goto("/reconcile")
        await choose(page, rows)
        await page.get_by_label("Provider").fill(bank.provider)
        await page.get_by_role("button", name="Reconcile", exact=True).click()

    async def read_as(**roles):
        for column, role in roles.items():
            await page.get_by_label(f"Column {column}").select_option(label=f"{role} column")
        await page.get_by_role("button", name="Read the file again").click()

    await send()
    await expect(page.get_by_role("cell", name="<b>Kod")).to_be_visible()
    await read_as(A="Date", B="Date", C="Amount")
    await expect(page.get_by_role("alert")).to_contain_text("Two columns are both “Date column”")
    await read_as(B="Reference")
    await expect(page.get_by_role("cell", name="or “Debit column” C if all went")).to_be_visible()
    await read_as(C="Debit")
    await expect(page.get_by_role("region", name="The first rows")).to_contain_text("5,000")
    assert len(complaints) == 3  # one for each refusal
    complaints.clear()
    assert await fits(page)
    assert bank.finance.every("/v1/reconciliations", provider=bank.provider) == []
    await confirm.click()
    await expect(page.get_by_text("There is nothing to look into.")).to_be_visible()

    await send()
    await expect(page.locator(".reading")).to_contain_text("Debit column: C")
    await page.goto("/reconcile")
    layout = page.get_by_role("listitem").filter(has_text=bank.provider)
    await expect(layout).to_contain_text("Bila · <b>Kod · Nilai")
    await layout.get_by_role("button", name="Forget").click()
    await expect(layout).to_have_count(0)


async def test_a_break_is_settled_on_a_phone_and_the_list_keeps_its_filters(shared, visit):
    bank = Bank(shared)
    bank.post([Paid("A", 5_000, FIRST), Paid("B", 7_000, FIRST)])
    rows = [["02/03/2026", "both", 12_000], ["02/03/2026", "other", -11]]
    run = bank.reconcile(as_csv([["Date", "Reference", "Amount"], *rows]))
    page = await visit(shared, bank.finance.key)
    await page.set_viewport_size(PHONE)
    listed = f"/reconciliation?id={run['id']}&kind=only_in_file"
    await page.goto(listed)
    action = page.get_by_role("link", name="Match or explain").first

    box = await action.bounding_box()
    assert box["x"] + box["width"] <= PHONE["width"] and await fits(page)
    await action.click()
    await page.get_by_label("#3").check()
    await page.get_by_label("And other breaks").fill("4")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("row").filter(has_text="both")).to_contain_text("↔ #3, #4")
    await action.click()
    await page.get_by_label("Note").fill("SMS fee")
    await page.keyboard.press("Enter")

    await expect(page).to_have_url(shared.url + listed)
    await page.get_by_role("link", name="Change").last.click()
    await expect(page.get_by_label("Note")).to_have_value("SMS fee")


async def test_a_statement_is_reconciled_and_settled_in_vietnamese(shared, visit):
    bank = Bank(shared)
    bank.post([Paid("A", 5_000, FIRST), Paid("B", 7_000, FIRST)])
    ok(bank.finance.post(f"/v1/players/{bank.player}/profile", json={"name": "Văn An"}))
    rows = [["02/03/2026", *row] for row in (["A", 5_000], ["B2", 7_000], ["<script>", -11])]
    page = await visit(shared, bank.finance.key, locale="vi")
    await page.goto("/reconcile")
    await choose(page, [["Ngày", "Mã giao dịch", "Số tiền"], *rows])
    await page.locator("[name=provider]").fill(bank.provider)
    await page.get_by_role("button", name="Đối soát").click()
    await page.get_by_role("button", name="Đã đúng").click()

    await expect(page.get_by_role("row").nth(1)).to_contain_text("cùng số tiền")
    await page.get_by_role("link", name="Khớp tay hoặc giải trình").first.click()
    await page.get_by_role("button", name="Khớp các mục").click()
    await page.get_by_role("link", name="Khớp tay hoặc giải trình").click()
    await page.locator("[name=note]").fill("Phí SMS")
    await page.get_by_role("button", name="Giải trình bằng ghi chú này").click()

    await expect(page.locator(".tile").filter(has_text="Cần xem xét")).to_contain_text("0")
    await expect(page.get_by_role("row").filter(has_text="<script>")).to_contain_text("Phí SMS")
    async with page.expect_download() as started:
        await page.get_by_role("link", name="CSV").click()
    text = (await (await started.value).path()).read_text("utf-8-sig")
    assert (text.count(",matched,"), text.count(",explained,Phí SMS,")) == (2, 1)
    assert text.count("Văn An") == 1


async def test_an_upload_needs_the_pages_token_and_a_finance_key(shared):
    data = as_csv([["Player", "Balance"], [unique("an"), 5]])

    for role, has_token in (("finance", False), ("cashier", True)):
        visitor = signed_in(shared, role)
        token = csrf_token(visitor.cookies[SESSION_COOKIE]) if has_token else ""
        for address in ("/open-balances?step=confirm", "/reconcile?provider=x"):
            reply = visitor.post(address, content=data, headers={"X-CSRF-Token": token})
            assert reply.status_code == 403


async def test_one_approval_in_the_console_opens_a_file_in_the_rooms_own_coin(shared, visit):
    coin, player, late = own_currency(shared.api), unique("an"), unique("late")
    ok(shared.api.control("policy", policy={"approval_over": {coin: 500}}))
    maker, data = (
        shared.client("finance"),
        as_csv([["Player", "Balance"], [player, -501], [late, 7]]),
    )
    file = maker.post("/v1/opening-files", content=data, params={"currency": coin}).json()["id"]
    shared.api.deposit(late, 5, currency=coin)
    page = await visit(shared, shared.client("finance", "checker").key)

    await page.goto(f"/opening-file?id={file}")
    await page.get_by_role("link", name="Approve", exact=True).click()
    await page.get_by_role("button", name="Show the effect").click()
    async with page.expect_navigation():
        await page.get_by_role("button", name="Confirm").click()

    assert maker.balance(player, currency=coin)["wallet"] == -501
    refused = page.get_by_role("region", name="Problem")
    await expect(refused).to_contain_text(f"{late} already has money or history in {coin}")
