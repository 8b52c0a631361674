"""What the ledger answers. An object whose fields vary, as by game, is a dict.

Generated from the OpenAPI document by `make types`. Do not edit.
"""

from typing import Any

from msgspec import Struct


class TableReply(Struct, kw_only=True):
    """The table as it stands after the request's last event."""

    table: str
    next_seq: int
    duplicates: int
    pot: int
    stacks: dict[str, int]
    bao: list[str]
    rounds: list[dict[str, Any]]


class PostingView(Struct, kw_only=True):
    account: str
    amount: int
    reason: str
    player: str | None = None
    table: str | None = None
    cause: str | None = None
    undoing: str | None = None


class TransferReply(Struct, kw_only=True):
    id: str
    entry: int
    duplicate: bool
    currency: str
    postings: list[PostingView]


class Balance(Struct, kw_only=True):
    player: str
    currency: str
    wallet: int
    in_play: int
    total: int
    entry: int


class EntryView(Struct, kw_only=True):
    entry: int
    recorded_at: str
    currency: str
    type: str
    posted_by: str
    postings: list[PostingView]
    hash: str
    table: str | None = None
    seq: int | None = None
    game: str | None = None
    round: int | None = None
    fee_bps: int | None = None
    transfer: str | None = None
    reason: str | None = None
    undoes: int | None = None
    flags: list[str] = []


class TableSummary(Struct, kw_only=True):
    table: str
    game: str
    stake: int
    currency: str
    score_only: bool
    status: str
    next_seq: int
    opened_by: str
    opened_at: str
    last_event_at: str


class SeatView(Struct, kw_only=True):
    seat: int
    player: str
    stack: int
    in_round: bool
    leaving: bool


class TableView(Struct, kw_only=True):
    table: str
    game: str
    stake: int
    currency: str
    score_only: bool
    status: str
    next_seq: int
    opened_by: str
    opened_at: str
    rules: dict[str, Any]
    fee_bps: int
    seats: list[SeatView]
    stacks: dict[str, int]
    pot: int
    standings: dict[str, int]
    rounds: int
    phase: str | None
    bao: list[str]
