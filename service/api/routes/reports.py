"""Reports for finance."""

from service.api.operation import Call, operation
from service.api.spreadsheets import layouts
from service.api.spreadsheets.download import MEDIA_TYPES, download
from service.api.streaming import Streamed
from service.queries import balances
from service.queries.balances import TrialBalance, TrialBalanceQuery
from service.queries.paging import Page
from service.queries.reports import days as day_reports
from service.queries.reports import findings
from service.queries.reports.days import DailyQuery, DailyReport, FeesQuery, FeesReport
from service.queries.reports.findings import ExceptionsQuery, Finding


@operation(
    "GET", "/v1/reports/trial-balance", "read reports", reply=TrialBalance, other_media=MEDIA_TYPES
)
async def get_trial_balance(call: Call, query: TrialBalanceQuery) -> TrialBalance | Streamed:
    """The total of each account. Together they are always zero."""
    if query.format == "json":
        return await balances.trial_balance(call.database, query)
    sheet = layouts.trial_balance_sheet(call, query)
    return download(call, sheet, query.format, query.currency, query.as_of)


@operation("GET", "/v1/reports/daily", "read reports", reply=DailyReport, other_media=MEDIA_TYPES)
async def get_daily_report(call: Call, query: DailyQuery) -> DailyReport | Streamed:
    """Opening balances, movements and closing balances, by player and in total.

    For one `day`, or for the days `from` one up to another, taken together. With neither, today.
    """
    if query.format == "json":
        return await day_reports.daily(call.database, query)
    sheet = layouts.daily_sheet(call, query)
    return download(call, sheet, query.format, query.currency, query.day or query.from_, query.to)


@operation("GET", "/v1/reports/fees", "read reports", reply=FeesReport, other_media=MEDIA_TYPES)
async def get_fees_report(call: Call, query: FeesQuery) -> FeesReport | Streamed:
    """The house's fees by day, game and rate, net of corrections and reversals."""
    if query.format == "json":
        return await day_reports.fees(call.database, query)
    sheet = layouts.fees_sheet(call, query)
    return download(call, sheet, query.format, query.currency, query.day or query.from_, query.to)


@operation(
    "GET", "/v1/reports/exceptions", "read reports", reply=Page[Finding], other_media=MEDIA_TYPES
)
async def list_exceptions(call: Call, query: ExceptionsQuery) -> Page[Finding] | Streamed:
    """What finance should look at.

    Flagged entries in the journal's order, then the tables that are stale now.
    """
    if query.format == "json":
        return await findings.findings(call.database, query)
    sheet = layouts.exceptions_sheet(call, query)
    return download(call, sheet, query.format, query.currency, query.day or query.from_, query.to)


OPERATIONS = (get_trial_balance, get_daily_report, get_fees_report, list_exceptions)
