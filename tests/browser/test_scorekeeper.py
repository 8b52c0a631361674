import re
import struct

import pytest
from playwright.async_api import expect

from tests.browser.scorekeeping import CLOSE_ROUND, SWEEP, Club
from tests.client import Client, unique

pytestmark = pytest.mark.asyncio(loop_scope="module")

# Notes each piece of text that is drawn, with its left and right edges.
WATCH_THE_CANVAS = """() => {
    const fillText = CanvasRenderingContext2D.prototype.fillText;
    window.drawn = [];
    CanvasRenderingContext2D.prototype.fillText = function (text, x, ...rest) {
        const box = this.measureText(text);
        drawn.push([text, x - box.actualBoundingBoxLeft, x + box.actualBoundingBoxRight]);
        fillText.call(this, text, x, ...rest);
    };
}"""


async def test_a_whole_evening_from_the_names_to_the_picture(club):
    wide, thao, chen = "W" * 64, "Nguyễn Thị Phương Thảo " * 2 + "Ễ" * 18, "陳大文歐陽娜娜雲" * 8
    phone = await club.phone()
    page = phone.page
    await phone.new_game(wide, thao, chen)
    await page.get_by_label("Base points").fill("1000")
    await page.get_by_text("House rules").click()
    await page.get_by_label("+3").check()
    await page.get_by_role("checkbox", name="Tembak semua").check()
    await phone.field("Full house, Middle").fill("")
    await phone.field("Flush, Back").fill("4")
    await phone.field("Six pairs").fill("")
    await phone.button("Add a special hand").click()
    await phone.field("Name of the hand").fill("All red")
    await phone.field("Points").fill("5")
    await phone.fits()
    await phone.start()
    await phone.waits_with()
    rules = club.view(phone.table)["rules"]
    assert (rules["bonuses"]["full_house"]["middle"], rules["specials"]["six_pairs"]) == (None,) * 2

    await phone.tap({wide: "111", thao: "222", chen: "232"})
    await phone.field(f"Bonus of {wide}, Back").select_option(label="Flush (4)")
    await phone.previews("+36,000", "−17,000", "−19,000")
    await phone.fits()
    await phone.button("Pair by pair").click()
    await expect(page.get_by_role("dialog").get_by_role("listitem").first).to_contain_text(
        "+18Front +1Middle +1Back +4Tembak +3Tembak semua ×2"
    )
    await phone.choose("Close")
    assert club.view(phone.table)["rounds"] == 0
    await phone.button("Save round 1").click()
    await phone.stands((wide, "+36,000"), (thao, "−17,000"), (chen, "−19,000"))

    await phone.mark(wide, "Sits out")
    await phone.mark(thao, "Foul")
    await phone.mark(chen, "All red (5)")
    await phone.previews("−5,000", "+5,000")
    await phone.button("Save round 2").click()
    await phone.stands((wide, "+36,000"), (chen, "−14,000"), (thao, "−22,000"))
    await phone.button("End the game").click()
    await phone.choose("End the game")
    await expect(page.get_by_text("Final standings")).to_be_visible()

    await page.evaluate(WATCH_THE_CANVAS)
    async with page.expect_download() as started:
        await phone.button("Share a picture").click()
    png = (await (await started.value).path()).read_bytes()
    assert (png[1:4], struct.unpack(">I", png[16:20])) == (b"PNG", (1080,))
    drawn = await page.evaluate("drawn")
    cards = f"1{wide}+36,000 2{chen}−14,000 3{thao}−22,000"
    assert "".join(text for text, *_ in drawn).replace(" ", "").endswith(cards.replace(" ", ""))
    figures_from = min(left for text, left, _ in drawn if text[0] in "+−")
    assert all(right < figures_from for text, _, right in drawn if text in wide + thao + chen)

    await page.get_by_role("link", name="Your games").click()
    await expect(page.get_by_role("listitem")).to_contain_text(["+36,000"])
    await phone.new_game()
    await expect(page.get_by_label("Player 1")).to_have_value(wide)
    await page.get_by_text("House rules").click()
    await phone.button("Go back to the usual rules").click()
    await expect(phone.field("Full house, Middle")).to_have_value("2")


