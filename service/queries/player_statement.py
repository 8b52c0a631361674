"""A player's statement: every posting to their wallet and stacks, with running balances."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from domain.ledger.accounts import Account
from domain.ledger.money import DEFAULT_CURRENCY, Currency, Holding, Ordinal
from domain.ledger.postings import Reason, Undoing
from domain.text import Id
from service.access.roles import Caller
from service.projections.background.rollups import MOVEMENT_OF
from service.projections.records import decode_entry
from service.queries.balances import Balance
from service.queries.entry_search import first_found
from service.queries.entry_views import sees_in_full
from service.queries.journal import Movement
from service.queries.paging import page
from service.queries.ranges import RangeQuery
from service.queries.tables import GameName
from service.store.connection import Connection, Database, Record
from service.store.reads import balances
from service.store.reads.balances import StoredChange
from service.store.reads.entry_search import Kind, Search, changes


class StatementQuery(RangeQuery, kw_only=True):
    currency: Currency = DEFAULT_CURRENCY
    movement: Movement | None = None
    game: GameName | None = None
    table: Id | None = None

    def takes(self, line: "StatementLine") -> bool:
        return (
            self.movement in (None, MOVEMENT_OF.get(line.reason))
            and self.game in (None, line.game)
            and self.table in (None, line.table)
        )


class StatementLine(Struct, gc=False):
    entry: int
    line: Annotated[int, Meta(description="Counts this player's postings in the entry, from 1.")]
    recorded_at: datetime
    account: Account
    amount: int
    balance: Annotated[int, Meta(description="Wallet, stacks and held money, after this line.")]
    wallet: int
    in_play: int
    held: int
    reason: Reason
    cause: str | None
    undoing: Undoing | None
    table: str | None
    game: str | None
    round: int | None
    seq: int | None
    transfer: str | None
    note: Annotated[str | None, Meta(description="The transfer's reason. No dashboard sees it.")]


class Statement(Struct):
    """`opening` and `closing` are for the whole range, whatever the page and the filters."""

    player: str
    currency: str
    opening: int
    closing: int
    items: list[StatementLine]
    next: str | None


async def statement(
    database: Database, caller: Caller, player: str, query: StatementQuery
) -> Statement:
    last_seen = query.position(tuple[Ordinal, Holding])

    async def read_ends(connection: Connection) -> list[Record]:
        ends = await query.entry_range(connection)
        return await balances.balances(connection, [(player, query.currency, n) for n in ends])

    opening, closing = map(Balance.of, await database.run(read_ends))
    after, through = opening.entry, closing.entry
    # A page may end within an entry, so the next starts by reading that entry again.
    if last_seen is not None and query.newest_first:
        through = min(through, last_seen[0])
    elif last_seen is not None:
        after = max(after, last_seen[0] - 1)

    def keep(row: StoredChange) -> list[StatementLine]:
        lines = [line for line in statement_lines(player, row) if query.takes(line)]
        if query.newest_first:
            return [x for x in lines[::-1] if not last_seen or (x.entry, x.line) < last_seen]
        return [x for x in lines if not last_seen or (x.entry, x.line) > last_seen]

    async def fetch(numbers: list[int]) -> list[StatementLine]:
        rows = await database.run(
            lambda c: changes(c, player, query.currency, numbers, query.newest_first)
        )
        return [line for row in rows for line in keep(row)]

    kind = Kind(currency=query.currency, game=query.game, movement=query.movement)
    search = Search(after, through, kind, query.newest_first, player, query.table)
    lines = await first_found(database, search, fetch, query.limit)
    listed = page(lines, query.limit, lambda line: (line.entry, line.line))
    if not sees_in_full(caller):
        for line in listed.items:
            line.note = None
    return Statement(
        player, query.currency, opening.total, closing.total, listed.items, listed.next
    )


def statement_lines(player: str, row: StoredChange) -> list[StatementLine]:
    """The balances after an entry are stored, and those within it follow from its postings."""
    _, wallet, in_play, held, record = row
    entry = decode_entry(record)
    transfer = entry.transfer
    postings = [posting for posting in entry.postings if posting.player == player]
    lines = []
    for number, posting in reversed(list(enumerate(postings, 1))):
        lines.append(
            StatementLine(
                entry.entry,
                number,
                entry.recorded_at,
                posting.account,
                posting.amount,
                wallet + in_play + held,
                wallet,
                in_play,
                held,
                posting.reason,
                posting.cause,
                posting.undoing,
                entry.table,
                entry.game,
                entry.round,
                entry.seq,
                transfer.id if transfer else None,
                transfer.reason if transfer else None,
            )
        )
        if posting.account == "wallet":
            wallet -= posting.amount
        elif posting.account == "held":
            held -= posting.amount
        else:
            in_play -= posting.amount
    return lines[::-1]
