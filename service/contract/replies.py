"""What a write answers."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Literal, get_type_hints

from msgspec import Meta, Struct

from domain.games import GAMES
from domain.ledger.accounts import Account
from domain.ledger.entries import NO_CURRENCY, Entry, Waiting
from domain.ledger.postings import Reason, Undoing
from domain.table.live import Live
from domain.table.ruling import Result

if TYPE_CHECKING:
    LiveView = Live
else:
    _TYPES = dict.fromkeys(get_type_hints(game.live)["return"] for game in GAMES.values())
    # A game's own fields are optional, so its type also describes a game that adds none.
    LiveView = reduce(or_, [kind for kind in _TYPES if kind is not Live] or [Live])


class PostingView(Struct, omit_defaults=True, gc=False):
    account: Account
    amount: int
    reason: Reason
    player: str | None = None
    table: str | None = None
    cause: str | None = None
    undoing: Undoing | None = None
    fund: str | None = None


def posting_views(entry: Entry, *, proposed: bool = False) -> list[PostingView]:
    return [
        PostingView(
            p.account,
            p.amount,
            p.reason,
            p.player,
            entry.table if p.account in ("stack", "pot") else None,
            p.cause,
            p.undoing,
            p.fund,
        )
        for p in (entry.proposed if proposed else entry.postings)
    ]


class TableReply(Struct, omit_defaults=True, gc=False):
    """The table as it stands after the request's last event."""

    table: str
    next_seq: int
    duplicates: int
    pot: int
    stacks: dict[str, int]
    bao: list[str]
    rounds: list[Result]
    entries: Annotated[list[int], Meta(description="The journal entries that the events made.")]
    live: Annotated[LiveView | None, Meta(description="For the table's host, if asked for.")] = None


class TransferReply(Struct, omit_defaults=True, gc=False):
    """What a transfer or a control did."""

    id: str
    entry: int
    duplicate: bool
    currency: str
    postings: list[PostingView]
    status: Literal["posted", Waiting]
    proposed: Annotated[
        list[PostingView], Meta(description="What an approval will post, exactly.")
    ] = []
    parts: Annotated[
        list["TransferReply"],
        Meta(description="For the reversal of a batch: each entry. Its currency may be `XXX`."),
    ] = []
    refused: Annotated[
        list[str],
        Meta(description="For the approval of an opening file: the rows refused so far, and why."),
    ] = []


def batch_reply(command_id: str, entries: list[Entry], is_duplicate: bool) -> TransferReply:
    """Postings name no currency, so those of several are listed only under their parts."""
    parts = [transfer_reply(e.transfer.id, e, is_duplicate) for e in entries if e.transfer]
    first = parts[0]
    whole = TransferReply(command_id, first.entry, is_duplicate, NO_CURRENCY, [], first.status)
    whole.parts = parts
    if all(part.currency == first.currency for part in parts):
        whole.currency = first.currency
        whole.postings = [posting for part in parts for posting in part.postings]
        whole.proposed = [posting for part in parts for posting in part.proposed]
    return whole


def transfer_reply(command_id: str, entry: Entry, is_duplicate: bool) -> TransferReply:
    postings, status = posting_views(entry), entry.waits or "posted"
    proposed = posting_views(entry, proposed=True) if entry.proposed else []
    return TransferReply(
        command_id, entry.entry, is_duplicate, entry.currency, postings, status, proposed
    )
