"""The evidence of a range, day by day: from the summary where it stands, or else from the log."""

from collections.abc import AsyncIterator
from datetime import date
from functools import partial

from msgspec.json import decode

from domain.collusion.evidence import Evidence, Pair, Player
from service.projections.background.collusion.evidence import COLLUSION, PARTS, Part, read_parts
from service.projections.background.collusion.steps import in_steps
from service.projections.background.source import day_of
from service.projections.background.status import read_status
from service.store.connection import Database
from service.store.log.compression import pack, unpack
from service.store.reads import collusion as store

BYTES_A_STEP = 100_000


class Days:
    def __init__(self, database: Database, currency: str) -> None:
        self._run = database.run
        self._currency = currency
        self._days: list[date] = []
        self._not_kept: dict[date, dict[tuple[str, int], bytes]] = {}

    async def read(self, after: int, through: int) -> None:
        status = await self._run(read_status)
        reached, first = status.reached(COLLUSION), COLLUSION.first_day(status.last_day)
        changed = await self._run(partial(store.changed, after=reached, through=status.last))
        while after < through:
            day = await self._run(partial(day_of, entry=after + 1))
            self._days.append(day.day)
            end = min(day.through, through)
            is_kept = day.after == after and day.through <= min(end, reached) and day.day >= first
            if not is_kept or any(after < entry <= end for entry in changed):
                parts = await read_parts(self._run, self._currency, after, end, status.last)
                self._not_kept[day.day] = {key: pack(part) for key, part in parts.items()}
            after = end

    async def players(self) -> dict[str, Player]:
        evidence = Evidence()
        for part in range(PARTS):
            async for encoded in self._part("players", part):
                evidence.add_players(decode(encoded, type=Part[Player]).items)
        return evidence.players

    async def pairs(self) -> AsyncIterator[list[Pair]]:
        for part in range(PARTS):
            evidence = Evidence()
            async for encoded in self._part("pairs", part):
                evidence.add_pairs(decode(encoded, type=Part[Pair]).items)
            yield list(evidence.pairs.values())

    async def _part(self, kind: str, part: int) -> AsyncIterator[bytes]:
        frames = {day: parts.get((kind, part)) for day, parts in self._not_kept.items()}
        if kept := [day for day in self._days if day not in frames]:
            frames |= await self._run(lambda c: store.kept(c, self._currency, kept, kind, part))
        unpacked = (unpack(frame) for day in self._days if (frame := frames.get(day)))
        async for step in in_steps(unpacked, BYTES_A_STEP, len):
            for encoded in step:
                yield encoded
