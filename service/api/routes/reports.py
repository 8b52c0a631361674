"""Reports for finance."""

from service.api.operation import Call, operation
from service.app import balances
from service.app.balances import BalanceQuery, TrialBalance


@operation("GET", "/v1/reports/trial-balance", "read reports")
async def get_trial_balance(call: Call, query: BalanceQuery) -> TrialBalance:
    """The total of each account. Together they are always zero."""
    return await balances.trial_balance(call.ledger, query)


OPERATIONS = (get_trial_balance,)
