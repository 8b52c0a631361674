"""Every page, by plain HTTP: quick enough to try each with each role, and on bots' mischief."""

import re
from html import unescape

import pytest

from domain.games import GAMES
from service.access.roles import ROLES
from service.console.games import VIEWS
from service.console.templating import url
from service.simulate.evening import STYLES, Evening
from tests.browser.given import changes_in, round_in_progress, settle, signed_in
from tests.client import Client, ok, unique

ACTING = {"finance", "admin"}
FINANCE = ACTING | {"auditor"}
READERS = FINANCE | {"game", "dashboard"}


@pytest.fixture(scope="module")
def pages(shared):
    """Each address, with the roles that may see it."""
    table, an, _ = round_in_progress(shared)
    settle(shared, table, an)
    shared.api.deposit(an, 5)
    ok(shared.api.transfer("withdrawal", player=an, amount=5, pending=True))
    return {
        "/players": READERS | {"cashier"},
        url("/player", id=an): READERS | {"cashier"},
        url("/statement", player=an, format="xlsx"): FINANCE | {"cashier", "dashboard"},
        "/tables?status=open": READERS | {"scorekeeper"},
        url("/table", id=table): READERS,
        url("/rounds", player=an): READERS,
        url("/events", table=table): READERS,
        url("/round", table=table, n=1): READERS,
        "/journal": FINANCE | {"dashboard"},
        "/charts?step=hour": FINANCE | {"dashboard"},
        "/entry?n=1": FINANCE | {"dashboard"},
        "/reports/daily": FINANCE,
        "/reports/fees": FINANCE,
        "/reconcile": FINANCE,
        "/open-balances": FINANCE,
        "/reports/exceptions": FINANCE,
        "/reports/collusion": FINANCE,
        url("/search", q=an): set(ROLES),
        url("/adjust", player=an): ACTING,
        "/reverse?entry=1": ACTING,
        url("/rescue", table=table): ACTING,
        url("/net", player=an): FINANCE | {"dashboard"},
        "/reports/general-ledger?last=2026-01-31": FINANCE,
        "/reports/balances": FINANCE,
        "/withdrawals": FINANCE | {"cashier"},
        "/approvals": FINANCE,
        "/policy": FINANCE | {"cashier", "game"},
        "/policy/rules": {"admin"},
        url("/name", player=an): ACTING | {"cashier"},
        url("/freeze", player=an): ACTING,
        url("/allow", player=an): {"cashier", "admin"},
    }


def one_link_of_each_kind(html):
    links = map(unescape, re.findall(r'<a [^>]*href="(/[^"#]*)', html))
    return {re.sub("=[^&]*", "", link): link for link in links if "lang=" not in link}


@pytest.mark.parametrize("role", ROLES)
def test_a_role_sees_its_own_pages_and_is_offered_no_link_that_it_may_not_follow(
    shared, pages, role
):
    visitor, offered = signed_in(shared, role), {}
    for address, roles in {"/": ROLES, **pages}.items():
        reply = visitor.get(address, follow_redirects=True)
        assert reply.status_code == (200 if role in roles else 403), address
        offered |= one_link_of_each_kind(reply.text)
    for link in offered.values():
        with visitor.stream("GET", link, follow_redirects=True) as reply:
            assert reply.status_code == 200, link


def test_a_stranger_is_sent_to_sign_in_and_no_page_is_cached_or_framed(shared, pages):
    stranger = Client(shared.url)
    for address in pages:
        page = address.removesuffix("&format=xlsx")
        assert stranger.get(address).headers["location"] == url("/", next=page)
    headers = stranger.get("/").headers
    assert headers["cache-control"] == "no-store"
    assert "frame-ancestors 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]


def test_a_dashboard_sees_no_transfers_reason(shared):
    player, reason = unique("Hoa"), unique("private")
    entry = shared.api.deposit(player, 5, reason=reason)["entry"]
    addresses = [url("/entry", n=entry), url("/journal", player=player), url("/player", id=player)]
    for role, sees in (("finance", True), ("dashboard", False)):
        visitor = signed_in(shared, role)
        assert [reason in visitor.get(address).text for address in addresses] == [sees] * 3


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("score_only", [False, True])
def test_whatever_bots_get_up_to_can_be_shown(shared, style, score_only):
    table = unique(style)
    evening = Evening(table, style, 1, mischief=0.6, score_only=score_only, timed=True)
    recorded = evening.open() + [item for _ in range(8) for item in evening.round()]
    shared.api.play(table, recorded)
    visitor = signed_in(shared)
    for address in (url("/table", id=table), url("/events", table=table)):
        assert visitor.get(address).status_code == 200
    for played in shared.api.every(f"/v1/tables/{table}/rounds"):
        shown = visitor.get(url("/round", table=table, n=played["round"])).text
        assert all(f"₫{abs(net):,}<" in shown for net in played["net"].values())
    for player, net in shared.api.read(f"/v1/tables/{table}")["standings"].items():
        for where in () if score_only else (table, None):
            page = visitor.get(url("/net", player=player, table=where)).text
            total, *lines = changes_in(page)
            assert total == sum(lines) == net


def test_every_game_has_a_view():
    assert VIEWS.keys() == GAMES.keys()


def test_an_empty_ledger_has_pages_too(fresh):
    visitor = signed_in(fresh)
    assert "No table is open." in visitor.get("/").text
    reports = [f"reports/{name}" for name in ("daily", "fees", "general-ledger", "balances")]
    for address in ("players", "tables", "journal", "search", "approvals", "policy", *reports):
        assert visitor.get(f"/{address}").status_code == 200


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("/player", 400),
        ("/player?id=%00", 400),
        ("/player?id=nobody-at-all", 404),
        ("/entry?n=99999999999999999999", 400),
        ("/journal?cursor=%21", 400),
        ("/journal?first=2027-02-30", 400),
        ("/reports/fees?first=2027-02-02&last=2027-02-01", 400),
        ("/reports/fees?last=0001-01-01", 200),
        ("/reports/daily?first=9999-12-31", 200),
        ("/reports/general-ledger?last=0001-01-01", 200),
        ("/reports/balances?last=9999-12-31", 200),
        ("/checkpoint?last=9999-12-31", 400),
        ("/players?q=a%00", 400),
        ("/approve?transfer=nothing-at-all", 404),
        ("/tables?status=lost", 400),
        ("/static/%00", 404),
        ("/static/..%2Fsite.py", 404),
        ("/search?q=a%2F%00%ff", 200),
    ],
)
def test_a_bad_address_gets_a_page_that_says_so(shared, address, status):
    reply = signed_in(shared).get(address)
    assert (reply.status_code, 'role="alert"' in reply.text) == (status, status != 200)


@pytest.mark.parametrize("address", ["/playerz", "/reports/day", "/sign-out", "/v1/nothing"])
def test_a_mistyped_address_is_a_page_to_a_browser_and_a_problem_to_a_program(shared, address):
    visitor = signed_in(shared)
    assert "code" in visitor.get(address).json()
    shown = visitor.get(address, headers={"Accept": "text/html", "Accept-Language": "vi"})
    assert ('<html lang="vi">' in shown.text) != address.startswith("/v1/")


def test_a_file_is_sent_again_only_if_it_has_changed(shared):
    stranger = Client(shared.url)
    etag = stranger.get("/static/frame.css").headers["etag"]
    assert stranger.get("/static/frame.css", headers={"If-None-Match": etag}).status_code == 304
    assert stranger.get("/static/frame.css", headers={"If-None-Match": '"old"'}).status_code == 200
