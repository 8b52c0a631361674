"""A round's page explains its ruling, and can be reached by everyone who played it."""

import re
from html import unescape

import pytest
from playwright.async_api import expect

from service.console.templating import url
from tests.browser.given import post, signed_in
from tests.client import numbered, unique
from tests.domain.capsa.given import edge, tembak
from tests.domain.chan.given import filled
from tests.domain.chan.test_claims import ONE, OTHER

pytestmark = pytest.mark.asyncio(loop_scope="module")

DEAL, RESULT = {"type": "deal"}, {"type": "round_result"}


@pytest.fixture(scope="module")
def finance(shared):
    return signed_in(shared)


def text_of(reply):
    assert reply.status_code == 200
    return " ".join(unescape(re.sub("<[^>]+>", "", reply.text)).split())


def seat(service, stacks, events, **terms):
    table = unique("table")
    joins = [{"type": "join", "player": player} for player in stacks]
    for player, stack in stacks.items():
        if stack:
            service.api.deposit(player, stack)
    opening = {"type": "open", "game": "chan", "stake": 1_000} | terms
    post(service, table, numbered([opening, *joins, *events]))
    return table


def by(player, kind, **fields):
    return {"type": kind, "player": player, **fields}


def win(player, *cuoc):
    return [by(player, "u", cuoc=cuoc), by(player, "xuong", cuoc=cuoc), RESULT]


async def test_each_ruling_of_chan_explains_itself(shared, finance):
    an, binh, chi = players = [unique(name) for name in ("an", "binh", "chi")]
    claim = by(an, "u", cuoc=["chi"], at="2026-03-01T20:00:00Z")
    call = by(an, "xuong", cuoc=["chi"], at="2026-03-01T20:01:15Z")
    bao = [by(binh, "penalty", fault=fault) for fault in ("u_lao", "danh_doi_chan")]
    lesser = [by(an, "penalty", fault=fault) for fault in ("an_treo_tranh", "chiu_duoc_an_thuong")]
    cases = [
        (
            [*bao, *win(an, "tam_do", "leo")],
            {},
            ["owed ₫20,000, but could pay only ₫16,000", "already báo"],
        ),
        (win(an, "chi"), {"min_points": 4}, ["minimum is 4", "The call of Chì is worth 3."]),
        ([claim, call, RESULT], {}, ["came 75 seconds after the claim, and the table allows 60"]),
        ([claim, by(an, "disconnect"), call, RESULT], {}, ["lost the connection before calling"]),
        ([claim, RESULT], {}, ["settled before any call came"]),
        ([*lesser, *win(an, "chi")], {}, ["The fault is Ăn treo tranh", "gravest fault counts"]),
    ]
    for events, rules, said in cases:
        stacks = {an: 900_000, binh: 16_000, chi: 900_000}
        table = seat(shared, stacks, [DEAL, *events], rules=rules)
        shown = text_of(finance.get(url("/round", table=table, n=1)))
        assert [each for each in said if each not in shown] == []
        assert ("pays for the whole table" in shown) == (bao[0] in events)
    # The last round moved no money.
    for player in players:
        assert f"{table} · round 1" in text_of(finance.get(url("/player", id=player)))


@pytest.mark.parametrize("order", [1, -1])
async def test_a_beaten_claim_says_whose_came_first_and_why(shared, finance, order):
    an, binh, chi = players = [unique(name) for name in ("an", "binh", "chi")]
    hands = filled(an="3m", binh=f"{ONE} 2m", chi=f"{OTHER} 2c")
    events = [DEAL | {"hands": dict(zip(players, hands.values(), strict=True))}]
    events += [by(an, "discard", card="3m"), by(binh, "draw", card="2s")]
    events += [*[by(binh, "u"), by(chi, "u")][::order], RESULT]
    table = seat(shared, dict.fromkeys(players, 100_000), events)
    said = f"{chi} claims ù. The claim of {binh} comes first. On the same card, chì has priority."
    assert said in text_of(finance.get(url("/round", table=table, n=1)))


