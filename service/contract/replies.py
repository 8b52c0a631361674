"""What a write answers."""

from msgspec import Struct

from domain.ledger.entries import Entry
from domain.ledger.postings import Account, Reason, Undoing
from domain.table.ruling import Result


class PostingView(Struct, omit_defaults=True, gc=False):
    account: Account
    amount: int
    reason: Reason
    player: str | None = None
    table: str | None = None
    cause: str | None = None
    undoing: Undoing | None = None


def posting_views(entry: Entry) -> list[PostingView]:
    return [
        PostingView(
            p.account,
            p.amount,
            p.reason,
            p.player,
            entry.table if p.account in ("stack", "pot") else None,
            p.cause,
            p.undoing,
        )
        for p in entry.postings
    ]


class TableReply(Struct, gc=False):
    """The table as it stands after the request's last event."""

    table: str
    next_seq: int
    duplicates: int
    pot: int
    stacks: dict[str, int]
    bao: list[str]
    rounds: list[Result]


class TransferReply(Struct, gc=False):
    id: str
    entry: int
    duplicate: bool
    currency: str
    postings: list[PostingView]
