"""A journal in memory, for tests that say: given these commands, when this one, then that."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta
from itertools import count

import msgspec

from domain.ledger.books import Books, TableHistory
from domain.ledger.command import Poster
from domain.ledger.context import Context
from domain.ledger.decide import decide
from domain.ledger.entries import Command
from domain.ledger.evolve import evolve
from domain.ledger.reversals import as_booked
from domain.table.entries import entry_for

NOW = datetime(2026, 1, 1, tzinfo=UTC)


class Ledger:
    def __init__(self):
        self.books = books = Books.empty()
        self.now = NOW
        self.entries = []
        self._ids = count(1)
        books.commands, books.entries, books.receipts = (defaultdict(lambda: None) for _ in "abc")
        books.folded_ids, books.moved_alone = defaultdict(bool), defaultdict(int)
        books.tables = {"t": TableHistory(0)}

    def post(self, type, by="finance", **fields):  # noqa: A002
        """Returns the last entry that it made."""
        body = {"id": f"x{next(self._ids)}", "type": type, **fields}
        command = msgspec.json.decode(msgspec.json.encode(body), type=Command)
        for entry in decide(command, Context(self.books, Poster(by, 1, True), self.now)):
            self._enter(entry)
        return self.entries[-1]

    def follow(self, sitting):
        """Book the table's latest event, as table `t`."""
        event, ruling = sitting.log[-1]
        if ruling and (entry := entry_for(sitting.table, event, ruling, self.now, "server")):
            entry.table = "t"
            self._enter(as_booked(entry, self.books))
            return self.entries[-1]
        return None

    def balance(self, player, currency="VND"):
        return self.books.wallets[player, currency].balance

    def total(self, account, currency="VND"):
        return self.books.totals[currency][account]

    def _enter(self, entry):
        assert sum(posting.amount for posting in entry.postings) == 0
        self.now += timedelta(microseconds=1)
        self.entries.append(entry)
        entry.entry = len(self.entries)
        self.books.entries[entry.entry] = None
        evolve(self.books, entry)
