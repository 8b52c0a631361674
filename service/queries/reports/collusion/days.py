"""The evidence of a range, day by day. That of a finished day is kept in the database.

A day's evidence is cut into parts by player, so that a month of it is never in memory at once.
"""

from collections.abc import AsyncIterator, Iterator
from datetime import date
from functools import partial
from typing import Literal, NamedTuple, TypeVar
from zlib import crc32
from zoneinfo import ZoneInfo

from msgspec import msgpack
from zstandard import compress, decompress

from domain.collusion.evidence import Evidence, Pair, Player
from service.queries.ranges import ONE_DAY, start_of
from service.queries.reports.collusion.reading import read_evidence
from service.queries.reports.collusion.steps import in_steps
from service.store.connection import Connection, Database
from service.store.log import journal
from service.store.reads import collusion as store

K = TypeVar("K")
T = TypeVar("T")

PARTS = 64
# Raise it whenever the evidence, its parts or the way that it is read changes.
FORMAT = 1
SORTED_A_STEP = 5_000
PACKED_A_STEP = 100
BYTES_A_STEP = 50_000


class _Day(NamedTuple):
    day: date
    through: int
    # All that the evidence depends on. None for today, or for only some hours of a day.
    basis: str | None


class Days:
    def __init__(self, database: Database, currency: str) -> None:
        self._database = database
        self._currency = currency
        self._days: list[date] = []
        self._not_kept: dict[date, dict[str, list[bytes]]] = {}

    async def read(self, after: int, through: int) -> None:
        while after < through:
            day = await self._database.run(partial(_next_day, after=after, through=through))
            self._days.append(day.day)
            if not await self._is_kept(day):
                await self._read_day(day, after)
            after = day.through

    async def players(self) -> dict[str, Player]:
        evidence = Evidence()
        for part in range(PARTS):
            async for packed in self._part(part, "players"):
                evidence.add_players(msgpack.decode(packed, type=list[Player]))
        return evidence.players

    async def pairs(self) -> AsyncIterator[list[Pair]]:
        for part in range(PARTS):
            evidence = Evidence()
            async for packed in self._part(part, "pairs"):
                evidence.add_pairs(msgpack.decode(packed, type=list[Pair]))
            yield list(evidence.pairs.values())

    async def _is_kept(self, day: _Day) -> bool:
        if day.basis is None:
            return False
        count = partial(store.parts_kept, currency=self._currency, day=day.day, basis=day.basis)
        return await self._database.run(count) == PARTS

    async def _read_day(self, day: _Day, after: int) -> None:
        evidence = await read_evidence(self._database, self._currency, after, day.through)
        players, pairs = await _packed(evidence.players), await _packed(evidence.pairs)
        if (basis := day.basis) is None:
            self._not_kept[day.day] = {"players": players, "pairs": pairs}
        else:
            await self._database.run(
                lambda c: store.keep(c, self._currency, day.day, basis, players, pairs)
            )

    async def _part(self, part: int, column: Literal["players", "pairs"]) -> AsyncIterator[bytes]:
        frames = {day: parts[column][part] for day, parts in self._not_kept.items()}
        if kept := [day for day in self._days if day not in frames]:
            frames |= await self._database.run(
                lambda connection: store.kept(connection, self._currency, kept, part, column)
            )
        unpacked = (decompress(frames[day]) for day in self._days)
        async for step in in_steps(unpacked, BYTES_A_STEP, len):
            for packed in step:
                yield packed


async def _next_day(connection: Connection, after: int, through: int) -> _Day:
    """The day of the entry that follows `after`."""
    head = await journal.head(connection)
    zone = ZoneInfo(head.zone)
    day = (await journal.counted_at(connection, after + 1)).astimezone(zone).date()
    before = await journal.entry_before(connection, start_of(day, zone))
    last = await journal.entry_before(connection, start_of(day + ONE_DAY, zone))
    # Entries are in the order of their times, so a day is finished once a later one has begun.
    if before != after or last > through or last >= head.entry:
        return _Day(day, min(last, through), None)
    sealed = await journal.entry(connection, last)
    changed = await store.last_change(connection, after, last)
    chain = sealed.hash.hex() if sealed else ""
    return _Day(day, last, f"{FORMAT} {after} {chain} {changed} {head.rebuild_count}")


async def _packed(found: dict[K, T]) -> list[bytes]:
    """Empties what it is given, so that the memory is freed in steps too."""
    parts: list[list[T]] = [[] for _ in range(PARTS)]
    async for step in in_steps(_taken_from(found), SORTED_A_STEP):
        for key, value in step:
            parts[crc32(msgpack.encode(key)) % PARTS].append(value)
    frames = []
    async for some in in_steps(parts, PACKED_A_STEP, len):
        for part in some:
            frames.append(compress(msgpack.encode(part), level=1))
            part.clear()
    return frames


def _taken_from(found: dict[K, T]) -> Iterator[tuple[K, T]]:
    while found:
        yield found.popitem()
