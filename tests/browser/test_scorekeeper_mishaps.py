import re

import pytest
from playwright.async_api import expect

from tests.browser.scorekeeping import CLOSE_ROUND
from tests.client import numbered, ok

pytestmark = pytest.mark.asyncio(loop_scope="module")

WRITES = re.compile(r"/events\?$")


async def enter_a_sweep(phone):
    await phone.tap({"An": "111", "Bình": "222"})
    await phone.previews("+6", "−6")


async def lose_the_reply(route):
    await route.fetch()
    await route.abort()


def excuse(complaints, *causes):
    """Chromium logs each request that fails."""
    complaints[:] = [said for said in complaints if not any(cause in said for cause in causes)]


async def test_a_double_tap_saves_once_and_undoes_once(club):
    phone = await club.phone(club.game(CLOSE_ROUND))
    await enter_a_sweep(phone)
    await phone.button("Save round 2").dblclick()
    await phone.stands(("An", "+7"), ("Bình", "−7"))
    await phone.button("Undo").click()
    await phone.page.get_by_role("dialog").get_by_role("button", name="Undo").dblclick(delay=50)
    await phone.stands(("An", "+1"), ("Bình", "−1"))
    await expect(phone.button("Clear")).to_be_disabled()
    assert club.view(phone.table)["next_seq"] == 7


async def test_a_lost_reply_opens_one_game_and_saves_one_round(club, complaints):
    phone = await club.phone()
    await phone.new_game("An", "Bình")
    await phone.page.route(WRITES, lose_the_reply, times=1)
    await phone.start()
    await enter_a_sweep(phone)
    await phone.page.route(WRITES, lose_the_reply, times=1)
    await phone.button("Save round 1").click()
    await expect(phone.page.get_by_role("heading", name="Round 2")).to_be_visible()
    await expect(phone.button("Undo")).to_be_enabled()
    assert [table["next_seq"] for table in club.api.every("/v1/tables")] == [5]
    assert len(complaints) == 2
    excuse(complaints, "ERR_FAILED")


async def test_a_reload_loses_neither_a_half_entered_round_nor_an_unanswered_one(club, complaints):
    table = club.game()
    phone = await club.phone(table)
    await phone.tap({"An": "111"})
    await phone.field("Bonus of An, Middle").select_option(label="Full house (2)")
    await phone.page.reload()
    await phone.tap({"Bình": "222"})
    await phone.previews("+8", "−8")
    await phone.page.route(WRITES, lose_the_reply)
    await phone.button("Save round 1").click()
    await expect(phone.alert).to_contain_text("No answer yet")
    await phone.page.close()
    phone.page = await phone.page.context.new_page()
    await phone.page.goto(f"/scorekeeper/game?id={table}")
    await expect(phone.page.get_by_text("Places still to tap: 6")).to_be_visible()
    await phone.stands(("An", "+8"), ("Bình", "−8"))
    assert club.view(table)["rounds"] == 1
    excuse(complaints, "ERR_FAILED")


async def test_a_round_saved_with_no_signal_goes_when_the_signal_is_back(club, complaints):
    phone = await club.phone(club.game())
    await phone.tap({"An": "111"})
    await phone.page.context.set_offline(True)
    await phone.tap({"Bình": "222"})
    await expect(phone.alert).to_contain_text("No connection")
    await phone.button("Save round 1").click()
    await expect(phone.alert).to_contain_text("No answer yet")
    await phone.page.context.set_offline(False)
    await phone.stands(("An", "+6"), ("Bình", "−6"))
    await expect(phone.alert).to_have_count(0)
    excuse(complaints, "ERR_INTERNET_DISCONNECTED")


async def test_another_phones_round_is_shown_and_what_was_typed_is_kept(club, complaints):
    table = club.game()
    phone = await club.phone(table)
    await enter_a_sweep(phone)

    async def come_second(route):
        ok(club.api.events(table, numbered([CLOSE_ROUND], 4)))
        await route.continue_()

    await phone.page.route(WRITES, come_second, times=1)
    await phone.button("Save round 1").click()
    await expect(phone.alert).to_contain_text("Not saved: another phone")
    await phone.stands(("An", "+1"), ("Bình", "−1"))
    await phone.previews("+6", "−6")

    ok(club.api.events(table, numbered([CLOSE_ROUND], 5)))
    await phone.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await expect(phone.alert).to_contain_text("Another phone has changed this game")
    await phone.button("Save round 3").click()
    await phone.stands(("An", "+8"), ("Bình", "−8"))
    excuse(complaints, "409")


async def test_a_round_saved_after_the_sign_in_has_lapsed_waits_for_the_next(club, complaints):
    phone = await club.phone(club.game())
    await enter_a_sweep(phone)
    await phone.page.context.clear_cookies()
    await phone.button("Save round 1").click()
    await phone.alert.get_by_role("link", name="Sign in").click()
    await phone.field("Key").fill(club.api.key)
    await phone.button("Sign in").click()
    await phone.stands(("An", "+6"), ("Bình", "−6"))
    excuse(complaints, "401")
