"""Keeping cached books valid beside other instances. Each tells the rest what its batches change.

Nothing depends on the telling: an instance that misses any of it empties its cache.
"""

from msgspec import Struct, msgpack

from domain.ledger.accounts import Totals
from service.projections.inline.journal_chain import Journal
from service.store.rows import Head, MoneyRows, RecentBatchRow


class _Changes(Struct, array_like=True, gc=False):
    # The journal's hash before the batch, and after it.
    before: bytes
    after: bytes
    # By currency.
    players: dict[str, set[str]]
    totals: dict[str, Totals]
    accounts: list[str]
    has_settled: bool


_encode = msgpack.Encoder().encode
_decode = msgpack.Decoder(_Changes).decode


def announce(journal: Journal, before: bytes, rows: MoneyRows) -> None:
    """Add a row that says what the others change. New terms need a fresh start, so have none."""
    head, books = journal.head, journal.books
    if head.hash == before or rows.policies or rows.currencies:
        return
    players: dict[str, set[str]] = {row.currency: set() for row in rows.entries}
    for balance in rows.balances:
        players[balance.currency].add(balance.player)
    for opened in rows.players:
        players[opened.currency].add(opened.player)
    totals = {currency: books.totals[currency] for currency in players}
    accounts = [row.player for row in rows.accounts] + [row.player for row in rows.players]
    changes = _Changes(before, head.hash, players, totals, accounts, books.has_settled)
    rows.recent_batches.append(RecentBatchRow(head.length, _encode(changes)))


def catch_up(journal: Journal, batches: list[bytes], head: Head) -> bool:
    """Forget only what these batches changed. False if nothing cached can be trusted."""
    books, reached = journal.books, journal.head.hash
    for changes in map(_decode, batches):
        if changes.before != reached:
            return False
        reached = changes.after
        books.totals.update(changes.totals)
        books.has_settled = changes.has_settled
        for currency, players in changes.players.items():
            for player in players:
                books.wallets.pop((player, currency), None)
        for player in changes.accounts:
            books.accounts.pop(player, None)
    ours = journal.head
    if (reached, ours.rebuild_count, ours.zone) != (head.hash, head.rebuild_count, head.zone):
        return False
    journal.head = head
    return True
