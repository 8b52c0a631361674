"""Replaying the journal. Each entry must be the very one that its event or transfer calls for."""

from collections.abc import Mapping
from datetime import UTC, datetime

from domain.ledger.entries import Entry, transfer_entry
from domain.ledger.reversals import check_correctable, correction_entry, reversal_entry
from domain.ledger.transfers import Reversal, Transfer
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
from service.projections.books import Books
from service.projections.records import decode_entry, decode_refusal
from service.store.rows import Head, MoneyRows
from service.store.scratch import Scratch

_EPOCH = datetime.fromtimestamp(0, UTC)


class MoneyReplay:
    def __init__(self, scratch: Scratch, zone: str) -> None:
        self.rows = MoneyRows()
        self.head = Head(0, 0, chain.GENESIS, _EPOCH, zone, rebuilds=0)
        self._books = Books(self.head)
        self._scratch = scratch

    def follow(self, link: EntryLink) -> None:
        head, record = self.head, bytes(link.record)
        check_place(link, "entry", link.entry, head.entry + 1)
        check_hash(link, chain.link(head.hash, record))
        entry = decode_entry(record)
        if entry.recorded_at <= head.recorded_at:
            raise Broken(link, "its time is not after that of the entry before it")
        if total := sum([posting.amount for posting in entry.postings]):
            raise Broken(link, f"its postings sum to {total}, not to 0")
        if entry.transfer is None:
            due = self._due_from_table(link, entry)
        else:
            due = self._due_from_transfer(link, entry, entry.transfer)
        due.entry, due.recorded_at = link.entry, entry.recorded_at
        if entry != due:
            cause = "its transfer" if entry.transfer else f"table {due.table!r}, seq {due.seq}"
            raise Broken(link, f"it disagrees with {cause}: {difference(entry, due)}")
        self._books.follow(entry, record, self.rows)
        self._check_nothing_overdrawn(link, entry)
        self._scratch.add_entry(entry.entry, entry.table, entry.round, entry.undoes, record)

    def follow_refusal(self, link: RefusalLink) -> None:
        record = bytes(link.record)
        check_place(link, "refused transfer", link.number, self.head.refusals + 1)
        check_hash(link, chain.link(self.head.hash, record))
        refused = decode_refusal(record)
        self._claim(link, refused.transfer)
        self._books.follow_refusal(refused, record, self.rows)

    def check_nothing_owed(self, moved_on: Mapping[str, int]) -> None:
        """Except by the events that came after the journal's end was fixed."""
        for table_id, seq in self._scratch.still_owed():
            if seq != moved_on.get(table_id):
                raise AuditError(
                    f"table {table_id!r}, seq {seq}: its entry is not in the journal, which ends "
                    f"at entry {self.head.entry} and so was cut short"
                )

    def _due_from_table(self, link: Link, entry: Entry) -> Entry:
        owed = self._scratch.take_owed(entry.table)
        if owed is None:
            raise Broken(
                link,
                f"the log has no seq {entry.seq} of table {entry.table!r} that calls for it, "
                "so events were removed or the entry was added",
            )
        due = decode_entry(owed)
        if "correction" not in due.flags:
            return due
        record = self._scratch.last_of_round(due.table, due.round)
        if record is None:
            raise Broken(link, f"it corrects round {due.round}, which has no entry")
        latest = decode_entry(record)
        check_correctable(latest)
        return correction_entry(due, latest)

    def _due_from_transfer(self, link: Link, entry: Entry, transfer: Transfer) -> Entry:
        self._claim(link, transfer)
        if not isinstance(transfer, Reversal):
            return transfer_entry(transfer, entry.recorded_at, entry.posted_by)
        found = self._scratch.entry(transfer.entry)
        if found is None:
            raise Broken(link, f"it reverses entry {transfer.entry}, which does not come before it")
        original, undone_by = decode_entry(found[0]), found[1]
        return reversal_entry(transfer, original, undone_by, entry.recorded_at, entry.posted_by)

    def _claim(self, link: Link, transfer: Transfer) -> None:
        if not self._scratch.claim_transfer(transfer.id):
            raise Broken(link, f"transfer {transfer.id!r} is in the journal twice")

    def _check_nothing_overdrawn(self, link: Link, entry: Entry) -> None:
        books, currency = self._books, entry.currency
        for posting in entry.postings:
            if posting.player is not None:
                held = books.holdings[posting.player, currency]
                if held.wallet < 0 or held.in_play < 0:
                    raise Broken(link, f"it takes {posting.player!r} below zero")
            elif posting.account in ("pot", "fees") and books.totals[currency][posting.account] < 0:
                raise Broken(link, f"it takes the {posting.account} below zero")
