"""Small tables, set up through the API."""

from tests.client import numbered, ok, unique

BIG_HAND = ["chi", "thap_thanh", "bach_dinh"]  # 20 points


def win(player, cuoc=BIG_HAND):
    return [
        {"type": "deal"},
        {"type": "u", "player": player, "cuoc": cuoc},
        {"type": "xuong", "player": player, "cuoc": cuoc},
        {"type": "round_result"},
    ]


class Table:
    """Two players, `an` and `binh`, who each bring 100,000 to a stake of 1,000."""

    def __init__(self, api, game="chan", cashier=None, brings=100_000, **terms):
        self.api = api
        self.id = unique("table")
        self.path = f"/v1/tables/{self.id}"
        self.an, self.binh = self.players = [unique("an"), unique("binh")]
        self.next_seq = 1
        if not terms.get("score_only"):
            for player in self.players:
                (cashier or api).deposit(player, brings)
        joins = [{"type": "join", "player": player} for player in self.players]
        self.post({"type": "open", "game": game, "stake": 1_000, **terms}, *joins)

    def offer(self, *events, **query):
        return self.api.events(self.id, numbered(events, self.next_seq), **query)

    def post(self, *events):
        reply = ok(self.offer(*events))
        self.next_seq = reply["next_seq"]
        return reply

    def totals(self):
        return [self.api.balance(player)["total"] for player in self.players]
