"""Ids travel to PostgreSQL inside JSON and arrays, and must come out as they went in."""

from tests.api.scenes import win
from tests.client import numbered, ok

IDS = ["null", "NULL", 'a"b', "a\\", "\\u0041", "{a,b}", "[a]", "a  b", "it's", "🀄", "a\u2026b"]


def test_any_id_is_stored_as_it_is(database, serve):
    api = serve(database).api
    for an, binh in zip(IDS, IDS[1:] + IDS[:1], strict=True):
        api.deposit(an, 200_000, id=an)
        api.deposit(binh, 200_000)
        joins = [{"type": "join", "player": player, "buy_in": 100_000} for player in (an, binh)]
        events = [{"type": "open", "game": "chan", "stake": 1_000}, *joins, *win(an)]
        ok(api.post("/v1/events", json={"tables": [{"table": an, "events": numbered(events)}]}))

    assert [row["table"] for row in api.every("/v1/tables")] == sorted(IDS)
    assert [row["player"] for row in api.every("/v1/balances")] == sorted(IDS)
    assert [row["player"] for row in api.read("/v1/leaderboard")["items"]] == sorted(IDS)
    assert database.command("verify").returncode == 0
