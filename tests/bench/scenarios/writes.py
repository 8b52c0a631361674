"""Writes, beside a library that does the same job, and peers that only store."""

import re
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from operator import sub

from msgspec.json import encode

from tests.bench.evenings import STEM, players
from tests.bench.figures import Figure, at_least, at_most, beside_peers, column
from tests.bench.play import CAPSA, EVENT, MANY, MOVES, REPORTED, ROUND, SETTLEMENTS
from tests.bench.servers import EARLIER, LEDGER, PEERS, Spoiled
from tests.bench.wrk import CONNECTIONS, Script

DEPOSITS = "One deposit a request"


def _best_pools(play, slow=False):
    """As `pools` finds them. Settlements queue for one fee account, and a long queue is slower."""
    size = 4 if not play.by_event else 16 if slow else 8
    return {"plain": size, "textbook": size}


def _race(lab, play, peers=PEERS, title=None, slow=False, **how):
    with lab.ledger_and(*peers, pools=_best_pools(play, slow)) as servers:
        trials = {server.name: partial(lab.play, server, play, **how) for server in servers}
        return lab.compare(title or play.title, trials)


def _targets(library, recorder):
    return {"library": at_least(library), "eventsourcing": at_least(recorder), EARLIER: at_least(1)}


def event(lab):
    """One refereed event a request."""
    samples = _race(lab, EVENT)
    yield from beside_peers(EVENT.title, "/s", column(samples, "rate"), _targets(4, 3.5))
    tails = column(samples, "p99_ms")
    yield from beside_peers(f"{EVENT.title}, p99", "ms", tails, {})


def round_(lab):
    """One whole refereed round a request."""
    return beside_peers(ROUND.title, "/s", column(_race(lab, ROUND), "rate"), _targets(3.5, 2))


def reported(lab):
    """One reported round a request, all paying one fee account."""
    rates = column(_race(lab, REPORTED), "rate")
    return beside_peers(REPORTED.title, "/s", rates, _targets(2.5, 2))


def slow_disk(lab):
    """The same three when a commit takes 2 ms, as on a network disk or with a standby."""
    # Whoever flushes the log first sleeps, and takes along all who commit meanwhile.
    slowed = ("alter system set commit_delay = 2000", "alter system set commit_siblings = 0")
    lab.cluster.sql(*slowed, "select pg_reload_conf()")
    try:
        for play in (EVENT, ROUND, REPORTED):
            title = f"{play.title}, 2 ms commits"
            rates = column(_race(lab, play, ["plain", "eventsourcing"], title, slow=True), "rate")
            yield from beside_peers(title, "/s", rates, {})
    finally:
        lab.cluster.sql("alter system reset all", "select pg_reload_conf()")


def moves(lab):
    """One move at each of ten tables a request."""
    singly = "a move a request"
    with lab.ledger_and() as servers:
        trials = {server.name: partial(lab.play, server, MOVES) for server in servers}
        trials[singly] = partial(lab.play, servers[0], EVENT)
        rates = column(lab.compare(MOVES.title, trials), "events_rate")
    return beside_peers(
        MOVES.title, "events/s", rates, {singly: at_least(2.5), EARLIER: at_least(1)}
    )


def many(lab):
    """Many tables a request, refereed."""
    singly = "plain, a round a request"
    with lab.ledger_and("plain", pools=_best_pools(MANY)) as servers:
        trials = {server.name: partial(lab.play, server, MANY) for server in servers}
        if lab.options.peers:
            trials[singly] = partial(lab.play, servers[-1], ROUND)
        rates = column(lab.compare(MANY.title, trials), "events_rate")
    yield Figure(MANY.title, rates[LEDGER], "events/s")
    if len(rates) > 1:
        yield from beside_peers(MANY.title, "events/s", rates, {EARLIER: at_least(1)})


def connection(lab):
    """One connection, with one event a request."""
    title = "One connection, an event a request"
    rates = column(_race(lab, EVENT, ["plain", "textbook"], title, connections=1), "rate")
    return beside_peers(title, "/s", rates, {"plain": at_least(1)})


