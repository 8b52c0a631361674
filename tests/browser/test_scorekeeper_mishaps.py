import json

import pytest
from playwright.async_api import expect

from tests.browser.scorekeeping import CLOSE_ROUND, SWEEP, WRITES, excuse, lose_the_reply, places

pytestmark = pytest.mark.asyncio(loop_scope="module")

FOUL_BY_AN = {"An": {"foul": True}, "Bình": places(1, 1, 1)}


async def enter_a_sweep(phone):
    await phone.tap(SWEEP)
    await phone.previews("+6", "−6")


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
    lost = []

    async def lose(route):
        lost.append(route.request.post_data_json["events"][0]["type"])
        await lose_the_reply(route)

    await phone.new_game("An", "Bình")
    await phone.page.route(WRITES, lose, times=1)
    await phone.start()
    await enter_a_sweep(phone)
    await phone.page.route(WRITES, lose, times=1)
    await phone.button("Save round 1").click()
    await phone.stands(("An", "+6"), ("Bình", "−6"))
    assert [table["next_seq"] for table in club.api.every("/v1/tables")] == [5]
    assert lost == ["open", "showdown"]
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
    await expect(phone.alert).to_contain_text("Changes waiting: 1")
    await phone.page.close()
    phone.page = await phone.page.context.new_page()
    await phone.page.goto(f"/scorekeeper/game?id={table}")
    await expect(phone.page.get_by_text("Places still to tap: 6")).to_be_visible()
    await phone.stands(("An", "+8"), ("Bình", "−8"))
    assert club.view(table)["rounds"] == 1
    excuse(complaints, "ERR_FAILED")


async def test_a_saves_own_reply_moves_the_game_on(club, complaints):
    phone = await club.phone(club.game())
    await enter_a_sweep(phone)
    await phone.page.route("**/events?after=*", lambda route: route.abort())
    await phone.save(1, {})
    await phone.stands(("An", "+6"), ("Bình", "−6"))
    await expect(phone.button("Save round 2")).to_be_disabled()
    await phone.page.reload()
    await phone.lists("1+6−6")
    # Or it would go on failing to read, and logging it.
    await phone.page.close()
    excuse(complaints, "ERR_FAILED")


async def test_a_round_that_another_phone_got_in_before_waits_for_a_decision(club, complaints):
    table = club.game()
    phone = await club.phone(table)
    await enter_a_sweep(phone)

    async def come_second(route):
        club.post(table, CLOSE_ROUND)
        await route.continue_()

    await phone.page.route(WRITES, come_second, times=1)
    await phone.button("Save round 1").click()
    await expect(phone.alert).to_contain_text("Not savedAnother phone changed this game first")
    await phone.page.goto("/scorekeeper")
    await phone.alert.get_by_role("link", name="Open it").click()
    await expect(phone.alert).to_contain_text("Only on this phoneFrontMiddleBackAn111Bình222")
    await phone.decide("Keep", "Save mine")
    await phone.stands(("An", "+7"), ("Bình", "−7"))

    await enter_a_sweep(phone)
    club.post(table, CLOSE_ROUND)
    await phone.looks_for_news()
    await expect(phone.alert).to_contain_text("The rounds have changed since you began")
    await phone.button("Save round 4").click()
    await phone.decide("Keep", "Discard mine")
    await expect(phone.alert).to_have_count(0)
    assert club.changes(table) == ["showdown"] * 3
    excuse(complaints, "409")


async def test_an_edit_never_wipes_another_phones_correction_unseen(club, complaints):
    table = club.game(CLOSE_ROUND)
    phone = await club.phone(table)
    await phone.button("Round 1").click()
    club.post(table, {"type": "amend_round", "round": 1, "hands": FOUL_BY_AN})
    await phone.looks_for_news()
    await phone.stands(("Bình", "+6"), ("An", "−6"))
    await phone.choose("Edit")
    await expect(phone.alert).to_contain_text("Round 1 has just been changed")
    await expect(phone.field("Hand of An")).to_have_value("foul")
    await phone.button("OK").click()

    club.post(table, {"type": "amend_round", "round": 1, "hands": CLOSE_ROUND["hands"]})
    await phone.button("Save round 1").click()
    await expect(phone.alert).to_contain_text("Round 1 in the ledger")
    await expect(phone.button("Confirm")).to_be_disabled()
    assert club.view(table)["standings"] == {"An": 1, "Bình": -1}
    await phone.decide("Save mine")
    await phone.stands(("Bình", "+6"), ("An", "−6"))
    excuse(complaints, "409")


async def test_a_change_that_the_ledger_refuses_is_held_until_it_is_discarded(club, complaints):
    table = club.game()
    club.post(table, {"type": "deal"})
    phone = await club.phone(table)
    await phone.stands(("An", "0"), ("Bình", "0"))
    await phone.button("End the game").click()
    await phone.choose("End the game")
    await expect(phone.alert).to_contain_text("The ledger refused this: the round dealt")
    await phone.decide("Discard mine")
    await expect(phone.button("Save round 1")).to_be_visible()
    excuse(complaints, "422")


async def test_what_was_entered_is_kept_when_another_phone_ends_the_game(club):
    phone = await club.phone(club.game())
    await phone.tap({"An": "12"})
    club.post(phone.table, {"type": "close"})
    await phone.looks_for_news()
    await expect(phone.alert).to_contain_text(
        "has ended this game.On this phoneFrontMiddleBackAn12–"
    )
    await phone.button("Go on in a copy").click()
    await expect(phone.place("An", "Middle", 2)).to_be_checked()


async def test_a_new_game_whose_id_is_taken_gets_another(club, complaints):
    phone = await club.phone()
    await phone.new_game("Chi", "Dũng")

    async def take_the_id(route):
        opening = route.request.post_data_json["events"][0] | {"stake": 7}
        club.api.post(route.request.url, json={"events": [opening]})
        await route.continue_()

    await phone.page.route(WRITES, take_the_id, times=1)
    async with phone.page.expect_response(lambda r: r.request.method == "POST" and r.ok):
        await phone.button("Start the game").click()
    [mine] = [table["table"] for table in club.api.every("/v1/tables") if table["stake"] == 1]
    await expect(phone.page).to_have_url(f"/scorekeeper/game?id={mine}")
    await phone.stands(("Chi", "0"), ("Dũng", "0"))
    excuse(complaints, "409")


async def test_a_round_that_the_first_release_left_on_the_phone_is_still_there(club):
    table = club.game(CLOSE_ROUND)
    phone = await club.phone()
    lines = [
        {"player": p, "mark": "rows", "bonus": {}, **h} for p, h in CLOSE_ROUND["hands"].items()
    ]
    old = json.dumps({"seen": 5, "next": {"round": None, "lines": lines}})
    await phone.page.evaluate(
        "(kept) => localStorage.setItem(...kept)", [f"scorekeeper {table}", old]
    )
    await phone.page.goto(f"/scorekeeper/game?id={table}")
    await phone.button("Save round 2").click()
    await phone.stands(("An", "+2"), ("Bình", "−2"))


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
