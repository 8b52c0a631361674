"""Batches of transfers."""

import json
from itertools import count

from tests.bench.figures import Figure, at_most
from tests.bench.stopwatch import median_ms

SIZE, TIMES = 1_000, 9
POLICY = {"coins": {"XU": 0}, "funds": {"shop": {"issuer": True}}}
KINDS = {
    "bonuses": lambda player: {"type": "bonus", "player": player},
    "sends": lambda player: {
        "type": "send",
        "from": {"fund": "shop"},
        "to": {"player": player},
        "currency": "XU",
    },
}


def batches(lab):
    """A batch of 1,000 transfers, to new players and to known ones."""
    ids = map(str, count())

    def batch(kind, players):
        parts = [{"id": next(ids), "amount": 5, "reason": "March", **kind(p)} for p in players]
        return "/v1/transfers/many", json.dumps({"batch": next(ids), "transfers": parts})

    with lab.ledger() as ledger:
        policy = {"id": "policy", "type": "policy", "policy": POLICY}
        ledger.post_all([("/v1/controls", json.dumps(policy))])
        for name, kind in KINDS.items():
            crowds = [[f"{name}-{run}-{n}" for n in range(SIZE)] for run in range(TIMES)]
            for who in ("new", "known"):
                taken = median_ms(ledger, [batch(kind, players) for players in crowds])
                yield Figure(
                    f"A batch of {SIZE:,} {name}, {who} players", taken, "ms", at_most(300)
                )
