"""The rounds that a player was dealt into, whether or not they moved any money.

No index names a round's players, so the rounds of the player's tables are looked through.
"""

from collections.abc import AsyncIterator
from datetime import datetime
from functools import partial
from itertools import groupby

from msgspec import Struct
from msgspec.json import Decoder

from domain.games import GAMES
from domain.ledger.money import Holding
from domain.table.ruling import Result
from domain.text import alphabetical, words_of
from service.projections.records import codec
from service.queries.paging import Key, Moment, Page, PageQuery, cursor_of
from service.store.connection import Database, Record
from service.store.log import streams
from service.store.reads import player_tables

ROUNDS_PER_READ = 25
TABLES_PER_READ = 50
SCORE_TABLES_SCANNED = 500
# A page may be short, or empty, and still have a `next`.
MAX_READS = 100


class PlayedQuery(PageQuery, kw_only=True):
    from_: Moment | None = None
    to: Moment | None = None


class Played(Struct, gc=False):
    """`result` is the round's latest version, and `ended_at` the time of its first."""

    table: str
    currency: str
    score_only: bool
    ended_at: datetime
    result: Result


class _Timed(Struct, gc=False):
    recorded_at: datetime


_times = Decoder(_Timed)

# A table, by when it opened and its id, and the highest of its rounds still to be read.
Position = tuple[Moment, Key, Holding]


async def rounds_of(database: Database, player: str, query: PlayedQuery) -> Page[Played]:
    """Table by table, the latest opened first, and each table's latest round first."""
    found: list[Played] = []
    reads = 0
    async for table, last in _tables(database, player, query):
        place = (table["opened_at"], table["table_id"])
        while last > 0:
            if (reads := reads + 1) > MAX_READS:
                return Page(found, cursor_of((*place, last)))
            chunk = await _recent_rounds(database, table, last)
            for played in chunk:
                if _is_wanted(played, player, query):
                    if len(found) == query.limit:
                        return Page(found, cursor_of((*place, played.result.round)))
                    found.append(played)
            is_too_early = query.from_ is not None and chunk[-1].ended_at < query.from_
            last = 0 if is_too_early else last - ROUNDS_PER_READ
    return Page(found, None)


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
    database: Database,
    player: str,
    start: datetime | None,
    end: datetime | None,
    up_to: tuple[datetime, str] | None,
) -> AsyncIterator[Record]:
    """Those in use between the two times, the latest opened first, from `up_to` down."""
    read = partial(player_tables.latest_first, player=player, start=start, end=end)
    while True:
        tables = await database.run(partial(read, up_to=up_to, limit=TABLES_PER_READ + 1))
        for table in tables[:TABLES_PER_READ]:
            yield table
        if len(tables) <= TABLES_PER_READ:
            return
        up_to = (tables[-1]["opened_at"], tables[-1]["table_id"])


def _is_wanted(played: Played, player: str, query: PlayedQuery) -> bool:
    return (
        player in played.result.net
        and (query.from_ is None or played.ended_at >= query.from_)
        and (query.to is None or played.ended_at < query.to)
    )


async def _tables(
    database: Database, player: str, query: PlayedQuery
) -> AsyncIterator[tuple[Record, int]]:
    """Each with the highest of its rounds that is still to be read."""
    position = query.position(Position)
    up_to = position and position[:2]
    async for table in tables_of(database, player, query.from_, query.to, up_to):
        last = await database.run(partial(streams.last_round, table_id=table["table_id"]))
        is_begun = position and position[1] == table["table_id"]
        last = min(last, position[2]) if is_begun else last
        yield table, await _near(database, table["table_id"], query.to, last) if query.to else last


async def _near(database: Database, table_id: str, end: datetime, last: int) -> int:
    """A round within one read of the last to end before a time, and not before it."""
    earlier = 0
    while last - earlier > ROUNDS_PER_READ:
        middle = (earlier + last) // 2
        read = partial(streams.versions, table_id=table_id, first=middle, last=middle, latest=0)
        [version] = await database.run(read)
        if _times.decode(version.record).recorded_at < end:
            earlier = middle
        else:
            last = middle
    return last


async def _recent_rounds(database: Database, table: Record, last: int) -> list[Played]:
    table_id, records = table["table_id"], codec(GAMES[table["game"]])
    first = last - ROUNDS_PER_READ + 1
    rows = await database.run(lambda c: streams.versions(c, table_id, first, last, latest=1))
    chunk = []
    for _, grouped in groupby(rows, lambda row: row.round):
        versions = [(row.seq, row.record) for row in grouped]
        seq, record = versions[-1]
        if result := records.ruling(record, seq).result:
            ended_at = _times.decode(versions[0][1]).recorded_at
            chunk.append(Played(table_id, table["currency"], table["score_only"], ended_at, result))
    return chunk[::-1]
