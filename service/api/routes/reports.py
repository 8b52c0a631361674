"""Reports for finance."""

from service.api.operation import Call, operation
from service.app import balances, exceptions, reports
from service.app.balances import BalanceQuery, TrialBalance
from service.app.exceptions import ExceptionsQuery, Finding
from service.app.paging import Page
from service.app.reports import DailyQuery, DailyReport, FeesQuery, FeesReport


@operation("GET", "/v1/reports/trial-balance", "read reports")
async def get_trial_balance(call: Call, query: BalanceQuery) -> TrialBalance:
    """The total of each account. Together they are always zero."""
    return await balances.trial_balance(call.ledger, query)


@operation("GET", "/v1/reports/daily", "read reports")
async def get_daily_report(call: Call, query: DailyQuery) -> DailyReport:
    """Opening balances, movements and closing balances, by player and in total."""
    return await reports.daily(call.ledger, query)


@operation("GET", "/v1/reports/fees", "read reports")
async def get_fees_report(call: Call, query: FeesQuery) -> FeesReport:
    """The house's fees by day, game and rate."""
    return await reports.fees(call.ledger, query)


@operation("GET", "/v1/reports/exceptions", "read reports")
async def list_exceptions(call: Call, query: ExceptionsQuery) -> Page[Finding]:
    """What finance should look at."""
    return await exceptions.exceptions(call.ledger, query)


OPERATIONS = (get_trial_balance, get_daily_report, get_fees_report, list_exceptions)
