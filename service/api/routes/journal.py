"""The journal."""

from domain.ledger.money import Ordinal
from service.api.feed import MEDIA_TYPE as EVENTS
from service.api.feed import FeedQuery, feed
from service.api.operation import Call, operation
from service.api.spreadsheets import layouts
from service.api.spreadsheets.download import MEDIA_TYPES, download
from service.api.streaming import Streamed
from service.queries import journal
from service.queries.journal import Checkpoint, EntriesQuery, EntryView
from service.queries.paging import Page


@operation("GET", "/v1/entries", "read the journal", reply=Page[EntryView], other_media=MEDIA_TYPES)
async def list_entries(call: Call, query: EntriesQuery) -> Page[EntryView] | Streamed:
    """The journal, in commit order.

    Entries count from 1 with no holes, so `after` never misses one. Filtered by `movement`,
    `game` or `fee_bps`, a page may be short or empty and still have a `next`.
    """
    if query.format == "json":
        return await journal.entries(call.database, call.caller, query)
    sheet = layouts.journal_sheet(call, query)
    return download(call, sheet, query.format, query.currency, query.day or query.from_, query.to)


@operation("GET", "/v1/entries/stream", "read the journal", reply=None, other_media=[EVENTS])
async def stream_entries(call: Call, query: FeedQuery) -> Streamed:
    """The journal as server-sent events, without end.

    Each event's `id` is an entry's number, and its `data` is that entry. A comment comes after
    five seconds of silence. Reconnect with `Last-Event-ID` to miss nothing.
    """
    return feed(call, query)


@operation("GET", "/v1/entries/{number}", "read the journal")
async def get_entry(call: Call, number: Ordinal) -> EntryView:
    """One entry."""
    return await journal.entry(call.database, call.caller, number)


@operation("GET", "/v1/checkpoint", "read reports")
async def get_checkpoint(call: Call) -> Checkpoint:
    """The latest entry and its hash. Kept somewhere else, it seals all the history before it."""
    return await journal.checkpoint(call.database)


OPERATIONS = (list_entries, stream_entries, get_entry, get_checkpoint)
