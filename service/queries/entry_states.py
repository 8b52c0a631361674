"""What has become of entries since they were written. An entry's own view never changes."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime

from msgspec import Struct

from domain.ledger.command import OPERATOR
from domain.ledger.needs import Needs
from domain.ledger.reversals import original_of, parts_named
from domain.ledger.transfers import Reversal
from service.projections.records import decode_entry
from service.queries.transfer_views import Status, outcome_of
from service.store.connection import Connection, Database, one_snapshot
from service.store.log import journal
from service.store.log.store import reading
from service.store.log.streams import END
from service.store.reads import reports, waiting
from service.store.reads.waiting import WaitingFilter
from service.writing.prefetch import open_journal, prefetch


class ExceptionReview(Struct, gc=False):
    reviewed_by: str
    reviewed_at: datetime
    reason: str | None


class EntryState(Struct, gc=False):
    ended_by: int | None = None
    outcome: Status | None = None
    undone_by: int | None = None
    # The entry of a reversal of it that awaits approval.
    to_be_undone_by: int | None = None


async def states_of(database: Database, numbers: Iterable[int | None]) -> dict[int, EntryState]:
    """What happens to the entry that ended a wait happens to the one that waited, too."""
    states = {number: EntryState() for number in numbers if number}

    async def read(connection: Connection) -> None:
        if ended := await waiting.endings(connection, states):
            rows = await journal.numbered(connection, list(ended.values()), newest_first=False)
            outcomes = {row.entry: outcome_of(decode_entry(row.record)) for row in rows}
            states.update({number: EntryState(by, outcomes[by]) for number, by in ended.items()})
        last = {number: state.ended_by or number for number, state in states.items()}
        undone = await reports.undoings(connection, last.values())
        proposed = await _waiting_reversals(connection)
        for number, state in states.items():
            state.undone_by = undone.get(last[number])
            state.to_be_undone_by = None if state.undone_by else proposed.get(last[number])

    if states:
        await database.run(read)
    return states


async def _waiting_reversals(connection: Connection) -> dict[int, int]:
    """For each entry that a reversal which awaits approval would undo, that reversal's entry."""
    found = await waiting.records(connection, WaitingFilter(status="awaiting_approval"), END)
    entries = map(decode_entry, found)
    reversals = {e.entry: e.transfer for e in entries if isinstance(e.transfer, Reversal)}
    if not reversals:
        return {}

    def ask(needs: Needs) -> None:
        for reversal in reversals.values():
            needs.add_command(reversal, OPERATOR)

    async with one_snapshot(connection):
        as_it_is = await open_journal(reading(connection), await journal.head(connection))
        await prefetch(reading(connection), as_it_is, datetime.now(UTC), ask)
    books = as_it_is.books
    return {
        original.entry: number
        for number, reversal in reversals.items()
        for original in parts_named(reversal, books) or [original_of(reversal, books)]
    }


async def reviews_of(
    connection: Connection, numbers: Collection[int]
) -> dict[int, list[ExceptionReview]]:
    """Oldest first. Only for a key that may read reports."""
    found: dict[int, list[ExceptionReview]] = {}
    for reviewed, record in await reports.reviews(connection, numbers):
        entry = decode_entry(record)
        reason = entry.control.reason if entry.control else None
        found.setdefault(reviewed, []).append(
            ExceptionReview(entry.posted_by, entry.recorded_at, reason)
        )
    return found
