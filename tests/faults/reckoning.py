"""What must hold once the faults are over."""

import asyncio
import json
from collections import Counter, defaultdict
from random import Random

import httpx

from tests.faults.bots import PAUSE_S


async def poll_feed(callers, seen, rng):
    while True:
        page = await callers.ask(rng, f"/v1/entries?after={len(seen)}&limit=500")
        seen += page["items"]
        await asyncio.sleep(4 * PAUSE_S)


async def stream_feed(callers, seen, rng):
    while True:
        url = rng.choice(callers.instances).url + "/v1/entries/stream"
        resume = {"Last-Event-ID": str(len(seen))}
        try:
            async with callers.http.stream("GET", url, headers=resume, timeout=5) as stream:
                assert stream.status_code in (200, 503)
                async for line in stream.aiter_lines():
                    if line.startswith("data:"):
                        seen.append(json.loads(line.removeprefix("data:")))
        except httpx.TransportError:
            pass
        await asyncio.sleep(PAUSE_S)


async def every(callers, path):
    items, cursor = [], ""
    while True:
        page = await callers.ask(Random(0), f"{path}?limit=1000{cursor}", patience_s=60)
        assert "items" in page, f"{path} is lost: {page}"
        items += page["items"]
        if not page["next"]:
            return items
        cursor = f"&cursor={page['next']}"


def check_journal(callers, journal):
    """It holds all that was acknowledged, once, and nothing else."""
    assert [entry["entry"] for entry in journal] == list(range(1, len(journal) + 1))
    # An approved transfer's first entry moved nothing, and is the one that was acknowledged.
    approved = [entry["transfer"] for entry in journal if "approved_by" in entry]
    assert len(set(approved)) == len(approved), "an approved transfer was booked twice"
    transfers = [
        (entry["control"]["id"] if "control" in entry else entry["transfer"], entry["entry"])
        for entry in journal
        if ("transfer" in entry or "control" in entry) and "approved_by" not in entry
    ]
    twice = [name for name, n in Counter(name for name, _ in transfers).items() if n > 1]
    assert not twice, f"booked twice: {twice}"
    acknowledged = {name: entry for name, entry in callers.transfers.items() if entry}
    assert dict(transfers) == acknowledged, "the journal's transfers are not those acknowledged"

    booked = defaultdict(list)
    for entry in journal:
        postings = [_of_ruling(posting) for posting in entry["postings"]]
        if "table" in entry and postings:
            booked[entry["table"]].append((entry["seq"], postings))
    for table in callers.tables:
        assert booked.pop(table.id, []) == list(table.postings.items()), f"{table.id}'s entries"
    assert not booked


async def check_table(callers, table):
    stored = await every(callers, f"/v1/tables/{table.id}/events")
    assert len(stored) == len(table.events), f"{table.id} has lost or gained events"
    for kept, sent in zip(stored, table.events, strict=True):
        assert sent.items() <= kept.items()
    await table.check_reads()


def _of_ruling(posting):
    return {field: value for field, value in posting.items() if field != "table"}
