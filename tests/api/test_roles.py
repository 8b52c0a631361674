"""Every route against every role."""

import pytest

from service.access.roles import ROLES
from service.api.openapi import examples
from tests.api.scenes import Table
from tests.client import Client, numbered, ok, refused, unique
from tests.rig import wait_until

# Admin may do all of these. An auditor may read what finance reads.
MAY = {
    "POST /v1/tables/{table}/events": "game finance scorekeeper",
    "POST /v1/events": "game finance scorekeeper",
    "POST /v1/transfers": "cashier finance",
    "POST /v1/transfers/many": "cashier finance",
    "POST /v1/controls": "cashier finance",
    "POST /v1/rescue": "finance",
    "GET /v1/policy": "game cashier finance",
    "POST /v1/chan/score": "game cashier finance auditor dashboard scorekeeper",
    "POST /v1/capsa/score": "game cashier finance auditor dashboard scorekeeper",
    "GET /v1/players/{player}/balance": "game cashier finance dashboard",
    "GET /v1/players": "cashier finance",
    "GET /v1/players/{player}": "cashier finance",
    "POST /v1/players/{player}/profile": "cashier finance",
    "GET /v1/transfers": "cashier finance",
    "GET /v1/transfers/{transfer}": "cashier finance",
    "GET /v1/reports/general-ledger": "finance",
    "GET /v1/funds": "game cashier finance dashboard",
    "GET /v1/balances": "game cashier finance dashboard",
    "GET /v1/players/{player}/statement": "cashier finance dashboard",
    "GET /v1/players/{player}/rounds": "game finance dashboard",
    "GET /v1/keys": "auditor",
    "GET /v1/players/{player}/stats": "finance dashboard",
    "GET /v1/series": "finance dashboard",
    "GET /v1/leaderboard": "finance dashboard",
    "GET /v1/tables": "game finance dashboard scorekeeper",
    "GET /v1/tables/{table}": "game finance dashboard scorekeeper",
    "GET /v1/tables/{table}/live": "game scorekeeper",
    "GET /v1/tables/{table}/events": "game finance dashboard scorekeeper",
    "GET /v1/tables/{table}/rounds": "game finance dashboard scorekeeper",
    "GET /v1/tables/{table}/rounds/{number}": "game finance dashboard scorekeeper",
    "GET /v1/tables/{table}/pot": "game finance dashboard scorekeeper",
    "GET /v1/entries": "finance dashboard",
    "GET /v1/entries/{number}": "finance dashboard",
    "GET /v1/entries/stream": "finance dashboard",
    "GET /v1/checkpoint": "finance",
    "GET /v1/reports/trial-balance": "finance",
    "GET /v1/reports/daily": "finance",
    "GET /v1/reports/fees": "finance",
    "GET /v1/reports/exceptions": "finance",
    "GET /v1/reports/collusion": "finance",
    "POST /v1/opening-files": "finance",
    "GET /v1/opening-files": "finance",
    "GET /v1/opening-files/{file}": "finance",
    "POST /v1/reconciliations": "finance",
    "GET /v1/reconciliations": "finance",
    "GET /v1/reconciliations/{run}": "finance",
    "GET /v1/reconciliations/{run}/items": "finance",
    "POST /v1/reconciliations/{run}/notes": "finance",
    "GET /v1/statement-layouts": "finance",
    "DELETE /v1/statement-layouts/{layout}": "finance",
    "GET /metrics": "finance dashboard",
}
OPEN_TO_ALL = {"GET /healthz", "GET /readyz"}
CAPSA = examples.TABLE_EVENTS["Keeping score at Capsa"]["events"]


def roles_of(route):
    roles = [*MAY[route].split(), "admin"]
    return [*roles, "auditor"] if route.startswith("GET") and "finance" in roles else roles


def status(client, route):
    names = {"table": "scorekeeper.x", "player": "x", "file": "x", "number": 1, "run": 1}
    method, path = route.format(transfer="x", layout="x", **names).split()
    with client.stream(method, path) as reply:
        return reply.status_code


def test_no_route_is_left_out(api):
    paths = api.read("/openapi.json")["paths"]

    routes = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}

    assert routes == MAY.keys() | OPEN_TO_ALL


