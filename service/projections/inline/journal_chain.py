"""The journal's chain, and the rows that follow from each of its records."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from domain.ledger.books import Books
from domain.ledger.entries import NO_CURRENCY, Entry, RefusedCommand
from domain.ledger.evolve import evolve
from service.projections.chain import link
from service.projections.inline.commands import project_accounts, project_command
from service.projections.inline.words import word_rows
from service.projections.records import encode
from service.store.rows import (
    BalanceRow,
    CurrencyRow,
    EntryRow,
    Head,
    MoneyRows,
    PlayerRow,
    RefusalRow,
)

_TICK = timedelta(microseconds=1)


class Journal:
    """Its head, and the books as of that head. Writing and replaying both add to it here."""

    def __init__(self, head: Head, books: Books, in_use: set[str] | None = None) -> None:
        self.head = head
        self.books = books
        # The currencies whose decimals are fixed already. A replay fixes none.
        self.in_use = in_use
        self.zone = ZoneInfo(head.zone)

    def next_time(self, now: datetime) -> datetime:
        """Each entry has a later time than the last. A batch has one time, so none cuts it."""
        return now if now > self.head.recorded_at else self.head.recorded_at + _TICK

    def enter(self, entry: Entry, now: datetime, rows: MoneyRows) -> None:
        entry.entry = self.head.entry + 1
        entry.recorded_at = self.head.recorded_at if entry.continues_batch else self.next_time(now)
        record = encode(entry)
        self.apply(entry, record, link(self.head.hash, record), rows)
        currency = entry.currency
        if self.in_use is not None and currency not in self.in_use and currency != NO_CURRENCY:
            self.in_use.add(currency)
            decimals = self.books.decimals[currency] = self.books.units(currency).decimals
            rows.currencies.append(CurrencyRow(currency, decimals))

    def apply(self, entry: Entry, record: bytes, chain: bytes, rows: MoneyRows) -> None:
        """Add a numbered entry, whose hash is `chain`, and project it."""
        head, number, currency = self.head, entry.entry, entry.currency
        changes = evolve(self.books, entry)
        head.entry, head.recorded_at = number, entry.recorded_at
        head.hash = chain
        command = entry.transfer or entry.control
        rows.entries.append(
            EntryRow(
                number,
                entry.recorded_at,
                entry.round,
                # The rows of release 1.0.0 have neither a key nor a `seq`, and cannot be changed.
                entry.key and entry.seq,
                entry.undoes,
                entry.ends,
                entry.key,
                currency,
                entry.game,
                entry.table,
                command.id if command else None,
                entry.part.batch if entry.part else None,
                ",".join(entry.flags) or None,
                head.hash,
                record,
                *self.books.totals[currency].values(),
            )
        )
        for player, w in changes.wallets.items():
            rows.balances.append(
                BalanceRow(player, currency, number, w.balance, w.in_play, w.held, w.debt)
            )
        for player in changes.opened:
            rows.players.append(PlayerRow(player, currency, number))
            rows.player_words += word_rows(player, number)
        if changes.accounts:
            project_accounts(entry, changes, rows)
        if command is not None:
            project_command(entry, changes, self.books, rows)

    def follow_refusal(self, refused: RefusedCommand, record: bytes, rows: MoneyRows) -> None:
        head, command_id = self.head, refused.transfer.id
        head.refusals += 1
        head.hash = link(head.hash, record)
        self.books.commands[command_id] = refused
        rows.refusals.append(RefusalRow(head.refusals, head.entry, command_id, head.hash, record))
