"""The kinds of play that are timed, and the requests that each one makes."""

from dataclasses import dataclass
from itertools import chain, islice
from math import ceil
from string import ascii_lowercase

from tests.bench import evenings
from tests.bench.evenings import POOL, STEM, recording
from tests.bench.servers import Ledger
from tests.bench.wrk import Script


@dataclass(frozen=True)
class Play:
    """A host sends one request at a time, for its own table or tables."""

    title: str
    style: str
    # Requests a second that no server will reach. A run that does is spoiled, not cut short.
    ceiling: int
    by_event: bool = False
    hosts: int = 400
    tables_a_host: int = 1

    def seat(self, server, stems):
        """Open new tables for the hosts with these stems."""
        tables = [table for host in enumerate(stems) for table in self._tables(*host)]
        if isinstance(server, Ledger):
            server.post_all([d for stem, _ in tables for d in evenings.deposits(stem)])
        parts = [(b"t" + stem, self._opening(number), stem) for stem, number in tables]
        server.post_all(evenings.in_batches(parts))

    def script(self, stems, seconds):
        length = ceil(self.ceiling * seconds / self.hosts) + 20
        different = range(POOL // self.tables_a_host)
        return Script([list(islice(self._requests(host), length)) for host in different], stems)

    def _tables(self, host, stem):
        """Each table's own stem, and the number of its recording."""
        if self.tables_a_host == 1:
            return [(stem, host)]
        letters = enumerate(ascii_lowercase[: self.tables_a_host], host * self.tables_a_host)
        return [(stem + letter.encode(), number) for number, letter in letters]

    def _head_start(self, number):
        """Tables start all through their first round, so that a short run sees every move."""
        first = recording(self.style, number).round(0)
        return len(first) * (number % POOL) // POOL if self.by_event else 0

    def _opening(self, number):
        played = recording(self.style, number)
        return played.opening + played.round(0)[: self._head_start(number)]

    def _steps(self, number):
        rounds = recording(self.style, number).rounds()
        if not self.by_event:
            return rounds
        events = islice(chain.from_iterable(rounds), self._head_start(number), None)
        return ([event] for event in events)

    def _requests(self, host):
        """(path, body, how many events), without end."""
        stems, numbers = zip(*self._tables(host, STEM), strict=True)
        for step in zip(*map(self._steps, numbers), strict=True):
            parts = [(b"t" + stem, events, stem) for stem, events in zip(stems, step, strict=True)]
            many = len(parts) > 1
            request = evenings.many_tables(parts) if many else evenings.one_table(*parts[0][:2])
            yield *request, sum(map(len, step))


EVENT = Play("One refereed event a request", "chan-refereed", 50_000, by_event=True)
ROUND = Play("One refereed round a request", "chan-refereed", 12_000)
REPORTED = Play("One reported round a request", "chan-reported", 30_000)
MANY = Play("Ten refereed rounds a request", "chan-refereed", 1_500, hosts=80, tables_a_host=10)
MOVES = Play(
    "Moves of ten tables a request", "chan-refereed", 12_000, True, hosts=80, tables_a_host=10
)
SETTLEMENTS = Play(
    "20 reported rounds a request", "chan-reported", 1_000, hosts=80, tables_a_host=20
)
CAPSA = Play("One Capsa showdown a request", "capsa", 15_000)
