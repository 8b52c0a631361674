"""Bad input gets a problem that names its cause, and changes nothing."""

import json
import unicodedata
from base64 import urlsafe_b64encode
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.api.scenes import Table
from tests.client import numbered, ok, refused, unique

DEPOSIT = {"id": "never", "type": "deposit", "player": "never", "amount": 5}
OPEN = {"type": "open", "game": "chan", "stake": 1_000}


@pytest.fixture(scope="module")
def table(shared):
    return Table(shared.api)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        *(
            ({"amount": amount}, "amount")
            for amount in ("5", 5.0, True, None, 0, -5, 2**53, 10**30)
        ),
        *(({"player": player}, "player") for player in ("", "a" * 65, "a/b", "a\0", "a\n", 5)),
        *(({"currency": currency}, "currency") for currency in ("vnd", "V", "VND\n", "ĐỒNG")),
        ({"amout": 5}, "amout"),
        ({"type": "gift"}, "type"),
        ({"type": "adjustment"}, "reason"),
        ({"type": "adjustment", "reason": "x", "amount": 0}, "amount"),
        ({"reason": "x" * 501}, "reason"),
    ],
)
def test_a_bad_transfer_is_refused_by_field(api, change, field):
    problem = refused(api.post("/v1/transfers", json=DEPOSIT | change), 400, "invalid_request")

    assert problem["field"] == field
    refused(api.get("/v1/players/never/balance"), 404, "not_found")


@pytest.mark.parametrize(
    "path", ["/v1/transfers", "/v1/events", "/v1/tables/t/events", "/v1/chan/score"]
)
@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"null",
        b'{"id": "\xff"}',
        b'{"\xff": 1}',
        b'{"type": "deposit", "id": "\\ud800"}',
        b'{"events": [{"seq": 1, "type": "\xff"}]}',
        b'{"events": ' + b"[" * 100_000,
        b'{"events": {}}',
        b'{"events": [5]}',
        b'{"events": []}',
        b'{"tables": []}',
    ],
    ids=lambda body: repr(body[:40]),
)
def test_a_body_that_makes_no_sense_is_a_400(api, path, body):
    reply = api.post(path, content=body)

    assert reply.status_code == 400
    assert reply.json()["code"] in ("invalid_json", "invalid_request")


@pytest.mark.parametrize(
    ("event", "field", "says"),
    [
        ({"type": "showdown"}, "type", "round_result"),
        ({"type": "deal", "playres": []}, "playres", "unknown field"),
        ({"type": "deal", "at": "2027-01-01T20:00:00"}, "at", "timezone"),
        ({"type": "join"}, "player", "missing"),
        ({"type": "join", "player": "x", "seat": 4}, "seat", "3"),
        ({"type": "draw", "player": "x", "card": "nhi van"}, "card", "văn"),
        ({"type": "xuong", "player": "x", "cuoc": ["bach"]}, "cuoc", "bach"),
        ({"type": "void", "reason": ""}, "reason", "1 to 500"),
    ],
)
def test_a_bad_event_is_refused_by_seq_and_field(table, event, field, says):
    problem = refused(table.offer({"type": "deal"}, event), 400, "invalid_request")

    assert problem["seq"] == 5
    assert problem["field"].startswith(field)
    assert says in problem["detail"]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"game": "poker"}, "game"),
        ({"stake": 0}, "stake"),
        ({"rules": {"gaa": True}}, "rules.gaa"),
        ({"rules": {"fees": [{"from_stake": 0, "bps": 10_001}]}}, "rules.fees[0].bps"),
    ],
)
def test_a_bad_open_leaves_no_table(api, change, field):
    table = unique("table")

    problem = refused(api.events(table, numbered([OPEN | change])), 400, "invalid_request")

    assert problem["field"] == field
    refused(api.get(f"/v1/tables/{table}"), 404, "not_found")


def test_a_table_starts_with_its_open(api):
    refused(api.events(unique("table"), numbered([{"type": "deal"}])), 422, "not_open")


@pytest.mark.parametrize(
    ("url", "field"),
    [
        ("/v1/entries?limt=5", "limt"),
        ("/v1/checkpoint?x=1", "x"),
        *((f"/v1/entries?limit={n}", "limit") for n in ("0", "1001", "1.0", "x", "", "9" * 5000)),
        ("/v1/entries?limit=1&limit=2", "limit"),
        ("/v1/entries?after=-1", "after"),
        ("/v1/entries?from=2027-01-01T00:00:00", "from"),
        ("/v1/entries?table=%00", "table"),
        ("/v1/entries?cursor=x", "cursor"),
        ("/v1/entries/0", "number"),
        (f"/v1/entries/{2**64}", "number"),
        ("/v1/reports/trial-balance?as_of=2027-01-01", "as_of"),
        ("/v1/tables?stale=maybe", "stale"),
        ("/v1/tables?game=poker", "game"),
        ("/v1/players/a%00/balance", "player"),
        ("/v1/tables/a%2Fevents", None),
        ("/v1/tables/%ff", None),
        ("/v1/tables?player=%ff", None),
    ],
    ids=lambda value: str(value)[:60],
)
def test_a_bad_url_is_refused_by_name(api, url, field):
    assert refused(api.get(url), 400, "invalid_request").get("field") == field


