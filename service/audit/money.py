"""Replaying the journal. Each entry must be the very one that its command calls for.

The entries from tables are only noted here, for `table_entries` to match.
"""

from datetime import UTC, datetime
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import astuple, replace

from domain.ledger.batches import command_of
from domain.ledger.books import Books
from domain.ledger.command import Poster
from domain.ledger.context import EDITION, Context
from domain.ledger.controls import CorrectClock
from domain.ledger.decide import decide
from domain.ledger.entries import Entry
from domain.ledger.money import MAX_AMOUNT
from domain.table.restrictions import check_correction
from service.audit.limits import BUYING_IN, Limits, MovedAlone
from service.audit.links import (
    FAULTS,
    Broken,
    Checkpoint,
    EntryLink,
    Link,
    RefusalLink,
    check_hash,
    check_place,
    fault_at,
)
from service.audit.replayed_books import RecentTable, check_nothing_overdrawn, load_history
from service.audit.report import MAX_LISTED, Breach
from service.audit.table_entries import check_entry
from service.projections import chain
from service.projections.inline.journal_chain import Journal
from service.projections.records import decode_entry, decode_refusal
from service.projections.redating import Redating
from service.store.log.scratch import Scratch
from service.store.rows import Head, MoneyRows

_EPOCH = datetime.fromtimestamp(0, UTC)


class _Linked(Struct, gc=False):
    link: EntryLink
    line: int
    hash: bytes
    entry: Entry


class Resumption(NamedTuple):
    """All that a replay carries from one entry to the next."""

    head: Head
    checkpoint: Checkpoint
    books: Books
    edition: int
    moved_alone: MovedAlone

    @classmethod
    def first(cls, zone: str) -> "Resumption":
        head = Head(0, 0, chain.GENESIS, _EPOCH, zone, rebuild_count=0)
        return cls(head, Checkpoint(0, chain.GENESIS.hex()), Books.empty(), 1, MovedAlone())


