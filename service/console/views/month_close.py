"""Closing a month: the general ledger, everyone's balance, and the checkpoint that seals both."""

from datetime import date
from typing import Any

from litestar import Response, get

from domain.refusal import Refusal
from service.console.pages import HEADERS, HtmlResponse
from service.console.views.downloads import download_asked
from service.console.views.filters import Days, today
from service.console.views.players import balances_by_name
from service.console.views.reports import scope_of
from service.console.visits import Visit
from service.queries import balances, journal
from service.queries.balances import BalanceQuery, BalancesQuery
from service.queries.journal import Checkpoint
from service.queries.ranges import ONE_DAY, on_the_calendar
from service.queries.reports.days import DayRange
from service.queries.reports.general_ledger import general_ledger


@get("/reports/general-ledger")
async def ledger(visit: Visit) -> HtmlResponse:
    scope, now = await scope_of(visit), today(visit)
    last = scope["days"].last or max(now, scope["days"].first or now)
    scope["days"] = days = Days(scope["days"].first or last.replace(day=1), last)
    wanted: dict[str, Any] = {"currency": scope["currency"], **days.dates()}
    if file := download_asked(visit, "/v1/reports/general-ledger", **wanted):
        return file
    month_end = now.replace(day=1) - ONE_DAY
    return visit.page(
        "reports/general_ledger.html",
        report=await general_ledger(visit.database, DayRange(**wanted)),
        checkpoint=await _checkpoint(visit, last),
        last_month=Days(month_end.replace(day=1), month_end),
        **scope,
    )


@get("/reports/balances")
async def closing_balances(visit: Visit) -> HtmlResponse:
    scope = await scope_of(visit, usually=1, only_last=True)
    currency, end = scope["currency"], scope["days"].last_moment(visit.ledger.zone)
    if file := download_asked(visit, "/v1/balances", currency=currency, as_of=end.isoformat()):
        return file
    shown = await balances_by_name(visit, BalancesQuery(currency=currency, as_of=end))
    books = await balances.trial_balance(visit.database, BalanceQuery(currency=currency, as_of=end))
    return visit.page("reports/balances.html", books=books, **shown, **scope)


@get("/checkpoint")
async def checkpoint_file(visit: Visit) -> Response[Checkpoint]:
    visit.caller.require("read reports")
    last = on_the_calendar(visit.needs("last", date))
    if (checkpoint := await _checkpoint(visit, last)) is None:
        raise Refusal("invalid_request", f"{last} has not ended; ask again when it has")
    attachment = {"Content-Disposition": f'attachment; filename="checkpoint-{last}.json"'}
    return Response(checkpoint, headers=HEADERS | attachment)


async def _checkpoint(visit: Visit, last: date) -> Checkpoint | None:
    """None until the day is over, since it would not seal all of it."""
    if last >= today(visit):
        return None
    return await journal.checkpoint(visit.database, Days(None, last).last_moment(visit.ledger.zone))


HANDLERS = (ledger, closing_balances, checkpoint_file)
