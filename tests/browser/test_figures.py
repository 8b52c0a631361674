"""Every figure leads to entries that add up to it, on the page and in its download."""

import re
from html import unescape

import pytest
from msgspec.structs import replace
from playwright.async_api import expect

from service.console.templating import url
from tests.browser.given import changes_in, post, signed_in
from tests.client import numbered, ok, unique
from tests.domain.capsa.given import edge
from tests.finance import past
from tests.finance.reading import csv_rows, own_currency

pytestmark = pytest.mark.asyncio(loop_scope="module")

FIGURE = re.compile(r'<a href="(/journal\?[^"]+)">([−+]?[\d,]+)(?:\xa0[A-Z]+)?</a>')


def number(text):
    return int(text.replace("−", "-").replace(",", ""))


@pytest.fixture(scope="module")
def room(shared):
    """A round that took the pot has been reversed, and another table still holds a pot."""
    currency, an, binh, api = own_currency(shared.api), unique("an"), unique("binh"), shared.api
    for player in (an, binh):
        api.deposit(player, 900_000, currency=currency)
    start = [{"type": "open", "game": "chan", "stake": 1_000, "currency": currency}]
    start += [{"type": "join", "player": player, "buy_in": 200_000} for player in (an, binh)]
    start += [{"type": "deal"}, {"type": "round_result"}, {"type": "deal"}]
    call = {"player": an, "cuoc": ["chi", "bach_thu"]}
    win = [{"type": "u", **call}, {"type": "xuong", **call}, {"type": "round_result"}]
    undone, live = unique("table"), unique("table")
    post(shared, undone, numbered([*start, *win, {"type": "close"}]))
    post(shared, live, numbered([*start, *win, *start[-3:]]))
    [won] = api.every("/v1/entries", table=undone, movement="won")
    reversal = {"id": unique("undo"), "type": "reversal", "entry": won["entry"], "reason": "x"}
    ok(api.post("/v1/transfers", json=reversal))
    for kind in ("adjustment", "bonus"):
        ok(api.transfer(kind, player=an, amount=700, currency=currency, reason="x"))
    ok(api.transfer("withdrawal", player=an, amount=300, currency=currency, pending=True))
    return currency, an, live


async def test_every_figure_leads_to_entries_that_add_up_to_it(shared, room):
    (currency, an, table), finance = room, signed_in(shared)
    pages = [url(path, currency=currency) for path in ("/", "/reports/daily", "/reports/fees")]
    pages += [url("/player", id=an, currency=currency), url("/table", id=table)]
    pages += [url("/reports/general-ledger", currency=currency)]
    figures = {
        unescape(address): number(text)
        for page in pages
        for address, text in FIGURE.findall(finance.get(page).text)
    }
    assert len(figures) > 25 and any(v for k, v in figures.items() if "account=adjustments" in k)
    for address, figure in figures.items():
        head, _, entries = finance.get(address).text.partition('<ol class="entries">')
        if "side=debit" in address:
            figure = -figure
        assert sum(changes_in(head)) == sum(changes_in(entries)) == figure, address
        *rows, last = csv_rows(finance.get(f"{address}&format=csv", follow_redirects=True).content)
        assert sum(int(row["counted"] or 0) for row in rows) == int(last["counted"]) == figure
    for page in (url("/journal", currency=currency), pages[3]):
        assert "Taken back by" in finance.get(page).text


async def test_a_players_net_and_standing_lead_to_entries_that_add_up_to_them(shared, room):
    (currency, an, table), finance = room, signed_in(shared)
    for page, rounds in (
        (url("/player", id=an, currency=currency), 6),
        (url("/table", id=table), 3),
    ):
        link = rf'href="(/net\?player={an}[^"]+)">(.*?)</a>'
        [(address, shown)] = re.findall(link, finance.get(page).text)
        total, *lines = changes_in(finance.get(unescape(address)).text)
        assert [total] == [sum(lines)] == changes_in(shown) != [0]
        assert len(lines) == rounds
        file = finance.get(f"{unescape(address)}&format=csv", follow_redirects=True)
        assert [int(row["net"]) for row in csv_rows(file.content)] == [*lines, total]


async def test_a_settlement_is_found_under_many_other_entries(database, serve):
    when = "2026-03-01T20:00:00Z"
    entries = [past.deposit(when, "an", 1_000), past.buy_in(when, "an", 1_000)]
    entries += [past.deposit(when, "binh", 1), past.buy_in(when, "binh", 1)]
    entries += [replace(past.win(when, "binh", "an", 1_000, bps=300), round=1, table=None)]
    entries += [past.deposit(when, "chi", 1) for _ in range(2_000)]
    finance = signed_in(serve(past.write_past(database, entries)))
    assert "+₫970" in finance.get("/").text
    assert "+₫970" in finance.get("/journal?fee_bps=300").text


async def test_a_download_has_the_days_typed_and_is_never_the_sign_in_page(shared, visit, room):
    page = await visit(shared, shared.client("finance").key)
    await page.goto(url("/player", id=room[1], currency=room[0]))
    await page.get_by_label("Last day").fill("2025-12-31")
    async with page.expect_download() as started:
        await page.get_by_role("link", name="CSV").click()
    opening, closing = csv_rows((await (await started.value).path()).read_bytes())
    assert (opening["balance"], closing["recorded_at"][:10]) == ("0", "2025-12-31")
    await page.context.clear_cookies()
    await page.get_by_role("link", name="Excel").click()
    await page.locator("input[name=key]").fill(shared.client("finance").key)
    await page.keyboard.press("Enter")
    await expect(page.get_by_label("Last day")).to_have_value("2025-12-31")


async def test_a_long_record_and_a_long_list_lose_nothing_between_pages(shared, api):
    currency, finance = own_currency(api), signed_in(shared)
    an, binh, *_ = players = [unique("p") for _ in range(60)]
    for player in players:
        api.deposit(player, 10_000, currency=currency)
    events = [{"type": "open", "game": "capsa", "stake": 1, "currency": currency}]
    events += [{"type": "join", "player": player, "buy_in": 1_000} for player in (an, binh)]
    events += [{"type": "showdown", "hands": edge(an, binh)}] * 110
    for table in (unique("first"), unique("second")):
        post(shared, table, numbered(events))

    def pages(address):
        yield (page := finance.get(address).text)
        if onward := re.search(r'rel="next" href="([^"]+)', page):
            yield from pages(unescape(onward[1]))

    for where, rounds in ((table, 110), (None, 220)):
        address = url("/net", player=an, currency=currency, table=where)
        assert [n for page in pages(address) for n in changes_in(page)[1:]] == [1] * rounds
    listed = "".join(pages(url("/players", currency=currency)))
    assert sorted(re.findall(r'<bdi class="id">([^<]+)', listed)) == sorted(players)
