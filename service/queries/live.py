"""A table as it stands now, with the cards of its round in progress. For its host alone."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, cast, get_type_hints

from domain.games import GAMES
from domain.refusal import Refusal
from domain.table.live import Live
from service.access.roles import Caller
from service.projections.stream import Stream
from service.queries.tables import current, readable_table
from service.store.connection import Connection, Database

if TYPE_CHECKING:
    LiveView = Live
else:
    _TYPES = dict.fromkeys(get_type_hints(game.live)["return"] for game in GAMES.values())
    # A game's own fields are optional, so its type also describes a game that adds none.
    LiveView = reduce(or_, [kind for kind in _TYPES if kind is not Live] or [Live])


async def live_view(database: Database, caller: Caller, table_id: str) -> LiveView:
    async def read(connection: Connection) -> Stream:
        row = await readable_table(connection, caller, table_id)
        if not caller.hosts(row["opened_by"]):
            raise Refusal(
                "forbidden",
                "only a table's host may see its live round; use a key of the name that opened it",
            )
        return await current(connection, table_id)

    stream = await database.read(read)
    return cast(LiveView, stream.game.live(stream.table))
