"""Controls, names, queues, approvals, the policy and the books, as staff use them."""

import re
from html import unescape

import pytest
from playwright.async_api import expect

from service.console.templating import url
from tests.browser.given import confirm, post, signed_in, submit
from tests.client import numbered, ok, unique
from tests.domain.capsa.given import edge
from tests.finance import past
from tests.finance.reading import csv_rows, own_currency

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture(scope="module")
def finance(shared):
    return signed_in(shared)


@pytest.fixture(scope="module")
def cashier(shared):
    return signed_in(shared, "cashier")


@pytest.fixture(scope="module")
def admin(shared):
    return signed_in(shared, "admin")


@pytest.fixture
def player(api):
    api.deposit(player := unique("p"), 100_000)
    return player


def words(reply):
    assert reply.status_code < 500
    return " ".join(unescape(re.sub("<[^>]+>", "", reply.text.partition("<main")[2])).split())


def previewed(visitor, address, **fields):
    return words(submit(visitor, address, step="preview", **{"reason": "Why"} | fields))


def do(visitor, address, **fields):
    """Preview and confirm. Returns the words of the page that follows."""
    preview = submit(visitor, address, step="preview", **{"reason": "Why"} | fields)
    assert preview.status_code == 200, words(preview)
    return words(visitor.get(confirm(visitor, address, preview).headers["location"]))


def name(api, player, text):
    ok(api.post(f"/v1/players/{player}/profile", json={"name": text}))


async def test_a_player_is_named_found_limited_and_frozen(shared, visit, player):
    page, surname = await visit(shared, shared.client("finance").key), unique("Nguyễn")

    async def act(action, typed, effect):
        await page.get_by_role("link", name=action).click()
        for label, text in typed.items():
            await page.get_by_label(label).fill(text)
        await page.get_by_role("button", name="Show the effect").click()
        await expect(page.locator("form.action")).to_contain_text(effect)
        await page.get_by_role("button", name="Confirm").click()

    await page.goto(url("/player", id=player))
    await act("erase the name", {"Display name": f"{surname} <i>Hương"}, "<i>Hương")
    await page.get_by_role("searchbox").fill(f"huong {surname[-8:]}")
    await page.keyboard.press("Enter")
    await page.get_by_role("link", name=f"{player} {surname} <i>Hương").click()
    await act("Set a limit", {"Amount": "150.000đ"}, "₫150,000")
    await expect(page.locator("#account")).to_contain_text("₫50,000 left")
    await act("Freeze the account", {"Reason": "Feeding"}, "Feeding")
    await expect(page.get_by_role("heading", level=1)).to_contain_text("Frozen")
    await expect(page.locator("#controls li").first).to_contain_text("Feeding")
    await act("erase the name", {"Display name": ""}, "The name will be erased")
    await expect(page.get_by_role("link", name="Unfreeze")).to_be_visible()
    account = shared.api.read(f"/v1/players/{player}")
    assert (account["name"], account["status"]) == (None, "frozen")


async def test_an_account_from_its_opening_to_its_close(api, cashier, finance):
    player = unique("new")

    def at(action):
        return url(f"/{action}", player=player)

    assert "Account opened" in do(cashier, "/open", player=player, currency="vnd")
    do(finance, at("carry-over"), amount="300")
    paid = {"amount": "700", "provider": "VCB", "reference": player, "at": "2026-03-01T23:30"}
    assert "Total ₫1,000" in do(cashier, at("deposit"), **paid)
    assert "has already credited this reference" in previewed(cashier, at("deposit"), **paid)
    assert "room-1 ₫400 left" in do(cashier, at("allow"), host="room-1", amount="400")
    assert "the game key's name" in previewed(cashier, at("allow"), host="a b", amount="1")
    limit = {"kind": "loss", "period": "week"}
    do(cashier, at("limit"), amount="0", **limit)
    assert re.search(r"₫0 left From .*: None", do(cashier, at("limit"), amount="", **limit))
    assert "Until 1 Jan 2100" in do(cashier, at("exclude"), until="2099-12-31")
    assert "never shortened" in previewed(cashier, at("exclude"), until="2098-01-01")
    assert "has excluded themselves" in previewed(finance, at("bonus"), amount="5")
    assert "still has a balance of ₫1,000" in previewed(finance, at("close"))
    do(cashier, at("withdraw"), amount="1,000")
    assert "Closed" in do(finance, at("close"))
    assert "must open it again" in previewed(cashier, "/open", player=player, currency="VND")
    do(finance, "/open", player=player, currency="VND")
    assert api.read(f"/v1/players/{player}")["status"] == "excluded"


