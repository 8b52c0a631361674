"""A table's stream of events, less what the caller may not know.

A live round is its host's alone. Reasons and restrictions are for those who may read accounts, but
a host reads the reasons that it gave, and which of its players it must not deal in.
"""

from copy import copy
from datetime import datetime
from typing import Annotated, Any, cast

from msgspec import UNSET, Meta, Struct
from msgspec.structs import replace

from domain.games import GAMES
from domain.ledger.money import Holding, Ordinal
from domain.table.events import Event
from domain.table.game import Game
from domain.table.ruling import Ruling
from domain.text import Id
from service.access.roles import Caller
from service.projections.records import codec
from service.queries.entry_views import sees_in_full
from service.queries.paging import Page, PageQuery, page
from service.queries.tables import current, readable_table
from service.store.connection import Connection, Database, Record
from service.store.log import streams
from service.store.log.streams import END

AsPlayer = Annotated[Id, Meta(description="Leave only what this player could see at the table.")]


class EventsQuery(PageQuery, kw_only=True):
    after: Annotated[Holding, Meta(description="Start after this `seq`.")] = 0
    as_player: AsPlayer | None = None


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
        Meta(description="The round is in progress, or `as_player` could not see this."),
    ] = False


async def table_events(
    database: Database, caller: Caller, table_id: str, query: EventsQuery
) -> Page[EventView]:
    first = max(query.after, query.position(Ordinal) or 0) + 1
    last = first + query.limit

    async def read(connection: Connection) -> tuple[Record, list[bytes], int]:
        row = await readable_table(connection, caller, table_id)
        records = await streams.records(connection, table_id, first, last)
        if caller.hosts(row["opened_by"]) or row["closed"]:
            return row, records, END
        # Read after the events, so that a round that was live among them is live or over now.
        live_from = (await current(connection, table_id)).table.dealt_seq
        return row, records, live_from or END

    row, records, hidden_from = await database.run(read)
    game, is_host = GAMES[row["game"]], caller.hosts(row["opened_by"])
    views = [
        EventView(e.seq, e.type, a.posted_by, a.recorded_at, a.key, e, a.rulings.get(e.seq))
        for a in map(codec(game).append.decode, records)
        for e in a.events
        if first <= e.seq <= last
    ]
    for view in views:
        if view.seq >= hidden_from:
            # Even the type would tell: a `penalty` that makes nobody báo is a hidden fault.
            _hide(view, view.type if view.seq == hidden_from else "hidden")
        elif query.as_player is not None:
            _leave_what_was_seen(view, game, query.as_player)
        elif not sees_in_full(caller):
            if not (is_host and view.posted_by == caller.name):
                view.event = _without_reason(view.event)
            if view.ruling and not is_host:
                view.ruling = replace(view.ruling, restricted=[])
    return page(views, query.limit, lambda view: view.seq)


def _hide(view: EventView, shown_type: str) -> None:
    view.type, view.event, view.ruling, view.hidden = shown_type, None, None, True


def _leave_what_was_seen(view: EventView, game: Game, player: str) -> None:
    view.event = _without_reason(game.secrets.event(view.event, view.ruling, player))
    if view.event is None:
        _hide(view, "hidden")
    elif view.ruling:
        seen = replace(game.secrets.ruling(view.ruling, player), restricted=[], flags=[])
        # That there is a ruling at all would tell of a hidden fault.
        view.ruling = None if seen == game.ruling() else seen


def _without_reason(event: Event | None) -> Event | None:
    if not getattr(event, "reason", None):
        return event
    shown: Any = copy(event)
    shown.reason = UNSET
    return cast(Event, shown)
