"""Who pays whom. Amounts are what each player gets (+) or pays (-), by rising seat number."""

from typing import cast

from msgspec import Struct

from domain.chan.rulings import ChanResult, ChanRuling, ChanWorking
from domain.chan.state import ChanTable, Round
from domain.ledger.shares import share, share_equally
from domain.table.reasons import Reason, affordable, as_settled, if_they_fit
from domain.table.settle import winnable

Amounts = dict[str, int]


class Owing(Struct, gc=False):
    due: Amounts = {}
    paid: Amounts = {}
    reasons: list[Reason] = []


def owing(table: ChanTable, claimant: str | None, won: bool, points: int) -> Owing:
    if claimant is None or not (won or points):
        return Owing()
    return (_for_win if won else _for_penalty)(table, claimant, points * table.stake)


def _for_win(table: ChanTable, winner: str, each: int) -> Owing:
    """Báo players pay for the whole table."""
    losers = [player for player in table.dealt if player != winner]
    each = _winnable(table, winner, each)
    whole = each * len(losers)
    owed = share_equally(whole, table.bao) if table.bao else dict.fromkeys(losers, each)
    reasons = [Reason("bao", player, each, owed[player]) for player in table.bao]
    most, paid = _winnable(table, winner, whole), {}
    for player, amount in owed.items():
        if most < amount:
            reasons.append(Reason("cap_wins", player, amount, most))
        paid[player] = _affordable(table, player, min(amount, most), reasons)
    # What they cannot pay falls back on the others, once, and never beyond their own loss.
    if others := [player for player in losers if player not in owed]:
        for player, amount in share_equally(whole - sum(paid.values()), others).items():
            if amount := min(amount, each):
                reasons.append(Reason("falls_back", player, 0, amount))
            paid[player] = _affordable(table, player, amount, reasons)
    return Owing(_towards(winner, owed), _towards(winner, paid), reasons)


def _for_penalty(table: ChanTable, claimant: str, each: int) -> Owing:
    """A claimant who cannot pay in full pays in proportion."""
    others = [player for player in table.dealt if player != claimant]
    owed = {player: amount for player in others if (amount := _winnable(table, player, each))}
    whole, reasons = sum(owed.values()), list[Reason]()
    paid = _affordable(table, claimant, whole, reasons)
    return Owing({claimant: -whole} | owed, {claimant: -paid} | share(paid, owed), reasons)


def reasons_for(empty: ChanTable, ruling: ChanRuling) -> list[Reason]:
    """`empty` has the terms of the table that made this ruling."""
    result, working = cast(ChanResult, ruling.result), cast(ChanWorking, ruling.working)
    table = as_settled(empty, ruling)
    table.round = Round(None)
    for fault in working.faults:
        table.round.note(fault)
    again = owing(table, result.claimant, result.outcome == "win", result.points)
    return if_they_fit(again.reasons, again.paid, ruling)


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


def _affordable(table: ChanTable, player: str, amount: int, reasons: list[Reason]) -> int:
    return affordable(table, player, amount, table.seats[player].stack, reasons)


def _towards(winner: str, payments: Amounts) -> Amounts:
    amounts = {winner: sum(payments.values())}
    for player, amount in payments.items():
        amounts[player] = -amount
    return amounts
