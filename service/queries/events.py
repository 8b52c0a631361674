"""A table's stream of events, with a live round's secrets kept from all but its host."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from domain.games import GAMES
from domain.ledger.money import Holding, Ordinal
from domain.table.events import Event
from domain.table.ruling import Ruling
from service.access.roles import Caller
from service.projections.records import codec
from service.queries.paging import Page, PageQuery, page
from service.queries.tables import current, readable_table
from service.store.connection import Connection, Database
from service.store.log import streams
from service.store.log.streams import END


class EventsQuery(PageQuery, kw_only=True):
    after: Annotated[Holding, Meta(description="Start after this `seq`.")] = 0


class EventView(Struct, omit_defaults=True, gc=False):
    """An event as it was posted, with who posted it, when, and the ledger's ruling."""

    seq: int
    type: str
    posted_by: str
    recorded_at: datetime
    key: Annotated[int | None, Meta(description="The id of the key that posted it.")] = None
    event: Event | None = None
    ruling: Ruling | None = None
    hidden: Annotated[
        bool,
        Meta(description="In the round in progress, only the table's host sees more than this."),
    ] = False


async def table_events(
    database: Database, caller: Caller, table_id: str, query: EventsQuery
) -> Page[EventView]:
    first = max(query.after, query.position(Ordinal) or 0) + 1
    last = first + query.limit

    async def read(connection: Connection) -> tuple[str, list[bytes], int]:
        row = await readable_table(connection, caller, table_id)
        records = await streams.records(connection, table_id, first, last)
        if caller.hosts(row["opened_by"]) or row["closed"]:
            return row["game"], records, END
        # Read after the events, so that a round that was live among them is live or over now.
        live_from = (await current(connection, table_id)).table.dealt_seq
        return row["game"], records, live_from or END

    game, records, hidden_from = await database.run(read)
    views = []
    for append in map(codec(GAMES[game]).append.decode, records):
        for event in append.events:
            if first <= event.seq <= last:
                view = EventView(
                    event.seq, event.type, append.posted_by, append.recorded_at, append.key
                )
                if event.seq >= hidden_from:
                    view.hidden = True
                    # Even the type would tell: a `penalty` that makes nobody báo is a hidden fault.
                    if event.seq > hidden_from:
                        view.type = "hidden"
                else:
                    view.event, view.ruling = event, append.rulings.get(event.seq)
                views.append(view)
    return page(views, query.limit, lambda view: view.seq)