async def test_rounds_are_edited_and_deleted_and_changes_undone_one_by_one(club):
    phone = await club.phone(club.game(CLOSE_ROUND, CLOSE_ROUND))
    await phone.tap({"Bình": "1"})
    await phone.button("Round 1").click()
    await phone.choose("Edit")
    await expect(phone.place("An", "Back", 2)).to_be_checked()
    await phone.tap({"An": "111", "Bình": "222"})
    await phone.previews("+6", "−6")
    await phone.button("Save round 1").click()
    await phone.stands(("An", "+7"), ("Bình", "−7"))
    await expect(phone.place("Bình", "Front", 1)).to_be_checked()
    await phone.button("Round 2").click()
    await phone.choose("Delete")
    await phone.stands(("An", "+6"), ("Bình", "−6"))

    for asked, an, binh in [
        ("Round 2 will come back", "+7", "−7"),
        ("Round 1 will go back", "+2", "−2"),
        ("Round 2 will be taken out", "+1", "−1"),
        ("Round 1 will be taken out", "0", "0"),
    ]:
        await phone.button("Undo").click()
        await expect(phone.page.get_by_role("dialog")).to_contain_text(asked)
        await phone.choose("Undo")
        await phone.stands(("An", an), ("Bình", binh))
    await expect(phone.button("Undo")).to_be_disabled()


async def test_any_name_stays_text_and_a_mistake_is_pointed_out(shared, visit):
    # The longest name that a key can have leaves three letters for its tables' ids.
    phone = await Club(shared, visit, unique("k" * 51)).phone()
    await phone.new_game("__proto__")
    for label, typed, told in [
        ("Player 2", " ", "at least two names"),
        ("Player 2", " __proto__ ", "That name is taken"),
        ("Player 2", "ễ" * 65, "Shorten this to 64"),
        ("Player 2", "<img>", None),
        ("Player 3", "12", None),
        ("Player 4", "Ravi a/l Kumar", None),
        ("Base points", "1.000", "no mark between thousands"),
        ("Base points", "1", None),
    ]:
        await phone.page.get_by_label(label).fill(typed)
        if told:
            await phone.button("Start the game").click()
            await expect(phone.alert).to_contain_text(told)
            await expect(phone.page.get_by_label(label)).to_be_focused()
    await phone.start()
    ravi = "Ravi a\N{DIVISION SLASH}l Kumar"
    await phone.mark("__proto__", "Dragon (13)")
    await phone.mark("<img>", "Foul")
    await phone.mark("12", "Sits out")
    await phone.page.reload()
    await phone.previews("+26", "−19", "−7")
    await phone.button("Save round 1").click()
    await phone.stands(("__proto__", "+26"), ("12", "0"), (ravi, "−7"), ("<img>", "−19"))
    await phone.page.goto("/scorekeeper")
    await expect(phone.page.get_by_role("listitem")).to_contain_text("<img>")


async def test_a_long_evening_shows_its_latest_rounds_and_the_rest_on_request(club):
    phone = await club.phone(club.game(*[CLOSE_ROUND] * 300))
    await phone.stands(("An", "+300"), ("Bình", "−300"))
    await expect(phone.page.locator("#rounds tbody tr")).to_have_count(10)
    await phone.button("Earlier rounds").click()
    await phone.button("Round 241").click()
    await phone.choose("Delete")
    await expect(phone.page.locator("#rounds tbody tr").last).to_have_text("241Deleted")


async def test_a_round_is_entered_and_shared_by_keyboard(club):
    phone = await club.phone(club.game())
    await phone.place("An", "Front", 1).focus()
    # The front has a bonus to pass after each player's places, as have the middle and the back.
    for key in ["Space", "Tab", "Tab", "ArrowRight", "Tab", "Tab"] * 3:
        await phone.page.keyboard.press(key)
    await phone.previews("+6", "−6")
    await phone.button("Save round 1").press("Enter")
    await expect(phone.page.get_by_role("heading", name="Standings")).to_be_focused()
    await phone.page.evaluate("""() => {
        navigator.canShare = () => true;
        navigator.share = async ({ files }) => (document.title = files[0].type);
    }""")
    for key in ("Tab", "Tab", "Enter"):
        await phone.page.keyboard.press(key)
    await expect(phone.page).to_have_title("image/png")


