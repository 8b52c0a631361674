"""A table as it stands now, with the cards of its round in progress. For its host alone."""

from typing import cast

from domain.refusal import Refusal
from service.access.roles import Caller
from service.contract.replies import LiveView
from service.projections.inline.stream import Stream
from service.queries.events import AsPlayer
from service.queries.paging import Query
from service.queries.tables import current, readable_table
from service.store.connection import Connection, Database


class LiveQuery(Query, kw_only=True):
    as_player: AsPlayer | None = None


async def live_view(
    database: Database, caller: Caller, table_id: str, query: LiveQuery
) -> LiveView:
    async def read(connection: Connection) -> Stream:
        row = await readable_table(connection, caller, table_id)
        if not caller.hosts(row["opened_by"]):
            raise Refusal(
                "forbidden",
                "only a table's host may see its live round; use a key of the name that opened it",
            )
        return await current(connection, table_id)

    stream = await database.run(read)
    live = stream.game.live(stream.table)
    if query.as_player is not None:
        live = stream.game.secrets.live(live, query.as_player)
    return cast(LiveView, live)
