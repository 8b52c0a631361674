"""Sending load with wrk, which costs little of the CPU that it shares with the servers."""

import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tests.bench.servers import Spoiled

CONNECTIONS = 64


class Script(NamedTuple):
    """Tracks of (path, body, how many events), dealt in turn to the hosts with these stems.

    A host's requests go in order, and never two at once. With no hosts, the one track repeats.
    """

    tracks: list
    stems: list = ()


def reading(paths):
    return Script([[(path, None, 0) for path in paths]])


@dataclass
class Outcome:
    requests: int
    events: int
    # With those that were still unanswered when the time was up.
    sent_events: int
    seconds: float
    p50_ms: float
    p99_ms: float
    wrk_cpu_s: float


def together(outcomes):
    """Of runs that went on at the same time."""
    sums = ("requests", "events", "sent_events", "wrk_cpu_s")
    values = {name: [getattr(each, name) for each in outcomes] for name in vars(outcomes[0])}
    return Outcome(**{name: (sum if name in sums else max)(of) for name, of in values.items()})


@contextmanager
def prepared(server, script, seconds, connections=CONNECTIONS):
    """Gives a function that sends the load, so that writing the requests is not timed."""
    with tempfile.NamedTemporaryFile(prefix="chan-ledger-requests-") as file:
        for track in script.tracks:
            file.write(b"track\n")
            for path, body, events in track:
                request = _request(server, path, body)
                file.write(b"request %d %d\n%b" % (events, len(request), request))
        file.writelines(b"host %b\n" % stem for stem in script.stems)
        file.flush()
        command = [
            *("wrk", "--threads=1", f"--connections={connections}", f"--duration={seconds}s"),
            *("--timeout=30s", f"--script={Path(__file__).with_suffix('.lua')}"),
            *(server.url, "--", file.name),
        ]
        yield lambda: _outcome(server, subprocess.run(command, capture_output=True, text=True))


def _request(server, path, body):
    lines = [
        f"{'GET' if body is None else 'POST'} {path} HTTP/1.1",
        f"Host: {server.address}",
        f"Authorization: Bearer {server.key}",
    ]
    if body is not None:
        lines += ["Content-Type: application/json", f"Content-Length: {len(body)}"]
    return "\r\n".join([*lines, "", ""]).encode() + (body or b"")


def _outcome(server, done):
    _, found, line = done.stdout.partition("\noutcome ")
    if not found:
        raise Spoiled(f"wrk failed against {server.name}: {done.stdout}{done.stderr}")
    *numbers, problem = line.split(" ", 8)
    requests, events, sent_events, duration_us, p50_us, p99_us, cpu_us, failures = map(int, numbers)
    if problem.strip() or failures or not requests:
        why = problem.strip() or f"{failures} requests failed, and {requests} were answered"
        raise Spoiled(f"{server.name}: {why}")
    return Outcome(
        requests, events, sent_events, duration_us / 1e6, p50_us / 1e3, p99_us / 1e3, cpu_us / 1e6
    )
