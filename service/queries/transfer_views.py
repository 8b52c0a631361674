"""A transfer or a batch as callers see it, with what became of it."""

from collections import Counter
from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from domain.ledger.batches import command_of, entries_under
from domain.ledger.books import Books
from domain.ledger.command import OPERATOR
from domain.ledger.context import Context
from domain.ledger.decide import approved
from domain.ledger.entries import Entry, RefusedCommand, Waiting
from domain.ledger.transfers import Cancel, OpeningFile, Transfer, TransferBatch
from domain.refusal import Refusal
from service.contract.replies import PostingView, posting_views

Request = Transfer | OpeningFile | TransferBatch
Status = Literal["posted", Waiting, "confirmed", "cancelled", "reversed", "refused", "rejected"]


class Refused(Struct, gc=False):
    code: str
    detail: str
    field: str | None
    values: Annotated[dict[str, str | int], Meta(description="The names and figures in `detail`.")]

    @classmethod
    def of(cls, no: Refusal | RefusedCommand) -> "Refused":
        return cls(no.code, no.detail, no.field, no.values)


class TransferView(Struct, kw_only=True, gc=False):
    id: str
    type: str
    status: Status
    recorded_at: datetime
    posted_by: str
    key: int | None
    player: str | None
    amount: int | None
    currency: str | None
    reason: str | None
    provider: str | None
    reference: Annotated[str | None, Meta(description="Its confirm's, if that gave one.")]
    request: Annotated[Request, Meta(description="As it was posted.")]
    entry: Annotated[int | None, Meta(description="Its first entry, unless refused.")] = None
    postings: Annotated[list[PostingView], Meta(description="As a retry would get them.")] = []
    proposed: Annotated[list[PostingView], Meta(description="What approval was asked for.")] = []
    ended_by: Annotated[int | None, Meta(description="The entry that ended its wait.")] = None
    approved_by: str | None = None
    undone_by: Annotated[int | None, Meta(description="The entry that reversed it.")] = None
    refusal: Refused | None = None
    cannot_be_approved: Annotated[
        Refused | None, Meta(description="If it awaits approval: why that would be refused now.")
    ] = None
    batch: Annotated[str | None, Meta(description="The batch that it is a part of.")] = None
    parts: Annotated[
        list["TransferView"], Meta(description="Of a batch, or of the reversal of one.")
    ] = []
    totals: Annotated[dict[str, int], Meta(description="What its parts move, by currency.")] = {}


def view_of(transfer_id: str, books: Books, now: datetime) -> TransferView | None:
    """The books have what `Needs.add_outcome` asks for."""
    record = books.commands[transfer_id]
    if record is None or not isinstance(record.transfer, Request):
        return None
    if isinstance(record, RefusedCommand):
        view = _as_posted(record.transfer, record, "refused")
        view.refusal, view.batch = Refused.of(record), record.batch
        return view
    entries = entries_under(transfer_id, record, books)
    is_batch = record.batch == transfer_id
    view = _of_batch(entries, books) if is_batch else _of_entry(record, books)
    if view.status == "awaiting_approval" and view.batch is None:
        try:
            approved(entries, Context(books, OPERATOR, now))
        except Refusal as refusal:
            view.cannot_be_approved = Refused.of(refusal)
    return view


def _as_posted(request: Request, record: Entry | RefusedCommand, status: Status) -> TransferView:
    # A confirm names only its withdrawal, and its entry has the rest.
    paid = getattr(record, "withdrawal", None) or request
    names = ("player", "amount", "currency", "provider", "reference")
    fields: dict[str, Any] = {name: getattr(paid, name, None) for name in names}
    return TransferView(
        id=request.id,
        type=request.type,
        status=status,
        recorded_at=record.recorded_at,
        posted_by=record.posted_by,
        key=record.key,
        reason=request.reason,
        request=request,
        **fields,
    )


def _of_batch(entries: list[Entry], books: Books) -> TransferView:
    """Its parts share their fate, so the first tells it."""
    request, parts = command_of(entries), [_of_entry(entry, books) for entry in entries]
    assert isinstance(request, Request)
    totals: Counter[str] = Counter()
    for entry in entries:
        totals[entry.currency] += entry.size
    first = parts[0]
    view = replace(
        _as_posted(request, entries[0], first.status),
        **{
            name: getattr(first, name) for name in ("entry", "ended_by", "approved_by", "undone_by")
        },
        parts=parts,
        totals=dict(totals),
    )
    if len(totals) == 1:
        [(view.currency, view.amount)] = totals.items()
    return view


def _of_entry(entry: Entry, books: Books) -> TransferView:
    assert entry.transfer is not None
    view = _as_posted(entry.transfer, entry, entry.waits or "posted")
    view.entry, view.currency, view.approved_by = entry.entry, entry.currency, entry.approved_by
    view.postings, view.proposed = posting_views(entry), posting_views(entry, proposed=True)
    view.batch = entry.batch
    # A rejection ends only the first entry of a batch.
    ending = books.ended_by[entry.entry] or books.ended_by[entry.first_of_batch]
    if ending is not None:
        _end_wait(view, ending)
    if undone_by := books.undone_by[(ending or entry).entry]:
        view.status, view.undone_by = "reversed", undone_by
    return view


def _end_wait(view: TransferView, ending: Entry) -> None:
    view.ended_by, view.status = ending.entry, outcome_of(ending)
    if ending.withdrawal is not None:
        view.reference = ending.withdrawal.reference
    elif view.status == "posted":
        view.approved_by, view.postings = ending.approved_by, posting_views(ending)


def outcome_of(ending: Entry) -> Status:
    if ending.withdrawal is not None:
        return "confirmed"
    if isinstance(ending.transfer, Cancel):
        return "cancelled"
    return "posted" if ending.control is None else "rejected"
