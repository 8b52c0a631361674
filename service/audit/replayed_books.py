"""The books of a replay. Wallets and accounts stay in memory, and old entries on disk."""

from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

from domain.ledger.accounts import ACCOUNTS
from domain.ledger.books import Books, TableHistory
from domain.ledger.entries import Entry
from domain.ledger.money import MAX_AMOUNT
from service.audit.links import Broken, Link
from service.projections.records import decode_entry
from service.store.log.scratch import Scratch

K = TypeVar("K")
V = TypeVar("V")


class _Lookup(dict[K, V]):
    def __init__(self, find: Callable[[K], V]) -> None:
        self._find = find

    def __missing__(self, key: K) -> V:
        found = self[key] = self._find(key)
        return found


class RecentTable(dict[str, TableHistory]):
    """The last one that a command looked at, so that a run of reversals adds up its pot once."""

    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch

    def __missing__(self, table_id: str) -> TableHistory:
        self.clear()
        # The scratch has no later entry than those that this has been given.
        history = self[table_id] = table_history(self._scratch, table_id, MAX_AMOUNT)
        return history

    def evolve(self, entry: Entry) -> None:
        if entry.transfer is None:
            self.clear()
        elif entry.table and entry.table in self:
            self[entry.table].evolve(entry)


def load_history(books: Books, scratch: Scratch, tables: RecentTable, entry: Entry) -> None:
    """Ready the books to decide the next stored entry again."""
    books.forget_history()
    books.commands = _Lookup(lambda command_id: _decoded(scratch.first_under(command_id)))
    books.entries = _Lookup(lambda number: _decoded(scratch.entry(number)))
    books.ended_by = _Lookup(lambda number: _decoded(scratch.ending(number)))
    books.undone_by = _Lookup(scratch.undone_by)
    books.tables = tables
    books.receipts = _Lookup(scratch.standing_deposit)
    books.currencies_of = _Lookup(lambda p: {c for c in books.totals if (p, c) in books.wallets})
    # The entry's own word is taken for these. `limits` then checks its usage and what moved alone.
    books.usage = defaultdict(dict)
    books.shares_a_pot = defaultdict(bool)
    books.folded_ids = defaultdict(lambda: "lookalike" in entry.flags)
    books.moved_alone = defaultdict(lambda: (MAX_AMOUNT + 1) * (entry.waits == "awaiting_approval"))


def _decoded(record: bytes | None) -> Entry | None:
    return decode_entry(record) if record else None


def table_history(scratch: Scratch, table_id: str, before: int) -> TableHistory:
    """As it was just before that entry."""
    last_round, ends = scratch.table_ends(table_id, before)
    history = TableHistory(last_round)
    history.rounds = _Lookup(
        lambda number: list(map(decode_entry, scratch.of_round(table_id, number, before)))
    )
    for record in ends:
        history.evolve(decode_entry(record))
    return history


def check_nothing_overdrawn(books: Books, link: Link, entry: Entry) -> None:
    currency = entry.currency
    totals = books.totals[currency]
    for posting in entry.postings:
        if (player := posting.player) is not None:
            wallet = books.wallets[player, currency]
            if wallet.balance + wallet.debt < 0 or wallet.in_play < 0 or wallet.held < 0:
                raise Broken(link, f"it takes {player!r} below zero")
            account = books.accounts[player] if entry.uses_allowance else None
            if account and any(allowance.amount < 0 for allowance in account.allowances):
                raise Broken(link, f"it takes more than {player!r} had allowed")
        elif not ACCOUNTS[posting.account].is_counterpart:
            floor = -totals["paid_out"] if posting.account == "fees" else 0
            if totals[posting.account] < floor:
                raise Broken(link, f"it takes the {posting.account} below zero")
