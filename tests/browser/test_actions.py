import pytest
from playwright.async_api import expect

from service.console.templating import url
from tests.browser.given import confirm, hidden_fields, round_in_progress, settle, signed_in, submit
from tests.client import refused, unique

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture(scope="module")
def finance(shared):
    return signed_in(shared)


async def test_an_adjustment_is_previewed_and_can_be_changed_before_it_is_posted(shared, visit):
    player = unique("Lan")
    shared.api.deposit(player, 100_000)
    page = await visit(shared, shared.client("finance").key)
    await page.goto(url("/player", id=player))
    await page.get_by_role("link", name="Adjust the wallet").click()
    await page.get_by_label("Take from the wallet").check()
    await page.get_by_label("Amount").fill("2,000")
    await page.get_by_label("Reason").fill("Paid <b>twice</b>")
    await page.keyboard.press("Enter")
    await expect(page.get_by_text("The wallet will hold ₫98,000.")).to_be_visible()
    assert shared.api.balance(player)["wallet"] == 100_000
    await page.get_by_role("button", name="Change").click()
    await page.get_by_label("Amount").fill("20000")
    await page.keyboard.press("Enter")
    await page.get_by_role("button", name="Confirm").click()
    await expect(page.locator(".facts")).to_contain_text("Paid <b>twice</b>")
    assert shared.api.balance(player)["wallet"] == 80_000


async def test_a_table_is_rescued_and_then_its_round_is_reversed(shared, visit):
    table, an, binh = round_in_progress(shared)
    settle(shared, table, an)
    page = await visit(shared, shared.client("finance").key)

    async def act(name, reason, effect):
        await page.get_by_role("link", name=name).click()
        await page.get_by_label("Reason").fill(reason)
        await page.keyboard.press("Enter")
        await expect(page.get_by_role("row", name=f"Wallet · {binh}")).to_contain_text(effect)
        async with page.expect_navigation():
            await page.get_by_role("button", name="Confirm").click()

    await page.goto(url("/table", id=table))
    await act("Rescue the table", "The server is gone", "+₫97,000")
    assert shared.api.read(f"/v1/tables/{table}/events")["items"][-1]["reason"] == (
        "The server is gone"
    )
    await page.get_by_role("link", name="Round 1").click()
    await act("Reverse", "Collusion", "+₫3,000")
    await page.get_by_role("link", name="round 1").click()
    await expect(page.get_by_text("Finance reversed this round")).to_contain_text("Collusion")
    assert [shared.api.balance(player)["wallet"] for player in (an, binh)] == [100_000, 100_000]


async def test_confirming_twice_posts_once(shared, finance):
    table, an, _ = round_in_progress(shared)
    for address in (url("/adjust", player=an), url("/rescue", table=table)):
        preview = submit(finance, address, step="preview", amount="7", reason="Why")
        first, again = (confirm(finance, address, preview) for _ in range(2))
        assert first.headers["location"] == again.headers["location"]
    assert shared.api.balance(an)["wallet"] == 100_007


async def test_a_filled_form_posts_once_whatever_is_pressed(shared, visit):
    player = unique("Lan")
    shared.api.deposit(player, 100_000)
    page = await visit(shared, shared.client("finance").key)
    await page.goto(url("/adjust", player=player))
    await page.get_by_label("Amount").fill("50.000đ")
    await page.get_by_role("link", name="Tiếng Việt").click()
    await expect(page.get_by_label("Số tiền")).to_have_value("50.000đ")
    await page.get_by_label("Lý do").fill("Thiếu")
    async with page.expect_request(lambda request: request.method == "POST") as preview:
        await page.keyboard.press("Enter")
    await expect(page.get_by_role("button", name="Xác nhận")).to_be_visible()
    await page.get_by_role("link", name="English").click()
    await page.get_by_role("button", name="Confirm").click()
    await expect(page.locator(".facts")).to_contain_text("Thiếu")

    sent = await preview.value
    for body in (sent.post_data, sent.post_data.replace("50.000", "60.000")):
        again = await (await page.request.post(sent.url, data=body)).text()
        assert "Nothing more was posted" in again or "Không có gì được ghi thêm" in again
    await page.evaluate("history.go(-4)")
    await expect(page.get_by_role("alert")).to_contain_text("already confirmed")
    await page.get_by_role("link", name="Start a new form").click()
    await expect(page.get_by_label("Amount")).to_be_empty()
    assert shared.api.balance(player)["wallet"] == 150_000


