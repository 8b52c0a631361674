"""The journal's records."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from domain.ledger.command import OPERATOR
from domain.ledger.controls import Control, CorrectClock
from domain.ledger.postings import Posting, size_of
from domain.ledger.transfers import (
    MAX_TRANSFERS,
    Deposit,
    OpeningFile,
    Transfer,
    TransferBatch,
    Withdrawal,
)

Command = Transfer | OpeningFile | TransferBatch | Control | CorrectClock

# ISO 4217's code for no currency, which the entries of controls have.
NO_CURRENCY = "XXX"

# Why finance should look at an entry.
Flag = Literal[
    "mismatch",
    "shortfall",
    "void",
    "rescue",
    "stop_refereeing",
    "adjustment",
    "reversal",
    "correction",
    "custom_fees",
    "late_opening",
    "lookalike",
    "paid_while_frozen",
    "approval_changed",
    "clock_corrected",
    "recovered",
]

Waiting = Literal["pending", "awaiting_approval"]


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


class BatchPart(Struct, gc=False):
    """An entry's place in its batch, counting from 1."""

    batch: str
    place: Annotated[int, Meta(ge=1, le=MAX_TRANSFERS)]
    count: Annotated[int, Meta(ge=1, le=MAX_TRANSFERS)]


class Entry(Struct, omit_defaults=True, gc=False):
    """What a table's event, a transfer or a control did."""

    entry: int
    recorded_at: datetime
    currency: str
    # The type of the event or command.
    type: str
    posted_by: str
    postings: list[Posting]
    # The event that made it, and the hash of the append which holds that event.
    table: str | None = None
    seq: int | None = None
    append: str | None = None
    transfer: Transfer | OpeningFile | None = None
    # A reversal repeats `table` and these three from the settlement that it undoes.
    game: str | None = None
    round: int | None = None
    fee_bps: int | None = None
    tallies: list[Tally] = []
    undoes: int | None = None
    flags: list[Flag] = []
    # The id of the key named in `posted_by`.
    key: int | None = None
    control: Control | CorrectClock | None = None
    # A transfer that waits, and the waiting entry that a later one ends.
    waits: Waiting | None = None
    ends: int | None = None
    # For one that awaits approval: what it would have posted at the time.
    proposed: list[Posting] = []
    approved_by: str | None = None
    # For a confirm: the withdrawal as it was paid.
    withdrawal: Withdrawal | None = None
    # For an opening balance from a file: the id of the file's own transfer.
    file: str | None = None
    # What it takes from wallets also comes off the poster's allowances.
    uses_allowance: bool = False
    # For a transfer or a control: the edition of the rules that decided it.
    edition: int | None = None
    part: BatchPart | None = None
    # For a policy with funds: all the room's coins, which a replay could not tell from ISO's.
    coins: dict[str, int] | None = None

    @property
    def command(self) -> Command | None:
        return self.transfer or self.control

    @property
    def receipt(self) -> str | None:
        """The one that it credits. A deposit that waits with its batch has credited none."""
        deposit = self.transfer
        return deposit.receipt if type(deposit) is Deposit and not self.waits else None

    @property
    def batch(self) -> str | None:
        return self.part.batch if self.part else None

    @property
    def continues_batch(self) -> bool:
        return self.part is not None and self.part.place > 1

    @property
    def first_of_batch(self) -> int:
        """That entry's number, or else its own."""
        return self.entry - self.part.place + 1 if self.part else self.entry

    @property
    def is_mid_batch(self) -> bool:
        """More of its batch follows, so no balance or report may be as of this entry."""
        return self.part is not None and self.part.place < self.part.count

    @property
    def new_ids(self) -> list[str]:
        """The ids of which this is the first record. An approved transfer first had to wait."""
        command = self.transfer or self.control
        if command is None or (self.ends is not None and self.approved_by is not None):
            return []
        if self.part is None:
            return [command.id]
        own = [] if command.id == self.part.batch else [command.id]
        return own if self.continues_batch else [self.part.batch, *own]

    def numbers_under(self, command_id: str) -> range:
        """For the first record of an id: the entries that were made with it."""
        count = self.part.count if self.part and self.part.batch == command_id else 1
        return range(self.entry, self.entry + count)

    @property
    def size(self) -> int:
        if isinstance(self.transfer, OpeningFile):
            return self.transfer.amount
        return size_of(self.postings or self.proposed)

    @property
    def decided_by(self) -> int:
        """Its edition. The first two are not recorded, and the first recorded no keys either."""
        if self.edition is not None:
            return self.edition
        return 2 if self.key is not None or self.posted_by == OPERATOR.name else 1

    @property
    def counts_toward_approval(self) -> bool:
        """Whether it is money that one finance name moved alone. Edition 1 had no approvals."""
        if (
            self.transfer is None
            or not self.transfer.counts_toward_approval
            or self.decided_by == 1
        ):
            return False
        return not (self.waits or self.approved_by or self.file)


class RefusedCommand(Struct, omit_defaults=True, gc=False):
    """Kept so that a late retry gets the same answer, and cannot pay out."""

    recorded_at: datetime
    posted_by: str
    # The transfer or control.
    transfer: Command
    code: str
    detail: str
    field: str | None
    key: int | None = None
    values: dict[str, str | int] = {}
    # For a part of a refused batch.
    batch: str | None = None

    @property
    def new_ids(self) -> list[str]:
        return [self.transfer.id]

    @property
    def command(self) -> Command:
        return self.transfer