async def test_a_pending_withdrawal_is_paid_or_cancelled_once(fresh):
    cashier, finance, api = signed_in(fresh, "cashier"), signed_in(fresh), fresh.api
    api.deposit("lan", 1_000)
    for amount in ("100", "200"):
        do(cashier, "/withdraw?player=lan", amount=amount, pending="on")
    ok(api.control("freeze", player="lan", reason="Why"))
    queue = cashier.get("/withdrawals")
    assert "lan Frozen ₫100" in words(queue) and "/confirm" not in finance.get("/withdrawals").text
    pay, _, _, cancel = re.findall(r'href="(/(?:confirm|cancel)[^"]+)', queue.text)
    assert "Posted as entry #5" in do(cashier, pay, reference="FT1")
    assert "Nothing is waiting" in do(cashier, cancel)
    assert "not pending" in previewed(cashier, pay)
    assert (api.balance("lan")["wallet"], api.balance("lan")["held"]) == (900, 0)
    assert "Paid · #5" in words(finance.get("/entry?n=2"))
    assert "Paid while frozen" in words(finance.get("/reports/exceptions?status=open"))
    assert "nothing to look into" in do(finance, "/review?entry=5", reason="The bank had paid")
    assert "The bank had paid" in words(finance.get("/reports/exceptions?status=reviewed"))


async def test_a_large_sum_waits_for_another_name(shared, api, admin, finance, player):
    coin, other = own_currency(api), signed_in(shared, name="checker")
    change = url("/policy/currency", currency=coin)
    assert f"None 500 {coin}" in previewed(admin, change, approval_over="500")
    do(admin, change, approval_over="500")
    bonus = url("/bonus", player=player, currency=coin)
    assert "until a colleague approves" in previewed(finance, bonus, amount="501")
    for amount in ("501", "600"):
        assert "other than finance must approve" in do(finance, bonus, amount=amount)
    first, second = api.every("/v1/transfers", currency=coin)
    approve = url("/approve", transfer=first["id"])
    assert approve not in finance.get(url("/entry", n=first["entry"])).text
    assert "Ask a colleague" in previewed(finance, approve)
    assert f"+501 {coin}" in previewed(other, approve)
    do(other, approve)
    do(other, url("/reject", transfer=second["id"]))
    assert "no longer awaits approval" in previewed(other, approve)
    assert "rejected this" in words(finance.get(url("/entry", n=second["entry"])))
    posted = words(finance.get(url("/journal", key=first["key"], currency=coin)))
    assert "finance, approved by checker" in posted
    assert api.balance(player, currency=coin)["wallet"] == 501


async def test_a_debt_must_be_asked_for_and_a_payout_must_be_covered(api, finance, player):
    coin = own_currency(api)
    entry = api.deposit(player, 50, currency=coin)["entry"]
    take = {"amount": "80", "direction": "take"}
    adjust, reverse = url("/adjust", player=player, currency=coin), url("/reverse", entry=entry)
    for address, typed in ((adjust, take), (reverse, {})):
        assert "Money at a table does not count" in previewed(finance, address, **typed)
        assert "may go below zero" in do(finance, address, allow_debt="on", **typed)
    assert "In debt" in words(finance.get(url("/player", id=player, currency=coin)))
    books = words(finance.get(url("/reports/general-ledger", currency=coin)))
    assert "Players' debts080" in books
    payout = previewed(finance, url("/payout", currency=coin), amount="1")
    assert f"The house has 0 {coin} in fees" in payout


async def test_an_admin_changes_each_part_of_the_policy(fresh):
    admin, before = signed_in(fresh, "admin"), fresh.api.read("/v1/policy")
    assert "Write a percentage" in previewed(admin, "/policy/rules", max_fee_bps="101")
    do(admin, "/policy/rules", max_fee_bps="7,5", registered_only="on")
    assert "above the highest fee" in previewed(admin, "/policy/fees?game=chan", fee0="8")
    do(admin, "/policy/fees?game=chan", stake0="0", fee0="4", stake1="10,000", fee1="2.25%")
    assert "in capital letters" in previewed(admin, "/policy/coin", coin="x1", decimals="2")
    do(admin, "/policy/coin", coin="chip", decimals="2")
    assert "can never change" in previewed(admin, "/policy/coin", coin="VND", decimals="2")
    do(admin, "/policy/currency?currency=CHIP", max_stake="12.50", approval_over="0")
    assert "Highest stake: 12.50 CHIP" in words(admin.get("/policy"))
    tiers = [{"from_stake": 0, "bps": 400}, {"from_stake": 10_000, "bps": 225}]
    assert fresh.api.read("/v1/policy") == {
        "funds": {},
        "no_cash": [],
        "gifts": False,
        "coins": {"CHIP": 2},
        "fees": before["fees"] | {"chan": tiers},
        "max_fee_bps": 750,
        "max_stake": {"CHIP": 1_250},
        "approval_over": {"CHIP": 0},
        "registered_only": True,
    }
    assert "Highest fee: 7.5%" in words(admin.get("/journal"))