async def test_words_and_numbers_follow_the_language_and_a_switch_loses_nothing(club):
    phone = await club.phone(club.game(*[CLOSE_ROUND] * 2, stake=1000), locale="ms-MY")
    await phone.place("An", "Depan", 2).tap()
    await phone.stands(("An", "+2,000"), ("Bình", "−2,000"))
    await expect(phone.button("Simpan pusingan 3")).to_be_disabled()
    await phone.fits()
    await phone.page.get_by_role("link", name="Tiếng Việt").click()
    await phone.stands(("An", "+2.000"), ("Bình", "−2.000"))
    await expect(phone.place("An", "Chi đầu", 2)).to_be_checked()
    await phone.fits()


async def test_a_key_lists_its_own_games_the_latest_played_first_and_puts_one_away(club):
    tables = [club.game() for _ in range(13)]
    club.post(tables[0], CLOSE_ROUND)
    phone = await club.phone()
    cards = phone.page.get_by_role("listitem")

    async def lists(wanted):
        await expect(cards).to_have_count(len(wanted))
        for card, table in zip(await cards.all(), wanted, strict=True):
            await expect(card.locator("a")).to_have_attribute(
                "href", f"/scorekeeper/game?id={table}"
            )

    await lists([tables[0], *tables[:1:-1]])
    await expect(cards.first).to_have_text(re.compile(r", \d\d:\d\d.*Rounds: 1 · Base.points.1"))
    await phone.button("Earlier games").click()
    await lists([tables[0], *tables[:0:-1]])
    await phone.button("Put away").first.click()
    await lists(tables[:0:-1])
    await phone.page.get_by_role("link", name="Games put away").click()
    await lists(tables[:1])
    await phone.button("Bring it back").click()
    await lists([])


async def test_a_key_opens_only_its_own_games(shared, club):
    others = Club(shared, None).game()

    def get(key, path):
        browser = Client(shared.url)
        browser.post("/", data={"key": key})
        return browser.get(path)

    for key, path, status in [
        (club.api.key, f"/scorekeeper/game?id={others}", 403),
        (shared.api.key, "/scorekeeper", 200),
        (shared.api.key, f"/scorekeeper/game?id={others}", 403),
        (shared.client("finance").key, "/scorekeeper", 403),
    ]:
        assert get(key, path).status_code == status, path


async def test_a_deleted_round_comes_back_and_who_sat_out_is_corrected(club):
    table = club.game(CLOSE_ROUND, players=("An", "Bình", "Chi"))
    phone = await club.phone(table)
    await phone.change(1, "Edit")
    await phone.change(1, "Delete")
    await expect(phone.button("Save round 2")).to_be_visible()
    await phone.mark("Chi", "Sits out")
    await phone.save(2, SWEEP)
    await phone.lists("2+6−6–", "1Deleted")
    await expect(phone.alert).to_have_count(0)

    await phone.button("Round 1").click()
    await expect(phone.page.get_by_role("dialog")).to_contain_text("An112Bình221ChiSits out")
    await phone.choose("Bring it back")
    await phone.lists("2+6−6–", "1+1−1–")
    await phone.change(1, "Edit")
    await phone.mark("Bình", "Sits out")
    await phone.mark("Chi", "Foul")
    await phone.save(1, {})
    await phone.lists("2+6−6–", "1+6–−6")
    await phone.stands(("An", "+12"), ("Bình", "−6"), ("Chi", "−6"))
    assert club.view(table)["standings"] == {"An": 12, "Bình": -6, "Chi": -6}


async def test_ending_offers_to_save_the_entered_round_and_keeps_everyone_in_place(club):
    phone = await club.phone(club.game(players=("Chi", "Bình", "An")))
    await phone.mark("Chi", "Sits out")
    await phone.tap({"An": "111"})
    await phone.button("End the game").click()
    await expect(phone.page.get_by_role("dialog")).to_contain_text("is not saved")
    await expect(phone.button("Save it and end")).to_be_hidden()
    await phone.choose("Cancel")
    await phone.tap({"Bình": "222"})
    await phone.button("End the game").click()
    await phone.choose("Save it and end")
    await expect(phone.page.get_by_text("Final standings")).to_be_visible()

    other = await club.phone(phone.table)
    for each in (phone, other):
        await each.stands(("An", "+6"), ("Chi", "0"), ("Bình", "−6"))
        await each.lists("1–−6+6")
        await expect(each.page.locator("#ranking [data-seat='2']")).to_have_text("An")
    club.game({"type": "close"})
    await other.page.goto("/scorekeeper")
    await expect(other.page.get_by_role("listitem").first).to_contain_text("EndedAn0Bình0Rounds: 0")


