"""Who pays whom. Amounts are what each player gets (+) or pays (-), by rising seat number."""

from domain.chan.state import ChanTable
from domain.ledger.shares import share_equally
from domain.table.settle import capped

Amounts = dict[str, int]


def for_win(table: ChanTable, winner: str, each: int) -> tuple[Amounts, Amounts]:
    """What is due, and what is paid. Báo players pay for the whole table."""
    losers = [player for player in table.dealt if player != winner]
    whole = each * len(losers)
    owed = share_equally(whole, table.bao) if table.bao else dict.fromkeys(losers, each)
    paid = {player: _affordable(table, player, amount) for player, amount in owed.items()}
    # What they cannot pay falls back on the others, once, and never beyond their own loss.
    if others := [player for player in losers if player not in owed]:
        for player, amount in share_equally(whole - sum(paid.values()), others).items():
            paid[player] = _affordable(table, player, min(amount, each))
    return _towards(winner, owed), _towards(winner, paid)


def for_penalty(table: ChanTable, claimant: str, each: int) -> tuple[Amounts, Amounts]:
    """What is due, and what is paid. A claimant who cannot pay in full pays equal shares."""
    others = [player for player in table.dealt if player != claimant]
    whole = each * len(others)
    paid = _affordable(table, claimant, whole)
    return (
        {claimant: -whole} | dict.fromkeys(others, each),
        {claimant: -paid} | share_equally(paid, others),
    )


def _affordable(table: ChanTable, player: str, amount: int) -> int:
    return capped(table, amount, table.seats[player].stack)


def _towards(winner: str, payments: Amounts) -> Amounts:
    amounts = {winner: sum(payments.values())}
    for player, amount in payments.items():
        amounts[player] = -amount
    return amounts
