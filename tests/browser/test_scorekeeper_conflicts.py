"""Two phones that keep one game."""

from itertools import product
from random import Random

import pytest
from playwright.async_api import expect

from tests.browser.scorekeeping import NO_SIGNAL, ROWS, SWEEP, excuse, places

pytestmark = pytest.mark.asyncio(loop_scope="module")

# An's places in every round that two can play with no tie, and then with ties.
OF_AN = ["".join(digits) for digits in product("12", repeat=3)]
ROUNDS = [{"An": an, "Bình": an.translate(str.maketrans("12", "21"))} for an in OF_AN]
ROUNDS += [{"An": an, "Bình": "111"} for an in OF_AN[:-1]]


def showdown(by_player):
    hands = {player: places(*map(int, digits)) for player, digits in by_player.items()}
    return {"type": "showdown", "hands": hands}


def counted(club, table):
    """The rounds that count in the ledger, as they would be tapped."""
    rounds, undoable = {}, []
    for event in club.api.every(f"/v1/tables/{table}/events"):
        if event["type"] == "undo":
            rounds.update([undoable.pop()])
        elif result := event.get("ruling", {}).get("result"):
            undoable.append((result["round"], rounds.get(result["round"])))
            rounds[result["round"]] = event.get("hands")
    return [
        {p: "".join(str(hands[p]["places"][row.lower()]) for row in ROWS) for p in ("An", "Bình")}
        for hands in rounds.values()
        if hands
    ]


async def offline_after_a_round(club):
    phone = await club.phone(club.game(showdown(ROUNDS[0])))
    await phone.lists("1+6−6")
    await phone.signal(False)
    return phone


async def test_rounds_that_both_phones_entered_count_once(club, complaints):
    phone = await offline_after_a_round(club)
    await phone.save(2, ROUNDS[1])
    await phone.save(3, ROUNDS[2])
    club.post(phone.table, *map(showdown, ROUNDS[1:4]))
    await phone.signal(True)
    await expect(phone.page.locator("#held caption")).to_have_text(
        ["Round 2 on both phones", "Round 3 on both phones", "Round 4 in the ledger"]
    )
    await phone.fits()
    await phone.decide()
    assert counted(club, phone.table) == ROUNDS[:4]
    excuse(complaints, NO_SIGNAL, "409")


async def test_a_round_begun_before_a_conflict_is_no_twin_of_the_phones_own(club, complaints):
    phone = await offline_after_a_round(club)
    await phone.save(2, ROUNDS[1])
    await phone.save(3, ROUNDS[2])
    await phone.tap({"An": ROUNDS[2]["An"][0]})
    club.post(phone.table, showdown(ROUNDS[1]))
    await phone.signal(True)
    await phone.decide()
    await expect(phone.page.locator("#overtaken")).to_be_hidden()
    await phone.save(4, ROUNDS[2])
    await expect(phone.page.locator("#news")).to_have_text("Round 4 saved.")
    assert counted(club, phone.table) == [*ROUNDS[:3], ROUNDS[2]]
    excuse(complaints, NO_SIGNAL, "409")


async def test_each_round_that_differs_is_chosen_and_the_discarded_are_counted(club, complaints):
    phone = await offline_after_a_round(club)
    for number in (2, 3, 4):
        await phone.save(number, ROUNDS[number])
    club.post(phone.table, showdown(ROUNDS[5]), showdown(ROUNDS[3]))
    await phone.signal(True)
    await expect(phone.button("Confirm")).to_be_disabled()
    await phone.pick("Delete", "Count twice", "Save mine", "Discard mine")
    await expect(phone.held).to_contain_text("Rounds to save: 2. Rounds to discard: 2.")
    await phone.decide()
    assert counted(club, phone.table) == [ROUNDS[n] for n in (0, 3, 3, 2)]
    excuse(complaints, NO_SIGNAL, "409")


