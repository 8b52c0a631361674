import pytest
from playwright.async_api import expect

from domain.text import hidden_in
from tests.browser.scorekeeping import CLOSE_ROUND, NO_SIGNAL, SWEEP, WRITES, Club, excuse
from tests.client import numbered, ok, unique

pytestmark = pytest.mark.asyncio(loop_scope="module")

SWEPT = {"An": "222", "Bình": "111"}


async def test_a_whole_evening_goes_on_with_no_signal_and_is_sent_from_any_page(club, complaints):
    earlier = club.game(CLOSE_ROUND)
    phone = await club.phone(service_workers="allow")
    page = phone.page
    await expect(page.get_by_role("listitem")).to_contain_text("+1")
    await phone.has_installed()
    devtools = await page.context.new_cdp_session(page)
    manifest = await devtools.send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["display"]) == ([], "kStandalone")

    await phone.signal(False)
    await page.goto(f"/scorekeeper/game?id={earlier}")
    await phone.save(2, SWEEP)
    await page.goto("/")
    await phone.new_game("An", "Bình")
    await phone.start()
    for number in (1, 2, 3):
        await phone.save(number, SWEEP)
    await phone.change(1, "Edit")
    await phone.save(1, SWEPT)
    await phone.change(2, "Delete")
    await phone.change(3, "Delete")
    await phone.lists("3Deleted", "2Deleted", "12·2·21·1·1")
    await phone.undo()
    await expect(phone.alert).to_contain_text("Changes waiting: 9")
    await page.reload()
    await phone.lists("31·1·12·2·2", "2Deleted", "12·2·21·1·1")
    await phone.waits_with(
        *("The start of the game", "Round 1", "Round 2", "Round 3", "Edit of round 1"),
        *("Deletion of round 2", "Deletion of round 3", "Undo"),
    )
    table = phone.table

    await page.get_by_role("link", name="Your games").click()
    await expect(page.get_by_role("listitem")).to_contain_text(
        ["Rounds waiting, not counted yet: 3Rounds: 0", "not counted yet: 1Rounds: 1"]
    )
    await phone.new_game()
    await expect(phone.alert).to_contain_text("No connection")
    await phone.signal(True)
    await expect(phone.alert).to_have_count(0)
    await expect(phone.button("Start the game")).to_be_enabled()
    assert club.view(earlier)["standings"] == {"An": 7, "Bình": -7}
    assert club.changes(table) == [*["showdown"] * 3, "amend_round", *["delete_round"] * 2, "undo"]
    await page.goto(f"/scorekeeper/game?id={table}")
    await phone.lists("3+6−6", "2Deleted", "1−6+6")
    excuse(complaints, NO_SIGNAL)


async def test_an_edit_follows_its_waiting_round_to_another_number(club, complaints):
    phone = await club.phone(club.game())
    await phone.stands(("An", "0"), ("Bình", "0"))
    await phone.signal(False)
    await phone.save(1, SWEEP)
    await phone.change(1, "Edit")
    await phone.save(1, SWEPT)
    club.post(phone.table, CLOSE_ROUND)
    await phone.signal(True)
    await phone.waits_with("Round 2", "Edit of round 2")
    await phone.decide("Keep", "Save mine")
    await phone.lists("2−6+6", "1+1−1")
    excuse(complaints, NO_SIGNAL, "409")


async def test_two_tabs_share_what_waits_and_send_it_once(club, complaints):
    phone = await club.phone(club.game())
    tab = await phone.second_tab()
    await tab.stands(("An", "0"), ("Bình", "0"))
    await phone.signal(False)
    await phone.page.bring_to_front()
    await phone.tap({"An": "111"})
    await tab.page.bring_to_front()
    await expect(tab.place("An", "Back", 1)).to_be_checked()
    await tab.save(1, {"Bình": "222"})
    await phone.page.bring_to_front()
    await phone.waits_with("Round 1")
    await phone.save(2, SWEEP)
    await tab.waits_with("Round 1", "Round 2")
    await phone.signal(True)
    for each in (phone, tab):
        await each.stands(("An", "+12"), ("Bình", "−12"))
    assert club.changes(phone.table) == ["showdown"] * 2
    excuse(complaints, NO_SIGNAL)


