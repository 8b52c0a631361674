"""Balance reads, idle and under write load."""

from functools import partial

from tests.bench import wrk
from tests.bench.evenings import players
from tests.bench.figures import Figure, at_least, at_most, beside_peers, column
from tests.bench.play import EVENT
from tests.bench.servers import EARLIER, LEDGER

TITLE = "Balance reads"
LOADED = f"{LEDGER}, under writes (whose CPU is counted)"


def balances(lab):
    """Balance reads, idle and while 64 more connections write."""
    with lab.ledger_and("empty") as servers:
        ledger, stems = servers[0], lab.stems(EVENT.hosts)
        EVENT.seat(ledger, stems)
        script = wrk.reading(f"/v1/players/{p}/balance" for stem in stems for p in players(stem))

        def under_writes(seconds):
            read = partial(lab.repeat, ledger, script, seconds)
            return lab.beside_play(ledger, EVENT, seconds, read)

        # An earlier checkout has none of these players.
        trials = {s.name: partial(lab.repeat, s, script) for s in servers if s.name != EARLIER}
        samples = lab.compare(TITLE, trials | {LOADED: under_writes})
    loaded, idle = samples.pop(LOADED), samples[LEDGER]
    yield from beside_peers(TITLE, "/s", column(samples, "rate"), {"empty": at_least(0.5)})
    yield Figure(f"{TITLE} under writes, p99", loaded.p99_ms, "ms", at_most(2), "idle", idle.p99_ms)
