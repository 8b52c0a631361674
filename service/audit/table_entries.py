"""Matching the journal's entries from tables with the entries that the rulings call for.

This is done last, so that the play and the journal can be replayed at the same time.
"""

import re
from collections.abc import Mapping

from msgspec import Raw

from domain.ledger.books import Books
from domain.ledger.entries import Entry
from domain.ledger.reversals import as_booked, returns_pot
from service.audit.differences import difference
from service.audit.links import FAULTS, AuditError, Broken, EntryLink, fault_at
from service.audit.replayed_books import table_history
from service.projections.records import decode_entry, encode
from service.store.log.scratch import ExpectedEntry, Scratch

# The fields that the journal fills in. Whether a key needed an allowance is not in the play.
_NUMBER_AND_TIME = re.compile(rb'\{"entry":(\d+),"recorded_at":"[^"\\]*",')
_USES_ALLOWANCE = b',"uses_allowance":true'


def expect(table_id: str, line: int, entry: Entry) -> ExpectedEntry:
    needs_history = "correction" in entry.flags or returns_pot(entry)
    return ExpectedEntry(table_id, entry.seq, line, needs_history, encode(entry))


def match_table_entries(scratch: Scratch, moved_on: Mapping[str, int]) -> ExpectedEntry | None:
    """Raises for the earliest entry that is wrong. Returns the first that the journal lacks.

    `moved_on` has the first `seq` of each table whose entry came after the journal's end.
    """
    first_fault: tuple[int, AuditError] | None = None
    missing: ExpectedEntry | None = None
    expected_entries = scratch.expected_entries()
    upcoming = next(expected_entries, None)

    def skip_tables_before(table_id: str | None) -> None:
        nonlocal missing, upcoming
        while (first := upcoming) and (table_id is None or first.table_id < table_id):
            if missing is None and first.seq != moved_on.get(first.table_id):
                missing = first
            upcoming = next((e for e in expected_entries if e.table_id != first.table_id), None)

    for table_id, number, line, record in scratch.table_entries():
        if upcoming and upcoming.table_id != table_id:
            skip_tables_before(table_id or "")
        expected = None
        if upcoming and upcoming.table_id == table_id and upcoming.line <= line:
            expected, upcoming = upcoming, next(expected_entries, None)
            if not expected.needs_history and _has_same_bytes(number, record, expected.record):
                continue
        if first_fault is None or number < first_fault[0]:
            link = EntryLink(number, hash="", record=Raw(record))
            try:
                _compare(scratch, link, expected)
            except FAULTS as error:
                first_fault = number, fault_at(line, link, error)
    if first_fault:
        raise first_fault[1]
    skip_tables_before(None)
    return missing


def check_entry(link: EntryLink, entry: Entry, expected: Entry) -> None:
    expected.entry, expected.recorded_at = link.entry, entry.recorded_at
    if entry != expected:
        cause = "its control" if expected.control else "its transfer"
        if expected.seq:
            cause = f"table {expected.table!r}, seq {expected.seq}"
        raise Broken(link, f"it disagrees with {cause}: {difference(entry, expected)}")


def _has_same_bytes(number: int, record: bytes, expected: bytes) -> bool:
    """Nearly every entry has, which saves decoding both. The others are compared by value."""
    start, expected_start = _NUMBER_AND_TIME.match(record), _NUMBER_AND_TIME.match(expected)
    if not (start and expected_start and int(start[1]) == number):
        return False
    body = record[start.end() : -1].removesuffix(_USES_ALLOWANCE)
    return body == expected[expected_start.end() : -1]


def _compare(scratch: Scratch, link: EntryLink, expected: ExpectedEntry | None) -> None:
    entry = decode_entry(link.record)
    if expected is None:
        raise Broken(
            link,
            f"the log has no seq {entry.seq} of table {entry.table!r} that requires it, "
            "so events were removed or the entry was added",
        )
    called_for = decode_entry(expected.record)
    called_for.uses_allowance = entry.uses_allowance
    if expected.needs_history:
        books = Books.empty()
        books.tables[expected.table_id] = table_history(scratch, expected.table_id, link.entry)
        called_for = as_booked(called_for, books)
    check_entry(link, entry, called_for)
