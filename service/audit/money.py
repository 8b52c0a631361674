"""Replaying the journal. Each entry must be the very one that its event or command calls for."""

from collections.abc import Mapping
from datetime import UTC, datetime

from domain.ledger.accounts import ACCOUNTS
from domain.ledger.books import Books
from domain.ledger.command import Poster
from domain.ledger.context import Context
from domain.ledger.controls import CorrectClock
from domain.ledger.decide import decide
from domain.ledger.entries import Command, Entry
from domain.ledger.reversals import as_booked, returns_pot
from domain.ledger.transfers import Deposit, Payment
from service.audit.books import recall
from service.audit.differences import difference
from service.audit.links import (
    AuditError,
    Broken,
    EntryLink,
    Link,
    RefusalLink,
    check_hash,
    check_place,
)
from service.projections import chain
from service.projections.journal import Journal
from service.projections.records import decode_entry, decode_refusal
from service.projections.redating import Redating
from service.store.rows import Head, MoneyRows
from service.store.scratch import Scratch

_EPOCH = datetime.fromtimestamp(0, UTC)


class MoneyReplay:
    def __init__(self, scratch: Scratch, zone: str) -> None:
        self.rows = MoneyRows()
        self.head = Head(0, 0, chain.GENESIS, _EPOCH, zone, rebuild_count=0)
        self.highest_key = 0
        self._books = Books.empty()
        self._journal = Journal(self.head, self._books)
        self._scratch = scratch
        # What the last command calls for that has not come yet: an approval makes two entries.
        self._due: list[Entry] = []

    def follow(self, link: EntryLink) -> None:
        head, record, books = self.head, bytes(link.record), self._books
        check_place(link, "entry", link.entry, head.entry + 1)
        check_hash(link, chain.link(head.hash, record))
        entry = decode_entry(record)
        if entry.recorded_at <= head.recorded_at and not isinstance(entry.control, CorrectClock):
            raise Broken(link, "its time is not after that of the entry before it")
        if total := sum([posting.amount for posting in entry.postings]):
            raise Broken(link, f"its postings sum to {total}, not to 0")
        command = entry.command
        if self._due:
            due = self._due.pop(0)
            # Its own word is taken for this, and was not known when its approval was decided.
            if "lookalike" in entry.flags:
                due.flags.append("lookalike")
        elif command is None:
            due = self._due_from_table(link, entry)
        else:
            due, *self._due = self._due_from_command(link, entry, command)
        due.entry, due.recorded_at = link.entry, entry.recorded_at
        if entry != due:
            cause = f"table {due.table!r}, seq {due.seq}" if due.seq else f"its {_kind(due)}"
            raise Broken(link, f"it disagrees with {cause}: {difference(entry, due)}")
        if command is not None or books.tables:
            books.forget_history()
        self._journal.follow(entry, record, self.rows)
        self._check_nothing_overdrawn(link, entry)
        if isinstance(command, CorrectClock):
            self._redate(link, entry, command.after)
        self._remember(entry, record)

    def follow_refusal(self, link: RefusalLink) -> None:
        record = bytes(link.record)
        check_place(link, "refused transfer", link.number, self.head.refusals + 1)
        check_hash(link, chain.link(self.head.hash, record))
        refused = decode_refusal(record)
        self._claim(link, refused.command, None)
        self._books.forget_history()
        self._journal.follow_refusal(refused, record, self.rows)
        self.highest_key = max(self.highest_key, refused.key or 0)

    def check_nothing_owed(self, moved_on: Mapping[str, int]) -> None:
        """Except by the events that came after the journal's end was fixed."""
        cut_short = f"the journal, which ends at entry {self.head.entry} and so was cut short"
        if self._due:
            raise AuditError(f"the transfer that the last entry approves is not in {cut_short}")
        for table_id, seq in self._scratch.still_owed():
            if seq != moved_on.get(table_id):
                raise AuditError(f"table {table_id!r}, seq {seq}: its entry is not in {cut_short}")

    def _due_from_table(self, link: Link, entry: Entry) -> Entry:
        owed = self._scratch.take_owed(entry.table)
        if owed is None:
            raise Broken(
                link,
                f"the log has no seq {entry.seq} of table {entry.table!r} that calls for it, "
                "so events were removed or the entry was added",
            )
        due = decode_entry(owed)
        # Whether its key needed an allowance is not in the log.
        due.uses_allowance = entry.uses_allowance
        if "correction" in due.flags or returns_pot(due):
            recall(self._books, self._scratch, entry)
            return as_booked(due, self._books)
        return due

    def _due_from_command(self, link: Link, entry: Entry, command: Command) -> list[Entry]:
        self._claim(link, command, entry.entry)
        recall(self._books, self._scratch, entry)
        poster = Poster(entry.posted_by, entry.key, is_finance=True)
        is_paid = isinstance(command, Payment) and "recovered" in entry.flags
        return decide(command, Context(self._books, poster, entry.recorded_at, entry.file, is_paid))

    def _redate(self, link: Link, correction: Entry, after: int) -> None:
        """It must cover all the entries that are dated later than itself, and no other."""
        redating, now = Redating(self._journal, correction, self.rows), correction.recorded_at
        misdated = map(decode_entry, self._scratch.newest_first(after))
        earliest = min(map(redating.move, misdated), default=_EPOCH)
        last_sound = self._scratch.entry(after)
        if earliest < now or (last_sound and decode_entry(last_sound).recorded_at >= now):
            raise Broken(link, f"the entries that are dated after it do not start at {after + 1}")
        redating.finish()

    def _claim(self, link: Link, command: Command, entry: int | None) -> None:
        if not self._scratch.claim(command.id, entry):
            raise Broken(link, f"transfer {command.id!r} is in the journal twice")

    def _remember(self, entry: Entry, record: bytes) -> None:
        receipt = entry.transfer.receipt if isinstance(entry.transfer, Deposit) else None
        self._scratch.add_entry(
            (entry.entry, entry.table, entry.round, entry.undoes, entry.ends, receipt, record)
        )
        if entry.key is not None and entry.key > self.highest_key:
            self.highest_key = entry.key

    def _check_nothing_overdrawn(self, link: Link, entry: Entry) -> None:
        books, currency = self._books, entry.currency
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


def _kind(entry: Entry) -> str:
    return "control" if entry.control else "transfer"
