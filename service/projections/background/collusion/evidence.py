"""The evidence of a day, cut into parts by player, so that a month is never in memory at once."""

from collections.abc import Iterator
from functools import partial
from typing import Generic, TypeVar
from zlib import crc32

from msgspec import Struct

from service.projections.background.collusion.reading import read_evidence
from service.projections.background.collusion.steps import in_steps
from service.projections.background.projection import Day, Run, Summary
from service.projections.records import encode
from service.store.background import Rows, Table
from service.store.reads import collusion as store

K = TypeVar("K")
T = TypeVar("T")

PARTS = 64
# The report can look further back, and then reads those days from the log.
DAYS_KEPT = 92
SORTED_A_STEP = 5_000
ENCODED_A_STEP = 100

EVIDENCE = Table(
    "collusion_days", "day date, currency text, kind text, part smallint", "items packed"
)


class Part(Struct, Generic[T]):
    items: list[T]


async def read_parts(
    run: Run, currency: str, after: int, through: int, as_of: int
) -> dict[tuple[str, int], bytes]:
    """The `players` and the `pairs` of each part that has any, as corrected up to `as_of`."""
    evidence = await read_evidence(run, currency, after, through, as_of)
    return await _cut("players", evidence.players) | await _cut("pairs", evidence.pairs)


async def _summarize(run: Run, day: Day, as_of: int) -> Rows:
    rows = Rows()
    for currency in await run(partial(store.currencies, after=day.after, through=day.through)):
        for key, part in (await read_parts(run, currency, day.after, day.through, as_of)).items():
            rows[EVIDENCE][day.day, currency, *key] = [part]
    return rows


async def _cut(kind: str, found: dict[K, T]) -> dict[tuple[str, int], bytes]:
    """Empties what it is given, so that the memory is freed in steps too."""
    parts: dict[int, list[T]] = {}
    async for step in in_steps(_taken_from(found), SORTED_A_STEP):
        for key, value in step:
            parts.setdefault(crc32(encode(key)) % PARTS, []).append(value)
    encoded: dict[tuple[str, int], bytes] = {}
    async for some in in_steps(_taken_from(parts), ENCODED_A_STEP, lambda part: len(part[1])):
        encoded |= {(kind, number): encode(Part(items)) for number, items in some}
    return encoded


def _taken_from(found: dict[K, T]) -> Iterator[tuple[K, T]]:
    while found:
        yield found.popitem()


COLLUSION = Summary("collusion", 1, (EVIDENCE,), _summarize, store.changed, DAYS_KEPT)
