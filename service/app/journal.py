"""The journal, as callers see it."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from domain.ledger.entries import Entry, Flag
from domain.ledger.money import Currency, Holding, Ordinal
from domain.ledger.postings import Account, Reason, Undoing
from domain.text import Id
from service.app.ledger import Ledger
from service.app.paging import Moment, Order, Page, PageQuery, not_found, page
from service.app.roles import Caller
from service.fold.chain import GENESIS
from service.fold.records import decode_entry
from service.store import journal
from service.store.connections import Connection, Record
from service.store.journal import EntryFilter


class RangeQuery(PageQuery, kw_only=True):
    from_: Annotated[Moment, Meta(description="Inclusive. A day means its start.")] | None = None
    to: Annotated[Moment, Meta(description="Exclusive. A day means its start.")] | None = None
    order: Order = "oldest_first"

    async def entry_range(self, connection: Connection) -> tuple[int, int]:
        """The range is the entries after the first number, through the second."""
        after = await journal.entry_before(connection, self.from_) if self.from_ else 0
        if self.to is None:
            return after, (await journal.head(connection)).entry
        return after, max(after, await journal.entry_before(connection, self.to))


class EntriesQuery(RangeQuery, kw_only=True):
    after: Annotated[Holding, Meta(description="Resume after this entry.")] = 0
    currency: Currency | None = None
    table: Id | None = None
    transfer: Id | None = None


class PostingView(Struct, omit_defaults=True, gc=False):
    account: Account
    amount: int
    reason: Reason
    player: str | None = None
    table: str | None = None
    cause: str | None = None
    undoing: Undoing | None = None


class EntryView(Struct, omit_defaults=True, gc=False):
    entry: int
    recorded_at: datetime
    currency: str
    type: Annotated[str, Meta(description="The type of the event or transfer that made it.")]
    posted_by: str
    postings: list[PostingView]
    hash: str
    table: str | None = None
    seq: int | None = None
    game: str | None = None
    round: int | None = None
    transfer: str | None = None
    reason: str | None = None
    undoes: int | None = None
    flags: list[Flag] = []


class Checkpoint(Struct):
    entry: int
    hash: str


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


def entry_view(row: Record, caller: Caller) -> EntryView:
    entry = decode_entry(row["record"])
    transfer = entry.transfer
    return EntryView(
        entry.entry,
        entry.recorded_at,
        entry.currency,
        entry.type,
        entry.posted_by,
        posting_views(entry),
        row["hash"].hex(),
        entry.table,
        entry.seq,
        entry.game,
        entry.round,
        transfer.id if transfer else None,
        transfer.reason if transfer and caller.may("read transfers' reasons") else None,
        entry.undoes,
        entry.flags,
    )


async def entries(ledger: Ledger, caller: Caller, query: EntriesQuery) -> Page[EntryView]:
    last_seen, newest_first = query.position(Ordinal), query.order == "newest_first"

    async def read(connection: Connection) -> list[Record]:
        after, through = await query.entry_range(connection)
        if last_seen is not None and newest_first:
            through = min(through, last_seen - 1)
        elif last_seen is not None:
            after = max(after, last_seen)
        wanted = EntryFilter(
            after=max(after, query.after),
            through=through,
            currency=query.currency,
            table=query.table,
            transfer=query.transfer,
        )
        return await journal.entries(connection, wanted, query.limit + 1, newest_first)

    views = [entry_view(row, caller) for row in await ledger.database.read(read)]
    return page(views, query.limit, lambda view: view.entry)


async def entry(ledger: Ledger, caller: Caller, number: int) -> EntryView:
    row = await ledger.database.read(lambda connection: journal.entry(connection, number))
    if row is None:
        raise not_found(f"entry {number}", "check the number")
    return entry_view(row, caller)


async def undone_by(ledger: Ledger, number: int) -> int | None:
    """The reversal or correction that took an entry back. An entry's own view never changes."""
    return await ledger.database.read(lambda connection: journal.undone_by(connection, number))


async def checkpoint(ledger: Ledger) -> Checkpoint:
    last = await ledger.database.read(lambda c: journal.entries(c, EntryFilter(), 1, True))
    if not last:
        return Checkpoint(0, GENESIS.hex())
    return Checkpoint(last[0]["entry"], last[0]["hash"].hex())
