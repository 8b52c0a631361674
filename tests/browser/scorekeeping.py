"""A person with a phone, who keeps score."""

import asyncio
import re
from urllib.parse import parse_qs, urlsplit

from playwright.async_api import expect

from tests.client import numbered, ok, unique

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
WRITES = re.compile(r"/events\?$")
NO_SIGNAL = "ERR_INTERNET_DISCONNECTED"
ROWS = ("Front", "Middle", "Back")


def places(front, middle, back):
    return {"places": {"front": front, "middle": middle, "back": back}}


# An wins two rows and loses one.
CLOSE_ROUND = {"type": "showdown", "hands": {"An": places(1, 1, 2), "Bình": places(2, 2, 1)}}
SWEEP = {"An": "111", "Bình": "222"}


async def lose_the_reply(route):
    await route.fetch()
    await route.abort()


def excuse(complaints, *causes):
    """Chromium logs each request that fails."""
    complaints[:] = [said for said in complaints if not any(cause in said for cause in causes)]


class Club:
    """A scorekeeper's key, with which a test can also look behind the page."""

    def __init__(self, service, visit, name=None):
        self.name = name or unique("club")
        self.api = service.client("scorekeeper", self.name)
        self._service, self._visit = service, visit

    async def phone(self, table=None, **options):
        """With no service worker, as over plain HTTP, unless `service_workers="allow"`."""
        page = await self._visit(self._service, **PHONE | {"service_workers": "block"} | options)
        await page.request.post("/", form={"key": self.api.key}, max_redirects=0)
        await page.goto(f"/scorekeeper/game?id={table}" if table else "/")
        return Phone(page)

    def game(self, *events, stake=1, players=("An", "Bình")):
        table = unique(f"{self.name}.game")
        opening = {"type": "open", "game": "capsa", "stake": stake, "score_only": True}
        joins = [{"type": "join", "player": player} for player in players]
        ok(self.api.events(table, numbered([opening, *joins, *events])))
        return table

    def view(self, table):
        return self.api.read(f"/v1/tables/{table}")

    def post(self, table, *events):
        """As another phone would."""
        ok(self.api.events(table, numbered(events, self.view(table)["next_seq"])))

    def changes(self, table):
        events = self.api.every(f"/v1/tables/{table}/events")
        return [event["type"] for event in events if event["type"] not in ("open", "join")]


class Phone:
    def __init__(self, page):
        self.page = page
        self.alert = page.get_by_role("alert").filter(visible=True)
        self.held = page.locator("#held")

    @property
    def table(self):
        return parse_qs(urlsplit(self.page.url).query)["id"][0]

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def place(self, player, row, place):
        return self.field(f"{player}, {row}").get_by_label(str(place))

    async def new_game(self, *names):
        await self.page.get_by_role("link", name="New game").click()
        for number, name in enumerate(names, 1):
            await self.page.get_by_label(f"Player {number}").fill(name)

    async def start(self):
        await self.button("Start the game").click()
        await expect(self.page.get_by_role("heading", name="Round 1")).to_be_visible()

    async def tap(self, by_player):
        """`{"An": "112"}` puts An first in the front and middle, and second in the back."""
        for player, digits in by_player.items():
            for row, place in zip(ROWS, digits, strict=False):
                await self.place(player, row, place).tap()

    async def mark(self, player, hand):
        if not await self.field(f"Hand of {player}").is_visible():
            await self.page.get_by_text("Foul, special hand or sitting out").click()
        await self.field(f"Hand of {player}").select_option(label=hand)

    async def choose(self, name):
        await self.page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()

    async def save(self, number, by_player):
        await self.tap(by_player)
        await self.button(f"Save round {number}").click()
        await expect(self.button(f"Save round {number}")).to_be_hidden()

    async def change(self, number, how):
        await self.button(f"Round {number}").click()
        await self.choose(how)

    async def undo(self):
        await self.button("Undo").click()
        await self.choose("Undo")
        await expect(self.page.locator("#queue li").last).to_have_text("Undo")

    async def pick(self, *choices):
        """One for each line of a conflict. None leaves it as it is."""
        for index, choice in enumerate(choices):
            if choice:
                await self.held.locator("fieldset").nth(index).get_by_label(choice).check()

    async def decide(self, *choices):
        await self.pick(*choices)
        await self.button("Confirm").click()
        await expect(self.held).to_be_hidden()
        await self.waits_with()

    async def signal(self, is_there):
        await self.page.context.set_offline(not is_there)

    async def looks_for_news(self):
        await self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    async def second_tab(self):
        tab = await self.page.context.new_page()
        await tab.goto(self.page.url)
        return Phone(tab)

    async def has_installed(self):
        async with asyncio.timeout(20):
            while not await self.page.evaluate(_IS_INSTALLED):
                await self.page.wait_for_timeout(50)

    async def waits_with(self, *changes):
        await expect(self.page.locator("#queue li")).to_have_text(list(changes))

    async def lists(self, *rounds):
        """Each is a row's text, newest first."""
        await expect(self.page.locator("#rounds tbody tr")).to_have_text(list(rounds))

    async def previews(self, *figures):
        await expect(self.page.locator("#preview .figure")).to_have_text(list(figures))

    async def stands(self, *lines):
        """Each line is a name and a figure, best first."""
        shown = self.page.locator("#ranking :is(bdi, .figure)")
        await expect(shown).to_have_text([text for line in lines for text in line])

    async def fits(self):
        """Nothing is wider than the phone, and nothing that takes a tap is under 44 px."""
        width = await self.page.evaluate("document.documentElement.scrollWidth")
        assert width == self.page.viewport_size["width"]
        assert await self.page.evaluate(_SMALL_TARGETS) == []


_IS_INSTALLED = """async () =>
    Boolean(navigator.serviceWorker.controller && await caches.match("/scorekeeper/game"))"""

_SMALL_TARGETS = """() => [...document.querySelectorAll("button, .button, select, input, summary")]
    .map((control) => control.type === "checkbox" ? control.closest("label") : control)
    .filter((control) => control.checkVisibility())
    .filter((control) => Math.min(control.offsetWidth, control.offsetHeight) < 44)
    .map((control) => control.outerHTML)"""
