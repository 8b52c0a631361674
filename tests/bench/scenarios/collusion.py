"""The collusion report: what it finds among bots, and what it costs."""

from collections import Counter
from functools import partial
from itertools import chain, groupby
from statistics import median
from time import perf_counter

from msgspec.json import encode

from domain.table.events import Event
from service.projections.background.runner import catch_up
from service.simulate.evening import STYLES
from service.simulate.season import Season
from tests.bench import evenings
from tests.bench.evenings import recording, stem
from tests.bench.figures import Figure, at_most
from tests.bench.lab import say
from tests.bench.play import EVENT
from tests.bench.scenarios.wide import hogging
from tests.bench.usage import cpu_seconds
from tests.rig import TRIGGERS_OFF

PATH = "/v1/reports/collusion"
# The scores were tuned on seeds 1 to 4.
SEEDS = range(1_001, 1_006)
TOP = 20
ROUNDS, ROUNDS_A_TABLE = 100_000, 12


def cheats(lab):
    """How many planted pairs of bots reach the top of the collusion report."""
    planted, found, others = Counter(), Counter(), Counter()
    compared = high = 0
    for seed in SEEDS:
        season = Season(seed)
        with lab.ledger() as ledger:
            _play(ledger, season)
            report = ledger.read(f"{PATH}?limit=1000")
        compared += report["pairs"]
        top = {(item["loser"], item["winner"]) for item in report["items"][:TOP]}
        short = [plot.loser for plot in season.plots if plot.trick == "short_stack"]
        shortest = [item["player"] for item in report["short_stacks"][: len(short)]]
        for trick, loser, winner, _ in season.plots:
            planted[trick] += 1
            found[trick] += loser in shortest if loser in short else (loser, winner) in top
        losers = {plot.loser for plot in season.plots} - set(short)
        rest = top - {(plot.loser, plot.winner) for plot in season.plots if plot.loser in losers}
        others.update("a cheat and a bystander" if p in losers else "honest" for p, _ in rest)
        high += sum(i["score"] >= 3 and i["loser"] not in losers for i in report["items"])
        say(f"  seed {seed}: {TOP - len(rest)} of the top {TOP} were planted")
    for trick, count in planted.items():
        yield Figure(f"`{trick}`, {count} planted", found[trick], "found")
    for who, count in sorted(others.items()):
        yield Figure(f"In a top {TOP}, of {compared:,} pairs: {who}", count, "pairs")
    yield Figure("Honest pairs with a score of 3 or more", high, "pairs")


def _play(ledger, season):
    with ledger.connect() as connection:
        for table, recorded in season.evenings():
            for are_events, run in groupby(recorded, lambda item: isinstance(item, Event)):
                bodies = list(map(encode, run))
                if are_events:
                    ledger.ask(connection, *evenings.one_table(table.encode(), bodies))
                for body in () if are_events else bodies:
                    ledger.ask(connection, "/v1/transfers", body)


def collusion(lab):
    """The collusion report over 100,000 rounds of each style, and small writes beside it."""
    for style in STYLES:
        with lab.ledger() as ledger:
            fill(ledger, style, 0, ROUNDS // 10)
            tenth = _timed(lab, ledger)[0]
            fill(ledger, style, ROUNDS // 10, ROUNDS)
            wall_s, cpu_s = _timed(lab, ledger)
            title = f"Collusion, {ROUNDS:,} rounds of `{style}`"
            yield Figure(title, wall_s, "s", at_most(5))
            yield Figure(f"{title}, CPU", cpu_s, "s")
            yield Figure(title, wall_s, "s", at_most(12), "a tenth of the rounds", tenth)
            if style == "chan-refereed":
                yield _beside_writes(lab, ledger)
                _make_it_yesterday(ledger)
                ledger.database.run(catch_up)
                yield Figure(f"{title}, from a kept day", _timed(lab, ledger)[0], "s")


def fill(ledger, style, first_round, last_round):
    """Every table has four players of its own, which makes as many pairs as there can be."""
    numbers = range(-(-first_round // ROUNDS_A_TABLE), -(-last_round // ROUNDS_A_TABLE))
    # Past the stems that the lab gives out.
    seated = {number: stem(100_000 + number) for number in numbers}
    ledger.post_all([d for each in seated.values() for d in evenings.deposits(each)])
    parts = []
    for number, each in seated.items():
        played = recording(style, number)
        events = [*played.opening, *chain(*map(played.round, range(ROUNDS_A_TABLE)))]
        parts.append((b"c" + each, events, each))
    ledger.post_all(evenings.in_batches(parts, size=2))
    ledger.database.sql("vacuum analyze")


def _timed(lab, ledger):
    """Seconds by the clock, and of the service's CPU."""

    def now():
        return perf_counter(), sum(cpu_seconds(ledger.process.pid).values())

    runs = []
    for _ in range(lab.options.runs):
        before = now()
        ledger.read(PATH)
        runs.append([end - start for start, end in zip(before, now(), strict=True)])
    return [median(column) for column in zip(*runs, strict=True)]


def _beside_writes(lab, ledger):
    trial = partial(lab.play, ledger, EVENT, connections=4)
    reads = {"the report": PATH, "the journal as CSV": "/v1/entries?format=csv"}
    trials = {
        name: partial(trial, beside=partial(hogging, ledger, lambda path=path: (path, None)))
        for name, path in reads.items()
    }
    report, download = lab.compare("Small writes, beside", trials, warm_up=False).values()
    title = "Small writes' p99, beside the collusion report"
    return Figure(title, report.p99_ms, "ms", at_most(1), "a download", download.p99_ms)


def _make_it_yesterday(ledger):
    shift = "update entries set recorded_at = recorded_at - interval '1 day'"
    ledger.database.sql(
        "begin", *TRIGGERS_OFF, shift, "update projections set version = 0", "commit"
    )
    ledger.post_all(list(evenings.deposits(stem(99_999))))
