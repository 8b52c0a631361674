"""A player's balance over time, sampled, so that a long history costs what a short one does."""

from datetime import datetime

from service.queries.player_statement import StatementQuery
from service.store.connection import Connection, Database
from service.store.log import journal
from service.store.reads import balances

STEPS = 60


async def balance_history(
    database: Database, player: str, query: StatementQuery
) -> list[tuple[datetime, int]]:
    """Evenly spaced, from the player's first entry in the range to their last."""

    async def read(connection: Connection) -> list[tuple[datetime, int]]:
        span = (player, query.currency, *await query.entry_range(connection))
        ends = [
            await journal.counted_at(connection, row.entry)
            for newest_first in (False, True)
            for row in await balances.history(connection, *span, 1, newest_first)
        ]
        if not ends or ends[0] == ends[1]:
            return []
        moments = [ends[0] + (ends[1] - ends[0]) * step / STEPS for step in range(STEPS + 1)]
        wanted = [
            (player, query.currency, await journal.entry_before(connection, m, inclusive=True))
            for m in moments
        ]
        rows = await balances.balances(connection, wanted)
        return [(m, balances.total_of(row)) for m, row in zip(moments, rows, strict=True)]

    return await database.run(read)
