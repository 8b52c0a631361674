"""Requests that are within every limit, and take a hundred times their size to decide."""

import asyncio
import resource

from tests.client import numbered
from tests.faults.crowd import crowd, request
from tests.faults.memory import needs_a_cap

OPEN = {"type": "open", "game": "chan", "stake": 1}
JOINS = [{"type": "join", "player": player, "buy_in": 10**6} for player in ("an", "binh")]
DRAWS = [{"type": "deal"}, {"type": "round_result"}] * 4_990


@needs_a_cap
async def test_ninety_of_the_longest_fit_in_a_gibibyte_and_a_cashier_passes_them(fresh):
    for player in ("an", "binh"):
        fresh.api.deposit(player, 10**9)
    resource.prlimit(fresh.process.pid, resource.RLIMIT_AS, (2**30, 2**30))
    key, body = fresh.client("game").key, {"events": numbered([OPEN, *JOINS, *DRAWS])}
    requests = [request(f"/v1/tables/t{number}/events", key, body) for number in range(90)]

    async with crowd(fresh.url, len(requests)) as send:
        answers = send(requests)
        try:
            first = await next(asyncio.as_completed(answers))
            deposit = await asyncio.to_thread(fresh.api.deposit, "chi", 1)
        finally:
            # The rest would take a minute. `make bench ARGS=crowd` waits for them.
            fresh.process.kill()

    assert first.status == 200
    assert deposit["entry"] < 5 * len(DRAWS)