async def test_a_players_rounds_are_all_listed_even_if_they_only_kept_score(shared, finance):
    an, binh, chi = (unique(name) for name in ("an", "binh", "chi"))
    hands = [edge(an, binh), edge(binh, chi)] * 30
    rounds = [{"type": "showdown", "hands": each} for each in hands]
    terms, nobody = {"game": "capsa", "score_only": True}, dict.fromkeys((an, binh, chi), 0)
    tables = [seat(shared, nobody, [*rounds, DEAL], **terms) for _ in range(2)]
    address, listed = url("/rounds", player=an), []
    assert address in finance.get(url("/search", q=an)).text
    while address:
        page = unescape(finance.get(address).text)
        listed += re.findall(r'href="/round\?table=([^&]+)&n=(\d+)', page)
        address = next(iter(re.findall(r'rel="next" href="([^"]+)', page)), None)
    assert listed == [(table, str(n)) for table in tables[::-1] for n in range(59, 0, -2)]
    for day in ({"last": "2020-01-01"}, {"first": "2999-01-01"}):
        assert "No round matches" in finance.get(url("/rounds", player=an, **day)).text
    assert "still being played" in text_of(finance.get(url("/round", table=tables[0], n=61)))


async def test_a_corrected_round_shows_every_version(shared, visit):
    an, binh = unique("an"), unique("binh")
    events = [
        {"type": "showdown", "hands": tembak(an, binh) | {binh: {"foul": True}}},
        {"type": "showdown", "hands": tembak(an, binh)},
        {"type": "amend_round", "round": 1, "hands": edge(binh, an)},
        {"type": "delete_round", "round": 1},
    ]
    table = seat(shared, {an: 500_000, binh: 500_000}, events, game="capsa")
    page = await visit(shared, shared.client("finance").key)
    await page.goto(url("/round", table=table, n=1))
    first, amended, deleted = await page.locator(".version").all()
    await expect(first).to_contain_text(f"The hand of {binh} was posted as foul.")
    await expect(amended.locator(".changes")).to_contain_text("Foul → Places 1-1-2")
    await expect(amended).to_contain_text(f"{an} against {binh}")
    await expect(deleted).to_contain_text("Posted by game")
    before = page.locator("#money tr", has_text="Stack before").locator("td")
    await expect(before).to_have_text(["506,000", "494,000"])


async def test_a_version_may_have_other_players_and_a_special_keeps_its_name(shared, finance):
    an, binh, chi = players = [unique(name) for name in ("an", "binh", "chi")]
    first = edge(an, binh) | {an: {"special": "double"}}
    events = [
        {"type": "showdown", "hands": first},
        {"type": "amend_round", "round": 1, "afresh": True, "hands": edge(binh, chi)},
    ]
    rules = {"specials": {"double": 9}, "special_names": {"double": "Double"}}
    terms = {"game": "capsa", "score_only": True, "rules": rules}
    table = seat(shared, dict.fromkeys(players, 0), events, **terms)
    shown = text_of(finance.get(url("/round", table=table, n=1)))
    assert f"{an}: Double → Sat out" in shown and f"{chi}: Sat out → Places 2-2-1" in shown


async def test_on_a_phone_long_names_are_whole_and_each_figure_is_under_its_own(shared, visit):
    names = [unique(f"Nguyễn Thị {name}") for name in ("Hương", "Hường", "Hoa", "Hòa")]
    events = [DEAL, *win(names[0], "tam_do", "leo")]
    table = seat(shared, dict.fromkeys(names, 10**10), events, stake=10**7)
    page = await visit(shared, shared.client("finance").key, viewport={"width": 320, "height": 700})
    cut = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth).length"
    for address in (url("/journal", table=table), url("/round", table=table, n=1)):
        await page.goto(address)
        assert await page.evaluate("document.documentElement.scrollWidth") == 320
        assert await page.locator(":is(li, th, dt, li > a):has(.id)").evaluate_all(cut) == 0
    edges = "cells => cells.map(cell => cell.getBoundingClientRect().right)"
    heads = await page.locator("#money thead th.num").evaluate_all(edges)
    assert await page.locator("#money .total td").evaluate_all(edges) == heads
    assert len(set(heads)) == 4
