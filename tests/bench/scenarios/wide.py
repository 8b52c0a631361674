"""Every other route, page and command, on small and large inputs. None has a target."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, repeat
from time import perf_counter

from msgspec.json import encode

from service.api.openapi.examples import SCORES
from service.store.migrate import migrate
from service.writing.request import MAX_EVENTS
from tests.bench import addresses, evenings, history
from tests.bench.evenings import STEM, recording
from tests.bench.figures import Figure
from tests.bench.history import TENTH
from tests.bench.play import EVENT, ROUND
from tests.bench.stopwatch import first_and_repeated_ms, median_ms, repeated_ms

TIMES = 50
CAPSA_ROUNDS = 1_000


def routes(lab):
    """Every read, download and console page, one at a time: its first request, and repeated."""
    events = lab.options.events or history.USUAL_EVENTS
    with lab.ledger(history.built(lab, events)) as ledger:
        ledger.sign_in()
        marks = history.landmarks(ledger)
        for path in addresses.ALL:
            first, again = first_and_repeated_ms(ledger, path.format(**marks))
            yield Figure(f"`{path}`, {events:,} events", first, "ms", None, "repeated", again)


def oddities(lab):
    """Transfers, corrections, late retries, the largest request and a cold cache."""
    return _large_and_small(lab, "ms", _transfers, _corrections, _long_table, _cold_cache)


def commands(lab):
    """export, verify --file, import, post and start-up."""
    return _large_and_small(lab, "s", _commands)


def _large_and_small(lab, unit, *probes):
    found = {}
    for title, copy_of in history.large_and_small(lab).items():
        with lab.ledger(copy_of) as ledger:
            found[title] = dict(chain.from_iterable(probe(lab, ledger) for probe in probes))
    (title, large), (_, small) = found.items()
    return [
        Figure(f"{what}, {title}", large[what], unit, None, TENTH, small[what]) for what in large
    ]


def _funded(lab, ledger):
    (seated,) = lab.stems(1)
    ledger.post_all(list(evenings.deposits(seated)))
    return seated


def _request(table, events, seated):
    path, body = evenings.one_table(table, events)
    return path, body.replace(STEM, seated)


def _longest(table, seated):
    """As many whole rounds as one request may hold, at a table that it opens and closes."""
    rounds = 250
    while sum(map(len, history.evening(0, rounds + 1))) <= MAX_EVENTS:
        rounds += 1
    return _request(table, list(chain(*history.evening(0, rounds))), seated)


def _transfers(lab, ledger):
    player = evenings.players(_funded(lab, ledger))[0]
    first = ledger.read("/v1/checkpoint")["entry"] + 1

    def requests(kind, fields):
        bodies = ({"id": f"{kind}-{n}", "type": kind, **fields(n)} for n in range(TIMES))
        return [("/v1/transfers", encode(body)) for body in bodies]

    money = {"player": player, "amount": 1_000, "reason": "Benchmark"}
    for kind in ("deposit", "withdrawal", "adjustment"):
        yield f"One {kind}", median_ms(ledger, requests(kind, lambda n: money))
    reversals = requests("reversal", lambda n: {"entry": first + n, "reason": "Benchmark"})
    yield "One reversal", median_ms(ledger, reversals)
    yield "Late retry of a deposit", median_ms(ledger, evenings.deposits(evenings.stem(0)))
    for game, examples in SCORES.items():
        path = f"/v1/{game}/score"
        yield f"`{path}`", repeated_ms(ledger, path, encode(next(iter(examples.values()))))


def _corrections(lab, ledger):
    played, seated = recording("capsa", 0), _funded(lab, ledger)
    events = [*played.opening, *chain(*map(played.round, range(CAPSA_ROUNDS)))]
    yield "1,000 Capsa rounds in a request", median_ms(ledger, [_request(b"capsa", events, seated)])
    hands = played.round(0)[0].partition(b'"hands":')[2].removesuffix(b"}")
    kinds = {
        "showdown": lambda n: b',"hands":%b' % hands,
        "amend_round": lambda n: b',"round":%d,"hands":%b' % (n + 2, hands),
        "delete_round": lambda n: b',"round":%d' % (n + 2),
        "undo": lambda n: b"",
    }
    seq = len(events) + 1
    for kind, fields in kinds.items():
        typed = kind.encode()
        bodies = [b'{"type":"%b","seq":%d%b}' % (typed, seq + n, fields(n)) for n in range(TIMES)]
        requests = [_request(b"capsa", [body], seated) for body in bodies]
        yield f"Capsa `{kind}` after 1,000 rounds", median_ms(ledger, requests)
        seq += TIMES


def _long_table(lab, ledger):
    seated = _funded(lab, ledger)
    path, body = _longest(b"long", seated)
    yield "Dry run of 10,000 events", median_ms(ledger, [(f"{path}?dry_run=true", body)])
    yield "10,000 events in a request", median_ms(ledger, [(path, body)])
    yield "Retry of 10,000 events", median_ms(ledger, [(path, body)])
    midway = _request(b"long", recording("chan-refereed", 0).round(150), seated)
    yield "Late retry of a round", median_ms(ledger, repeat(midway, TIMES))
    ledger.sign_in()
    for address in addresses.LONG_TABLE:
        yield f"`{address}` of a long table", repeated_ms(ledger, address.format(table="long"))


def _cold_cache(lab, ledger):
    """Another process has never seen these tables, just as after a restart."""
    for play in (EVENT, ROUND):
        stems = lab.stems(evenings.POOL)
        play.seat(ledger, stems)
        hosts = list(zip(play.script(stems, 0).tracks, stems, strict=True))
        with lab.serving(ledger.database) as restarted:
            for step, cache in enumerate(("cold", "warm")):
                requests = [
                    (path.replace(STEM.decode(), stem.decode()), body.replace(STEM, stem))
                    for track, stem in hosts
                    for path, body, _ in [track[step]]
                ]
                yield f"{play.title}, {cache} cache", median_ms(restarted, requests)


def _commands(lab, ledger):
    exported, log = lab.scratch / "export.jsonl", lab.scratch / "log.jsonl"
    yield "`export`", lab.command(ledger.database, "export", exported)[0]
    yield "`verify --file`", lab.command(ledger.database, "verify", "--file", exported)[0]
    with lab.database() as empty:
        empty.run(migrate)
        yield "`import`", lab.command(empty, "import", exported)[0]
    exported.unlink()
    for tables in (1, 250):
        log.write_bytes(b"\n".join(_lines(lab.stems(tables))))
        posting = lab.command(ledger.database, "post", log, "--url", ledger.url, key=ledger.key)
        yield f"`post` of {tables} × {history.ROUNDS_A_TABLE} rounds", posting[0]
    yield "`keys list`", lab.command(ledger.database, "keys", "list")[0]
    yield "`migrate`, with nothing to do", lab.command(ledger.database, "migrate")[0]
    started = perf_counter()
    with lab.serving(ledger.database):
        yield "`serve`, until it is ready", perf_counter() - started


def _lines(stems):
    for number, stem in enumerate(stems):
        yield from (body for _, body in evenings.deposits(stem))
        for event in chain(*history.evening(number)):
            yield b'{"table":"p%b",%b' % (stem, event[1:].replace(STEM, stem))


@contextmanager
def hogging(ledger, next_request):
    done = threading.Event()

    def hog():
        with ledger.connect() as connection:
            while not done.is_set():
                ledger.ask(connection, *next_request())

    with ThreadPoolExecutor(1) as thread:
        reading = thread.submit(hog)
        try:
            yield
        finally:
            done.set()
        reading.result()
