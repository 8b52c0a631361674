"""Whether anything slows down on ten times the history."""

from functools import partial

from tests.bench import addresses, history, wrk
from tests.bench.figures import Figure, at_most
from tests.bench.history import TENTH
from tests.bench.play import CAPSA, EVENT, MANY, REPORTED, ROUND
from tests.bench.scenarios.writes import DEPOSITS, deposit_trial
from tests.bench.stopwatch import repeated_ms

FULL_EVENTS = 10_000_000
NO_SLOWER = at_most(1.5)
# A page of ten lines is full in the small history too.
FOUR_READS = {
    "A balance": "/v1/players/{player}/balance",
    "A balance as of midway": "/v1/players/{player}/balance?as_of={time}",
    "A statement page": "/v1/players/{player}/statement?limit=10",
    "A day's totals": "/v1/reports/daily?day={day}&limit=1",
}


def four_reads(lab):
    """Four everyday reads, on ten times the history."""
    with history.both_served(lab) as ledgers:
        yield from _four_reads(lab, ledgers)


def growth(lab):
    """Every read and write, at one and ten million events."""
    with history.both_served(lab, FULL_EVENTS) as ledgers:
        yield from _four_reads(lab, ledgers)
        yield from _every_read(ledgers)
    copies = history.large_and_small(lab, FULL_EVENTS)
    plays = (EVENT, ROUND, REPORTED, MANY, CAPSA)
    writes = {play.title: partial(_play_trial, lab, play) for play in plays}
    for title, trial in (writes | {DEPOSITS: partial(deposit_trial, lab)}).items():
        trials = {name: partial(_on_a_copy, lab, copy, trial) for name, copy in copies.items()}
        yield _slowdown(title, lab.compare(title, trials, warm_up=False))


def _every_read(ledgers):
    marks = {ledger: history.landmarks(ledger) for ledger in ledgers}
    for path in addresses.READS:
        large, small = (repeated_ms(ledger, path.format(**marks[ledger])) for ledger in ledgers)
        yield Figure(f"`{path}`, {ledgers[0].name}", large, "ms", NO_SLOWER, TENTH, small)


def _four_reads(lab, ledgers):
    marks = {ledger: history.landmarks(ledger) for ledger in ledgers}
    for title, path in FOUR_READS.items():
        trials = {}
        for ledger in ledgers:
            regulars = history.regulars(ledger)
            script = wrk.reading(path.format(**marks[ledger] | {"player": p}) for p in regulars)
            trials[ledger.name] = partial(lab.repeat, ledger, script, connections=4)
        yield _slowdown(title, lab.compare(title, trials))


def _play_trial(lab, play, ledger, seconds):
    return lab.play(ledger, play, seconds)


def _on_a_copy(lab, copy_of, trial, seconds):
    """A new one for each run, since a few runs would double the small history."""
    with lab.ledger(copy_of) as ledger:
        trial(ledger, lab.WARM_UP_S)
        return trial(ledger, seconds)


def _slowdown(title, samples):
    (name, large), (_, small) = samples.items()
    each = (1e6 / large.rate, 1e6 / small.rate)
    return Figure(f"{title}, {name}", each[0], "µs each", NO_SLOWER, TENTH, each[1])