class MoneyReplay:
    def __init__(self, scratch: Scratch, start: Resumption, *, checks_rules: bool) -> None:
        self._rows = MoneyRows()
        self.head = start.head
        self.highest_key = 0
        self.breaches: list[Breach] = []
        self.breach_count = 0
        # The latest so far. It never goes back, so a forged entry cannot claim an earlier one.
        self.edition = start.edition
        self.books = start.books
        self._journal = Journal(self.head, self.books)
        self._scratch = scratch
        self._tables = RecentTable(scratch)
        self._limits: Limits | None = None
        if checks_rules:
            self._limits = Limits(scratch, self.books, self._journal.zone, start.moved_alone)
        # What the last command calls for that has not come yet: an approval makes two entries.
        self._expected: list[Entry] = []
        # The start of a batch, which can be decided only once all of it has come.
        self._held: list[_Linked] = []

    @property
    def expects_more(self) -> bool:
        return bool(self._expected or self._held)

    def take_rows(self) -> MoneyRows:
        """Those made since the last call."""
        taken, self._rows = self._rows, MoneyRows()
        return taken

    def apply(self, link: EntryLink, line: int) -> None:
        head, record, held = self.head, bytes(link.record), self._held
        check_place(link, "entry", link.entry, head.entry + len(held) + 1)
        check_hash(link, computed := chain.link(held[-1].hash if held else head.hash, record))
        entry = decode_entry(record)
        if self._expected or not (held or entry.part):
            self._follow(_Linked(link, line, computed, entry), [entry])
            return
        held.append(_Linked(link, line, computed, entry))
        first = held[0].entry.part
        if not (first and entry.transfer and entry.part == replace(first, place=len(held))):
            raise Broken(link, f"batch {held[0].entry.batch!r} is not whole here")
        if not entry.is_mid_batch:
            self._held, entries = [], [each.entry for each in held]
            for each in held:
                try:
                    self._follow(each, entries)
                except FAULTS as error:
                    raise fault_at(each.line, each.link, error) from error

    def _follow(self, linked: _Linked, of_command: list[Entry]) -> None:
        link, line, computed, entry = astuple(linked)
        head, record, books = self.head, bytes(link.record), self.books
        if entry.continues_batch:
            if entry.recorded_at != head.recorded_at:
                raise Broken(link, "its time is not that of its batch")
        elif entry.recorded_at <= head.recorded_at and not isinstance(entry.control, CorrectClock):
            raise Broken(link, "its time is not after that of the entry before it")
        if total := sum([posting.amount for posting in entry.postings]):
            raise Broken(link, f"its postings sum to {total}, not to 0")
        command = entry.command
        self.edition = min(max(self.edition, entry.decided_by), EDITION)
        from_table = command is None and not self._expected
        if from_table:
            # First, so that if it is not what its table calls for, that is the fault to be named.
            self._remember(link, entry, record, line)
            if self._limits and entry.type in BUYING_IN:
                self._limits.check_buy_ins(entry, context := self._context(entry))
                self._list_breaches(entry, context)
            if "correction" in entry.flags:
                check_correction(entry.postings, context := self._context(entry))
                self._list_breaches(entry, context)
        else:
            if command is not None and not self._expected:
                self._expected = self._decide(link, of_command)
            elif "lookalike" in set(entry.flags) ^ set(self._expected[0].flags):
                # Its own word is taken for this, and only the first entry's was known.
                _flag_lookalike_as(entry, self._expected[0])
            check_entry(link, entry, self._expected.pop(0))
            books.forget_history()
        self._journal.apply(entry, record, computed, self._rows)
        self._tables.evolve(entry)
        check_nothing_overdrawn(books, link, entry)
        if self._limits:
            self._limits.note(entry)
        if isinstance(command, CorrectClock):
            self._redate(link, entry, command.after)
        if not from_table:
            self._remember(link, entry, record, None)

    def follow_refusal(self, link: RefusalLink) -> None:
        record = bytes(link.record)
        check_place(link, "refused transfer", link.number, self.head.refusals + 1)
        check_hash(link, chain.link(self.head.hash, record))
        if self.expects_more:
            raise Broken(link, "it is among the entries of one batch or approval")
        refused = decode_refusal(record)
        self._claim(link, refused.command.id, None)
        self.books.forget_history()
        self._journal.follow_refusal(refused, record, self._rows)
        self.highest_key = max(self.highest_key, refused.key or 0)

    def _decide(self, link: EntryLink, stored: list[Entry]) -> list[Entry]:
        entry, command = stored[0], command_of(stored)
        for each in stored:
            for command_id in each.new_ids:
                self._claim(link, command_id, each.entry)
        load_history(self.books, self._scratch, self._tables, entry)
        context = self._context(entry, any("recovered" in each.flags for each in stored))
        entries = decide(command, context)
        if entries[0].coins is not None:
            # ISO's list of that day is not in the log, so the entry's own word is taken.
            entries[0].coins = entry.coins or {}
        if self._limits:
            self._limits.check_command(command, entries, context)
        self._list_breaches(entry, context)
        return entries

    def _context(self, entry: Entry, is_paid: bool = False) -> Context:
        poster = Poster(entry.posted_by, entry.key, is_finance=True)
        return Context(self.books, poster, entry.recorded_at, entry.file, is_paid, self.edition)

    def _list_breaches(self, entry: Entry, context: Context) -> None:
        self.breach_count += len(context.breaches)
        for refusal in context.breaches[: MAX_LISTED - len(self.breaches)]:
            self.breaches.append(Breach(entry.entry, refusal.code, refusal.detail))

    def _redate(self, link: Link, correction: Entry, after: int) -> None:
        """It must cover all the entries that are dated later than itself, and no other."""
        redating = Redating(self._journal, correction, self._rows)
        now = correction.recorded_at
        misdated = map(decode_entry, self._scratch.newest_first(after))
        earliest = min(map(redating.move, misdated), default=_EPOCH)
        last_sound = self._scratch.entry(after)
        if earliest < now or (last_sound and decode_entry(last_sound).recorded_at >= now):
            raise Broken(link, f"the entries that are dated after it do not start at {after + 1}")
        redating.finish()

    def _claim(self, link: Link, command_id: str, entry: int | None) -> None:
        if not self._scratch.claim(command_id, entry):
            raise Broken(link, f"transfer {command_id!r} is in the journal twice")

    def _remember(self, link: EntryLink, entry: Entry, record: bytes, line: int | None) -> None:
        # A forged number may not fit in SQLite. Nothing sound can ask for such an entry.
        numbers = [
            None if n and abs(n) > MAX_AMOUNT else n
            for n in (entry.round, entry.undoes, entry.ends)
        ]
        self._scratch.add_entry((link.entry, entry.table, *numbers, entry.receipt, line, record))
        if entry.key is not None and entry.key > self.highest_key:
            self.highest_key = entry.key


def _flag_lookalike_as(stored: Entry, expected: Entry) -> None:
    if "lookalike" in stored.flags:
        expected.flags.insert(stored.flags.index("lookalike"), "lookalike")
    else:
        expected.flags.remove("lookalike")