@pytest.mark.parametrize("role", ROLES)
def test_a_role_reaches_its_routes_and_no_others(shared, role):
    statuses = {route: status(shared.client(role), route) for route in MAY}

    reached = {route for route, code in statuses.items() if code != 403}
    assert reached == {route for route in MAY if role in roles_of(route)}
    assert {statuses[route] for route in reached} <= {200, 400, 404, 422}


@pytest.mark.parametrize("key", [None, "clk_unknown"])
def test_without_a_known_key_only_the_probes_answer(shared, key):
    with Client(shared.url, key) as stranger:
        assert {status(stranger, route) for route in MAY} == {401}
        assert {status(stranger, route) for route in OPEN_TO_ALL} == {200}
        assert stranger.get("/v1/entries").headers["WWW-Authenticate"] == "Bearer"


def test_a_cashier_moves_cash_and_finance_corrects(shared):
    cashier, finance, player = shared.client("cashier"), shared.client("finance"), unique("an")
    entry = cashier.deposit(player, 5)["entry"]
    adjustment = {"player": player, "amount": 1, "reason": "goodwill"}

    refused(finance.transfer("deposit", player=player, amount=5), 403, "forbidden")
    refused(finance.transfer("withdrawal", player=player, amount=5), 403, "forbidden")
    refused(cashier.transfer("adjustment", **adjustment), 403, "forbidden")
    refused(cashier.transfer("reversal", entry=entry, reason="wrong"), 403, "forbidden")
    ok(finance.transfer("adjustment", **adjustment))
    ok(finance.transfer("reversal", entry=entry, reason="wrong"))


def test_a_dashboard_sees_no_transfers_reason(shared):
    entry = shared.api.deposit(unique("an"), 5, reason="private")["entry"]

    assert shared.client("finance").read(f"/v1/entries/{entry}")["reason"] == "private"
    for path in (f"/v1/entries/{entry}", f"/v1/entries?after={entry - 1}"):
        assert "private" not in shared.client("dashboard").get(path).text


def test_a_table_belongs_to_the_name_that_opened_it(shared):
    table = Table(shared.client("game", "hanoi"), cashier=shared.api)
    deal = numbered([{"type": "deal"}], 4)

    for other in (shared.client("game", "hue"), shared.client("finance"), shared.api):
        refused(other.events(table.id, deal), 403, "forbidden")
    with Client(shared.url, shared.database.key("game", "hanoi")) as standby:
        ok(standby.events(table.id, deal))


def test_finance_may_void_and_close_but_not_open(shared):
    finance = shared.client("finance")
    table = Table(shared.client("game"), cashier=shared.api)
    table.post({"type": "deal"})

    ok(
        finance.events(
            table.id, numbered([{"type": "void", "reason": "gone"}, {"type": "close"}], 5)
        )
    )

    assert finance.read(f"{table.path}/events", after=5)["items"][0]["posted_by"] == "finance"
    refused(finance.events(unique("table"), CAPSA), 403, "forbidden")


def test_a_scorekeeper_has_only_its_own_score_only_tables(shared):
    club, funded = shared.client("scorekeeper", "club"), [{**CAPSA[0], "score_only": False}]
    ok(club.events("club.friday", CAPSA))
    ok(shared.api.events("club.funded", funded))
    ok(shared.api.events("clubhouse.friday", CAPSA))

    for table, events in [("club.new", funded), ("club.", CAPSA), ("clubhouse.new", CAPSA)]:
        refused(club.events(table, events), 403, "forbidden")
    for table in ("club.funded", "clubhouse.friday"):
        for part in ("", "/events", "/rounds", "/rounds/1", "/pot"):
            refused(club.get(f"/v1/tables/{table}{part}"), 403, "forbidden")
    assert [row["table"] for row in club.every("/v1/tables")] == ["club.friday"]


def test_a_key_is_stored_as_a_hash_and_stops_when_revoked(shared):
    client = shared.client("dashboard", "short-lived")
    client.read("/v1/tables")
    assert client.key not in str(shared.database.sql("select * from api_keys"))

    shared.database.sql("update api_keys set revoked_at = now() where name = 'short-lived'")

    assert wait_until(lambda: client.get("/v1/tables").status_code == 401)
