"""The journal, as callers see it."""

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct

from domain.ledger.accounts import Account
from domain.ledger.entries import Entry, Flag
from domain.ledger.money import Currency, Ordinal
from domain.ledger.postings import Posting
from domain.text import Id
from service.access.roles import Caller
from service.contract.replies import PostingView, posting_views
from service.projections.chain import GENESIS
from service.projections.records import decode_entry
from service.projections.rollups import MOVEMENT_OF
from service.queries.paging import Page, cursor_of, not_found, page
from service.queries.ranges import RangeQuery, sift
from service.queries.tables import GameName
from service.store import journal, reports
from service.store.connection import Connection, Database
from service.store.journal import EntryFilter, StoredEntry
from service.store.rows import MOVEMENTS

Bps = Annotated[int, Meta(ge=0, le=10_000)]
if TYPE_CHECKING:
    Movement = str
else:
    Movement = Annotated[Literal[MOVEMENTS], Meta(description="A column of the daily report.")]

# Movements and accounts whose entries the database can pick out, which saves sifting for them.
_ONLY_BY_TRANSFER = {"deposits", "withdrawals", "adjustments", "cashier"}
_ONLY_BY_ROUND = {"won", "lost"}


class EntriesQuery(RangeQuery, kw_only=True):
    currency: Currency | None = None
    table: Id | None = None
    transfer: Id | None = None
    player: Id | None = None
    movement: Movement | None = None
    account: Account | None = None
    game: GameName | None = None
    fee_bps: Annotated[Bps, Meta(description="Rounds settled at this rate.")] | None = None
    total: Annotated[bool, Meta(description="End a file with the total of `counted`.")] = False

    def takes(self, entry: Entry) -> bool:
        if self.game not in (None, entry.game) or self.fee_bps not in (None, entry.fee_bps):
            return False
        if self.player is None and self.movement is None and self.account is None:
            return True
        return any(map(self._matches, entry.postings))

    def counts(self, posting: Posting | PostingView) -> bool:
        """Whether a posting is in the total. With no `account`, that is the players' side."""
        return self._matches(posting) and (self.account or posting.player) is not None

    def _matches(self, posting: Posting | PostingView) -> bool:
        return (
            self.player in (None, posting.player)
            and self.account in (None, posting.account)
            and self.movement in (None, MOVEMENT_OF.get(posting.reason))
        )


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
    fee_bps: int | None = None
    transfer: str | None = None
    reason: str | None = None
    undoes: int | None = None
    flags: list[Flag] = []


class Checkpoint(Struct):
    entry: int
    hash: str


def entry_view(row: StoredEntry, caller: Caller) -> EntryView:
    return view_of(decode_entry(row.record), row.hash, sees_reasons(caller))


def view_of(entry: Entry, chain: bytes, with_reason: bool) -> EntryView:
    transfer = entry.transfer
    return EntryView(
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
        transfer.id if transfer else None,
        transfer.reason if transfer and with_reason else None,
        entry.undoes,
        entry.flags,
    )


def sees_reasons(caller: Caller) -> bool:
    return caller.may("read transfers' reasons")


async def entries(database: Database, caller: Caller, query: EntriesQuery) -> Page[EntryView]:
    last_seen, with_reason = query.position(Ordinal), sees_reasons(caller)
    after, through = await database.read(query.entry_range)
    if last_seen is not None and query.newest_first:
        through = min(through, last_seen - 1)
    elif last_seen is not None:
        after = max(after, last_seen)

    async def read(
        connection: Connection, after: int, through: int, limit: int, newest_first: bool
    ) -> list[StoredEntry]:
        if query.player and not (query.table or query.transfer):
            return await reports.entries_of_player(
                connection, query.player, query.currency, after, through, limit, newest_first
            )
        wanted = EntryFilter(
            after=after,
            through=through,
            currency=query.currency,
            game=query.game,
            table=query.table,
            transfer=query.transfer,
            only_transfers=not _ONLY_BY_TRANSFER.isdisjoint((query.movement, query.account)),
            first_round=1 if query.movement in _ONLY_BY_ROUND else None,
        )
        return await journal.entries(connection, wanted, limit, newest_first)

    def keep(row: StoredEntry) -> list[EntryView]:
        entry = decode_entry(row.record)
        return [view_of(entry, row.hash, with_reason)] if query.takes(entry) else []

    views, gave_up_at = await sift(database, query, after, through, read, keep)
    if gave_up_at is not None:
        return Page(views, cursor_of(gave_up_at))
    return page(views, query.limit, lambda view: view.entry)


async def entry(database: Database, caller: Caller, number: int) -> EntryView:
    row = await database.read(lambda connection: journal.entry(connection, number))
    if row is None:
        raise not_found(f"entry {number}", "check the number")
    return entry_view(row, caller)


async def undone_by(database: Database, numbers: Iterable[int | None]) -> dict[int, int]:
    """The reversals and corrections that took entries back. An entry's own view never changes."""
    wanted = {number for number in numbers if number}
    return await database.read(lambda connection: reports.undoings(connection, wanted))


async def checkpoint(database: Database) -> Checkpoint:
    last = await database.read(lambda c: journal.entries(c, EntryFilter(), 1, True))
    if not last:
        return Checkpoint(0, GENESIS.hex())
    return Checkpoint(last[0].entry, last[0].hash.hex())
