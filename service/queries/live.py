"""A table as it stands now, with the cards of its round in progress. For its host alone."""

from typing import cast

from domain.refusal import Refusal
from service.access.roles import Caller
from service.contract.replies import LiveView
from service.projections.inline.stream import Stream
from service.queries.tables import current, readable_table
from service.store.connection import Connection, Database


async def live_view(database: Database, caller: Caller, table_id: str) -> LiveView:
    async def read(connection: Connection) -> Stream:
        row = await readable_table(connection, caller, table_id)
        if not caller.hosts(row["opened_by"]):
            raise Refusal(
                "forbidden",
                "only a table's host may see its live round; use a key of the name that opened it",
            )
        return await current(connection, table_id)

    stream = await database.run(read)
    return cast(LiveView, stream.game.live(stream.table))