async def test_a_form_refused_at_its_confirmation_can_be_sent_again_but_posts_once(shared, finance):
    player, typed = unique("Mai"), {"amount": "10", "direction": "take", "reason": "Why"}
    shared.api.deposit(player, 10)
    address = url("/adjust", player=player)
    both = [submit(finance, address, step="preview", **typed) for _ in range(2)]
    confirm(finance, address, both[0])
    refusals = [confirm(finance, address, both[1]) for _ in range(2)]
    assert [reply.status_code for reply in refusals] == [422, 422]
    shared.api.deposit(player, 100)
    for reply in refusals:
        preview = finance.post(address, data=hidden_fields(reply) | typed | {"step": "preview"})
        confirm(finance, address, preview)
    assert shared.api.balance(player)["wallet"] == 90


async def test_the_chosen_days_outlast_a_tab_a_language_and_a_mistake(shared, visit, complaints):
    page = await visit(shared, shared.client("finance").key)
    await page.goto("/reports/daily?first=2026-12-01&last=2026-12-30")
    await page.get_by_label("Last day").fill("2026-12-31")
    await page.get_by_role("link", name="Exceptions").click()
    await expect(page.get_by_label("Kind")).to_be_visible()
    await page.get_by_label("First day").fill("2027-01-31")
    await page.get_by_role("link", name="Tiếng Việt").click()
    await expect(page.get_by_role("alert")).to_contain_text("đổi chỗ")
    await expect(page.locator("[name=first]")).to_have_value("2026-12-31")
    await expect(page.locator("[name=last]")).to_have_value("2027-01-31")
    assert "400" in complaints.pop()


async def test_leaving_a_table_open_never_closes_it(shared, finance):
    table, an, _ = round_in_progress(shared)
    address = url("/rescue", table=table)
    form = finance.get(address)
    assert "Silent for" in form.text and "Silent for" in finance.get(url("/table", id=table)).text
    settle(shared, table, an)
    typed = hidden_fields(form) | {"step": "preview", "reason": "Stuck"}
    reply = finance.post(address, data=typed | {"then": "keep_open"})
    assert "The table stays open" in reply.text and 'value="keep_open" checked' in reply.text
    assert "The table has moved on" in finance.post(address, data=typed | {"then": "close"}).text


async def test_a_round_can_be_voided_and_its_table_left_open(shared, finance):
    table, _, _ = round_in_progress(shared)
    address = url("/rescue", table=table)
    preview = submit(finance, address, step="preview", reason="Stuck", then="keep_open")
    confirm(finance, address, preview)
    rescued = shared.api.read(f"/v1/tables/{table}")
    assert (rescued["status"], rescued["phase"]) == ("open", None)


async def test_a_table_that_moves_after_the_preview_is_not_rescued(shared, finance):
    table, an, _ = round_in_progress(shared)
    address = url("/rescue", table=table)
    preview = submit(finance, address, step="preview", reason="Stuck")
    settle(shared, table, an)
    assert "The table has moved on" in confirm(finance, address, preview).text
    assert shared.api.read(f"/v1/tables/{table}")["status"] == "open"


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ({"amount": "1.000"}, "Check the amount."),
        ({"amount": "9" * 30}, "Check the amount."),
        ({"amount": "11", "direction": "take"}, "Money at a table does not count"),
        ({"reason": "  "}, "Write 1 to 500 characters"),
    ],
)
async def test_a_refused_form_says_why_and_keeps_what_was_typed(shared, finance, fields, told):
    player, typed = unique("Mai"), {"amount": "5", "reason": "Why"} | fields
    shared.api.deposit(player, 10)
    reply = submit(finance, url("/adjust", player=player), step="preview", **typed)
    assert reply.is_client_error and told in reply.text
    assert f'value="{typed["amount"]}"' in reply.text


async def test_no_write_goes_through_without_this_sessions_csrf_token(shared, finance):
    player = unique("Nam")
    shared.api.deposit(player, 10)
    address = url("/adjust", player=player)
    fields = hidden_fields(submit(finance, address, step="preview", amount="5", reason="Why"))
    for token in ("", hidden_fields(signed_in(shared).get("/"))["csrf"]):
        forged = fields | {"step": "confirm", "csrf": token}
        assert finance.post(address, data=forged).status_code == 403
        assert finance.post("/sign-out", data=forged).status_code == 403
        to_the_api = {"content": fields["request"], "headers": {"X-CSRF-Token": token}}
        refused(finance.post("/v1/transfers", **to_the_api), 403, "forbidden")
    assert shared.api.balance(player)["wallet"] == 10