async def test_after_a_sign_out_what_waits_is_kept_for_its_own_key_alone(shared, club, complaints):
    table = club.game()
    phone = await club.phone(table, service_workers="allow")
    page = phone.page

    async def sign_in(key):
        await phone.field("Key").fill(key)
        await phone.button("Sign in").click()
        await phone.has_installed()

    await phone.has_installed()
    tab = await phone.second_tab()
    await tab.stands(("An", "0"), ("Bình", "0"))
    await page.bring_to_front()
    await phone.signal(False)
    await phone.save(1, SWEEP)
    await phone.button("Sign out").click()
    await expect(page.get_by_text("You are still signed in")).to_be_visible()
    await page.reload()

    await page.context.route("**/events?", lambda route: route.abort())
    await phone.signal(True)
    await phone.waits_with("Round 1")
    await phone.button("Sign out").click()
    await expect(tab.field("Key")).to_be_visible()
    await expect(phone.field("Key")).to_be_visible()
    await page.context.unroute("**/events?")
    assert await page.evaluate("caches.match('/scorekeeper/game')") is None

    await sign_in(Club(shared, None).api.key)
    await phone.signal(False)
    await page.goto(f"/scorekeeper/game?id={table}")
    await expect(phone.alert).to_have_text("No connection.")
    assert "Bình" not in await page.content()
    await expect(page.get_by_text(club.name)).to_have_count(0)
    await phone.signal(True)
    await phone.button("Sign out").click()
    assert club.changes(table) == []

    await sign_in(club.api.key)
    await expect(page.get_by_role("listitem")).to_contain_text("An+6Bình−6")
    assert club.changes(table) == ["showdown"]
    excuse(complaints, NO_SIGNAL, "ERR_FAILED", "401", "403")


async def test_whatever_names_the_form_takes_the_ledger_takes(club):
    phone = await club.phone()
    await phone.new_game("Mai ❤️", "\u200eAn\u00a0\u3164", "👨\u200d👧")
    await phone.page.get_by_text("House rules").click()
    await phone.button("Add a special hand").click()
    await phone.field("Points").last.fill("5")
    await phone.field("Name of the hand").fill("İ" * 40)
    await phone.button("Start the game").click()
    await expect(phone.alert).to_contain_text("Shorten this to 64")
    await phone.field("Name of the hand").fill("Rồng ☀️")
    await phone.start()
    await phone.mark("An", "Rồng ☀ (5)")
    await phone.mark("👨👧", "Sits out")
    await phone.save(1, {})
    await phone.stands(("An", "+5"), ("👨👧", "0"), ("Mai ❤", "−5"))

    hidden = [f"a{c}b" for c in map(chr, range(0x80, 0xF0000)) if hidden_in(f"a{c}b")]
    plain = "async (n) => n.map((await import('/static/scorekeeper/names.js')).plainName)"
    assert set(await phone.page.evaluate(plain, hidden)) == {"ab", "a b"}


async def test_a_start_that_the_ledger_refused_is_mended_and_keeps_its_rounds(club, complaints):
    phone = await club.phone()
    await phone.new_game("An", "Bình")
    await phone.page.route(WRITES, lambda route: route.abort())
    await phone.start()
    await phone.save(1, SWEEP)
    # As release 2.0.0 would have kept it.
    await phone.page.evaluate(
        """async (id) => (await import("/static/scorekeeper/store.js")).changeGame(id, (game) => {
            game.waiting = JSON.parse(JSON.stringify(game.waiting).replaceAll("Bình", "Mai ❤️"));
        })""",
        phone.table,
    )
    await phone.page.unroute(WRITES)
    await phone.button("Discard the game").click()
    await expect(phone.page.get_by_role("dialog")).to_contain_text("Rounds that will be lost: 1")
    await phone.choose("Cancel")
    await phone.button("Confirm").click()
    await phone.stands(("An", "+6"), ("Mai ❤", "−6"))
    excuse(complaints, "ERR_FAILED", "400")


async def test_a_line_that_hangs_is_noticed_and_the_picture_says_what_waits(club):
    phone = await club.phone(club.game())
    await phone.stands(("An", "0"), ("Bình", "0"))
    await phone.page.route("**/v1/**", lambda route: None)
    await phone.save(1, SWEEP)
    await expect(phone.page.locator("#slow")).to_have_text(
        "The connection is slow. Changes waiting: 1"
    )
    await phone.page.evaluate(
        """() => {
            window.drawn = [];
            CanvasRenderingContext2D.prototype.fillText = (text) => drawn.push(text);
        }"""
    )
    async with phone.page.expect_download():
        await phone.button("Share a picture").click()
    assert "Rounds waiting, not counted yet: 1" in await phone.page.evaluate("drawn")


async def test_storage_is_asked_to_last_and_a_dropped_connection_to_it_is_opened_again(club):
    phone = await club.phone(club.game())
    await phone.page.add_init_script(
        """const { transaction } = IDBDatabase.prototype;
        IDBDatabase.prototype.transaction = function (...given) {
            window.connection = this;
            return transaction.apply(this, given);
        };
        navigator.storage.persist = async () => (window.hasAsked = true);"""
    )
    await phone.page.reload()
    await phone.tap(SWEEP)
    await phone.page.evaluate("connection.close()")
    await phone.save(1, {})
    await phone.stands(("An", "+6"), ("Bình", "−6"))
    await expect(phone.alert).to_have_count(0)
    assert await phone.page.evaluate("hasAsked")


async def test_times_are_in_the_phones_zone(club):
    table = unique(f"{club.name}.game")
    opening = {"game": "capsa", "stake": 1, "score_only": True, "at": "2026-03-01T16:30:00Z"}
    ok(club.api.events(table, numbered([{"type": "open", **opening}])))
    phone = await club.phone(timezone_id="Asia/Kuala_Lumpur")
    await expect(phone.page.get_by_role("listitem")).to_contain_text("2 Mar 2026, 00:30")
