"""The journal's entries."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from domain.ledger.postings import Posting
from domain.ledger.transfers import Adjustment, Deposit, Transfer, Withdrawal

# Why finance should look at an entry.
Flag = Literal[
    "mismatch",
    "shortfall",
    "void",
    "stop_refereeing",
    "adjustment",
    "reversal",
    "correction",
    "custom_fees",
]


class Tally(Struct, array_like=True, gc=False):
    """What a round adds to one player's stats. `rounds` is 1, or -1 when it is taken back."""

    player: str
    rounds: int
    wins: int
    points: int
    net: int
    cuoc: list[str]
    faults: list[str]

    def taken_back(self, net: int) -> "Tally":
        return Tally(self.player, -1, -self.wins, -self.points, net, self.cuoc, self.faults)


class Entry(Struct, omit_defaults=True, gc=False):
    """One movement of money, made by a table's event or by a transfer."""

    entry: int
    recorded_at: datetime
    currency: str
    # The type of the event or transfer.
    type: str
    posted_by: str
    postings: list[Posting]
    # The event that made it, and the hash of the append which holds that event.
    table: str | None = None
    seq: int | None = None
    append: str | None = None
    transfer: Transfer | None = None
    # A reversal repeats `table` and these three from the settlement that it undoes.
    game: str | None = None
    round: int | None = None
    fee_bps: int | None = None
    tallies: list[Tally] = []
    undoes: int | None = None
    flags: list[Flag] = []


class RefusedTransfer(Struct, gc=False):
    """Kept so that a late retry gets the same answer, and cannot pay out."""

    recorded_at: datetime
    posted_by: str
    transfer: Transfer
    code: str
    detail: str
    field: str | None


def transfer_entry(
    transfer: Deposit | Withdrawal | Adjustment, recorded_at: datetime, posted_by: str
) -> Entry:
    """For the journal to number."""
    entry = Entry(0, recorded_at, transfer.currency, transfer.type, posted_by, transfer.postings())
    entry.transfer = transfer
    if isinstance(transfer, Adjustment):
        entry.flags = ["adjustment"]
    return entry
