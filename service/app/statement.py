"""A player's statement: every posting to their wallet and stacks, with running balances."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from domain.ledger.money import DEFAULT_CURRENCY, Currency, Ordinal
from domain.ledger.postings import Account, Reason, Undoing
from service.app.balances import Balance
from service.app.journal import RangeQuery
from service.app.ledger import Ledger
from service.app.paging import page
from service.fold.records import decode_entry
from service.store import balances
from service.store.connections import Connection, Record


class StatementQuery(RangeQuery, kw_only=True):
    currency: Currency = DEFAULT_CURRENCY


class StatementLine(Struct, gc=False):
    entry: int
    line: Annotated[int, Meta(description="Counts this player's postings in the entry, from 1.")]
    recorded_at: datetime
    account: Account
    amount: int
    balance: Annotated[int, Meta(description="Wallet and stacks together, after this line.")]
    wallet: int
    in_play: int
    reason: Reason
    cause: str | None
    undoing: Undoing | None
    table: str | None
    round: int | None
    seq: int | None
    transfer: str | None
    note: Annotated[str | None, Meta(description="The transfer's free-text reason.")]


class Statement(Struct):
    """`opening` and `closing` are for the whole range, whichever page this is."""

    player: str
    currency: str
    opening: int
    closing: int
    items: list[StatementLine]
    next: str | None


async def statement(ledger: Ledger, player: str, query: StatementQuery) -> Statement:
    last_seen, newest_first = query.position(tuple[Ordinal, Ordinal]), query.order == "newest_first"

    async def read(connection: Connection) -> tuple[list[Record], list[Record]]:
        after, through = await query.entry_range(connection)
        ends = await balances.balances(
            connection, [(player, query.currency, entry) for entry in (after, through)]
        )
        # A page may end within an entry, so the next starts by reading that entry again.
        if last_seen is not None and newest_first:
            through = min(through, last_seen[0])
        elif last_seen is not None:
            after = max(after, last_seen[0] - 1)
        return ends, await balances.history(
            connection, player, query.currency, after, through, query.limit + 2, newest_first
        )

    ends, rows = await ledger.database.read(read)
    opening, closing = map(Balance.of, ends)
    lines: list[StatementLine] = []
    for row in rows:
        if len(lines) > query.limit:
            break
        of_entry = statement_lines(player, row)
        if newest_first:
            lines += [x for x in of_entry[::-1] if not last_seen or (x.entry, x.line) < last_seen]
        else:
            lines += [x for x in of_entry if not last_seen or (x.entry, x.line) > last_seen]
    listed = page(lines, query.limit, lambda line: (line.entry, line.line))
    return Statement(
        player, query.currency, opening.total, closing.total, listed.items, listed.next
    )


def statement_lines(player: str, row: Record) -> list[StatementLine]:
    """The balances after an entry are stored, and those within it follow from its postings."""
    wallet, in_play, record = row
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
                wallet + in_play,
                wallet,
                in_play,
                posting.reason,
                posting.cause,
                posting.undoing,
                entry.table,
                entry.round,
                entry.seq,
                transfer.id if transfer else None,
                transfer.reason if transfer else None,
            )
        )
        if posting.account == "wallet":
            wallet -= posting.amount
        else:
            in_play -= posting.amount
    return lines[::-1]
