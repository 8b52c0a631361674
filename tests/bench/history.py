"""Large ledgers, which are built once and copied for each run."""

from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from hashlib import sha256
from itertools import count, islice
from pathlib import Path
from urllib.parse import quote

from service.store.migrate import migrate
from tests.bench import evenings, year
from tests.bench.evenings import recording, stem
from tests.bench.lab import say
from tests.bench.servers import EarlierLedger, Ledger, Spoiled

HERE = Path(__file__).parents[2]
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


def built(lab, events):
    """The name of a database to copy, with about so many events spread over a year."""

    def make(database):
        database.run(migrate)
        database.run(partial(year.fill, events=events))
        database.sql("vacuum analyze")

    def pack(database):
        lab.command(database, "compact", "--older-than", "0")
        database.sql("vacuum analyze")

    name = _kept(lab, f"year_{events}", HERE, make)
    return _kept(lab, f"packed_{events}", HERE, pack, name) if lab.options.packed else name


def played(lab, events, checkout=None):
    """Like `built`, but all today and through the API, so that any checkout can store it."""

    def make(database):
        if checkout:
            serving = lab.serving(database, EarlierLedger, checkout=checkout)
        else:
            database.run(migrate)
            serving = lab.serving(database)
        with serving as ledger:
            fill(ledger, events)

    return _kept(lab, f"history_{events}", checkout or HERE, make)


def _kept(lab, title, checkout, make, copy_of="template0"):
    """One that was kept is used until the schema changes."""
    migrations = sorted((checkout / "migrations").glob("*.*"))
    name = f"{title}_{sha256(b''.join(map(Path.read_bytes, migrations))).hexdigest()[:8]}"
    if not lab.cluster.sql(f"select from pg_database where datname = '{name}'"):
        say(f"  making {name}")
        with lab.database(copy_of) as database:
            make(database)
            lab.cluster.sql(f"alter database {database.name} rename to {name}")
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


def regulars(ledger):
    return [balance["player"] for balance in ledger.read("/v1/balances?limit=1000")["items"]]


def landmarks(ledger):
    """What to ask a history about: things from the middle of it, by their names in a path."""
    entry = ledger.read("/v1/checkpoint")["entry"] // 2
    [(first, last)] = ledger.database.sql("select min(day), max(day) from fee_days")
    day = first + (last - first) // 2
    [(table, player)] = ledger.database.sql(
        f"""select table_id, min(player) from table_players where table_id = (
                select table_id from entries where entry > {entry} and game = 'chan' and round = 6
                order by entry limit 1
            ) group by table_id"""
    )
    long = ledger.read(f"/v1/tables/{year.LONG_TABLE}")
    return {
        "entry": entry,
        "time": quote(ledger.read(f"/v1/entries/{entry}")["recorded_at"]),
        "first": first,
        "second": first + timedelta(days=1),
        "day": day,
        "month_on": day + timedelta(days=30),
        "last": last,
        "player": player,
        "table": table,
        "long": year.LONG_TABLE,
        "long_player": long["seats"][0]["player"],
        "long_round": long["rounds"] // 2,
        "rare": year.RARE_CURRENCY,
        "rare_bps": year.RARE_BPS,
    }
