"""Lists never repeat or skip a row, whatever the page size and whatever is written meanwhile."""

import pytest

from tests.api.scenes import Table, win
from tests.client import unique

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
        api.deposit(player, 5, currency="LISTED")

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
