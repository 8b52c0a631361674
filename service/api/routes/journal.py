"""The journal."""

from litestar import get
from litestar.di import NamedDependency
from litestar.params import FromPath

from domain.ledger.money import Ordinal
from service.api.calls import Call, Requires
from service.api.feed import MEDIA_TYPE as EVENTS
from service.api.feed import FeedQuery, feed
from service.api.spreadsheets import layouts
from service.api.spreadsheets.download import Download, download
from service.queries import journal
from service.queries.journal import Checkpoint, CheckpointQuery, EntriesQuery, EntryView
from service.queries.paging import Page
from service.web.streaming import Streamed


@get("/v1/entries", guards=[Requires("read the journal")])
async def list_entries(
    call: NamedDependency[Call], params: NamedDependency[EntriesQuery]
) -> Page[EntryView] | Download:
    """The journal, in commit order.

    Entries count from 1 with no holes, so `after` never misses one. Filtered by `movement`,
    `game` or `fee_bps`, a page may be short or empty and still have a `next`.
    """
    if params.format == "json":
        return await journal.entries(call.database, call.caller, params)
    sheet = layouts.journal_sheet(call, params)
    return download(
        call, sheet, params.format, params.currency, params.day or params.from_, to=params.to
    )


@get("/v1/entries/stream", guards=[Requires("read the journal")], media_type=EVENTS, local=True)
async def stream_entries(
    call: NamedDependency[Call], params: NamedDependency[FeedQuery]
) -> Streamed:
    """The journal as server-sent events, without end.

    Each event's `id` is an entry's number, and its `data` is that entry. A comment comes after
    five seconds of silence. Reconnect with `Last-Event-ID` to miss nothing.
    """
    return feed(call, params)


@get("/v1/entries/{number:str}", guards=[Requires("read the journal")])
async def get_entry(call: NamedDependency[Call], number: FromPath[Ordinal]) -> EntryView:
    """One entry."""
    return await journal.entry(call.database, call.caller, number)


@get("/v1/checkpoint", guards=[Requires("read reports")])
async def get_checkpoint(
    call: NamedDependency[Call], params: NamedDependency[CheckpointQuery]
) -> Checkpoint:
    """The last entry, now or at a time past, and its hash. Kept elsewhere, it seals the past."""
    return await journal.checkpoint(call.database, params.as_of)


HANDLERS = (list_entries, stream_entries, get_entry, get_checkpoint)
