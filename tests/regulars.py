"""Players and tables that fill the first page of every list, from either end.

A shared ledger starts with them. So a test that needs to be on a first page always fails, and not
only when other tests happen to run before it.
"""

from tests.client import numbered, ok

# More than the 100 items of a page.
COUNT = 110


def seat_regulars(api):
    names = [f"{edge}regular-{n:03}" for edge in "!\u2603" for n in range(COUNT)]
    transfers = [
        {"id": f"{kind}-{name}", "type": kind, "player": name} | fields
        for name in names
        for kind, fields in [
            ("deposit", {"amount": 10**9}),
            ("withdrawal", {"amount": 1, "pending": True}),
            ("adjustment", {"amount": 1, "reason": "a regular"}),
        ]
    ]
    assert "error" not in ok(api.post("/v1/transfers/many", json={"transfers": transfers}))
    parts = [
        {"table": winner, "events": numbered(_a_round(winner, loser))}
        for winner, loser in zip(names, reversed(names), strict=True)
    ]
    replies = ok(api.post("/v1/events", json={"tables": parts}))["tables"]
    assert not [reply for reply in replies if "error" in reply]


def _a_round(winner, loser):
    return [
        {"type": "open", "game": "chan", "stake": 1_000_000},
        {"type": "join", "player": winner, "buy_in": 10**8},
        {"type": "join", "player": loser, "buy_in": 10**8},
        {"type": "deal"},
        {"type": "u", "player": winner, "cuoc": []},
        {"type": "xuong", "player": winner, "cuoc": []},
        {"type": "round_result"},
    ]
