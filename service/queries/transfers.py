"""What became of a transfer, and the transfers that wait."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct

from domain.ledger.books import Books
from domain.ledger.command import OPERATOR
from domain.ledger.context import Context
from domain.ledger.decide import approved
from domain.ledger.entries import Entry, RefusedCommand, Waiting
from domain.ledger.money import Currency, Ordinal
from domain.ledger.needs import Needs
from domain.ledger.transfers import Cancel, OpeningFile, Transfer
from domain.refusal import Refusal
from service.contract.replies import PostingView, posting_views
from service.projections.records import decode_entry
from service.queries.paging import Order, Page, PageQuery, not_found, page
from service.store.connection import Connection, Database, one_snapshot
from service.store.log import journal
from service.store.log.store import reading
from service.store.reads import waiting
from service.store.reads.waiting import WaitingFilter
from service.writing.prefetch import open_journal, prefetch

Status = Literal["posted", Waiting, "confirmed", "cancelled", "reversed", "refused", "rejected"]


class TransfersQuery(PageQuery, kw_only=True):
    status: Annotated[Waiting, Meta(description="By default, both.")] | None = None
    currency: Currency | None = None
    order: Order = "oldest_first"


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
    request: Annotated[Transfer | OpeningFile, Meta(description="As it was posted.")]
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


class Queue(Struct, gc=False):
    count: int = 0
    oldest: timedelta = timedelta(0)


async def transfer(database: Database, transfer_id: str) -> TransferView:
    books = await database.run(lambda connection: _books_of(connection, transfer_id))
    record = books.commands[transfer_id]
    if record is None or not isinstance(record.transfer, Transfer | OpeningFile):
        raise not_found(f"transfer {transfer_id}")
    if isinstance(record, RefusedCommand):
        view = _as_posted(record.transfer, record, "refused")
        view.refusal = Refused.of(record)
        return view
    view, ending = _of_entry(record), books.ended_by[record.entry]
    if ending is not None:
        _end_wait(view, ending)
    else:
        [view] = await database.run(lambda connection: _still_waiting(connection, [record]))
    if undone_by := books.undone_by[(ending or record).entry]:
        view.status, view.undone_by = "reversed", undone_by
    return view


async def transfers(database: Database, query: TransfersQuery) -> Page[TransferView]:
    """Those that wait."""
    last_seen, newest_first = query.position(Ordinal), query.order == "newest_first"
    wanted = WaitingFilter(status=query.status, currency=query.currency)
    if last_seen is not None and newest_first:
        wanted.through = last_seen - 1
    else:
        wanted.after = last_seen

    async def read(connection: Connection) -> list[TransferView]:
        found = await waiting.records(connection, wanted, query.limit + 1, newest_first)
        return await _still_waiting(connection, list(map(decode_entry, found)))

    return page(await database.run(read), query.limit, lambda view: view.entry)


async def queues(database: Database) -> dict[Waiting, Queue]:
    found = {status: Queue(n, age) for status, n, age in await database.run(waiting.queues)}
    return {status: found.get(status, Queue()) for status in get_args(Waiting)}


async def ended_by(database: Database, numbers: Iterable[int | None]) -> dict[int, int]:
    """For each of these entries whose wait has ended, the entry that ended it."""
    wanted = {number for number in numbers if number}
    return await database.run(lambda connection: waiting.endings(connection, wanted))


async def _books_of(connection: Connection, transfer_id: str) -> Books:
    def ask(needs: Needs) -> None:
        if first := needs.add_record(transfer_id):
            last = needs.books.ended_by.get(first.entry) or first
            needs.entries |= {first.entry, last.entry} - needs.books.entries.keys()

    return await _fetched(connection, ask)


async def _still_waiting(connection: Connection, entries: list[Entry]) -> list[TransferView]:
    """Each proposal is decided as its approval would be."""
    views = list(map(_of_entry, entries))
    proposals = [
        (entry, view)
        for entry, view in zip(entries, views, strict=True)
        if entry.waits == "awaiting_approval"
    ]

    def ask(needs: Needs) -> None:
        for _, view in proposals:
            needs.add_command(view.request, OPERATOR)

    if proposals:
        context = Context(await _fetched(connection, ask), OPERATOR, datetime.now(UTC))
        for entry, view in proposals:
            try:
                approved(entry, context)
            except Refusal as refusal:
                view.cannot_be_approved = Refused.of(refusal)
    return views


async def _fetched(connection: Connection, ask: Callable[[Needs], None]) -> Books:
    async with one_snapshot(connection):
        as_it_is = await open_journal(reading(connection), await journal.head(connection))
        await prefetch(reading(connection), as_it_is, datetime.now(UTC), ask)
    return as_it_is.books


def _as_posted(
    request: Transfer | OpeningFile, record: Entry | RefusedCommand, status: Status
) -> TransferView:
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


def _of_entry(entry: Entry) -> TransferView:
    assert entry.transfer is not None
    view = _as_posted(entry.transfer, entry, entry.waits or "posted")
    view.entry, view.currency, view.approved_by = entry.entry, entry.currency, entry.approved_by
    view.postings, view.proposed = posting_views(entry), posting_views(entry, proposed=True)
    return view


def _end_wait(view: TransferView, ending: Entry) -> None:
    view.ended_by = ending.entry
    if ending.withdrawal is not None:
        view.status, view.reference = "confirmed", ending.withdrawal.reference
    elif isinstance(ending.transfer, Cancel):
        view.status = "cancelled"
    elif ending.control is not None:
        view.status = "rejected"
    else:
        view.status, view.approved_by = "posted", ending.approved_by
        view.postings = posting_views(ending)
