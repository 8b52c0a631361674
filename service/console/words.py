"""What the pages call the ledger's codes: `{{ code | word("account") }}`."""

from service.console.games import VIEWS
from service.console.languages import N_

_SHARED = {
    "account": {
        "wallet": N_("Wallet"),
        "stack": N_("Stack"),
        "pot": N_("Pot"),
        "fees": N_("Fees"),
        "cashier": N_("Cashier"),
        "adjustments": N_("Adjustments"),
    },
    "reason": {
        "deposit": N_("Deposit"),
        "withdrawal": N_("Withdrawal"),
        "adjustment": N_("Adjustment"),
        "buy_in": N_("Buy-in"),
        "top_up": N_("Top-up"),
        "cash_out": N_("Cash-out"),
        "kick": N_("Kicked"),
        "win": N_("Won"),
        "loss": N_("Lost"),
        "fee": N_("Fee"),
        "pot_in": N_("Into the pot"),
        "pot_refund": N_("Pot refunded"),
        "pot_award": N_("Pot won"),
        "pot_return": N_("Pot returned"),
    },
    # The event or transfer that made an entry.
    "type": {
        "deposit": N_("Deposit"),
        "withdrawal": N_("Withdrawal"),
        "adjustment": N_("Adjustment"),
        "reversal": N_("Reversal"),
        "open": N_("Table opened"),
        "join": N_("Buy-in"),
        "top_up": N_("Top-up"),
        "leave": N_("Cash-out"),
        "close": N_("Table closed"),
        "deal": N_("Deal"),
        "void": N_("Void"),
    },
    "movement": {
        "deposits": N_("Deposits"),
        "withdrawals": N_("Withdrawals"),
        "won": N_("Won"),
        "lost": N_("Lost"),
        "pot": N_("Pot"),
        "fees": N_("Fees"),
        "adjustments": N_("Adjustments"),
    },
    "flag": {
        "mismatch": N_("Mismatch"),
        "shortfall": N_("Shortfall"),
        "void": N_("Void"),
        "stop_refereeing": N_("Refereeing stopped"),
        "adjustment": N_("Adjustment"),
        "reversal": N_("Reversal"),
        "correction": N_("Correction"),
        "custom_fees": N_("Custom fees"),
        "stale_table": N_("Stale table"),
    },
    "phase": {"dealt": N_("In play")},
    "status": {"open": N_("Open"), "stale": N_("Stale table"), "closed": N_("Closed")},
    "rule": {
        "fees": N_("Fees"),
        "fee_on_pot": N_("Fee on the pot"),
        "cap_wins": N_("Wins are limited to the winner's stack"),
        "kick_multiple": N_("Kicked below this many stakes"),
    },
}

WORDS: dict[str, dict[str, str]] = {}
for _words in (_SHARED, *(view.WORDS for view in VIEWS.values())):
    for _kind, _by_code in _words.items():
        WORDS.setdefault(_kind, {}).update(_by_code)
