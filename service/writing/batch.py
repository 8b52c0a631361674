"""One transaction's worth of money, booked in memory and then written at once."""

from collections.abc import Iterable
from datetime import datetime

from domain.ledger.entries import Entry, RefusedTransfer
from service.projections.books import Books, Holdings
from service.projections.records import decode_entry, decode_refusal, encode
from service.store import balances, journal
from service.store.connection import Connection
from service.store.rows import MoneyRows, PlayRows


class Batch:
    """Answers each question from what it has booked so far, and then from the database."""

    def __init__(
        self, connection: Connection, books: Books, now: datetime, generation: int
    ) -> None:
        self.connection = connection
        self.books = books
        self.now = now
        self.generation = generation
        self.play = PlayRows()
        self.money = MoneyRows()
        self.entries: dict[int, Entry] = {}
        self.transfers: dict[str, Entry | RefusedTransfer] = {}
        self._stored_through = books.head.entry
        self._undone_by: dict[int, int] = {}
        self._last_of_round: dict[tuple[str | None, int], Entry] = {}

    async def load(self, wanted: Iterable[tuple[str | None, str]]) -> None:
        """Bring each (player, currency) into the books. With no player, just the currency."""
        books, through = self.books, self._stored_through
        missing = set()
        for player, currency in wanted:
            if currency not in books.totals:
                books.totals[currency] = await journal.totals(self.connection, currency, through)
            if player is not None and (player, currency) not in books.holdings:
                missing.add((player, currency, through))
        for player, currency, _, wallet, in_play, _ in await balances.balances(
            self.connection, missing
        ):
            held = Holdings() if wallet is None else Holdings(wallet, in_play, is_new=False)
            books.holdings[player, currency] = held

    async def load_transfers(self, ids: list[str]) -> None:
        for record, refused in await journal.transfers(self.connection, ids) if ids else ():
            earlier = decode_refusal(record) if refused else decode_entry(record)
            if earlier.transfer is not None:
                self.transfers[earlier.transfer.id] = earlier

    async def entry(self, number: int) -> tuple[Entry, int | None] | None:
        """An entry, and the one that undid it."""
        if number in self.entries:
            return self.entries[number], self._undone_by.get(number)
        row = await journal.entry(self.connection, number)
        if row is None:
            return None
        undone_by = self._undone_by.get(number) or await journal.undone_by(self.connection, number)
        return decode_entry(row.record), undone_by

    async def last_of_round(self, table_id: str, number: int) -> Entry:
        if (table_id, number) not in self._last_of_round:
            record = await journal.last_of_round(self.connection, table_id, number)
            self._last_of_round[table_id, number] = decode_entry(record)
        return self._last_of_round[table_id, number]

    def enter(self, entry: Entry) -> None:
        self.books.enter(entry, self.now, self.money)
        self.entries[entry.entry] = entry
        if entry.round is not None:
            self._last_of_round[entry.table, entry.round] = entry
        if entry.undoes is not None:
            self._undone_by[entry.undoes] = entry.entry
        if entry.transfer is not None:
            self.transfers[entry.transfer.id] = entry

    def refuse(self, refused: RefusedTransfer) -> None:
        self.books.follow_refusal(refused, encode(refused), self.money)
        self.transfers[refused.transfer.id] = refused


def accounts_of(entries: Iterable[Entry]) -> set[tuple[str | None, str]]:
    wanted: set[tuple[str | None, str]] = set()
    for entry in entries:
        wanted.add((None, entry.currency))
        wanted.update([(posting.player, entry.currency) for posting in entry.postings])
    return wanted
