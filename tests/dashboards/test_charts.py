"""The console's page of charts."""

import re
from contextlib import closing
from html import unescape
from itertools import pairwise

import pytest

from tests.browser.conftest import browser, chromium, complaints, visit  # noqa: F401
from tests.browser.given import changes_in, signed_in

BAR = re.compile(r'<a href="(/journal[^"]*)">\s*<title>[^<]*: (−?)₫([\d,]+)</title>')


@pytest.mark.parametrize("step", ["hour", "day", "week", "month"])
def test_each_bar_of_money_leads_to_entries_that_add_up_to_it(months, step):
    busy = next(entry for entry in months.entries if entry["type"] == "showdown")["at"].date()
    days = {"first": busy, "last": busy} if step == "hour" else {}
    with closing(signed_in(months.service, "dashboard")) as visitor:
        page = visitor.get("/charts", params={"step": step, **days}).text
        for metric in ("fees", "deposits", "withdrawals", "bonuses"):
            bars = BAR.findall(page.partition(f'id="{metric}"')[2].partition("</section>")[0])
            assert bars or step == "hour"
            for link, minus, digits in bars[:: max(len(bars) - 1, 1)]:
                total = changes_in(visitor.get(unescape(link)).text)[0]
                assert total == int(digits.replace(",", "")) * (-1 if minus else 1), link
        assert BAR.search(page)


def test_another_step_keeps_as_much_of_the_chosen_days_as_it_can_show(months):
    with closing(signed_in(months.service, "dashboard")) as visitor:
        page = unescape(visitor.get("/charts?first=2026-01-01&last=2026-01-20").text)

    assert '"/charts?first=2026-01-01&last=2026-01-20&step=week"' in page
    assert '"/charts?last=2026-01-20&step=hour"' in page


def test_a_range_too_long_for_its_step_takes_a_longer_one(months):
    with closing(signed_in(months.service, "dashboard")) as visitor:
        for first, step in (("2026-01-01&last=2026-02-01", "Days"), ("0001-01-01", "Months")):
            reply = visitor.get(f"/charts?step=hour&first={first}")
            assert f'aria-current="true">{step}<' in reply.text


@pytest.mark.asyncio(loop_scope="module")
@pytest.mark.parametrize(("locale", "title"), [("en", "Charts"), ("vi", "Biểu đồ")])
async def test_on_a_small_phone_nothing_overflows_and_no_labels_touch(months, visit, locale, title):  # noqa: F811
    key, phone = months.service.client("dashboard").key, {"width": 320, "height": 640}
    page = await visit(months.service, key, viewport=phone, locale=locale)
    await page.get_by_role("link", name=title).click()
    for step in ("hour", "day", "week", "month"):
        await page.goto(f"/charts?step={step}")
        boxes = await page.locator("#owed text").evaluate_all(
            "labels => labels.map(label => label.getBoundingClientRect().toJSON())"
        )
        assert await page.evaluate("document.documentElement.scrollWidth") == 320
        assert len(boxes) > 5 and all(box["left"] >= 0 and box["right"] <= 320 for box in boxes)
        below = [box for box in boxes if box["top"] == max(each["top"] for each in boxes)]
        assert all(a["right"] < b["left"] for a, b in pairwise(below))
