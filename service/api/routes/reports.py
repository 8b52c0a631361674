"""Reports for finance."""

from litestar import get
from litestar.di import NamedDependency

from service.api.calls import Call, Requires
from service.api.spreadsheets import layouts
from service.api.spreadsheets.download import Download, download
from service.api.spreadsheets.sheet import Sheet
from service.queries import balances
from service.queries.balances import TrialBalance, TrialBalanceQuery
from service.queries.paging import Page
from service.queries.reports import days as day_reports
from service.queries.reports import findings
from service.queries.reports.days import DailyQuery, DailyReport, DayRange, FeesQuery, FeesReport
from service.queries.reports.findings import ExceptionsQuery, Finding
from service.queries.reports.general_ledger import GeneralLedger, general_ledger


@get("/v1/reports/trial-balance", guards=[Requires("read reports")])
async def get_trial_balance(
    call: NamedDependency[Call], params: NamedDependency[TrialBalanceQuery]
) -> TrialBalance | Download:
    """The total of each account. Together they are always zero."""
    if params.format == "json":
        return await balances.trial_balance(call.database, params)
    sheet = layouts.trial_balance_sheet(call, params)
    return download(call, sheet, params.format, params.currency, params.as_of)


@get("/v1/reports/general-ledger", guards=[Requires("read reports")])
async def get_general_ledger(
    call: NamedDependency[Call], params: NamedDependency[DayRange]
) -> GeneralLedger | Download:
    """Each account's opening balance, debits, credits and closing balance.

    For one `day`, or for the days `from` one up to another. With neither, for all time.
    """
    if params.format == "json":
        return await general_ledger(call.database, params)
    return _download_days(call, layouts.general_ledger_sheet(call, params), params)


@get("/v1/reports/daily", guards=[Requires("read reports")])
async def get_daily_report(
    call: NamedDependency[Call], params: NamedDependency[DailyQuery]
) -> DailyReport | Download:
    """Opening balances, movements and closing balances, by player and in total.

    For one `day`, or for the days `from` one up to another, taken together. With neither, today.
    """
    if params.format == "json":
        return await day_reports.daily(call.database, params)
    return _download_days(call, layouts.daily_sheet(call, params), params)


@get("/v1/reports/fees", guards=[Requires("read reports")])
async def get_fees_report(
    call: NamedDependency[Call], params: NamedDependency[FeesQuery]
) -> FeesReport | Download:
    """The house's fees by day, game and rate, net of corrections and reversals."""
    if params.format == "json":
        return await day_reports.fees(call.database, params)
    return _download_days(call, layouts.fees_sheet(call, params), params)


@get("/v1/reports/exceptions", guards=[Requires("read reports")])
async def list_exceptions(
    call: NamedDependency[Call], params: NamedDependency[ExceptionsQuery]
) -> Page[Finding] | Download:
    """What finance should look at.

    Flagged entries and stale withdrawals in the journal's order, then the tables stale now.
    """
    if params.format == "json":
        return await findings.findings(call.database, params)
    return _download_days(call, layouts.exceptions_sheet(call, params), params)


def _download_days(
    call: Call, sheet: Sheet, query: DayRange | DailyQuery | FeesQuery | ExceptionsQuery
) -> Download:
    first = query.day or query.from_
    return download(call, sheet, query.format, query.currency, first, to=query.to)


HANDLERS = (
    get_trial_balance,
    get_general_ledger,
    get_daily_report,
    get_fees_report,
    list_exceptions,
)
