"""Marked text in every private field, looked for in every route and page under every role."""

import re
from contextlib import closing
from functools import cache
from types import SimpleNamespace
from typing import get_args

import pytest

from domain.games import GAMES
from domain.ledger.controls import Control
from domain.ledger.transfers import Transfer
from service.access.roles import ROLES
from service.projections.background.runner import catch_up
from tests.access.crawling import TODAY, pages, read_pages, read_routes
from tests.browser.given import signed_in
from tests.client import numbered, ok
from tests.domain.chan.given import filled
from tests.files.samples import as_csv
from tests.rig import serving, wait_until

PRIVATE_FIELDS = ("reason", "provider", "reference")
KINDS = [
    kind
    for kind in (*get_args(Transfer | Control), *(k for g in GAMES.values() for k in g.steps))
    if set(PRIVATE_FIELDS) & set(kind.__struct_fields__)
]
MARK = re.compile(r"secret(?:account|host|file)\w+", re.IGNORECASE)
# In a reply, in a download, and as a badge.
RESTRICTION = re.compile(
    r'"restricted"|"(freeze|exclude|frozen|excluded)"|(?<!kind=)"paid_while_frozen"|>(Frozen|Excluded)<'
)
LIVE_CARD = re.compile(r"\bchichi\b|</i>chi chi")

FINANCE = {"finance", "auditor", "admin"}
MAY_SEE = {
    "account": {*FINANCE, "cashier"},
    "host": {*FINANCE, "host"},
    "file": FINANCE,
}
VIEWERS = {role: (role, None) for role in ROLES} | {"host": ("game", "host")}


class Planter:
    """It marks every private field of what it posts."""

    def __init__(self, service):
        self.service, self.marks, self.kinds = service, set(), set()

    def mark(self, of, what):
        self.marks.add(text := f"secret{of}{what}{len(self.marks)}".replace("_", ""))
        return text

    def marked(self, kind, of="account"):
        self.kinds.add(kind)
        tag, fields = kind.__struct_config__.tag, kind.__struct_fields__
        return {"type": tag} | {f: self.mark(of, tag + f) for f in PRIVATE_FIELDS if f in fields}

    def command(self, tag, /, by="admin", **fields):
        [kind] = [k for k in get_args(Transfer | Control) if k.__struct_config__.tag == tag]
        path = "/v1/transfers" if kind in get_args(Transfer) else "/v1/controls"
        body = {"id": f"{tag}{len(self.marks)}", **self.marked(kind), **fields}
        reply = self.service.client(by).post(path, json=body)
        assert reply.is_success, reply.text
        return reply.json()

    def event(self, tag, of):
        [kind] = [k for k in GAMES["chan"].steps if k.__struct_config__.tag == tag]
        return self.marked(kind, of)


def plant_accounts(planter):
    post = planter.command
    for player in ("an", "binh", "chi", "dung"):
        post("deposit", player=player, amount=100_000)
    name = planter.mark("account", "name")
    ok(planter.service.api.post("/v1/players/an/profile", json={"name": name}))
    post("open", player="em")
    post("close", player="em")
    post("opening", player="giang", amount=50)
    post("limit", player="an", kind="deposit", period="day", amount=10**9)
    post("allow", player="an", host="game", amount=5)
    post("exclude", player="giang")
    post("confirm", transfer=post("withdrawal", player="an", amount=1, pending=True)["id"])
    post("cancel", transfer=post("withdrawal", player="an", amount=1, pending=True)["id"])
    pending = post("withdrawal", player="giang", amount=1, pending=True)["id"]
    post("withdrawal", player="an", amount=1, pending=True)
    post("freeze", player="giang")
    post("confirm", transfer=pending)
    post("unfreeze", player="giang")
    post("policy", policy={"funds": {"cup": {}}})
    post("send", **{"from": {"player": "an"}, "to": {"fund": "cup"}}, amount=4)
    post("reversal", entry=post("bonus", player="an", amount=2)["entry"])
    post("review", by="finance", entry=post("adjustment", player="an", amount=3)["entry"])


