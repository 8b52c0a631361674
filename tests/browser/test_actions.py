import pytest
from playwright.async_api import expect

from service.console.templating import url
from tests.browser.given import hidden_fields, round_in_progress, settle, signed_in
from tests.client import refused, unique

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture(scope="module")
def finance(shared):
    return signed_in(shared)


def submit(visitor, address, **fields):
    return visitor.post(address, data=hidden_fields(visitor.get(address)) | fields)


def confirm(visitor, address, preview):
    return visitor.post(address, data=hidden_fields(preview) | {"step": "confirm"})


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
        ({"amount": "9" * 30}, "Check what you typed."),
        ({"amount": "11", "direction": "take"}, "A wallet does not hold enough"),
        ({"reason": "  "}, "reason has 0 characters"),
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
