"""Who pays whom. Amounts are what each player gets (+) or pays (-), by rising seat number."""

from domain.chan.state import ChanTable
from domain.ledger.shares import share, share_equally
from domain.table.settle import capped, winnable

Amounts = dict[str, int]


def for_win(table: ChanTable, winner: str, each: int) -> tuple[Amounts, Amounts]:
    """What is due, and what is paid. Báo players pay for the whole table."""
    losers = [player for player in table.dealt if player != winner]
    each = _winnable(table, winner, each)
    whole = each * len(losers)
    owed = share_equally(whole, table.bao) if table.bao else dict.fromkeys(losers, each)
    most = _winnable(table, winner, whole)
    paid = {player: _affordable(table, player, min(owed[player], most)) for player in owed}
    # What they cannot pay falls back on the others, once, and never beyond their own loss.
    if others := [player for player in losers if player not in owed]:
        for player, amount in share_equally(whole - sum(paid.values()), others).items():
            paid[player] = _affordable(table, player, min(amount, each))
    return _towards(winner, owed), _towards(winner, paid)


def for_penalty(table: ChanTable, claimant: str, each: int) -> tuple[Amounts, Amounts]:
    """What is due, and what is paid. A claimant who cannot pay in full pays in proportion."""
    others = [player for player in table.dealt if player != claimant]
    owed = {player: amount for player in others if (amount := _winnable(table, player, each))}
    whole = sum(owed.values())
    paid = _affordable(table, claimant, whole)
    return {claimant: -whole} | owed, {claimant: -paid} | share(paid, owed)


def capped_wins(table: ChanTable, claimant: str, won: bool, each: int) -> Amounts:
    """The players whom `cap_wins` holds to less than one opponent would pay, and their stacks."""
    others = [player for player in table.dealt if player != claimant]
    if won and table.bao:
        each = max(share_equally(each * len(others), table.bao).values())
    return {
        player: most
        for player in ([claimant] if won else others)
        if (most := _winnable(table, player, each)) < each
    }


def _winnable(table: ChanTable, player: str, amount: int) -> int:
    return winnable(table, amount, table.seats[player].stack)


def _affordable(table: ChanTable, player: str, amount: int) -> int:
    return capped(table, amount, table.seats[player].stack)


def _towards(winner: str, payments: Amounts) -> Amounts:
    amounts = {winner: sum(payments.values())}
    for player, amount in payments.items():
        amounts[player] = -amount
    return amounts
