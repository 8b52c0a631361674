"""Lists never repeat or skip a row, whatever the page size and whatever is written meanwhile."""

import pytest

from tests.api.scenes import Table, win
from tests.client import numbered, ok, refused, unique

DRAW = [{"type": "deal"}, {"type": "round_result"}]


def lists_of(table):
    return {
        "events": (f"{table.path}/events", {}),
        "rounds": (f"{table.path}/rounds", {}),
        "pot": (f"{table.path}/pot", {}),
        "entries": ("/v1/entries", {"table": table.id}),
        "statement": (f"/v1/players/{table.an}/statement", {}),
    }


@pytest.fixture
def table(api):
    table = Table(api)
    table.post(*DRAW, *DRAW, *DRAW, *win(table.an), *win(table.binh))
    return table


@pytest.mark.parametrize("name", ["events", "rounds", "pot", "entries", "statement"])
def test_pages_join_up_while_writes_go_on(api, table, name):
    path, query = lists_of(table)[name]
    page = api.read(path, limit=2, **query)

    table.post(*DRAW, *DRAW)

    items = page["items"]
    while page["next"]:
        page = api.read(path, limit=2, cursor=page["next"], **query)
        items += page["items"]
    assert items == api.read(path, **query)["items"]


@pytest.mark.parametrize("name", ["rounds", "pot", "entries", "statement"])
def test_newest_first_is_the_same_list_backwards(api, table, name):
    path, query = lists_of(table)[name]

    backwards = api.every(path, limit=2, order="newest_first", **query)

    assert backwards[::-1] == api.read(path, **query)["items"]


def test_tables_are_found_by_game_status_and_player(api):
    chan, capsa = Table(api), Table(api, "capsa")
    chan.post({"type": "close"})
    capsa.post({"type": "join", "player": chan.an})

    def found(**query):
        return {row["table"] for row in api.every("/v1/tables", player=chan.an, limit=1, **query)}

    assert found() == {chan.id, capsa.id}
    assert found(game="capsa") == found(status="open") == {capsa.id}
    assert found(status="closed") == {chan.id}
    assert found(stale=True) == set()


def test_balances_come_by_name_or_all_in_order(api):
    players = sorted(unique("an") for _ in range(5))
    for player in players:
        api.deposit(player, 5, currency=api.declare("LISTED"))

    everyone = api.every("/v1/balances", currency="LISTED", limit=2)
    named = api.every("/v1/balances", currency="LISTED", limit=2, player=[*players[1:], "nobody"])

    assert [row["player"] for row in everyone] == players
    assert named == everyone[1:]


def test_stats_take_one_day_as_the_reports_do(api):
    table = Table(api)
    table.post(*win(table.an))
    stats = f"/v1/players/{table.an}/stats"

    assert api.read(stats, day=api.read("/v1/reports/daily", limit=1)["from"])["wins"] == 1
    assert api.read(stats, day="2020-01-01")["wins"] == 0


@pytest.fixture(scope="module")
def in_ringgit(shared):
    """Each list of the API, with a filter that leaves more than one item in it."""
    api, prefix = shared.api, unique("p")
    an, binh = f"{prefix}-an", f"{prefix}-binh"
    for player in (an, an, binh):
        api.deposit(player, 100_000, currency="MYR")
        ok(api.transfer("adjustment", player=player, amount=1, currency="MYR", reason="A gift"))
    table = Table(api)
    table.post(*DRAW, *DRAW, *win(table.an))
    ok(api.events(f"{table.id}-2", numbered([{"type": "open", "game": "chan", "stake": 1}])))
    return {
        f"/v1/players/{an}/statement": {"currency": "MYR"},
        "/v1/balances": {"currency": "MYR", "prefix": prefix},
        "/v1/entries": {"player": an, "order": "newest_first"},
        "/v1/reports/daily": {"currency": "MYR"},
        "/v1/reports/exceptions": {"currency": "MYR"},
        "/v1/tables": {"prefix": table.id},
        f"{table.path}/events": {"after": 2},
        f"{table.path}/rounds": {"order": "newest_first"},
        f"{table.path}/pot": {"order": "newest_first"},
    }


def test_a_cursor_carries_its_filter(api, in_ringgit):
    for path, query in in_ringgit.items():
        cursor = api.read(path, limit=1, **query)["next"]
        assert cursor, path
        assert api.read(path, cursor=cursor) == api.read(path, cursor=cursor, **query), path


def test_a_cursor_is_refused_with_another_filter_or_list(api, in_ringgit):
    statement = next(iter(in_ringgit))
    cursor = api.read(statement, limit=1, currency="MYR")["next"]
    for path, query in [
        (statement, {"currency": "VND"}),
        (statement, {"order": "newest_first"}),
        (statement.replace("-an/", "-binh/"), {}),
    ]:
        reply = api.get(path, params={"cursor": cursor, **query})
        assert refused(reply, 400, "invalid_request")["field"] == "cursor"
    assert api.read(statement, cursor=cursor, order="oldest_first")["items"]


def test_a_filter_too_long_to_carry_must_be_sent_again(api, in_ringgit):
    known = [row["player"] for row in api.every("/v1/balances", **in_ringgit["/v1/balances"])]
    query = {"currency": "MYR", "player": known * 100, "limit": 1}
    assert [row["player"] for row in api.every("/v1/balances", **query)] == known
    cursor = api.read("/v1/balances", **query)["next"]
    refused(api.get("/v1/balances", params={"cursor": cursor}), 400, "invalid_request")
