"""Keeping cached books valid after other instances have added entries."""

from msgspec import Struct
from msgspec.json import Decoder

from domain.ledger.entries import NO_CURRENCY
from service.projections.journal import Journal
from service.store import journal as stored
from service.store.connection import Connection
from service.store.rows import Head


class _Named(Struct, gc=False):
    player: str | None = None


class _Touches(Struct, gc=False):
    """As much of an entry as says whose wallets and accounts it changed."""

    currency: str
    type: str
    postings: list[_Named]
    round: int | None = None
    control: _Named | None = None


_decode = Decoder(_Touches).decode


async def catch_up(connection: Connection, journal: Journal, head: Head) -> bool:
    """Forget only what the later entries changed. False if nothing cached can be trusted."""
    ours, books = journal.head, journal.books
    if head.rebuild_count != ours.rebuild_count or head.entry < ours.entry:
        return False
    rows = await stored.from_entry(connection, ours.entry)
    # After a restore, the entry with our last number may be another one.
    if not rows or rows[0][0] != ours.recorded_at:
        return False
    for _, record, totals in rows[1:]:
        entry = _decode(record)
        is_new_currency = (
            entry.currency not in (journal.in_use or ()) and entry.currency != NO_CURRENCY
        )
        if is_new_currency or entry.type in ("policy", "correct_clock"):
            return False
        books.totals[entry.currency] = totals
        books.has_settled |= entry.round is not None
        for named in [entry.control] if entry.control else entry.postings:
            if named.player is not None:
                books.wallets.pop((named.player, entry.currency), None)
                books.accounts.pop(named.player, None)
    journal.head = head
    return True
