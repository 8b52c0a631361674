"""The page of charts. Each bar leads to the entries behind it."""

from datetime import datetime, timedelta, tzinfo
from itertools import islice
from typing import get_args

from litestar import get

from service.console.charts import Bar, Scale
from service.console.pages import HtmlResponse
from service.console.views.filters import currency_asked, days_asked, today
from service.console.visits import Visit
from service.projections.background.periods import Step, start_of, start_of_step, steps
from service.queries.ranges import FIRST_DAY, ONE_DAY, on_the_calendar
from service.queries.series import Metric, SeriesQuery, series

USUAL_DAYS: dict[Step, int] = {"hour": 2, "day": 30, "week": 176, "month": 335}
# With more, a longer step is taken. A phone could not show them apart.
MAX_BARS = 120

# The journal's filters for the entries of each.
_ENTRIES: dict[Metric, dict[str, str]] = {
    "fees": {"account": "fees", "movement": "fees"},
    "owed": {},
    "rounds": {"movement": "won"},
    "players": {"movement": "won"},
    "deposits": {"movement": "deposits"},
    "withdrawals": {"account": "cashier", "movement": "withdrawals"},
    "bonuses": {"movement": "bonuses"},
}


@get("/charts")
async def charts(visit: Visit) -> HtmlResponse:
    visit.caller.require("read standings")
    zone, (currency, currencies) = visit.ledger.zone, await currency_asked(visit)
    step: Step = visit.asked("step", Step) or "day"
    chosen = days_asked(visit)
    last = chosen.last or max(today(visit), chosen.first or FIRST_DAY)
    first = chosen.first or on_the_calendar(last - (USUAL_DAYS[step] - 1) * ONE_DAY)
    start, end = start_of(first, zone), start_of(last + ONE_DAY, zone)
    if chosen.first is None:
        start = start_of_step(step, start, zone)
    step, end = _fitting(step, start, end, zone)
    shown = {m: await _bars(visit, m, step, currency, start, end) for m in _ENTRIES}
    return visit.page(
        "trends.html",
        charts=shown,
        scales={metric: Scale([bar.value for bar in bars]) for metric, bars in shown.items()},
        step=step,
        fitting=[each for each in get_args(Step) if _fitting(each, start, end, zone)[0] == each],
        first=start.astimezone(zone).date(),
        last=(end - timedelta.resolution).astimezone(zone).date(),
        currency=currency,
        currencies=currencies,
    )


def _fitting(wanted: Step, start: datetime, end: datetime, zone: tzinfo) -> tuple[Step, datetime]:
    """The first step from this one on that has few enough bars, and the end of the last bar."""
    for step in get_args(Step)[get_args(Step).index(wanted) :]:
        spans = list(islice(steps(step, start, end, zone), MAX_BARS))
        if spans[-1][1] >= end:
            break
    return step, min(spans[-1][1], end)


async def _bars(
    visit: Visit, metric: Metric, step: Step, currency: str, start: datetime, end: datetime
) -> list[Bar]:
    wanted = SeriesQuery(metric=metric, step=step, currency=currency, from_=start, to=end)
    points, zone = (await series(visit.database, wanted)).items, visit.ledger.zone
    bars = []
    for point, (first, until) in zip(points, steps(step, start, end, zone), strict=False):
        within: dict[str, object] = {"hour": point.start.isoformat()}
        if step != "hour":
            days = [
                moment.astimezone(zone).date() for moment in (max(first, start), min(until, end))
            ]
            within = {"first": days[0], "last": days[1] - ONE_DAY}
        bars.append(Bar(point.start, point.value, _ENTRIES[metric] | within))
    return bars