def plant_tables(planter):
    service = planter.service
    host, finance, next_seq = service.client("game", "host"), service.client("finance"), {}

    def post(by, table, *events, **query):
        return by.events(table, numbered(events, next_seq.get(table, 1)), **query)

    def play(by, table, *events):
        next_seq[table] = ok(post(by, table, *events))["next_seq"]

    def seat(table, *players):
        joins = [{"type": "join", "player": player, "buy_in": 50_000} for player in players]
        play(host, table, {"type": "open", "game": "chan", "stake": 1_000}, *joins)

    seat("live", "chi", "dung")
    hands = filled(an="chichi*2 2s", binh="2m")
    play(host, "live", {"type": "deal", "hands": {"chi": hands["an"], "dung": hands["binh"]}})

    seat("ended", "an", "binh")
    hands = {
        p: [c.replace("chichi", "2s") for c in its] for p, its in filled(an="3s", binh="2m").items()
    }
    deal = {"type": "deal", "hands": {player: hands[player] for player in ("an", "binh")}}
    play(host, "ended", deal, planter.event("stop_refereeing", "host"))
    play(host, "ended", planter.event("void", "host"), {"type": "deal"})
    play(finance, "ended", planter.event("void", "account"))
    play(host, "ended", {"type": "deal"}, {"type": "u", "player": "an", "cuoc": ["chi"]})
    planter.command("freeze", player="binh")
    result = planter.event("round_result", "host")
    wait_until(lambda: ok(post(host, "ended", result, dry_run=True))["rounds"][0]["kicked"])
    play(host, "ended", result)
    play(finance, "ended", planter.event("close", "account"))
    planter.command("payout", amount=1)


def plant_approvals(planter):
    post = planter.command
    post("policy", policy={"approval_over": {"VND": 1_000}})
    post("approve", by="finance", transfer=post("adjustment", player="an", amount=5_000)["id"])
    post("reject", by="finance", transfer=post("bonus", player="an", amount=5_000)["id"])
    return post("adjustment", player="an", amount=5_000)["id"]


def plant_files(planter):
    finance, mark = planter.service.client("finance"), planter.mark
    balances = as_csv([["Player", "Balance", "Name"], ["hoa", 5, mark("account", "name")]])
    named = {"name": mark("file", "name")}
    file = ok(finance.post("/v1/opening-files", content=balances, params=named))["id"]
    row = [TODAY.isoformat(), mark("file", "reference"), 7, mark("file", "memo")]
    statement = as_csv([["Date", "Reference", "Credit", "Description"], row])
    query = {"provider": mark("file", "provider")}
    run = ok(finance.post("/v1/reconciliations", content=statement, params=query))["id"]
    note = {"item": 1, "status": "explained", "note": mark("file", "note")}
    ok(finance.post(f"/v1/reconciliations/{run}/notes", json=note))
    return file, run


@pytest.fixture(scope="module")
def room(postgres, tmp_path_factory):
    with serving(postgres.database(), tmp_path_factory) as service:
        planter = Planter(service)
        plant_accounts(planter)
        plant_tables(planter)
        file, run = plant_files(planter)
        waiting = plant_approvals(planter)
        ids = {
            "player": ["an", "binh", "giang"],
            "as_player": ["an", "dung"],
            "table": ["ended", "live"],
            "number": [1, 3],
            "transfer": ["deposit0", waiting],
            "file": [file],
            "run": [run],
        }
        common = {"game": "chan", "currency": "VND", "format": "csv", "last": "2020-01-01"}
        subjects = [
            {"id": "an", "player": "an", "table": "ended", "n": 1, "entry": 1, "run": run},
            {"id": "binh", "player": "binh", "table": "ended", "n": 3, "q": "binh"},
            {"id": "ended", "table": "ended", "n": 2, "transfer": waiting, "q": waiting},
            {"id": "live", "table": "live", "n": 1, "q": "deposit0"},
            {"id": file, "player": "an", **common},
            {"id": run},
        ]
        document = service.api.read("/openapi.json")

        @cache
        def read_by(viewer):
            by_route = read_routes(service.client(*VIEWERS[viewer]), document, ids)
            return by_route | read_pages(service, *VIEWERS[viewer], subjects)

        yield SimpleNamespace(service=service, planter=planter, read_by=read_by)


