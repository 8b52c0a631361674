"""Finance's reports."""

from typing import Any

from litestar import get

from domain.text import Id
from service.console.pages import HtmlResponse
from service.console.views.downloads import download_asked
from service.console.views.filters import (
    Days,
    currency_asked,
    days_asked,
    paging,
    player_asked,
    today,
)
from service.console.visits import Visit
from service.console.words import WORDS
from service.queries.ranges import ONE_DAY
from service.queries.reports import days as day_reports
from service.queries.reports import findings
from service.queries.reports.days import DailyQuery, FeesQuery
from service.queries.reports.findings import KINDS, ExceptionsQuery, Kind, Status

FEES_DAYS = 30
# A dozen figures for each, and every figure a link.
PLAYERS_SHOWN = 25


@get("/reports/daily")
async def daily(visit: Visit) -> HtmlResponse:
    scope = await scope_of(visit, usually=1, player=Id)
    if file := _download(visit, "daily", scope):
        return file
    query = DailyQuery(
        currency=scope["currency"],
        **scope["narrowed"],
        **scope["days"].dates(),
        **paging(visit, limit=PLAYERS_SHOWN),
    )
    report = await day_reports.daily(visit.database, query)
    scope["days"] = Days(report.from_, report.to - ONE_DAY)
    await visit.learn_names(row.player for row in report.items)
    return visit.page("reports/daily.html", report=report, movements=WORDS["movement"], **scope)


@get("/reports/fees")
async def fees(visit: Visit) -> HtmlResponse:
    scope = await scope_of(visit, usually=FEES_DAYS)
    if file := _download(visit, "fees", scope):
        return file
    query = FeesQuery(
        currency=scope["currency"], **scope["days"].dates(), **paging(visit, limit=4 * FEES_DAYS)
    )
    return visit.page(
        "reports/fees.html", report=await day_reports.fees(visit.database, query), **scope
    )


@get("/reports/exceptions")
async def exceptions(visit: Visit) -> HtmlResponse:
    scope = await scope_of(visit, kind=Kind, status=Status)
    if file := _download(visit, "exceptions", scope):
        return file
    kind = scope["narrowed"]["kind"]
    query = ExceptionsQuery(
        currency=scope["currency"],
        kind=[kind] if kind else [],
        status=scope["narrowed"]["status"],
        order="newest_first",
        **scope["days"].moments(visit.ledger.zone),
        **paging(visit),
    )
    listed = await findings.findings(visit.database, query)
    await visit.learn_states(finding.entry for finding in listed.items)
    await visit.learn_names(
        p for finding in listed.items for p in (finding.player, *finding.net, *finding.like)
    )
    return visit.page("reports/exceptions.html", listed=listed, kinds=KINDS, **scope)


def _download(visit: Visit, name: str, scope: dict[str, Any]) -> HtmlResponse | None:
    query = {"currency": scope["currency"], **scope["narrowed"], **scope["days"].dates()}
    return download_asked(visit, f"/v1/reports/{name}", **query)


async def scope_of(
    visit: Visit, usually: int | None = None, only_last: bool = False, **filters: Any
) -> dict[str, Any]:
    """`filters` are types by name. One of type `Id` is a player."""
    visit.caller.require("read reports")
    currency, currencies = await currency_asked(visit)
    chosen = days_asked(visit, only_last)
    narrowed = {name: visit.asked(name, kind) for name, kind in filters.items() if kind is not Id}
    return {
        "currency": currency,
        "currencies": currencies,
        "chosen": chosen,
        "days": chosen.or_latest(usually, today(visit)) if usually else chosen,
        "narrowed": narrowed | {n: await player_asked(visit, n) for n in filters.keys() - narrowed},
    }


HANDLERS = (daily, fees, exceptions)