def workers(lab):
    """Two workers, each with tables of its own, beside one."""
    with lab.ledger() as first, lab.serving(first.database) as second, lab.ledger() as alone:
        for play, target in ((REPORTED, 1), (ROUND, 1.25)):
            title = f"Two workers: {play.title.lower()}"
            pairs = {"two workers": (first, second), "one worker": (alone, alone)}
            trials = {name: partial(lab.play_apart, pair, play) for name, pair in pairs.items()}
            rates = column(lab.compare(title, trials), "rate")
            yield from beside_peers(title, "/s", rates, {"one worker": at_least(target)})


def shared_port(lab):
    """The CPU that a write costs under `--workers`, summed over them, beside one worker's.

    A room adds workers because it has more callers, so each worker gets the usual connections.
    Four instances that forward nothing show how much of the cost comes from sharing the cores.
    """

    def trial(how, served_by, play, connections):
        play = replace(play, hosts=max(play.hosts, connections * 5 // 4))
        return partial(how, served_by, play, connections=connections)

    with ExitStack() as stack:
        ledgers = {n: stack.enter_context(lab.ledger(workers=n)) for n in (1, 2, 4, 8)}
        apart = [stack.enter_context(lab.ledger())]
        apart += [stack.enter_context(lab.serving(apart[0].database)) for _ in range(3)]
        for play in (EVENT, REPORTED, ROUND):
            trials = {n: trial(lab.play, one, play, n * CONNECTIONS) for n, one in ledgers.items()}
            trials["4 apart"] = trial(lab.play_apart, apart, play, 4 * CONNECTIONS)
            (_, one), *more = column(lab.compare(play.title, trials), "app_us").items()
            for n, cpu in more:
                title = f"Workers, {n}: {play.title.lower()}"
                yield Figure(title, cpu, "µs", at_most(1.4) if n == 4 else None, "one worker", one)


def serial(lab):
    """How long each settlement holds the journal, with its commit. No more cores can share that."""

    def seconds_and_entries():
        with ledger.connect() as connection:
            shown = ledger.ask(connection, "/metrics").decode()
        names = (r'batch_seconds_sum\{lane="money"\}', "entries_total")
        return [float(re.search(rf"(?m)^chan_ledger_{name} (\S+)", shown)[1]) for name in names]

    with lab.ledger() as ledger:
        lab.play(ledger, SETTLEMENTS, lab.WARM_UP_S)
        # With one connection, no other request's work falls within a batch's time.
        with lab.seated(ledger, SETTLEMENTS, lab.options.seconds, connections=1) as send:
            before = seconds_and_entries()
            send()
            seconds, entries = map(sub, seconds_and_entries(), before)
    title = "Serial time of a settlement, in batches of 20"
    return [Figure(title, seconds / entries * 1e6, "µs", at_most(50))]


def pools(lab):
    """The peers at other pool sizes, to check that theirs are the best."""
    for name in PEERS:
        sizes = (2, 4, 8, 16) if name in ("plain", "textbook") else (4, 8, 16, 32)
        with ExitStack() as stack:
            peers = {f"{name}, pool {n}": stack.enter_context(lab.peer(name, n)) for n in sizes}
            for play in (EVENT, ROUND, REPORTED):
                lab.compare(play.title, {k: partial(lab.play, p, play) for k, p in peers.items()})
    return []


def others(lab):
    """Capsa showdowns and deposits, which the peers know nothing of."""
    trials = {
        CAPSA.title: lambda s, seconds: lab.play(s, CAPSA, seconds),
        DEPOSITS: partial(deposit_trial, lab),
    }
    with lab.ledger_and() as servers:
        for title, trial in trials.items():
            rates = column(lab.compare(title, {s.name: partial(trial, s) for s in servers}), "rate")
            yield from beside_peers(title, "/s", rates, {EARLIER: at_least(1)})


def deposit_trial(lab, ledger, seconds):
    stems = lab.stems(100)
    deposit = {"id": (stems[0] + STEM).decode(), "type": "deposit", "amount": 50_000}
    bodies = [encode(deposit | {"player": player}) for stem in stems for player in players(stem)]
    before = ledger.read("/v1/checkpoint")["entry"]
    sample = lab.repeat(ledger, Script([[("/v1/transfers", body, 0) for body in bodies]]), seconds)
    if (stored := ledger.read("/v1/checkpoint")["entry"] - before) < sample.requests:
        raise Spoiled(f"{stored:,} of {sample.requests:,} deposits were stored")
    return sample