def found(pattern, replies):
    """What matches, and where."""
    return {
        match[0]: place
        for place, its in replies.items()
        for _, text in its
        for match in pattern.finditer(text)
    }


def answered(replies):
    return {place for place, its in replies.items() if 200 in dict(its)}


def test_every_private_field_is_marked_and_every_route_and_page_is_read(room):
    by_admin, by_host = room.read_by("admin"), room.read_by("host")

    assert room.planter.kinds >= set(KINDS)
    assert set(by_admin) - answered(by_admin) - answered(by_host) <= {"/scorekeeper/game"}
    assert set(found(MARK, by_admin)) == room.planter.marks
    assert found(RESTRICTION, by_admin)
    assert found(LIVE_CARD, by_host)


@pytest.mark.parametrize("viewer", VIEWERS)
def test_nothing_private_gets_out(room, viewer):
    replies = room.read_by(viewer)
    allowed = tuple(f"secret{of}" for of, viewers in MAY_SEE.items() if viewer in viewers)

    marks = found(MARK, replies)

    assert {m: at for m, at in marks.items() if not m.lower().startswith(allowed)} == {}
    assert {status for its in replies.values() for status, _ in its} <= {200, 400, 403, 404}
    if viewer == "host":
        assert found(RESTRICTION, replies) == {'"restricted"': "/v1/tables/{table}/events"}
        assert len(marks) == 3
    else:
        assert found(LIVE_CARD, replies) == {}
        assert viewer in MAY_SEE["account"] or found(RESTRICTION, replies) == {}


@pytest.mark.parametrize("viewer", VIEWERS)
def test_no_page_offers_a_link_that_its_reader_may_not_follow(room, viewer):
    assert [link for status, link in room.read_by(viewer)["links"] if status == 403] == []


def test_an_auditor_reads_all_that_finance_does_and_is_offered_no_form(room):
    auditor, finance = room.read_by("auditor"), room.read_by("finance")
    forms = set(pages("POST")) - {"/", "/sign-out"}

    assert set(found(MARK, auditor)) == set(found(MARK, finance))
    assert answered(finance) - answered(auditor) <= forms
    assert found(re.compile(r'<form (?![^>]*/sign-out)[^>]*method="post"'), auditor) == {}
    with closing(signed_in(room.service, "auditor")) as visitor:
        assert {visitor.post(page).status_code for page in forms} == {403}


def test_the_log_holds_none_of_it(room):
    room.read_by("admin")
    name = room.service.api.read("/v1/players/an")["name"]
    with closing(signed_in(room.service)) as visitor:
        for address in ("/search?q=", "/journal?player=", "/players?q=", "/v1/players?q="):
            last = visitor.get(address + name).headers["x-request-id"]

    wait_until(lambda: last in room.service.log)
    assert not MARK.search(room.service.log)


def test_the_views_hold_none_of_it_but_the_providers_of_payments(room):
    database = room.service.database
    database.run(catch_up)
    views = database.sql("select viewname from pg_views where schemaname = 'reporting'")
    rows = {view: database.sql(f"select to_json(v) from reporting.{view} v") for (view,) in views}
    replies = {view: [(200, text) for (text,) in its] for view, its in rows.items()}

    assert all(replies.values())
    assert {(re.sub(r"\d", "", mark), view) for mark, view in found(MARK, replies).items()} == {
        (f"secretaccount{kind}provider", "payments") for kind in ("deposit", "withdrawal")
    }
    assert found(RESTRICTION, replies) == found(LIVE_CARD, replies) == {}
