"""The journal."""

from domain.ledger.money import Ordinal
from service.api.operation import Call, operation
from service.app import journal
from service.app.journal import Checkpoint, EntriesQuery, EntryView
from service.app.paging import Page


@operation("GET", "/v1/entries", "read the journal")
async def list_entries(call: Call, query: EntriesQuery) -> Page[EntryView]:
    """The journal, in commit order.

    Entries count from 1 with no holes, so `after` never misses one.
    """
    return await journal.entries(call.ledger, call.caller, query)


@operation("GET", "/v1/entries/{number}", "read the journal")
async def get_entry(call: Call, number: Ordinal) -> EntryView:
    """One entry."""
    return await journal.entry(call.ledger, call.caller, number)


@operation("GET", "/v1/checkpoint", "read reports")
async def get_checkpoint(call: Call) -> Checkpoint:
    """The latest entry and its hash. Kept somewhere else, it seals all the history before it."""
    return await journal.checkpoint(call.ledger)


OPERATIONS = (list_entries, get_entry, get_checkpoint)
