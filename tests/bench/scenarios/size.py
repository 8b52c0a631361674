"""Disk and memory."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from statistics import median

from tests.bench.figures import Figure, at_most, beside_peers
from tests.bench.history import fill
from tests.bench.play import EVENT
from tests.bench.servers import LEDGER
from tests.bench.usage import resident_mb

DISK_EVENTS = 200_000
BYTES = """
select sum(pg_total_relation_size(oid)) from pg_class
where relkind = 'r' and relnamespace = 'public'::regnamespace
"""
CROWD = replace(EVENT, title="20,000 live tables", hosts=20_000)


def disk(lab):
    """Bytes an event, over all tables and indexes."""
    title, sizes = "Disk, at a round a request", {}
    with lab.ledger_and("plain", "eventsourcing") as servers:
        for server in servers:
            events = fill(server, DISK_EVENTS)
            sizes[server.name] = int(server.database.sql(BYTES)[0][0]) / events
    yield Figure(title, sizes[LEDGER], "bytes an event", at_most(150))
    if lab.options.peers:
        yield from beside_peers(title, "bytes an event", sizes, {})


def memory(lab):
    """A worker's memory with 20,000 tables in mid-round."""
    yield Figure(
        f"Memory, {CROWD.title}", max(_watch(lab, lab.options.seconds)), "MB", at_most(500)
    )


def soak(lab):
    """That memory over --soak-seconds of play."""
    seconds = lab.options.soak_seconds
    sizes, title = _watch(lab, seconds), f"Memory over {seconds} s at {CROWD.title}"
    fifth = len(sizes) // 5
    early, late = median(sizes[fifth : 2 * fifth]), median(sizes[-fifth:])
    yield Figure(f"{title}, most", max(sizes), "MB", at_most(500))
    yield Figure(f"{title}, last fifth", late, "MB", at_most(1.05), "second fifth", early)


def _watch(lab, seconds):
    """The resident size, twice a second."""
    with (
        lab.ledger() as ledger,
        lab.seated(ledger, CROWD, seconds) as send,
        ThreadPoolExecutor(1) as thread,
    ):
        playing, sizes = thread.submit(lab.timed, ledger, send, seconds), []
        while not playing.done():
            time.sleep(0.5)
            sizes.append(resident_mb(ledger.process.pid))
        sample = playing.result()
    lab.timings.append((f"{CROWD.title}, {seconds} s", LEDGER, sample, [sample]))
    return sizes