async def test_every_filter_finds_a_name_and_only_staff_see_it(shared, api, finance):
    coin, family = own_currency(api), unique("x")[2:]
    given = ["Ánh", "Dũng", "Đức", "Hương", "Yến"]
    ids = [f"{family[::-1]}-{n}" for n in (5, 3, 4, 1, 2)]
    for player, text in zip(ids, given, strict=True):
        api.deposit(player, 100_000, currency=coin)
        name(api, player, f"{text} {family}")
    table, huong = unique("t"), ids[3]
    opened = {"type": "open", "game": "chan", "stake": 1, "currency": coin}
    post(shared, table, numbered([opened, {"type": "join", "player": huong}]))
    for typed in (family, None):
        listed = finance.get(url("/players", q=typed, currency=coin)).text
        assert re.findall(rf"(\w+) {family}</bdi>", listed) == given
    for path in ("/journal", "/tables", "/reports/daily", "/reports/collusion"):
        one = words(finance.get(url(path, player=f"huong {family}", currency=coin)))
        assert f"One player matches: {huong} Hương" in one and "Yến" not in one
        assert "Which player" in words(finance.get(url(path, player=family, currency=coin)))
    assert table in finance.get(url("/tables", player=f"HUONG {family}")).text
    sheet, scorer = unique("t"), f"Đào Hường {family}"
    events = [opened | {"score_only": True}, {"type": "join", "player": scorer}]
    post(shared, sheet, numbered(events))
    assert scorer in finance.get(url("/search", q=f"dao {family}")).text
    assert sheet in finance.get(url("/tables", player=f"dao {family}")).text

    frozen = ok(api.control("freeze", player=huong, reason="Secret"))["entry"]
    dashboard = signed_in(shared, "dashboard")
    pages = [url("/player", id=huong), url("/table", id=table), url("/entry", n=frozen), "/journal"]
    pages += [url("/players", currency=coin), url("/journal", player=huong)]
    for address in pages:
        assert f"Hương {family}" in words(finance.get(address))
        assert not re.search(f"Hương {family}|Secret|Fr[eo]+ze", words(dashboard.get(address)))
    assert huong not in words(dashboard.get(url("/search", q=f"huong {family}")))


async def test_a_special_hand_is_not_taken_for_a_term_of_that_name(shared, api, finance, player):
    api.deposit(other := unique("p"), 100_000)
    rules = {"specials": {"double": 3}}
    events = [{"type": "open", "game": "capsa", "stake": 100, "rules": rules}]
    events += [{"type": "join", "player": each} for each in (player, other)]
    events += [{"type": "showdown", "hands": edge(player, other) | {player: {"special": "double"}}}]
    post(shared, unique("t"), numbered(events))
    assert "double ×1" in words(finance.get(url("/player", id=player)))


async def test_a_month_is_closed_from_the_console(database, serve):
    entries = [past.deposit("2026-03-31T16:59:59Z", "an", 700)]
    entries += [past.deposit("2026-03-31T17:00:00Z", "an", 1)]
    service = serve(past.write_past(database, entries))
    finance = signed_in(service)
    books, balances = (f"/reports/{n}?last=2026-03-31" for n in ("general-ledger", "balances"))
    sealed = finance.get("/checkpoint?last=2026-03-31").json()
    assert sealed == {"entry": 1, "hash": service.api.read("/v1/entries/1")["hash"]}
    assert f"1:{sealed['hash']}" in finance.get(books).text
    assert "an ₫700" in words(finance.get(balances))
    for page, column in ((books, "closing"), (balances, "total")):
        file = finance.get(f"{page}&format=csv", follow_redirects=True)
        assert csv_rows(file.content)[0][column] == "700"
    assert "has not ended" in finance.get("/reports/general-ledger").text
