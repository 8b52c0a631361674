"""What a clock correction does to the inline projections of the entries that were misdated."""

from datetime import datetime

from domain.ledger.controls import CorrectClock, PlayerControl
from domain.ledger.entries import Entry
from domain.ledger.evolve import Changes
from domain.ledger.transfers import Payment
from service.projections.inline.commands import project_accounts
from service.projections.inline.journal_chain import Journal
from service.store.rows import MoneyRows


class Redating:
    """Give it each misdated entry, newest first, and then finish it."""

    def __init__(self, journal: Journal, correction: Entry, rows: MoneyRows) -> None:
        self._journal = journal
        self._correction = correction
        self._rows = rows
        self._changes = Changes()
        # The entries after this number counted at this time. A correction can be misdated too.
        self._earlier: tuple[int, datetime] | None = None

    def move(self, entry: Entry) -> datetime:
        """Returns the time at which the entry counted until now."""
        rows, now = self._rows, self._correction.recorded_at
        counted_at = entry.recorded_at
        if self._earlier and entry.entry > self._earlier[0]:
            counted_at = self._earlier[1]
        elif isinstance(entry.control, CorrectClock):
            self._earlier = entry.control.after, entry.recorded_at

        if entry.waits is not None:
            rows.redated_waits[entry.entry] = now
        elif isinstance(payment := entry.withdrawal or entry.transfer, Payment):
            if payment.at in (None, entry.recorded_at):
                rows.redated_payments[entry.entry] = now
        elif isinstance(entry.control, PlayerControl):
            account = self._journal.books.accounts[entry.control.player]
            if account is not None and account.redate(counted_at, now):
                self._changes.accounts[entry.control.player] = account
        return counted_at

    def finish(self) -> None:
        rows = self._rows
        project_accounts(self._correction, self._changes, rows)
        # One statement cannot both insert a row and update it.
        for payment in rows.payments:
            payment.at = rows.redated_payments.pop(payment.entry, payment.at)
        for wait in rows.waiting.values():
            wait.recorded_at = rows.redated_waits.pop(wait.entry, wait.recorded_at)
