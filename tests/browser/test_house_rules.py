"""A round's page explains each house rule that changed the round."""

import pytest
from playwright.async_api import expect

from service.console.templating import url
from tests.api.scenes import Table, win
from tests.domain.capsa.given import tembak
from tests.domain.chan.given import filled

pytestmark = pytest.mark.asyncio(loop_scope="module")

LONE_CHI_CHI = "3m*2 3c*2 4m*2 4c*2 5m*2 5c*2 6m 6c 7m 7s 9m 9c chichi"


async def test_chan_rules_and_the_noc_are_explained(shared, visit):
    cuoc = {"dia_u": {}, "pha_thien": {}, "Tứ quý": {"diem": 500, "dich": 1}}
    rules = {"cuoc": cuoc, "wide_chi_chi": True, "fee_on_penalties": False, "cap_wins": True}
    table = Table(shared.api, rules=rules)
    an, binh = table.players
    table.post(
        {
            "type": "deal",
            "hands": filled(**{an: "3s", binh: LONE_CHI_CHI}),
            "noc": ["chichi", "2m"],
        },
        {"type": "discard", "player": an, "card": "3s"},
        {"type": "draw", "player": binh, "card": "chichi"},
        {"type": "u", "player": binh},
        {"type": "xuong", "player": binh, "cuoc": ["địa ù", "lèo"]},
        {"type": "round_result"},
        *win(binh, ["tứ quý", "phá thiên"]),
    )
    page = await visit(shared, shared.client("finance").key)

    await page.goto(url("/round", table=table.id, n=1))
    await expect(page.locator(".house-rule")).to_contain_text(["địa ù", "lone chi chi", "no fee"])
    await expect(page.locator("#noc .chip")).to_have_text(["chi chi", "nhị vạn"])

    await page.goto(url("/round", table=table.id, n=2))
    said = ["Tu quy is this room's own", "dealt no chắn", f"For {binh}, that was ₫94,000"]
    await expect(page.locator(".house-rule")).to_contain_text(said)
    await page.get_by_role("link", name="Tiếng Việt").click()
    await expect(page.locator(".house-rule").first).to_contain_text("cước riêng")


async def test_capsa_rules_are_explained(shared, visit):
    rules = {"overall_point": True, "cap_wins": True}
    table = Table(shared.api, "capsa", stake=20_000, rules=rules)
    table.post({"type": "showdown", "hands": tembak(table.binh, table.an)})
    page = await visit(shared, shared.client("finance").key)

    await page.goto(url("/round", table=table.id, n=1))

    said = [f"winning more rows: {table.binh}", f"For {table.binh}, that was ₫100,000"]
    await expect(page.locator(".house-rule")).to_contain_text(said)
