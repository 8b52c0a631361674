"""The Python client, beside the same program with a request for each move."""

import asyncio
import time
from contextlib import asynccontextmanager
from functools import partial
from itertools import chain, islice
from statistics import quantiles

import aiohttp
import msgspec

from chan_ledger_client import Ledger
from tests.bench.evenings import POOL, STEM, recording
from tests.bench.figures import at_least, beside_peers, column
from tests.bench.play import Play
from tests.bench.servers import Spoiled
from tests.bench.wrk import Outcome

TABLES = 1_000
# Moves a second that no program will reach. A run that does is spoiled.
CEILING = 100_000
PLAY = Play("1,000 tables, each awaiting its own moves", "chan-refereed", CEILING, hosts=TABLES)
ONE_BY_ONE = "a request for each"


def client(lab):
    """One Python process with 1,000 tables: the client, or a request for each move."""
    with lab.ledger() as ledger:
        ways = {"the client": _through_the_client, ONE_BY_ONE: _with_a_request_for_each}
        trials = {name: partial(_trial, lab, ledger, way) for name, way in ways.items()}
        rates = column(lab.compare(PLAY.title, trials), "rate")
    return beside_peers(PLAY.title, "moves/s", rates, {ONE_BY_ONE: at_least(3)})


@asynccontextmanager
async def _through_the_client(server, tables):
    async with Ledger(server.url, server.key, timeout_s=60) as ledger:
        # Before the clock starts, the client learns each `next_seq`, as the other way is told it.
        handles = [ledger.table(table) for table in tables]
        await asyncio.gather(*(handle.post({"type": "deal"}, dry_run=True) for handle in handles))
        yield [handle.post for handle in handles]


@asynccontextmanager
async def _with_a_request_for_each(server, tables):
    """On the same HTTP and JSON libraries, with no retries."""

    def poster(table, seq):
        async def post(event):
            nonlocal seq
            body = msgspec.json.encode({"events": [{"seq": seq, **event}]})
            async with session.post(f"/v1/tables/{table}/events", data=body) as response:
                seq = msgspec.json.decode(await response.read())["next_seq"]

        return post

    headers = {"Authorization": f"Bearer {server.key}"}
    async with aiohttp.ClientSession(server.url, headers=headers, raise_for_status=True) as session:
        yield [poster(table, seq) for table, seq in tables.items()]


def _moves(number, stem, how_many):
    """With no `seq`. They are read as they are played, at the same cost to both ways."""
    for move in islice(chain.from_iterable(recording(PLAY.style, number).rounds()), how_many):
        event = msgspec.json.decode(move.replace(STEM, stem))
        del event["seq"]
        yield event


def _trial(lab, server, way, seconds):
    stems, most = lab.stems(TABLES), CEILING * seconds // TABLES
    PLAY.seat(server, stems)
    for number in range(POOL):  # so that the bots have played before the clock starts
        list(_moves(number, STEM, most))
    tables = {
        f"t{s.decode()}": len(recording(PLAY.style, n).opening) + 1 for n, s in enumerate(stems)
    }
    moves = [_moves(number, stem, most) for number, stem in enumerate(stems)]
    before = server.stored_events()
    with asyncio.Runner() as runner:
        posters = runner.run((connection := way(server, tables)).__aenter__())
        try:
            sample = lab.timed(server, lambda: runner.run(_play(posters, moves, seconds)), seconds)
        finally:
            runner.run(connection.__aexit__(None, None, None))
    if (stored := server.stored_events() - before) != sample.requests:
        raise Spoiled(f"{stored:,} moves are stored, but {sample.requests:,} were answered")
    return sample


async def _play(posters, moves, seconds):
    waits, started, cpu = [], time.perf_counter(), time.process_time()

    async def host(post, events):
        for event in events:
            if (sent := time.perf_counter()) > started + seconds:
                return
            await post(event)
            waits.append(time.perf_counter() - sent)
        raise Spoiled("a table ran out of moves; raise CEILING")

    await asyncio.gather(*map(host, posters, moves))
    elapsed, cpu = time.perf_counter() - started, time.process_time() - cpu
    cuts = quantiles(waits, n=100)
    return Outcome(
        requests=len(waits),
        events=len(waits),
        sent_events=len(waits),
        seconds=elapsed,
        p50_ms=cuts[49] * 1e3,
        p99_ms=cuts[98] * 1e3,
        wrk_cpu_s=cpu,
    )
