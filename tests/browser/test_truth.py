"""A page gives the true cause of what happened, and the present state of what it shows."""

import asyncio

import pytest
from playwright.async_api import expect

from service.console.templating import url
from tests.api.scenes import Table, win
from tests.api.test_rescue import claimed, high_table
from tests.browser.given import confirm, signed_in, submit
from tests.browser.test_rulings import DEAL, RESULT, by, seat
from tests.client import ok, unique
from tests.domain.capsa.given import edge, tembak
from tests.rig import serving, wait_until

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture(scope="module")
def strict(postgres, tmp_path_factory):
    """A ledger whose policy may be changed. Over 1,000 needs approval."""
    with serving(postgres.database(), tmp_path_factory) as service:
        ok(service.api.control("policy", policy={"approval_over": {"VND": 1_000}}))
        yield service


@pytest.fixture
def look(visit):
    """`await look(service, role)` is a page on a narrow phone, and a way to read an address."""

    async def sign_in(service, role="finance"):
        page = await visit(
            service, service.client(role).key, viewport={"width": 320, "height": 640}
        )

        async def text_at(path=None, /, **query):
            if path:
                await page.goto(url(path, **query))
            assert await page.evaluate("document.documentElement.scrollWidth") == 320
            return " ".join((await page.locator("main").text_content()).split())

        return page, text_at

    return sign_in


async def preview(page, **typed):
    for label, text in typed.items():
        await page.get_by_label(label).fill(text)
    async with page.expect_navigation():
        await page.get_by_role("button", name="Show the effect").click()


async def press(page, name):
    async with page.expect_navigation():
        await page.get_by_role("button", name=name).click()


async def test_a_capped_win_is_not_blamed_on_the_payers_stack(shared, look):
    an, binh, chi = (unique(name) for name in ("an", "binh", "chi"))
    events = [DEAL, by(binh, "penalty", fault="u_lao"), *win(an)[1:]]
    stacks = {an: 20_000, binh: 300_000, chi: 300_000}
    table = seat(shared, stacks, events, rules={"cap_wins": True})
    ok(shared.api.post(f"/v1/players/{binh}/profile", json={"name": "Lê Bình"}))
    _, text_at = await look(shared)

    shown = await text_at("/round", table=table, n=1)

    assert f"The winner's own stack limits what {binh} Lê Bình owes to ₫20,000." in shown
    assert f"each up to their own loss: {chi} owed ₫20,000." in shown
    assert "could pay only" not in shown
    assert f"reports a fault by {binh} Lê Bình" in await text_at("/events", table=table)


async def test_only_those_who_may_know_are_told_that_a_kick_was_for_a_freeze(shared, look):
    table = Table(shared.api)
    table.post(DEAL)
    ok(shared.api.control("freeze", player=table.binh, reason="A suspect"))
    wait_until(lambda: ok(table.offer(RESULT, dry_run=True))["rounds"][0]["kicked"])
    table.post(RESULT)

    for role, knows in (("finance", True), ("dashboard", False)):
        _, text_at = await look(shared, role)
        shown = await text_at("/round", table=table.id, n=1)
        assert ("frozen" in shown.lower(), "a stack below" in shown) == (knows, False)


async def test_each_version_has_its_own_stacks_fee_and_cap(shared, look):
    an, binh = unique("an"), unique("binh")
    events = [
        {"type": "showdown", "hands": tembak(binh, an)},
        {"type": "showdown", "hands": tembak(an, binh)},
        {"type": "amend_round", "round": 2, "hands": edge(binh, an)},
    ]
    rules = {"fees": [{"from_stake": 0, "bps": 500}], "kick_multiple": 0}
    table = seat(shared, {an: 4_000, binh: 1_000}, events, game="capsa", rules=rules)
    page, text_at = await look(shared)

    await text_at("/round", table=table, n=2)

    replaced = page.locator("#version-1")
    await expect(replaced).to_contain_text(f"{binh} owed ₫6,000, but could pay only ₫4,800")
    await expect(replaced.locator("tr", has_text="Fee 5%")).to_contain_text("−240")
    await expect(page.locator(".verdict")).to_contain_text(
        f"{an} owed ₫1,000, but could pay only ₫0"
    )
    assert (await text_at("/player", id=an)).count("Corrected") == 1


async def test_a_late_call_and_a_rooms_own_cuoc_are_shown(shared, look):
    table = Table(shared.api, rules={"cuoc": {"dia_u": {}, "Ù đèn lồng": {"diem": 9, "dich": 2}}})
    table.post(DEAL, by(table.an, "u", cuoc=["chi"]), RESULT, by(table.an, "xuong", cuoc=["chi"]))
    _, text_at = await look(shared)

    assert "The call of Chì came after the settlement" in await text_at(
        "/round", table=table.id, n=1
    )
    assert "Too late to count" in await text_at("/events", table=table.id)
    rules = await text_at("/table", id=table.id)
    assert "Địa ù: điểm: " in rules and "U den long: điểm: 9" in rules


async def test_a_cancelled_withdrawal_cannot_be_taken_for_a_pending_one(shared, look):
    shared.api.deposit(player := unique("an"), 500)
    held = ok(shared.api.transfer("withdrawal", player=player, amount=5, pending=True))["id"]
    page, text_at = await look(shared, "cashier")
    assert "Pending" in await text_at("/confirm", transfer=held)

    ok(shared.api.transfer("cancel", transfer=held))

    shown = await text_at("/confirm", transfer=held)
    assert "Cancelled" in shown and "Pending" not in shown
    await expect(page.locator("main button")).to_have_count(0)
    opening = await text_at("/open", player=player)
    assert f"{player} already has an account, which holds ₫500." in opening
    await text_at("/open")
    await preview(page, Player=player)
    assert "already has an account" in await text_at()


