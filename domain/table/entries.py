"""Which rulings go in the journal."""

from datetime import datetime

from domain.ledger.entries import Entry
from domain.table.events import Event, Join, Leave, TopUp
from domain.table.ruling import Ruling
from domain.table.state import Table


def entry_for(
    table: Table, event: Event, ruling: Ruling, recorded_at: datetime, posted_by: str
) -> Entry | None:
    """For the journal to number. `table` has already taken the ruling.

    A draw or a close makes an entry though no money moves, so that the journal seals it.
    """
    result = ruling.result
    if table.score_only or not (ruling.postings or result or ruling.flags or table.closed):
        return None
    entry = Entry(0, recorded_at, table.currency, event.type, posted_by, ruling.postings)
    entry.seq = event.seq
    entry.flags = ruling.flags.copy()
    if result is not None:
        entry.round = result.round
        entry.fee_bps = table.fee_bps
        entry.tallies = result.tallies()
        if result.shortfall:
            entry.flags.append("shortfall")
        if ruling.replaces is not None:
            entry.flags.append("correction")
    elif type(event) not in (Join, TopUp, Leave):
        entry.round = table.round_in_progress
    return entry
