"""A player's money in one currency, and the check that guards every debit."""

from msgspec import Struct

from domain.ledger.units import Units
from domain.refusal import Refusal


class Wallet(Struct, gc=False):
    balance: int = 0
    in_play: int = 0
    # Set aside for withdrawals that the bank has yet to pay.
    held: int = 0
    # How far below zero finance has let `balance` go. Money that comes in lowers it.
    debt: int = 0
    # No entry has posted to it yet.
    is_new: bool = True

    @property
    def total(self) -> int:
        return self.balance + self.in_play + self.held


def check_debit(player: str, balance: int, amount: int, units: Units, cure: str) -> None:
    if amount > max(balance, 0):
        raise Refusal(
            "insufficient_funds",
            f"{player}'s wallet holds {units.show(balance)}, but this needs "
            f"{units.show(amount)}; {cure}",
            values={
                "player": player,
                "currency": units.currency,
                "available": balance,
                "needed": amount,
            },
        )