IN_SIGHT = """(names) => names.map((name) =>
    name.dataset.short && name.offsetTop > 0 ? name.dataset.short : name.textContent)"""


async def test_a_name_that_fits_is_not_shortened(club):
    phone = await club.phone(club.game(players=["Michael", "Michelle"]))
    labels = phone.page.locator("#rows fieldset").first.locator("bdi")
    await expect(labels).to_have_count(2)
    assert await labels.evaluate_all(IN_SIGHT) == ["Michael", "Michelle"]


async def test_names_that_start_alike_show_the_part_that_differs(club):
    names = ["Nguyễn Văn An", "Nguyễn Văn Bình", "Nguyễn Thị Hoa", "Nguyễn Thị Hương"]
    phone = await club.phone(club.game(players=names), viewport={"width": 320, "height": 640})
    labels = phone.page.locator("#rows fieldset").first.locator("bdi")
    await expect(labels).to_have_count(4)
    assert await labels.evaluate_all(IN_SIGHT) == ["An", "Bình", "Hoa", "Hương"]
    await phone.stands(*[(name, "0") for name in names])
    await phone.fits()

    shorten = "async (n) => (await import('/static/scorekeeper/names.js')).shortNames(n).join()"
    for given, short in {
        "An,Anh,Ravi Kumar": "An,Anh,Ravi Kumar",
        "Muhammad,Muhammad Ali,Muhammad Amirul,Muhammad Amirah": "Muhammad,Ali,A…ul,A…ah",
        "Ahmad bin Ali,Ahmad bin Omar,Ali": "A.Ali,Omar,Ali",
        "Ahmad bin Ali,Ahmad bin Abu,Ali bin Omar": "A.Ali,Abu,Ali bin Omar",
        "Lê Văn An,Lê Văn Hà,Trần Văn An,Trần Văn Hà": "L.An,L.Hà,T.An,T.Hà",
        "Lê Văn An,Lê Văn Hà,Lê Thị An,Lê Thị Mai": "1 An,Hà,3 An,Mai",
    }.items():
        assert await phone.page.evaluate(shorten, given.split(",")) == short


async def test_a_houses_own_names_fractions_and_overall_point_reach_every_phone(club):
    phone = await club.phone()
    await phone.new_game("An", "Bình")
    await phone.page.get_by_label("Base points").fill("0,5")
    await phone.page.get_by_text("House rules").click()
    await phone.page.get_by_role("checkbox", name="Overall point").check()
    for name in ("12 Raja J-Q-K", "Double"):
        await phone.button("Add a special hand").click()
        await phone.field("Name of the hand").last.fill(name)
        await phone.field("Points").last.fill("5")
    await phone.start()
    await phone.tap({"An": "112", "Bình": "221"})
    await phone.previews("+1.00", "−1.00")
    await phone.button("Pair by pair").click()
    await expect(phone.page.get_by_role("dialog")).to_contain_text("Back −1Overall point +1")

    other = await club.phone(phone.table)
    await expect(other.page.locator("#caption")).to_contain_text("Base points 0.50")
    await other.mark("An", "12 Raja J-Q-K (5)")
    await other.save(1, {})
    await other.stands(("An", "+2.50"), ("Bình", "−2.50"))
    await other.mark("An", "Double (5)")
    await other.button("Pair by pair").click()
    await expect(other.page.get_by_role("dialog")).to_contain_text("AnDouble")


async def test_a_bonus_that_contradicts_the_places_is_pointed_out(club):
    phone = await club.phone(club.game())
    doubts = phone.page.locator(".doubt").filter(visible=True)
    await phone.tap(SWEEP)
    await phone.field("Bonus of Bình, Middle").select_option(label="Full house (2)")
    await expect(doubts).to_contain_text("Bình has Full house, but is not placed above An")
    await expect(phone.button("Save round 1")).to_be_enabled()
    await phone.field("Bonus of An, Middle").select_option(label="Full house (2)")
    await expect(doubts).to_have_count(0)
    await phone.field("Bonus of Bình, Middle").select_option(label="Four of a kind (8)")
    await expect(doubts).to_have_count(1)
