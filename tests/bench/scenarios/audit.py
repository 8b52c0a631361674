"""`verify` and `rebuild`, and what the feed's readers cost."""

import re
import selectors
import socket
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import product
from statistics import median
from time import monotonic

from tests.bench import history
from tests.bench.figures import Figure, at_least, beside_peers, column
from tests.bench.lab import say
from tests.bench.play import EVENT, ROUND
from tests.bench.servers import EARLIER, LEDGER, Ledger, Spoiled, command_of
from tests.rig import COMMAND

READERS = 100
CATCH_UP_S = 120
# Enough to hold a whole entry, with its id.
TAIL_BYTES = 8_192

_ID = re.compile(rb"\nid: (\d+)\n")


def proof(lab):
    """verify and rebuild, by the clock and for each second of CPU, PostgreSQL's too."""
    size = lab.options.events or history.USUAL_EVENTS
    sides = {LEDGER: (history.played(lab, size), (COMMAND,))}
    if checkout := lab.options.earlier:
        sides[EARLIER] = history.played(lab, size, checkout), command_of(checkout)
    for command in ("verify", "rebuild"):
        by_clock, by_cpu = defaultdict(list), defaultdict(list)
        for _, (name, (copy_of, program)) in product(range(lab.options.runs), sides.items()):
            # A new copy each time, since a rebuild leaves dead rows behind.
            with lab.database(copy_of) as database:
                events = int(database.sql(Ledger.counting.format("h"))[0][0])
                wall_s, cpu_s = lab.command(database, command, program=program)
            say(f"  {command}, {name}: {wall_s:.2f} s, CPU {cpu_s:.2f} s")
            by_clock[name].append(events / wall_s)
            by_cpu[name].append(events / cpu_s)
        for how, rates, targets in [
            ("by the clock", by_clock, {EARLIER: at_least(1.7)}),
            ("of one core", by_cpu, {}),
        ]:
            medians = {name: median(each) for name, each in rates.items()}
            title = f"`{command}`, {events:,} events, {how}"
            yield from beside_peers(title, "events/s", medians, targets)


def feed(lab):
    """Ingest while 100 readers follow the feed."""
    for play in (EVENT, ROUND):
        title, lags = f"{play.title}, with {READERS} feed readers", []
        with lab.ledger() as ledger:
            trial = partial(lab.play, ledger, play)
            followed = partial(trial, beside=partial(_followed, ledger, lags))
            samples = lab.compare(title, {"readers": followed, "no readers": trial})
        yield from beside_peers(title, "/s", column(samples, "rate"), {"no readers": at_least(0.8)})
        # Readers that are left far behind cost little, and are little use.
        yield Figure(f"{title}: the last one catches up in", median(lags), "s")


@contextmanager
def _followed(ledger, lags):
    """The readers parse nothing as they go, but each must reach the last entry."""
    after, goal = ledger.read("/v1/checkpoint")["entry"], {}
    request = (
        f"GET /v1/entries/stream?after={after} HTTP/1.1\r\n"
        f"Host: {ledger.address}\r\nAuthorization: Bearer {ledger.key}\r\n\r\n"
    )
    with ExitStack() as stack:
        selector = stack.enter_context(selectors.DefaultSelector())
        for _ in range(READERS):
            reader = stack.enter_context(socket.create_connection(ledger.address.split(":")))
            reader.sendall(request.encode())
            selector.register(reader, selectors.EVENT_READ, bytearray())
        draining = stack.enter_context(ThreadPoolExecutor(1)).submit(_drain, selector, goal)
        try:
            yield
        finally:
            goal["since"] = monotonic()
            goal["entry"] = ledger.read("/v1/checkpoint")["entry"]
        draining.result()
        lags.append(monotonic() - goal["since"])


def _drain(selector, goal):
    buffer = memoryview(bytearray(2**20))
    tails = [key.data for key in selector.get_map().values()]
    while "entry" not in goal or not all(_has_reached(goal["entry"], tail) for tail in tails):
        if monotonic() - goal.get("since", monotonic()) > CATCH_UP_S:
            raise Spoiled("the feed's readers never reached the last entry")
        for key, _ in selector.select(0.05):
            if not (size := key.fileobj.recv_into(buffer)):
                raise Spoiled("the feed hung up on a reader")
            key.data.extend(buffer[max(0, size - TAIL_BYTES) : size])
            del key.data[:-TAIL_BYTES]


def _has_reached(entry, tail):
    return any(int(number) >= entry for number in _ID.findall(tail))
