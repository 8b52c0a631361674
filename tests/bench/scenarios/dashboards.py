"""The series, the manual's SQL, and what the background projections cost."""

import asyncio
from contextlib import ExitStack
from datetime import timedelta
from functools import partial
from itertools import product
from statistics import median
from time import perf_counter, process_time
from typing import get_args

import asyncpg

from service.projections.background.catalogue import PROJECTIONS, SUMMARIES
from service.projections.background.runner import catch_up
from service.queries.series import OF_TABLES, Metric
from service.store import sql_access
from tests.bench import history
from tests.bench.figures import Figure, at_least, at_most, column
from tests.bench.play import REPORTED
from tests.bench.scenarios.growth import FULL_EVENTS
from tests.bench.stopwatch import repeated_ms
from tests.dashboards.manual import queries

# By step: how many days are asked for, and the most milliseconds that may take.
RANGES = (
    *(("hour", 2, 50), ("day", 365, 50)),
    *(("hour", 365, 1_000), ("week", 365, 1_000), ("month", 365, 1_000)),
)
# A projection of a later version than the service's is left alone.
LATER = 1_000


def dashboards(lab):
    """Every series, and the manual's SQL, over a year of ten million events."""
    events = lab.options.events or FULL_EVENTS
    with lab.ledger(history.built(lab, events)) as ledger:
        end = history.landmarks(ledger)["last"] + timedelta(days=1)
        for (step, days, most_ms), metric in product(RANGES, get_args(Metric)):
            path = f"/v1/series?metric={metric}&step={step}&from={end - timedelta(days)}&to={end}"
            # With groups, a year of hours has too many points.
            has_groups = metric in OF_TABLES and (step, days) != ("hour", 365)
            groups = ("", "&by=game", "&by=stake") if has_groups else ("",)
            slowest = max(repeated_ms(ledger, path + by) for by in groups)
            title = f"`{metric}` by {step} for {days} days, {events:,} events"
            yield Figure(title, slowest, "ms", at_most(most_ms))
        password, name = ledger.database.run(sql_access.grant), ledger.database.name
        url = sql_access.url_of(ledger.database.url, name, password)
        for title, sql in queries().items():
            taken = asyncio.run(_seconds(url, sql, lab.options.runs))
            yield Figure(f"{title}, {events:,} events", taken * 1e3, "ms", at_most(1_000))


async def _seconds(url, sql, runs):
    connection, taken = await asyncpg.connect(url), []
    for _ in range(runs):
        started = perf_counter()
        await connection.fetch(sql)
        taken.append(perf_counter() - started)
    await connection.close()
    return median(taken)


def projecting(lab):
    """What the background projections cost writes, and how fast they are made again."""
    year = history.built(lab, lab.options.events or history.USUAL_EVENTS)
    with ExitStack() as stack:
        on, refilling, no_views, off = (stack.enter_context(lab.ledger(year)) for _ in range(4))
        of_views = "update projections set version = {} where name = 'reporting'".format
        no_views.database.sql(of_views(LATER))
        off.database.sql(f"update projections set version = {LATER}")

        def while_refilling(seconds):
            refilling.database.sql(of_views(0))
            sample = lab.play(refilling, REPORTED, seconds)
            refilling.database.sql(of_views(LATER))
            return sample

        trials = {
            "the views following": partial(lab.play, on, REPORTED),
            "the views being filled": while_refilling,
            "no views": partial(lab.play, no_views, REPORTED),
            "no projection": partial(lab.play, off, REPORTED),
        }
        rates = column(lab.compare(REPORTED.title, trials), "rate")
    for name in ("the views following", "the views being filled"):
        title = f"{REPORTED.title}, with {name}"
        yield Figure(title, rates[name], "a second", at_least(0.9), "no views", rates["no views"])
    title = f"{REPORTED.title}, with every projection"
    yield Figure(
        title, rates["the views following"], "a second", None, "none", rates["no projection"]
    )
    with lab.database(year) as database:
        [(entries,)] = database.sql("select entry from journal_head")
        database.sql("update projections set version = 0")
        for title, wanted in (("projections", PROJECTIONS), ("summaries", SUMMARIES)):
            started, cpu_s = perf_counter(), process_time()
            database.run(partial(catch_up, wanted=wanted))
            yield Figure(
                f"Making the {title} of {entries:,} entries", perf_counter() - started, "s"
            )
            yield Figure(f"Making the {title}, Python's CPU", process_time() - cpu_s, "s")
