"""The chart of accounts. Each account is declared here, and nowhere else."""

from typing import Literal, NamedTuple

Account = Literal[
    "wallet",
    "stack",
    "pot",
    "fees",
    "cashier",
    "adjustments",
    "held",
    "promotions",
    "opening",
    "funds",
]


class Terms(NamedTuple):
    owner: Literal["player", "table", "house"]
    # The other side of money that enters or leaves the room. Only these are freely negative.
    is_counterpart: bool = False
    # The part of a player's balance that it counts in.
    counts_in: Literal["wallet", "in_play", "held"] | None = None


ACCOUNTS: dict[Account, Terms] = {
    "wallet": Terms("player", counts_in="wallet"),
    "stack": Terms("player", counts_in="in_play"),
    "pot": Terms("table"),
    "fees": Terms("house"),
    "cashier": Terms("house", is_counterpart=True),
    "adjustments": Terms("house", is_counterpart=True),
    "held": Terms("player", counts_in="held"),
    "promotions": Terms("house", is_counterpart=True),
    "opening": Terms("house", is_counterpart=True),
    # All funds together. An issuer is a counterpart, and `funds.py` checks each fund by itself.
    "funds": Terms("house", is_counterpart=True),
}

# Two sums are kept beside the accounts' totals. `debt` is how far wallets are below zero, and
# `paid_out` is the fees that the house has taken, which is as far as `fees` may go below zero.
Total = Literal[Account, "debt", "paid_out"]
TOTALS: tuple[Total, ...] = (*ACCOUNTS, "debt", "paid_out")
Totals = dict[Total, int]


def no_totals() -> Totals:
    return dict.fromkeys(TOTALS, 0)


def owed(totals: Totals) -> int:
    """To players: wallets above zero, stacks, pots and held money."""
    net = sum(totals[account] for account, terms in ACCOUNTS.items() if terms.owner != "house")
    return net + totals["debt"]