@pytest.mark.parametrize(
    "moment",
    [
        "0001-01-01T00:00:00+07:00",
        "9999-12-31T23:59:59-12:00",
        "0001-01-01",
        "9999-12-31",
        "2027-01-01 07:00:00+07:00",
    ],
)
def test_any_time_is_read_even_with_its_plus_unescaped(api, moment):
    assert "items" in ok(api.get(f"/v1/entries?limit=1&from={moment}&to={moment}"))


_json = st.recursive(st.none() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=3)


@settings(max_examples=40)
@given(
    st.text(max_size=20) | _json.map(lambda v: urlsafe_b64encode(json.dumps(v).encode()).decode())
)
def test_no_cursor_is_a_500(table, cursor):
    lists = [f"{table.path}/{part}" for part in ("events", "rounds", "pot")]
    lists += ["/v1/entries", "/v1/tables", "/v1/balances", f"/v1/players/{table.an}/statement"]
    for path in lists:
        reply = table.api.get(path, params={"cursor": cursor, "limit": 1})
        assert reply.status_code == 200 or reply.json()["field"] == "cursor"


def test_requests_past_a_limit_are_refused_whole(api, table):
    refused(table.offer(*[{"type": "deal"}] * 10_001), 413, "too_many_events")
    refused(api.post("/v1/transfers", content=b" " * (4 * 2**20 + 1)), 413, "body_too_large")
    refused(api.post("/v1/transfers", content=iter([b" " * 2**20] * 5)), 413, "body_too_large")


def test_a_round_at_its_limit_can_still_end(api):
    table = Table(api)
    noise = {"type": "disconnect", "player": table.an}
    table.post({"type": "deal"}, *[noise] * 1_999)

    refused(table.offer(noise), 422, "round_too_long")
    assert table.post({"type": "round_result"})["rounds"][0]["outcome"] == "draw"


def test_unknown_routes_and_methods_are_problems_too(api):
    refused(api.get("/v1/nothing"), 404, "not_found")
    reply = api.delete("/v1/transfers")
    refused(reply, 405, "method_not_allowed")
    assert "POST" in reply.headers["Allow"]


def test_ids_are_normalised_and_never_folded(api):
    suffix = unique("")
    players = [name + suffix for name in ("an", "An", "ân", "an ", "a?#%41+'\"\\", "安", "events")]
    for amount, player in enumerate(players, 1):
        api.deposit(unicodedata.normalize("NFD", player), amount)

    for amount, player in enumerate(players, 1):
        for form in ("NFC", "NFD"):
            assert api.balance(unicodedata.normalize(form, player))["total"] == amount
    listed = api.read("/v1/balances", player=[unicodedata.normalize("NFD", p) for p in players])
    assert [row["player"] for row in listed["items"]] == sorted(players)
    ok(api.events(players[4], numbered([OPEN])))
    assert api.read(f"/v1/tables/{quote(players[4], safe='')}")["table"] == players[4]


@pytest.mark.parametrize(
    "path",
    [
        *("players/{}/statement", "players/{}/stats", "leaderboard", "entries"),
        *("reports/daily", "reports/fees", "reports/exceptions", "reports/collusion"),
    ],
)
@pytest.mark.parametrize(
    ("query", "field"),
    [("from=2026-03-02&to=2026-03-01", "to"), ("day=2026-03-01&to=2026-03-02", "day")],
)
def test_a_range_that_makes_no_sense_is_refused_and_not_shown_as_empty(table, path, query, field):
    reply = table.api.get(f"/v1/{path.format(table.an)}?{query}")

    assert refused(reply, 400, "invalid_request")["field"] == field


def test_a_refusal_says_in_words_what_a_value_may_be(api):
    assert "capital letters" in api.get("/v1/balances?currency=vnd").json()["detail"]
    assert "capital letters" in api.post("/v1/transfers", json=DEPOSIT | {"currency": "vnd"}).text
    assert "json, csv, xlsx" in api.get("/v1/entries?format=excel").json()["detail"]


def test_a_body_saved_with_a_byte_order_mark_reads_the_same(api):
    body = '{"called": ["chì"]}\r\n'.encode("utf-8-sig")

    assert ok(api.post("/v1/chan/score", content=body))["called"] == ["chi"]
