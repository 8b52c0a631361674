"""Large ledgers, played through the API: the same regulars, at one table after another."""

from contextlib import contextmanager
from hashlib import sha256
from itertools import count, islice
from pathlib import Path
from urllib.parse import quote

from service.store.migrate import migrate
from tests.bench import evenings
from tests.bench.evenings import recording, stem
from tests.bench.lab import say
from tests.bench.servers import EarlierLedger, Ledger, Spoiled

FOURSOMES = 250
ROUNDS_A_TABLE = 12
USUAL_EVENTS = 1_000_000
TENTH = "a tenth of the history"


def table_id(number):
    return b"h" + stem(number)


def evening(number, rounds=ROUNDS_A_TABLE):
    """A table's requests, from its opening to its close."""
    played = recording("chan-refereed", number)
    steps = [played.opening, *islice(played.rounds(), rounds)]
    return [*steps, [b'{"type":"close","seq":%d}' % (sum(map(len, steps)) + 1)]]


def fill(server, events):
    """Each round is a part of its own, which is stored as a request of one round would be."""
    if isinstance(server, Ledger):
        server.post_all([d for n in range(FOURSOMES) for d in evenings.deposits(stem(n))])
    numbers, sent = count(), 0
    while sent < events:
        sitting = []
        while sent < events and len(sitting) < FOURSOMES:
            steps, seated = evening(number := next(numbers)), stem(len(sitting))
            sitting.append([(table_id(number), step, seated) for step in steps])
            sent += sum(map(len, steps))
        for parts in zip(*sitting, strict=True):
            server.post_all(evenings.in_batches(parts))
    if (stored := server.stored_events("h")) != sent:
        raise Spoiled(f"{server.name} stored {stored:,} of {sent:,} events")
    server.database.sql("vacuum analyze")
    return sent


def built(lab, events, checkout=None):
    """The name of a database to copy. One that was kept is used until the schema changes."""
    migrations = sorted(((checkout or Path(__file__).parents[2]) / "migrations").glob("*.sql"))
    schema = sha256(b"".join(path.read_bytes() for path in migrations)).hexdigest()[:8]
    name = f"history_{events}_{schema}"
    if not lab.cluster.sql(f"select from pg_database where datname = '{name}'"):
        say(f"  playing a history of {events:,} events")
        with lab.database() as database:
            if checkout:
                serving = lab.serving(database, EarlierLedger, checkout=checkout)
            else:
                database.run(migrate)
                serving = lab.serving(database)
            with serving as ledger:
                fill(ledger, events)
            draft = database.sql("select current_database()")[0][0]
            lab.cluster.sql(f"alter database {draft} rename to {name}")
    return name


def large_and_small(lab, usual=USUAL_EVENTS):
    """Each one's title, and its database to copy."""
    events = lab.options.events or usual
    return {f"{events:,} events": built(lab, events), TENTH: built(lab, events // 10)}


@contextmanager
def both_served(lab, usual=USUAL_EVENTS):
    (title, large), (_, small) = large_and_small(lab, usual).items()
    with lab.ledger(large, name=title) as first, lab.ledger(small, name=TENTH) as second:
        yield first, second


def landmarks(ledger):
    """What to ask a history about: things from the middle of it, by their names in a path."""
    entry = ledger.read("/v1/checkpoint")["entry"] // 2
    midway = ledger.read(f"/v1/entries/{entry}")["recorded_at"]
    day = ledger.database.sql("select max(day) from fee_days")[0][0]
    player, table = evenings.players(stem(0))[0], table_id(0).decode()
    time = quote(midway)
    return {"entry": entry, "time": time, "day": day, "player": player, "table": table}
