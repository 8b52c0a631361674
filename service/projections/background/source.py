"""Reading the journal for the projections: by the page, or by the day."""

from collections.abc import Collection, Iterable
from datetime import date
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.json import Decoder

from service.projections.background.periods import ONE_DAY, start_of
from service.projections.background.projection import Booked, Day, Projection
from service.projections.records import decode_entry
from service.settings import SetupError
from service.store.background import Rows
from service.store.citus import let_workers_catch_up
from service.store.connection import Connection
from service.store.log import journal, streams
from service.store.reads import reporting


class _Result(Struct, gc=False):
    outcome: str


class _Ruling(Struct, gc=False):
    result: _Result | None = None


class _Append(Struct, gc=False):
    rulings: dict[int, _Ruling] = {}


_decode_outcomes = Decoder(_Append).decode


async def read_page(
    connection: Connection, after: int, through: int, projections: Iterable[Projection]
) -> list[Booked]:
    zone = ZoneInfo((await journal.head(connection)).zone)
    rows = await journal.with_corrections(connection, after, through)
    if len(rows) < through - after:
        raise SetupError(f"an entry after {after} is missing; run `chan-ledger verify`")
    page = [Booked.of(decode_entry(record), zone, corrected_at) for record, corrected_at in rows]
    at_tables = [booked for booked in page if booked.entry.table]
    if not (at_tables and any(projection.reads_tables for projection in projections)):
        return page
    # On Citus, an entry can be seen a moment before its events.
    if not await _add_from_tables(connection, at_tables):
        await let_workers_catch_up(connection)
        await _add_from_tables(connection, at_tables)
    return page


def project(page: Collection[Booked], projections: Iterable[Projection], rows: Rows) -> Rows:
    for projection in projections:
        for booked in page:
            projection.project(booked, rows)
    return rows


async def day_of(connection: Connection, entry: int) -> Day:
    head = await journal.head(connection)
    zone = ZoneInfo(head.zone)

    async def date_of(number: int) -> date:
        return (await journal.counted_at(connection, number)).astimezone(zone).date()

    day = await date_of(entry)
    after = await journal.entry_before(connection, start_of(day, zone))
    through = await journal.entry_before(connection, start_of(day + ONE_DAY, zone))
    following = await date_of(through + 1) if through < head.entry else None
    return Day(day, zone, after, through, following)


async def _add_from_tables(connection: Connection, page: list[Booked]) -> bool:
    """Whether it was all there."""
    stakes = await reporting.stakes(connection, {booked.entry.table or "" for booked in page})
    for booked in page:
        booked.stake = stakes.get(booked.entry.table or "")
    settled = [booked for booked in page if booked.entry.tallies and booked.entry.seq]
    wanted = [(b.entry.table or "", b.entry.seq or 0, b.entry.seq or 0) for b in settled]
    for booked, records in zip(settled, await streams.holding(connection, wanted), strict=True):
        for record in records:
            result = _decode_outcomes(record).rulings[booked.entry.seq or 0].result
            booked.outcome = result.outcome if result else None
    return all(b.stake is not None for b in page) and all(b.outcome for b in settled)
