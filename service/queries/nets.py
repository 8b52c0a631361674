"""The entries that add up to a player's net in their stats, or in a table's standings.

A round's net counts what went into the pot at its earlier entries, so it is not the sum of any one
entry's postings, and the entry may not post to the player at all. Their tables are looked through.
"""

from collections.abc import AsyncIterator
from datetime import datetime
from functools import partial

from msgspec import Struct

from domain.ledger.money import DEFAULT_CURRENCY, Currency, Holding
from domain.text import Id
from service.projections.records import decode_entry
from service.queries.paging import Key, Moment, Page, cursor_of
from service.queries.player_rounds import MAX_READS
from service.queries.player_tables import tables_of
from service.queries.ranges import RangeQuery
from service.store.connection import Database
from service.store.log import journal
from service.store.log.journal import EntryFilter

ENTRIES_PER_READ = 100


class NetsQuery(RangeQuery, kw_only=True):
    currency: Currency = DEFAULT_CURRENCY
    # As that table's standings count them: a reversal leaves a table's own record as it is.
    table: Id | None = None


class Net(Struct, gc=False):
    entry: int
    recorded_at: datetime
    type: str
    table: str
    round: int | None
    net: int


async def nets_of(database: Database, player: str, query: NetsQuery) -> Page[Net]:
    """Table by table, the latest first. A page may be short, or empty, and still have a `next`."""
    after, through = await database.run(query.entry_range)
    position = query.position(tuple[Moment | None, Key, Holding])
    found: list[Net] = []
    reads = 0
    async for opened_at, table in _tables(database, player, query, position and position[:2]):
        last = position[2] if position and position[1] == table else through
        while last > after:
            if (reads := reads + 1) > MAX_READS or len(found) >= query.limit:
                return Page(found, cursor_of((opened_at, table, last)))
            wanted = EntryFilter(after=after, through=last, table=table, first_round=1)
            rows = await database.run(
                partial(journal.entries, wanted=wanted, limit=ENTRIES_PER_READ, newest_first=True)
            )
            for entry in (decode_entry(row.record) for row in rows):
                nets = [tally.net for tally in entry.tallies if tally.player == player]
                if nets and not (query.table and entry.transfer):
                    when = (entry.entry, entry.recorded_at)
                    found.append(Net(*when, entry.type, table, entry.round, sum(nets)))
            last = rows[-1].entry - 1 if len(rows) == ENTRIES_PER_READ else after
    return Page(found, None)


async def _tables(
    database: Database, player: str, query: NetsQuery, up_to: tuple[datetime, str] | None
) -> AsyncIterator[tuple[datetime | None, str]]:
    if query.table:
        yield None, query.table
        return
    # A table that closed before the range may have had a round reversed within it.
    async for table in tables_of(database, player, up_to):
        if table["currency"] == query.currency and not table["score_only"]:
            yield table["opened_at"], table["table_id"]