async def test_an_undo_made_offline_takes_back_its_own_round(club, complaints):
    phone = await offline_after_a_round(club)
    await phone.undo()
    await phone.save(2, ROUNDS[1])
    club.post(phone.table, showdown(ROUNDS[2]))
    await phone.signal(True)
    await expect(phone.held).to_contain_text("On this phone: Deleted")
    await phone.decide(None, None, "Save mine")
    assert counted(club, phone.table) == [ROUNDS[2], ROUNDS[1]]
    excuse(complaints, NO_SIGNAL, "409")


async def test_rounds_that_wait_when_the_game_ends_are_kept_in_a_copy(club, complaints):
    phone = await offline_after_a_round(club)
    ended = phone.table
    await phone.save(2, ROUNDS[1])
    await phone.save(3, SWEEP)
    await phone.tap({"An": "2"})
    club.post(ended, showdown(ROUNDS[1]), {"type": "close"})
    await phone.signal(True)
    await expect(phone.held).to_contain_text("Another phone has ended this game")
    await phone.button("Confirm").click()
    await phone.stands(("An", "+13"), ("Bình", "−13"))
    await expect(phone.place("An", "Front", 2)).to_be_checked()
    assert phone.table != ended
    assert counted(club, phone.table) == [*ROUNDS[:2], SWEEP]
    assert club.view(phone.table)["rules"] == club.view(ended)["rules"]
    excuse(complaints, NO_SIGNAL, "409")


class Keeper:
    """One who enters each round that their phone lacks, and saves whatever only they have."""

    def __init__(self, club, phone):
        self.club, self.phone, self.has_signal = club, phone, True

    async def switch(self):
        self.has_signal = not self.has_signal
        await self.phone.signal(self.has_signal)

    async def enter(self, by_player):
        title = await self.phone.page.locator("#entry-title").inner_text()
        await self.phone.save(title.removeprefix("Round "), by_player)

    async def catch_up(self):
        page = self.phone.page
        while self.has_signal:
            await self.phone.looks_for_news()
            await page.wait_for_function(_IS_HELD_OR_SENT)
            if await page.locator("#held form").is_visible():
                for choice in await page.get_by_label("Save mine").all():
                    await choice.check()
                await self.phone.decide()
            elif await page.evaluate(_LOG_LENGTH) == self.stored():
                return

    def stored(self):
        return self.club.view(self.phone.table)["next_seq"] - 1


_IS_HELD_OR_SENT = "() => document.querySelector('#held form, #waiting[hidden]')"
_LOG_LENGTH = """async () => {
    const { readGame } = await import("/static/scorekeeper/store.js");
    const { log, waiting } = await readGame(new URLSearchParams(location.search).get("id"));
    return waiting.length ? null : log.length;
}"""


@pytest.mark.parametrize("seed", [1, 2])
async def test_phones_that_come_and_go_store_each_round_once(club, complaints, seed):
    random, table = Random(seed), club.game()
    keepers = [Keeper(club, await club.phone(table)) for _ in range(2)]
    for keeper in keepers:
        await keeper.phone.stands(("An", "0"), ("Bình", "0"))
    rounds = random.sample(ROUNDS, len(ROUNDS))
    played, mistakes = rounds[:9], rounds[9:]

    for by_player in played:
        for keeper in keepers:
            if random.random() < 0.45:
                await keeper.switch()
            await keeper.catch_up()
        # With a signal on both, one sees the other's round and does not enter it.
        is_shared = all(keeper.has_signal for keeper in keepers)
        for keeper in random.sample(keepers, 1 if is_shared else random.choice([1, 2, 2])):
            if mistakes and random.random() < 0.3:
                await keeper.enter(mistakes.pop())
                await keeper.catch_up()
                if keeper.has_signal:
                    await keeper.switch()
                await keeper.phone.undo()
            await keeper.enter(by_player)
            await keeper.catch_up()
    for keeper in keepers:
        if not keeper.has_signal:
            await keeper.switch()
        await keeper.catch_up()

    assert sorted(counted(club, table), key=str) == sorted(played, key=str)
    excuse(complaints, NO_SIGNAL, "409")
