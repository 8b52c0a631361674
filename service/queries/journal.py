"""The journal, as callers see it."""

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct

from domain.ledger.accounts import Account
from domain.ledger.entries import Entry
from domain.ledger.money import Currency, Ordinal
from domain.ledger.postings import Posting
from domain.text import Id
from service.access.roles import Caller
from service.contract.replies import PostingView
from service.projections.background.posting_groups import side_of
from service.projections.background.rollups import MOVEMENT_OF
from service.projections.chain import GENESIS
from service.projections.records import decode_entry
from service.queries.balances import entry_at
from service.queries.entry_search import first_found
from service.queries.entry_views import EntryView as EntryView
from service.queries.entry_views import sees_in_full, view_of
from service.queries.paging import Moment, Page, Query, not_found, page
from service.queries.ranges import RangeQuery
from service.queries.tables import GameName
from service.store.connection import Connection, Database
from service.store.log import journal
from service.store.log.journal import StoredEntry
from service.store.reads import reports
from service.store.reads.entry_search import Kind, Search
from service.store.rows import MOVEMENTS

Bps = Annotated[int, Meta(ge=0, le=10_000)]
Side = Annotated[
    Literal["debit", "credit"], Meta(description="Postings that lower a balance, or raise it.")
]
if TYPE_CHECKING:
    Movement = str
else:
    Movement = Annotated[Literal[MOVEMENTS], Meta(description="A column of the daily report.")]

_FILTERS = (
    "currency",
    "table",
    "transfer",
    "player",
    "movement",
    "account",
    "fund",
    "side",
    "game",
    "fee_bps",
    "key",
)


class EntriesQuery(RangeQuery, kw_only=True):
    currency: Currency | None = None
    table: Id | None = None
    transfer: Annotated[Id, Meta(description="A transfer's, batch's or control's id.")] | None = (
        None
    )
    player: Id | None = None
    movement: Movement | None = None
    account: Account | None = None
    fund: Id | None = None
    side: Side | None = None
    game: GameName | None = None
    fee_bps: Annotated[Bps, Meta(description="Rounds settled at this rate.")] | None = None
    key: Annotated[Ordinal, Meta(description="The id of the key that posted.")] | None = None
    total: Annotated[bool, Meta(description="End a file with the total of `counted`.")] = False

    def takes(self, entry: Entry, in_full: bool) -> bool:
        """A hidden control matches no filter, or the filter would tell what it hides."""
        if entry.control is not None and not in_full:
            return not self.filters()
        if not self._is_of_its_kind(entry):
            return False
        controlled = getattr(entry.control, "player", None)
        is_of_postings = self.movement or self.account or self.fund or self.side
        if not is_of_postings and self.player in (None, controlled):
            return True
        return any(map(self._matches, entry.postings))

    def search(self, after: int, through: int) -> Search:
        kind = Kind(
            currency=self.currency,
            game=self.game,
            fee_bps=self.fee_bps,
            key_id=self.key,
            account=self.account,
            side=self.side,
            movement=self.movement,
        )
        return Search(
            after,
            through,
            kind,
            self.newest_first,
            self.player,
            self.table,
            self.transfer,
            self.fund,
        )

    def filters(self) -> set[str]:
        """The names of those that are given, besides the range."""
        return {name for name in _FILTERS if getattr(self, name) is not None}

    def counts(self, posting: Posting | PostingView) -> bool:
        """Whether a posting is in the total. With no `account`, that is the players' side."""
        return (self.account or self.fund or posting.player) is not None and self._matches(posting)

    def counted_in(self, entry: Entry) -> int:
        if not self._is_of_its_kind(entry):
            return 0
        return sum([posting.amount for posting in entry.postings if self.counts(posting)])

    def _is_of_its_kind(self, entry: Entry) -> bool:
        return (
            self.currency in (None, entry.currency)
            and self.game in (None, entry.game)
            and self.fee_bps in (None, entry.fee_bps)
            and self.key in (None, entry.key)
        )

    def _matches(self, posting: Posting | PostingView) -> bool:
        return (
            (self.player is None or self.player == posting.player)
            and (self.account is None or self.account == posting.account)
            and (self.fund is None or self.fund == posting.fund)
            and (self.side is None or self.side == side_of(posting.amount))
            and (self.movement is None or self.movement == MOVEMENT_OF.get(posting.reason))
        )


class CheckpointQuery(Query, kw_only=True):
    as_of: Moment | None = None


class Checkpoint(Struct):
    entry: int
    hash: str


def entry_view(row: StoredEntry, caller: Caller) -> EntryView:
    return view_of(decode_entry(row.record), row.hash, sees_in_full(caller))


async def entries(database: Database, caller: Caller, query: EntriesQuery) -> Page[EntryView]:
    last_seen, in_full = query.position(Ordinal), sees_in_full(caller)
    after, through = await database.run(query.entry_range)
    if last_seen is not None and query.newest_first:
        through = min(through, last_seen - 1)
    elif last_seen is not None:
        after = max(after, last_seen)

    async def fetch(numbers: list[int]) -> list[EntryView]:
        rows = await database.run(lambda c: journal.numbered(c, numbers, query.newest_first))
        found = [(decode_entry(row.record), row.hash) for row in rows]
        return [view_of(*each, in_full) for each in found if query.takes(each[0], in_full)]

    views = await first_found(database, query.search(after, through), fetch, query.limit)
    return page(views, query.limit, lambda view: view.entry)


async def entry(database: Database, caller: Caller, number: int) -> EntryView:
    row = await database.run(lambda connection: journal.entry(connection, number))
    if row is None:
        raise not_found(f"entry {number}", "check the number")
    return entry_view(row, caller)


async def undone_by(database: Database, numbers: Iterable[int | None]) -> dict[int, int]:
    """The reversals and corrections that took entries back. An entry's own view never changes."""
    wanted = {number for number in numbers if number}
    return await database.run(lambda connection: reports.undoings(connection, wanted))


async def checkpoint(database: Database, as_of: datetime | None = None) -> Checkpoint:
    async def read(connection: Connection) -> StoredEntry | None:
        return await journal.entry(connection, await entry_at(connection, as_of))

    last = await database.run(read)
    return Checkpoint(last.entry, last.hash.hex()) if last else Checkpoint(0, GENESIS.hex())
