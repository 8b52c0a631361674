"""The rows that a commit writes. Each class is its table's columns, with the primary key first."""

from datetime import datetime
from typing import Annotated, Any, ClassVar

from msgspec import Struct

# The columns of `player_days` that are sums of money.
MOVEMENTS = (
    "deposits",
    "withdrawals",
    "won",
    "lost",
    "pot",
    "fees",
    "adjustments",
    "bonuses",
    "carried_over",
    "sent",
)
EVERYONE = ""
NO_GAME = ""

# A row's values, in the order of its columns.
Values = tuple[Any, ...]

# A log's record, which the store compresses.
Packed = Annotated[bytes, "packed"]
Hash = Annotated[bytes, "hash"]
# An array of words, joined by commas.
Words = Annotated[str | None, "words"]


class Head(Struct, gc=False):
    """The end of the journal's chain."""

    entry: int
    refusals: int
    hash: bytes
    recorded_at: datetime
    zone: str
    rebuild_count: int
    # While the ledger is in recovery: the last entry that was restored.
    last_restored: int | None = None

    @property
    def length(self) -> int:
        return self.entry + self.refusals


class Row(Struct, gc=False):
    table: ClassVar[str]
    # How many of the first fields are the primary key.
    key_width: ClassVar[int] = 1


class AppendRow(Row):
    table, key_width = "appends", 2
    table_id: str
    seq: int
    next_seq: int
    appended_at: datetime
    hash: Hash
    record: Packed


class SnapshotRow(Row):
    table, key_width = "snapshots", 2
    table_id: str
    next_seq: int
    state: bytes


class RoundRow(Row):
    table, key_width = "rounds", 3
    table_id: str
    round: int
    seq: int
    first_seq: int
    append_seq: int
    lowest_stack: int | None
    pot: int | None


class PotMoveRow(Row):
    table, key_width = "pot_moves", 2
    table_id: str
    seq: int
    move: bytes


class TableRow(Row):
    table = "tables"
    table_id: str
    game: str
    stake: int
    currency: str
    score_only: bool
    opened_by: str
    opened_at: datetime
    closed: bool


class EntryRow(Row):
    table = "entries"
    entry: int
    recorded_at: datetime
    round: int | None
    seq: int | None
    undoes: int | None
    ends: int | None
    key_id: int | None
    currency: str
    game: str | None
    table_id: str | None
    transfer_id: str | None
    batch_id: str | None
    flags: Words
    hash: Hash
    record: Packed
    # In the order of `TOTALS`.
    wallet: int
    stack: int
    pot: int
    fees: int
    cashier: int
    adjustments: int
    held: int
    promotions: int
    opening: int
    funds: int
    debt: int
    paid_out: int


class RefusalRow(Row):
    table = "refusals"
    number: int
    after_entry: int
    transfer_id: str
    hash: Hash
    record: Packed


class BalanceRow(Row):
    table, key_width = "balances", 3
    player: str
    currency: str
    entry: int
    wallet: int
    in_play: int
    held: int
    debt: int


class FundBalanceRow(Row):
    table, key_width = "fund_balances", 3
    fund: str
    currency: str
    entry: int
    balance: int
    is_issuer: bool


class PlayerRow(Row):
    table, key_width = "players", 2
    player: str
    currency: str
    entry: int


class PlayerWordRow(Row):
    table, key_width = "player_words", 2
    word: str
    player: str
    is_whole: bool
    entry: int
    others: str


def other_words(words: list[str], word: str) -> str:
    """Each has a space before it, by which a search knows the start of a word."""
    return "".join([f" {other}" for other in words if other != word])


class PlayerTransferRow(Row):
    table, key_width = "player_transfers", 3
    player: str
    currency: str
    entry: int


class AccountRow(Row):
    table, key_width = "accounts", 2
    player: str
    entry: int
    by_control: bool
    sets_status: bool
    state: bytes


