"""A cashier beside the heaviest work that anyone else may ask for."""

import re
import time
from bisect import bisect
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from itertools import accumulate, chain, count, islice
from queue import LifoQueue

from msgspec.json import encode

from domain.ledger.transfers import MAX_TRANSFERS
from service.projections.background.catalogue import ALL
from service.projections.background.runner import SHORT_PAGE
from service.projections.background.status import read_status
from service.web.bodies import MAX_BODY_BYTES
from service.web.quotas import MAX_READS
from service.writing.request import MAX_EVENTS
from tests.bench import evenings, history
from tests.bench.evenings import STEM, recording
from tests.bench.figures import Figure, at_most
from tests.bench.lab import say
from tests.bench.scenarios import files
from tests.bench.usage import resident_mb
from tests.client import numbered
from tests.files.samples import as_csv, as_xlsx
from tests.rig import wait_until

EVERY_S = 0.02
CASHIERS = 256
USUAL_EVENTS = 300_000
AT_ONCE = 90

OPEN = {"type": "open", "game": "chan", "stake": 1}
JOINS = [{"type": "join", "player": player, "buy_in": 10**6} for player in ("an", "binh")]
# The fewest events that make an entry.
DRAW = [{"type": "deal"}, {"type": "round_result"}]

_ids = map("costly-{}".format, count())


