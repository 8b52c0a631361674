"""One figure over time, for charts."""

from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Annotated, Literal

from msgspec import Meta, Struct

from domain.ledger.accounts import owed
from domain.ledger.money import DEFAULT_CURRENCY, Currency
from domain.refusal import Refusal
from service.projections.background.periods import Step, start_of_step, steps
from service.projections.background.reporting import ACTIVE_PLAYERS, REPORTING
from service.projections.background.runner import read_current
from service.projections.background.status import Status, read_status
from service.queries.paging import Moment, Query
from service.queries.ranges import check_range
from service.store.connection import Connection, Database
from service.store.log import journal
from service.store.reads import reporting
from service.store.reads.reporting import Figure, Span

Metric = Literal["fees", "rounds", "players", "deposits", "withdrawals", "bonuses", "owed"]

OF_TABLES = ("fees", "rounds", "players")
MAX_POINTS = 10_000


class SeriesQuery(Query, kw_only=True):
    metric: Metric
    step: Annotated[Step, Meta(description="In the ledger's zone. A week starts on Monday.")]
    from_: Annotated[Moment, Meta(description="Inclusive, from the start of its hour.")]
    to: Annotated[Moment, Meta(description="Exclusive. An hour that has begun counts whole.")]
    currency: Currency = DEFAULT_CURRENCY
    by: (
        Annotated[Literal["game", "stake"], Meta(description="For fees, rounds and players.")]
        | None
    ) = None


class Point(Struct, gc=False):
    start: Annotated[datetime, Meta(description="Of its step, which may begin before `from`.")]
    group: Annotated[str | int | None, Meta(description="With `by`: the game, or the stake.")]
    value: int


class Series(Struct):
    metric: Metric
    step: Step
    currency: str
    zone: str
    items: Annotated[list[Point], Meta(description="Oldest first. With `by`, none is 0.")]


async def series(database: Database, query: SeriesQuery) -> Series:
    check_range(None, query.from_, query.to)
    if query.by and query.metric not in OF_TABLES:
        detail = f"{query.metric} belong to no table; `by` is only for {', '.join(OF_TABLES)}"
        raise Refusal("invalid_request", detail, field="by")

    async def read(connection: Connection) -> Series:
        status = await read_status(connection)
        zone = status.zone
        start = start_of_step("hour", query.from_, zone)
        end = start_of_step("hour", query.to + timedelta(hours=1) - timedelta.resolution, zone)
        whole = list(islice(steps(query.step, query.from_, query.to, zone), MAX_POINTS + 1))
        _check_points(len(whole), "step", "choose a longer step, or a shorter range")
        spans = [(max(first, start), min(until, end)) for first, until in whole]
        found = await _figures(connection, query, status, whole, spans) if spans else []
        if query.by:
            as_group = int if query.by == "stake" else str
            rows = sorted((n, as_group(name), value) for n, name, value in found if value)
            _check_points(len(rows), "by", "choose a longer step or a shorter range, or no `by`")
            items = [Point(whole[n][0].astimezone(zone), name, value) for n, name, value in rows]
        else:
            values = {n: value for n, _, value in found}
            items = [
                Point(first.astimezone(zone), None, values.get(n, 0))
                for n, (first, _) in enumerate(whole)
            ]
        return Series(query.metric, query.step, query.currency, zone.key, items)

    return await read_current(database, [] if query.metric == "owed" else [REPORTING], read)


async def _figures(
    connection: Connection, query: SeriesQuery, status: Status, whole: list[Span], spans: list[Span]
) -> list[Figure]:
    """`spans` are the `whole` steps, cut to the range."""
    currency, by = query.currency, query.by or ""
    if query.metric == "owed":
        totals = await reporting.totals_before(connection, currency, [end for _, end in spans])
        return [(n, "", owed(each)) for n, each in totals.items()]
    if query.metric != "players":
        ends = (spans[0][0], spans[-1][1])
        are_midnights = all(end == start_of_step("day", end, status.zone) for end in ends)
        source: Step = "day" if are_midnights and query.step != "hour" else "hour"
        return await reporting.activity(connection, currency, query.metric, by, source, spans)
    # The summary has the steps that ended before the first entry that it has not reached.
    summed = datetime.min.replace(tzinfo=UTC)
    if reached := status.reached(ACTIVE_PLAYERS):
        summed = start_of_step(
            "day", await journal.counted_at(connection, reached + 1), status.zone
        )
    kept = {n: s for n, s in enumerate(spans) if s == whole[n] and s[1] <= summed}
    rest = {n: s for n, s in enumerate(spans) if n not in kept}
    counted = await reporting.count_players(connection, rest, by)
    return [
        *await reporting.active_players(connection, currency, query.step, by, kept),
        *[(n, name, count) for n, of, name, count in counted if of == currency],
    ]


def _check_points(count: int, field: str, cure: str) -> None:
    if count > MAX_POINTS:
        detail = f"this series has over {MAX_POINTS:,} points; {cure}"
        raise Refusal("invalid_request", detail, field=field)