class MovedAloneRow(Row):
    table, key_width = "moved_alone", 3
    posted_by: str
    currency: str
    entry: int
    amount: int


class PolicyRow(Row):
    table = "policies"
    entry: int
    policy: bytes


class PaymentRow(Row):
    table = "payments"
    entry: int
    id: str
    type: str
    player: str
    currency: str
    amount: int
    provider: str | None
    reference: str | None
    receipt: str | None
    at: datetime


class GiftRow(Row):
    table = "gifts"
    entry: int
    currency: str
    giver: str
    receiver: str
    amount: int


class ReviewRow(Row):
    table = "reviews"
    entry: int
    reviewed: int


class WaitingRow(Row):
    table = "waiting"
    entry: int
    status: str
    currency: str
    recorded_at: datetime


class CurrencyRow(Row):
    table = "currencies"
    currency: str
    decimals: int


class ClockCorrectionRow(Row):
    table = "clock_corrections"
    entry: int
    after_entry: int
    recorded_at: datetime


class ProvisionalRefusalRow(Row):
    table, key_width = "provisional_refusals", 2
    transfer_id: str
    posted_by: str
    record: bytes


class RecentBatchRow(Row):
    table = "recent_batches"
    length: int
    changes: bytes


class PlayRows(Struct, gc=False):
    appends: list[AppendRow] = []
    snapshots: list[SnapshotRow] = []
    rounds: list[RoundRow] = []
    pot_moves: list[PotMoveRow] = []
    # By key, because one statement may not touch a row twice.
    tables: dict[str, TableRow] = {}
    # The net to add for each table and player, or None if they have only sat down.
    table_players: dict[tuple[str, str], int | None] = {}
    # The hash that each table's chain must still end with, or None if it must not exist.
    chain_ends: dict[str, bytes | None] = {}

    @property
    def event_count(self) -> int:
        return sum([append.next_seq - append.seq for append in self.appends])

    def add(self, later: "PlayRows") -> None:
        self.appends += later.appends
        if later.chain_ends:
            self.chain_ends |= later.chain_ends
        if later.rounds or later.pot_moves or later.snapshots:
            self.snapshots += later.snapshots
            self.rounds += later.rounds
            self.pot_moves += later.pot_moves
        if later.tables or later.table_players:
            for row in later.tables.values():
                self.add_table(row)
            for key, net in later.table_players.items():
                self.add_player(key, net)

    def add_table(self, row: TableRow) -> None:
        """Once a table is open, only `closed` changes."""
        self.tables.setdefault(row.table_id, row).closed = row.closed

    def add_player(self, key: tuple[str, str], net: int | None) -> None:
        earlier = self.table_players.get(key)
        self.table_players[key] = earlier if net is None else (earlier or 0) + net


class MoneyRows(Struct, gc=False):
    entries: list[EntryRow] = []
    refusals: list[RefusalRow] = []
    balances: list[BalanceRow] = []
    fund_balances: list[FundBalanceRow] = []
    players: list[PlayerRow] = []
    player_words: list[PlayerWordRow] = []
    player_transfers: list[PlayerTransferRow] = []
    accounts: list[AccountRow] = []
    moved_alone: list[MovedAloneRow] = []
    policies: list[PolicyRow] = []
    payments: list[PaymentRow] = []
    gifts: list[GiftRow] = []
    reviews: list[ReviewRow] = []
    currencies: list[CurrencyRow] = []
    clock_corrections: list[ClockCorrectionRow] = []
    provisional_refusals: list[ProvisionalRefusalRow] = []
    # By entry: the new times of stored rows, after a clock correction.
    redated_payments: dict[int, datetime] = {}
    redated_waits: dict[int, datetime] = {}
    # The waits that begin here, by entry, and the stored ones that end.
    waiting: dict[int, WaitingRow] = {}
    ended_waits: list[int] = []
    recent_batches: list[RecentBatchRow] = []
