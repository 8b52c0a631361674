from tests.client import numbered, unique

OPEN = {"type": "open", "game": "chan", "stake": 1_000}


def join(api, player, **fields):
    """At a new table."""
    return api.events(
        unique("table"), numbered([OPEN, {"type": "join", "player": player, **fields}])
    )


def flags(api, reply):
    return api.read(f"/v1/entries/{reply['entry']}").get("flags", [])


def holds(api, player, **query):
    """Wallet, in play and held."""
    balance = api.balance(player, **query)
    assert balance["total"] == balance["wallet"] + balance["in_play"] + balance["held"]
    return balance["wallet"], balance["in_play"], balance["held"]
