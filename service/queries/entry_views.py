"""An entry as a caller sees it. Every list, download and feed of entries gets it from here."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from domain.ledger.controls import Control, CorrectClock
from domain.ledger.entries import NO_CURRENCY, Entry, Flag, Waiting
from domain.ledger.transfers import Cancel, Confirm, Payment
from service.access.roles import Caller
from service.contract.replies import PostingView, posting_views


class EntryView(Struct, omit_defaults=True, gc=False):
    """A dashboard key gets no reasons or providers' details, and of a control only its place."""

    entry: int
    recorded_at: datetime
    currency: Annotated[str, Meta(description="`XXX` is none, for a control.")]
    type: Annotated[str, Meta(description="Of the event, transfer or control that made it.")]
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
    flags: list[Flag] = []
    key: Annotated[int | None, Meta(description="The id of the key that posted it.")] = None
    approved_by: str | None = None
    waits: Annotated[Waiting | None, Meta(description="How it began. It may have ended.")] = None
    ends: Annotated[int | None, Meta(description="The entry whose wait this one ends.")] = None
    proposed: Annotated[list[PostingView], Meta(description="What awaits approval.")] = []
    provider: str | None = None
    reference: str | None = None
    at: Annotated[datetime | None, Meta(description="The provider's time.")] = None
    control: Control | CorrectClock | None = None
    batch: Annotated[str | None, Meta(description="The id of the batch that it is in.")] = None
    batch_place: Annotated[int | None, Meta(description="From 1 to `batch_size`.")] = None
    batch_size: int | None = None
    hidden: Annotated[bool, Meta(description="A control that this key may not see.")] = False


def sees_in_full(caller: Caller) -> bool:
    return caller.may("read accounts")


def view_of(entry: Entry, chain: bytes, in_full: bool) -> EntryView:
    if entry.control is not None and not in_full:
        place = (entry.entry, entry.recorded_at)
        return EntryView(*place, NO_CURRENCY, "control", "", [], chain.hex(), hidden=True)
    view = EntryView(
        entry.entry,
        entry.recorded_at,
        entry.currency,
        entry.type,
        entry.posted_by,
        posting_views(entry),
        chain.hex(),
        entry.table,
        entry.seq,
        entry.game,
        entry.round,
        entry.fee_bps,
        undoes=entry.undoes,
        flags=entry.flags,
        key=entry.key,
    )
    if entry.transfer is not None:
        view.transfer, view.waits = entry.transfer.id, entry.waits
        view.proposed = posting_views(entry, proposed=True)
    view.ends = entry.ends
    if part := entry.part:
        view.batch, view.batch_place, view.batch_size = part.batch, part.place, part.count
    if not in_full:
        # It would tell of a freeze.
        view.flags = [flag for flag in entry.flags if flag != "paid_while_frozen"]
    elif command := entry.command:
        view.reason, view.control = command.reason, entry.control
        view.approved_by = entry.approved_by
        if isinstance(payment := entry.withdrawal or command, Payment):
            view.provider, view.reference, view.at = payment.provider, payment.reference, payment.at
        elif isinstance(command, Confirm | Cancel):
            view.reference = command.reference
    return view
