"""One PostgreSQL cluster, the servers on it, and the way that every run is timed."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from itertools import count, starmap
from operator import call
from pathlib import Path
from statistics import median

from service.store.migrate import migrate
from tests.bench import evenings, wrk
from tests.bench.servers import LEDGER, EarlierLedger, Ledger, Peer, Spoiled
from tests.bench.usage import cpu_seconds
from tests.rig import COMMAND, Database, environment, wait_until


@dataclass(frozen=True)
class Options:
    seconds: int
    runs: int
    events: int | None
    soak_seconds: int
    peers: bool
    profile: Path | None
    earlier: Path | None
    packed: bool = False


@dataclass
class Sample:
    """One run, or the median of several. CPU is in microseconds a request."""

    requests: int
    rate: float
    events_rate: float
    p50_ms: float
    p99_ms: float
    app_us: float
    postgres_us: float
    wrk_us: float
    # Of the server's CPU time, the part that its busiest process took.
    busiest: float


def say(text):
    print(text, file=sys.stderr, flush=True)


class Lab:
    WARM_UP_S = 1

    def __init__(self, url, data_dir, scratch, options):
        self.options = options
        self.scratch = scratch
        self.cluster = Database(url)
        # (title, server's name, median, every run), for the report.
        self.timings = []
        pid_file = data_dir / "postgres" / "data" / "postmaster.pid"
        self._postmasters = [int(pid_file.read_text().split()[0])]
        self._numbers = count(1)
        # Past the stems of the players in a history.
        self._stems = count(10_000)

    def named(self, name):
        return Database(self.cluster.url.replace("/postgres?", f"/{name}?"))

    @contextmanager
    def database(self, copy_of="template0"):
        name = f"run_{next(self._numbers)}"
        drop = f"drop database if exists {name} with (force)"
        self.cluster.sql(drop, f"create database {name} template {copy_of} strategy file_copy")
        try:
            yield self.named(name)
        finally:
            self.cluster.sql(drop)

    @contextmanager
    def serving(self, database, kind=Ledger, **arguments):
        log_file = self.scratch / f"serve-{next(self._numbers)}.log"
        ledger = kind(database, log_file, **arguments)
        try:
            yield ledger
        finally:
            ledger.stop()
            log_file.unlink()

    @contextmanager
    def ledger(self, copy_of="template0", **arguments):
        with self.database(copy_of) as database:
            database.run(migrate)
            with self.serving(database, **arguments) as ledger:
                yield ledger

    @contextmanager
    def peer(self, name, *pool_size):
        with self.database() as database:
            peer = Peer(database, name, *pool_size)
            try:
                yield peer
            finally:
                peer.stop()

    @contextmanager
    def ledger_and(self, *peers, pools=None):
        with ExitStack() as stack:
            servers = [stack.enter_context(self.ledger())]
            if checkout := self.options.earlier:
                database = stack.enter_context(self.database())
                servers.append(
                    stack.enter_context(self.serving(database, EarlierLedger, checkout=checkout))
                )
            for name in peers if self.options.peers else ():
                size = [pools[name]] if name in (pools or ()) else []
                servers.append(stack.enter_context(self.peer(name, *size)))
            yield servers

    @contextmanager
    def counting(self, nodes):
        """Their CPU counts as PostgreSQL's too."""
        self._postmasters[1:] = [node.pid for node in nodes]
        try:
            yield
        finally:
            del self._postmasters[1:]

    def postgres_cpu_s(self):
        return sum(cpu_seconds(*self._postmasters).values())

    def stems(self, how_many):
        """Never given before, so that no request is a retry."""
        return [evenings.stem(next(self._stems)) for _ in range(how_many)]

    def compare(self, title, trials, warm_up=True, runs=None):
        """Each trial takes seconds and gives a Sample. They take turns, and the medians count."""
        for trial in trials.values() if warm_up else ():
            trial(self.WARM_UP_S)
        taken = {name: [] for name in trials}
        for _ in range(runs or self.options.runs):
            for name, trial in trials.items():
                taken[name].append(sample := trial(self.options.seconds))
                say(
                    f"  {title}, {name}: {sample.rate:,.0f}/s, p99 {sample.p99_ms:.1f} ms, "
                    f"CPU {sample.app_us:,.0f} + {sample.postgres_us:,.0f} µs"
                )
        medians = {}
        for name, samples in taken.items():
            columns = zip(*(vars(sample).values() for sample in samples), strict=True)
            medians[name] = Sample(*map(median, columns))
            self.timings.append((title, name, medians[name], samples))
        return medians

    def play(self, server, play, seconds, connections=wrk.CONNECTIONS, beside=nullcontext):
        with self.seated(server, play, seconds, connections) as send, beside():
            return self.timed(server, send, seconds)

    def play_apart(self, servers, play, seconds, connections=wrk.CONNECTIONS):
        """Each server of one ledger gets its own share of the tables and connections."""
        connections //= len(servers)
        with ExitStack() as stack, ThreadPoolExecutor(len(servers)) as threads:
            sends = []
            for server in servers:
                play.seat(server, stems := self.stems(play.hosts // len(servers)))
                script = play.script(stems, seconds)
                sends.append(
                    stack.enter_context(wrk.prepared(server, script, seconds, connections))
                )
            before, outcomes = servers[0].stored_events(), []

            def send():
                outcomes.append(wrk.together(list(threads.map(call, sends))))
                return outcomes[0]

            sample = self.timed(servers[0], send, seconds, also=servers[1:])
        self._check_stored(servers[0], before, outcomes[0], seconds)
        return sample

    def repeat(self, server, script, seconds, connections=wrk.CONNECTIONS):
        with wrk.prepared(server, script, seconds, connections) as send:
            return self.timed(server, send, seconds)

    @contextmanager
    def seated(self, server, play, seconds, connections=wrk.CONNECTIONS):
        """Gives a function that plays at new tables, then checks that what it counted is stored."""
        stems = self.stems(play.hosts)
        play.seat(server, stems)
        before, outcomes = server.stored_events(), []
        with wrk.prepared(server, play.script(stems, seconds), seconds, connections) as send:
            yield lambda: outcomes.append(send()) or outcomes[0]
        self._check_stored(server, before, outcomes[0], seconds)

    def _check_stored(self, server, before, outcome, seconds):
        stored = _once_still(server.stored_events) - before
        if not outcome.events <= stored <= outcome.sent_events:
            raise Spoiled(f"{server.name} stored {stored:,} events, but wrk saw {outcome}")
        # Now, so that autovacuum does not do it in another server's time.
        if seconds > self.WARM_UP_S:
            server.database.sql("vacuum analyze")

    def beside_play(self, server, play, seconds, work, connections=wrk.CONNECTIONS):
        """Do `work` while a play goes on, which starts before it and ends after it."""
        with self.seated(server, play, seconds + 2, connections) as send:
            before = server.stored_events()
            with ThreadPoolExecutor(1) as thread:
                playing = thread.submit(send)
                wait_until(lambda: playing.done() or server.stored_events() > before)
                result = work()
                playing.result()
        return result

    def timed(self, server, send, seconds, also=()):
        pids = ({each.process.pid for each in (server, *also)}, self._postmasters)
        with self._profiling(server, seconds):
            app, postgres = starmap(cpu_seconds, pids)
            outcome = send()
            app_after, postgres_after = starmap(cpu_seconds, pids)
        by_process = [used - app.get(pid, 0) for pid, used in app_after.items()]
        postgres_s = sum(postgres_after.values()) - sum(postgres.values())
        cpu_s = (sum(by_process), postgres_s, outcome.wrk_cpu_s)
        return Sample(
            outcome.requests,
            outcome.requests / outcome.seconds,
            outcome.events / outcome.seconds,
            outcome.p50_ms,
            outcome.p99_ms,
            *(used * 1e6 / outcome.requests for used in cpu_s),
            busiest=max(by_process) / sum(by_process),
        )

    def command(self, database, *arguments, program=(COMMAND,), **settings):
        """Its seconds by the clock, and of CPU with PostgreSQL's. Start-up is in both."""

        def used():
            children = os.times().children_user + os.times().children_system
            return time.perf_counter(), children + self.postgres_cpu_s()

        before = used()
        done = subprocess.run(
            [*program, *arguments],
            env=environment(database_url=database.url, **settings),
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise Spoiled(f"{arguments[0]} failed: {done.stderr}")
        return [end - start for start, end in zip(before, used(), strict=True)]

    @contextmanager
    def _profiling(self, server, seconds):
        if not (self.options.profile and isinstance(server, Ledger) and seconds > self.WARM_UP_S):
            yield
            return
        self.options.profile.mkdir(parents=True, exist_ok=True)
        output = self.options.profile / f"{LEDGER}-{time.strftime('%H%M%S')}.txt"
        command = [
            *(Path(sys.executable).with_name("py-spy"), "record", "--nonblocking"),
            *("--subprocesses", "--format=raw", "--rate=250", f"--duration={seconds}"),
            *(f"--pid={server.process.pid}", f"--output={output}"),
        ]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL):
            yield
        say(f"  profile: {output}")


def _once_still(read):
    """wrk hangs up on its last requests, which the server may go on to store."""
    last = None
    while (now := read()) != last:
        last = now
        time.sleep(0.1)
    return now
