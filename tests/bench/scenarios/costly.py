"""A cashier beside the requests that cost the most to decide."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

from tests.bench.figures import Figure, at_most
from tests.bench.usage import resident_mb
from tests.client import Client, numbered, ok

OPEN = {"type": "open", "game": "chan", "stake": 1}
JOINS = [{"type": "join", "player": player, "buy_in": 10**6} for player in ("an", "binh")]
DRAW = [{"type": "deal"}, {"type": "round_result"}]
REQUESTS = 90


def costly(lab):
    """A deposit's wait, and memory, beside the costliest requests."""
    with lab.ledger() as ledger:
        api = Client(ledger.url, ledger.database.key())
        api.timeout = None
        for player in ("an", "binh"):
            api.deposit(player, 10**12)
        ok(api.events("pot", numbered([OPEN, *JOINS, *DRAW * 2_000])))
        reversals = [
            {"id": f"r{n}", "type": "reversal", "table": "pot", "round": n + 1, "reason": "Test"}
            for n in range(1_000)
        ]
        tables = [
            {"table": f"short-{n}", "events": numbered([OPEN, *JOINS, *DRAW * 48])}
            for n in range(100)
        ]
        longest = json.dumps({"events": numbered([OPEN, *JOINS, *DRAW * 4_993])})
        loads = {
            "1,000 reversals in a pot of 2,000 rounds": [
                ("/v1/transfers/many", json.dumps({"transfers": reversals}))
            ],
            "9,900 events for 100 tables": [("/v1/events", json.dumps({"tables": tables}))],
            f"{REQUESTS} requests of 9,989 events for one table": [
                (f"/v1/tables/long-{n}/events", longest) for n in range(REQUESTS)
            ],
        }
        for name, requests in loads.items():
            yield from _beside(name, ledger, api, requests)


def _beside(name, ledger, api, requests):
    def post(path, body):
        reply = api.post(path, content=body)
        assert reply.is_success and '"error"' not in reply.text, reply.text[:200]

    waits, sizes, started = [], [], time.perf_counter()
    with ThreadPoolExecutor(len(requests)) as threads:
        posts = [threads.submit(post, *request) for request in requests]
        while not all(each.done() for each in posts):
            asked = time.perf_counter()
            api.deposit("chi", 1)
            waits.append(time.perf_counter() - asked)
            sizes.append(resident_mb(ledger.process.pid))
            time.sleep(0.02)
        for each in posts:
            each.result()
    yield Figure(name, time.perf_counter() - started, "s")
    yield Figure("A deposit's longest wait beside that", 1_000 * max(waits), "ms", at_most(1_000))
    yield Figure("The most memory meanwhile", max(sizes), "MB", at_most(600))
