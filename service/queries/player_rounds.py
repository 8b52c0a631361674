"""The rounds that a player was dealt into, whether or not they moved any money.

No index names a round's players, so the rounds of the player's tables are looked through, and
merged by time.
"""

from bisect import insort
from datetime import datetime, timedelta
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.json import Decoder

from domain.games import GAMES
from domain.ledger.money import Holding
from domain.table.ruling import Result
from service.projections.records import codec
from service.queries.balances import check_known
from service.queries.paging import Key, Moment, Page, PageQuery, cursor_of
from service.queries.player_tables import seated_players
from service.store.connection import Database, Record
from service.store.log import streams
from service.store.log.streams import END
from service.store.reads import player_tables

ROUNDS_PER_READ = 25
# A page may be short, or empty, and still have a `next`.
MAX_READS = 100


class PlayedQuery(PageQuery, kw_only=True):
    from_: Moment | None = None
    to: Moment | None = None


class Played(Struct, gc=False):
    """A round's latest version, with only the faults that this player could see."""

    table: str
    game: str
    stake: int
    currency: str
    score_only: bool
    ended_at: Annotated[datetime, Meta(description="The time of its first version.")]
    result: Result
    corrected: bool
    reversed: Annotated[bool, Meta(description="Finance took its `net` back.")] = False


class _Timed(Struct, gc=False):
    recorded_at: datetime


_times = Decoder(_Timed)

# A round, by when it ended, its table and its number.
Position = tuple[Moment, Key, Holding]


class _TableRounds:
    """One table's rounds, latest first. None that is still to come is later than `bound`."""

    def __init__(self, table: Record, end: datetime | None, passed: Position | None) -> None:
        self.id: str = table["table_id"]
        self._table, self._end, self._last = table, end, END
        if passed and passed[1] == self.id:
            self._last = passed[2] - 1
        elif passed and passed[0] <= table["last_event_at"]:
            # Rounds that ended at the same time go by their table's id.
            before = passed[0] + timedelta.resolution * (self.id < passed[1])
            self._end = min(before, end or before)
        self._time: datetime = table["last_event_at"]
        self._is_placed = False
        self.fetched: list[Played] = []

    @property
    def bound(self) -> tuple[datetime, str]:
        return self.fetched[-1].ended_at if self.fetched else self._time, self.id

    @property
    def has_more(self) -> bool:
        return bool(self.fetched) or self._last > 0

    async def fetch(self, database: Database, player: str) -> None:
        if not self._is_placed:
            self._is_placed = True
            self._last = min(
                self._last, await database.run(partial(streams.last_round, table_id=self.id))
            )
            if self._end and self._end <= self._time:
                self._last = await _near(database, self.id, self._end, self._last)
        rounds = await _rounds_up_to(database, self._table, self._last, player)
        self.fetched = [each for each in rounds if not self._end or each.ended_at < self._end]
        self._time = rounds[0].ended_at if rounds else self._time
        self._last -= ROUNDS_PER_READ


async def check_has_played(database: Database, player: str) -> None:
    """Someone who has only kept score has no account."""
    if [player] != await seated_players(database, player, 1):
        await check_known(database, player)


async def rounds_of(database: Database, player: str, query: PlayedQuery) -> Page[Played]:
    """Latest first."""
    listed = await _merged(database, player, query)
    rounds = [(each.table, each.result.round) for each in listed.items]
    taken_back = await database.run(partial(player_tables.reversed_among, rounds=rounds))
    for played, key in zip(listed.items, rounds, strict=True):
        played.reversed = key in taken_back
    return listed


async def _merged(database: Database, player: str, query: PlayedQuery) -> Page[Played]:
    start = passed = query.position(Position)
    read = partial(player_tables.in_use, player=player, start=query.from_, end=query.to)
    tables = [t for t in await database.run(read) if not start or t["opened_at"] <= start[0]]
    by_bound = attrgetter("bound")
    queue = sorted((_TableRounds(table, query.to, start) for table in tables), key=by_bound)
    found: list[Played] = []
    reads = 0
    while queue and not (query.from_ and queue[-1].bound[0] < query.from_):
        table = queue.pop()
        if table.fetched:
            played = table.fetched.pop()
            if player in played.result.net:
                if len(found) == query.limit:
                    return Page(found, cursor_of(passed))
                found.append(played)
            # Never forwards, even if a clock went back between two of a table's rounds.
            time = min(played.ended_at, passed[0]) if passed else played.ended_at
            passed = (time, table.id, played.result.round)
        elif (reads := reads + 1) > MAX_READS and passed != start:
            return Page(found, cursor_of(passed))
        else:
            await table.fetch(database, player)
        if table.has_more:
            insort(queue, table, key=by_bound)
    return Page(found, None)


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


async def _rounds_up_to(database: Database, table: Record, last: int, player: str) -> list[Played]:
    """Earliest first."""
    table_id, game, first = table["table_id"], GAMES[table["game"]], last - ROUNDS_PER_READ + 1
    rows = await database.run(lambda c: streams.versions(c, table_id, first, last, latest=1))
    terms = (table_id, game.name, table["stake"], table["currency"], table["score_only"])
    rounds = []
    for _, grouped in groupby(rows, lambda row: row.round):
        versions = list(grouped)
        ruling = codec(game).ruling(versions[-1].record, versions[-1].seq)
        if result := game.secrets.ruling(ruling, player).result:
            ended_at = _times.decode(versions[0].record).recorded_at
            rounds.append(Played(*terms, ended_at, result, corrected=len(versions) > 1))
    return rounds
