"""Who has sat at which tables."""

from collections.abc import AsyncIterator
from datetime import datetime
from functools import partial

from domain.text import alphabetical, words_of
from service.store.connection import Database, Record
from service.store.reads import player_tables

TABLES_PER_READ = 50
SCORE_TABLES_SCANNED = 500


async def seated_players(database: Database, prefix: str, limit: int) -> list[str]:
    """Those who have sat at any table. One who only kept score has no wallet to be found by."""
    return await database.run(partial(player_tables.players, prefix=prefix, limit=limit))


async def scorers_matching(database: Database, text: str) -> list[str]:
    """At the latest score-only tables, by the starts of their words. No index has those words."""
    starts = words_of(text)
    lately = await database.run(partial(player_tables.latest_scorers, tables=SCORE_TABLES_SCANNED))

    def matches(words: list[str]) -> bool:
        return all(any(word.startswith(start) for word in words) for start in starts)

    return sorted((p for p in lately if starts and matches(words_of(p))), key=alphabetical)


async def tables_of(
    database: Database, player: str, up_to: tuple[datetime, str] | None
) -> AsyncIterator[Record]:
    """The latest opened first, from `up_to` down."""
    read = partial(player_tables.latest_first, player=player)
    while True:
        tables = await database.run(partial(read, up_to=up_to, limit=TABLES_PER_READ + 1))
        for table in tables[:TABLES_PER_READ]:
            yield table
        if len(tables) <= TABLES_PER_READ:
            return
        up_to = (tables[-1]["opened_at"], tables[-1]["table_id"])