def requests(lab):
    """How long the largest writes hold the journal, and a deposit's wait beside them."""
    with lab.ledger() as ledger:
        (seated,) = lab.stems(1)
        ledger.post_all([_deposit(player, 10**13) for player in ("an", "binh")])
        ledger.post_all([_deposit(player, 10**12) for player in evenings.players(seated)])
        refereed, capsa = (_longest(style, seated) for style in ("chan-refereed", "capsa"))
        draws = encode({"events": _draws(MAX_EVENTS // 2 - 2)})
        atomic = {
            "a part of 10,000 refereed events": partial(_at_new_table, refereed),
            "a part of 5,000 drawn rounds": partial(_at_new_table, draws),
            "a part of 4 MiB of showdowns": partial(_at_new_table, capsa),
            "a batch of 1,000 transfers": partial(_many_deposits, as_batch=True),
        }
        for name, make in atomic.items():
            held_ms = sorted(_held_ms(ledger, make()) for _ in range(3))[1]
            yield Figure(f"The journal is held by {name}", held_ms, "ms")
            yield from _beside(lab, ledger, name, _sending(ledger, make), held_ms)
        divisible = {
            "a dry run of 5,000 rounds": partial(_at_new_table, draws, "?dry_run=true"),
            "a dry run of 4 MiB of showdowns": partial(_at_new_table, capsa, "?dry_run=true"),
            "a late retry of 4 MiB of showdowns": partial(tuple, _at_new_table(capsa)),
            "9,900 events for 100 tables": partial(_many_tables, 100, _draws(48)),
            "10,000 new tables": partial(_many_tables, MAX_EVENTS, numbered([OPEN])),
            "1,000 transfers": _many_deposits,
        }
        ledger.post_all([divisible["a late retry of 4 MiB of showdowns"]()])
        yield from _beside(lab, ledger, "nothing", partial(time.sleep, 0.1))
        for name, make in divisible.items():
            yield from _beside(lab, ledger, name, _sending(ledger, make))
        ledger.post_all([("/v1/tables/pot/events", encode({"events": _draws(2_000)}))])
        reversals = _sending(ledger, partial(tuple, _reversals("pot")))
        yield from _beside(lab, ledger, "1,000 reversals in a pot of 2,000 rounds", reversals)


def crowd(lab):
    """A deposit's wait, and memory, beside many of the largest parts at once."""
    with lab.ledger() as ledger:
        ledger.post_all([_deposit(player, 10**13) for player in ("an", "binh")])
        make = partial(_at_new_table, encode({"events": _draws(MAX_EVENTS // 2 - 2)}))
        held_ms = sorted(_held_ms(ledger, make()) for _ in range(3))[1]
        name = f"{AT_ONCE} parts of 5,000 drawn rounds"
        yield from _beside(lab, ledger, name, _sending(ledger, make, AT_ONCE), held_ms)


def reads(lab):
    """A deposit's wait beside reports, downloads, a rebuild and compaction."""
    with lab.ledger(history.built(lab, lab.options.events or USUAL_EVENTS)) as ledger:
        ledger.sign_in()
        landmarks, most = history.landmarks(ledger), MAX_READS["admin"]
        addresses = {
            "/v1/entries?format=csv": 4,
            "/v1/entries?format=xlsx": 4,
            "/v1/entries?limit=1000": most,
            "/v1/reports/collusion?from={day}&to={month_on}": most,
            "/v1/reports/daily?from={first}&limit=1000": most,
            "/v1/tables/{long}/rounds?limit=1000": most,
            "/journal?table={long}": most,
        }
        for address, at_once in addresses.items():
            read = partial(tuple, (address.format(**landmarks), None))
            name = f"{at_once} of `{address}`"
            yield from _beside(lab, ledger, name, _sending(ledger, read, at_once))
        rebuild = partial(_rebuild_projections, ledger.database)
        yield from _beside(lab, ledger, "a rebuild of every projection", rebuild)
        compact = partial(lab.command, ledger.database, "compact", "--older-than", "0")
        yield from _beside(lab, ledger, "`compact`", compact)


def uploads(lab):
    """A deposit's wait beside opening balances, and statements to reconcile."""
    with lab.ledger() as ledger:
        rows, reconcile = files.statement(ledger, "bank", files.ROWS), "/v1/reconciliations"
        sent = {
            f"{files.BALANCES:,} balances": ("/v1/opening-files", files.balances(files.BALANCES)),
            f"{files.ROWS:,} rows of CSV": (f"{reconcile}?provider=bank", as_csv(rows)),
            f"{files.ROWS:,} rows of xlsx": (f"{reconcile}?provider=bank", as_xlsx(rows)),
        }
        del rows
        for name, request in sent.items():
            yield from _beside(lab, ledger, name, partial(ledger.post_all, [request]))


def _beside(lab, ledger, name, work, held_ms=0):
    """Deposits come at a steady rate, answered or not, so a stall counts for all whom it delays."""

    def repeat():
        until = time.perf_counter() + lab.options.seconds
        work()
        while time.perf_counter() < until:
            work()

    def deposit(due):
        connection = idle.get()
        ledger.ask(connection, *_deposit("chi", 1))
        idle.put(connection)
        return 1_000 * (time.perf_counter() - due)

    idle, deposits, most_mb = LifoQueue(), [], 0
    for _ in range(CASHIERS):
        idle.put(HTTPConnection(ledger.address, timeout=600))
    with ThreadPoolExecutor(CASHIERS + 1) as threads:
        working = threads.submit(repeat)
        while not working.done():
            deposits.append(threads.submit(deposit, time.perf_counter()))
            if len(deposits) % 25 == 0:
                most_mb = max(most_mb, resident_mb(ledger.process.pid))
            time.sleep(EVERY_S)
    working.result()
    while not idle.empty():
        idle.get().close()
    waits = sorted(each.result() for each in deposits)
    p99_ms = waits[len(waits) * 99 // 100]
    say(f"  {name}: p50 {waits[len(waits) // 2]:.0f}, p99 {p99_ms:.0f}, most {waits[-1]:.0f} ms")
    yield Figure(f"A deposit's p99 beside {name}", p99_ms, "ms", at_most(round(100 + held_ms)))
    yield Figure("The most memory meanwhile", most_mb, "MB")


def _held_ms(ledger, request):
    """By a request that has the ledger to itself: its batch's time, with the commit."""

    def batches_ms(connection):
        shown = ledger.ask(connection, "/metrics").decode()
        return 1_000 * float(re.search(r'batch_seconds_sum\{lane="money"\} (\S+)', shown)[1])

    with ledger.connect() as connection:
        before = batches_ms(connection)
        ledger.ask(connection, *request)
        return batches_ms(connection) - before


def _sending(ledger, make, at_once=1):
    def send(request):
        with ledger.connect() as connection:
            ledger.ask(connection, *request)

    def send_all():
        with ThreadPoolExecutor(at_once) as threads:
            list(threads.map(send, [make() for _ in range(at_once)]))

    return send_all


def _rebuild_projections(database):
    def has_caught_up():
        time.sleep(0.5)
        return max(map(database.run(read_status).behind, ALL)) < SHORT_PAGE

    database.sql("update projections set version = 0")
    wait_until(has_caught_up, 600)


def _deposit(player, amount):
    deposit = {"id": next(_ids), "type": "deposit", "player": player, "amount": amount}
    return "/v1/transfers", encode(deposit)


def _many_deposits(as_batch=False):
    deposits = [
        {"id": next(_ids), "type": "deposit", "player": f"p{n}", "amount": 1}
        for n in range(MAX_TRANSFERS)
    ]
    body = {"transfers": deposits, "batch": next(_ids) if as_batch else None}
    return "/v1/transfers/many", encode(body)


def _reversals(table):
    reversals = [
        {"id": next(_ids), "type": "reversal", "table": table, "round": n + 1, "reason": "Test"}
        for n in range(MAX_TRANSFERS)
    ]
    return "/v1/transfers/many", encode({"transfers": reversals})


def _draws(rounds):
    return numbered([OPEN, *JOINS, *DRAW * rounds])


def _longest(style, seated):
    """The body with the most play that one request may hold."""
    played = recording(style, 0)
    events = [*islice(chain(played.opening, chain.from_iterable(played.rounds())), MAX_EVENTS)]
    fitting = bisect([*accumulate(len(event) + 1 for event in events)], MAX_BODY_BYTES - 16)
    return evenings.one_table(b"", events[:fitting])[1].replace(STEM, seated)


def _at_new_table(body, query=""):
    return f"/v1/tables/{next(_ids)}/events{query}", body


def _many_tables(tables, events):
    parts = [{"table": next(_ids), "events": events} for _ in range(tables)]
    return "/v1/events", encode({"tables": parts})