async def test_a_rejected_adjustment_says_so_everywhere(strict, look):
    strict.api.deposit(player := unique("an"), 1)
    page, text_at = await look(strict)
    await text_at("/adjust", player=player)
    await preview(page, Amount="50k", Reason="Why")
    form = page.url
    await press(page, "Confirm")
    [waiting] = [x for x in strict.api.every("/v1/transfers") if x["player"] == player]
    ok(strict.api.control("reject", transfer=waiting["id"]))

    assert waiting["amount"] == 50_000
    for address in (form, url("/search", q=waiting["id"]), url("/entry", n=waiting["entry"])):
        assert "Rejected" in await text_at(address)


async def test_a_reversal_shows_each_net_and_is_not_offered_twice(strict, look):
    table = Table(strict.api)
    table.post(*win(table.an), {"type": "close"})
    page, text_at = await look(strict)
    await text_at("/round", table=table.id, n=1)
    await page.get_by_role("link", name="Reverse").click()
    await preview(page, Reason="Collusion")
    form = page.url.partition("&")[0]
    await expect(page.locator("h2 + .nets .figure")).to_have_text(["+₫20,000", "−₫19,000"])
    await press(page, "Confirm")

    for address in (
        url("/round", table=table.id, n=1),
        form.replace("reverse?entry", "entry?n"),
        form,
    ):
        assert "awaits approval" in await text_at(address)
        await expect(page.locator("main :is(a, button)", has_text="Reverse")).to_have_count(0)
    [waiting] = [x for x in strict.api.every("/v1/transfers") if x["type"] == "reversal"]
    ok(strict.api.control("approve", transfer=waiting["id"]))
    assert "Reversed" in await text_at("/rounds", player=table.an)


async def test_exceptions_say_who_what_and_every_review(strict, look):
    api, name = strict.api, unique("lan")
    api.deposit(name, 1)
    entry = api.deposit(name.upper(), 1)["entry"]
    for reviewer in ("thu", "ha"):
        ok(
            strict.client("finance", reviewer).control(
                "review", entry=entry, reason=f"By {reviewer}"
            )
        )
    # Báo pays less than is due, but only because of the winner's stack.
    stacks = {"winner": 20_000, "bao": 300_000, "short": 16_000}
    events = [DEAL, by("bao", "penalty", fault="u_lao"), *win("winner")[1:]]
    seat(strict, stacks, events, rules={"cap_wins": True})
    for amount in (2_000, 1_000):
        ok(api.control("policy", policy={"approval_over": {"VND": amount}}))
    _, text_at = await look(strict)

    shown = await text_at("/reports/exceptions")

    for said in (f"Looks like {name}", "Left unpaid by short", "₫1,000 → ₫2,000"):
        assert said in shown
    for each in (shown, await text_at("/review", entry=entry), await text_at("/entry", n=entry)):
        assert "By thu" in each and "By ha" in each


async def test_a_policy_form_never_undoes_a_change_made_since_its_preview(strict, look, complaints):
    page, text_at = await look(strict, "admin")
    await text_at("/policy/currency", currency="VND")
    await preview(page, **{"Highest stake": "1tr"})
    ok(strict.api.control("policy", policy={"max_stake": {"USD": 500}}))

    await press(page, "Confirm")

    assert "The policy has changed" in await text_at()
    assert "422" in complaints.pop()
    await preview(page)
    await press(page, "Confirm")
    assert strict.api.read("/v1/policy")["max_stake"] == {"USD": 500, "VND": 1_000_000}


async def test_a_rescue_that_leaves_the_table_open_keeps_its_reason(shared, look):
    table = high_table(shared)
    table.post(*win(table.an)[:2])
    page, text_at = await look(shared)
    await text_at("/rescue", table=table.id)
    await page.get_by_label("Leave it open").check()
    await preview(page, Reason="The server hung")
    assert "paid as xuông" in await text_at()

    await press(page, "Confirm")

    assert "The server hung" in await text_at("/round", table=table.id, n=1)
    found = shared.api.every("/v1/reports/exceptions", kind="rescue")
    assert [x["reason"] for x in found if x["table"] == table.id] == ["The server hung"]


async def test_a_second_click_on_a_servers_rescue_gives_the_same_result(shared, look):
    host, finance = unique("server"), signed_in(shared)
    claimed(shared, host)
    uncalled, revived = high_table(shared, host), high_table(shared, host)
    uncalled.post(*win(uncalled.an)[:2])
    await asyncio.sleep(1)
    typed = {"opened_by": host, "idle_seconds": "1", "reason": "Gone"}
    previewed = submit(finance, "/rescue-server", step="preview", **typed)
    revived.post(DEAL)

    results = {confirm(finance, "/rescue-server", previewed).headers["location"] for _ in range(2)}

    assert previewed.text.count("paid as xuông") == 1
    [result], (_, text_at) = results, await look(shared)
    shown = await text_at(result)
    assert "Tables rescued: 2." in shown and f"Still open: 1. {revived.id}" in shown
