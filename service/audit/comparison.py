"""Comparing the stored projections with the rows that a replay makes."""

from collections.abc import AsyncIterator, Iterator
from datetime import date
from itertools import groupby, islice
from zoneinfo import ZoneInfo

from service.audit.mismatches import Mismatch, compare, mismatch
from service.audit.play import PlayResult
from service.store import projections as p
from service.store.connection import Connection
from service.store.log.scratch import Scratch
from service.store.projections import Projection, StoredRows
from service.store.rows import Head, MoneyRows, PlayRows, Rollups, Values, WaitingRow

_PAGE = 10_000


class Comparison:
    """Start it in the same snapshot that fixes the journal's end."""

    def __init__(self, connection: Connection, scratch: Scratch) -> None:
        self._connection = connection
        self._scratch = scratch
        self._last_day = date.min
        self._still_moving: StoredRows = {}
        # A table's own rows can be compared only once all of its appends are in.
        self._unfinished = PlayRows()
        self._waiting: dict[int, WaitingRow] = {}

    async def start(self, zone: str) -> int:
        """Returns the last entry that the stored rollups claim to count."""
        if time := await p.rolled_up_time(self._connection):
            self._last_day = time.astimezone(ZoneInfo(zone)).date()
        self._still_moving = await p.still_moving(self._connection, self._last_day)
        return next((entry for (entry,) in self._still_moving[p.ROLLUPS_HEAD]), 0)

    def play(self, result: PlayResult, stored: StoredRows, unfinished: str) -> None:
        rows = result.rows
        # Snapshots only save time, so none is required. Each that exists must be right.
        if result.snapshot_mismatch:
            raise Mismatch(result.snapshot_mismatch)
        saved = {(table_id, next_seq) for table_id, next_seq, _ in stored[p.SNAPSHOTS]}
        if strays := saved - {(row.table_id, row.next_seq) for row in rows.appends}:
            raise mismatch(p.SNAPSHOTS, min(strays), "no append ends there")
        held = self._unfinished
        held.add(PlayRows(tables=rows.tables, table_players=rows.table_players))
        tables = [held.tables.pop(key) for key in list(held.tables) if key != unfinished]
        seats = [key for key in held.table_players if key[0] != unfinished]
        banked = [(*key, held.table_players.pop(key)) for key in seats]
        compare(p.APPENDS, p.APPENDS.values_of(rows.appends), stored[p.APPENDS])
        compare(p.TABLES, p.TABLES.values_of(tables), stored[p.TABLES])
        compare(p.TABLE_PLAYERS, banked, stored[p.TABLE_PLAYERS])
        compare(p.ROUNDS, p.ROUNDS.values_of(rows.rounds), stored[p.ROUNDS])
        compare(p.POT_MOVES, p.POT_MOVES.values_of(rows.pot_moves), stored[p.POT_MOVES])

    async def money(self, rows: MoneyRows) -> None:
        for projection in p.BY_PLAYER:
            self._scratch.add_rows(projection, projection.values_of(getattr(rows, projection.name)))
        self._waiting |= rows.waiting
        for entry in rows.ended_waits:
            del self._waiting[entry]
        for entry in rows.redated_waits.keys() & self._waiting.keys():
            self._waiting[entry].recorded_at = rows.redated_waits[entry]
        self._redate_payments(rows)
        await compare_journal(self._connection, rows)
        for projection in p.BY_ENTRY if rows.entries else ():
            first, last = rows.entries[0].entry, rows.entries[-1].entry
            stored = await p.numbered(self._connection, projection, first, last)
            compare(projection, projection.values_of(getattr(rows, projection.name)), stored)

    def add_rollups(self, sums: Rollups) -> None:
        for rollup in p.ROLLUPS:
            self._scratch.add_rows(rollup, _day_rows(rollup, getattr(sums, rollup.name)))

    async def finish(self, head: Head) -> AsyncIterator[None]:
        """Yields after each page, so that other work can use the connection."""
        end = (head.entry, head.refusals, head.hash, head.recorded_at)
        compare(p.HEAD, [end], self._still_moving[p.HEAD])
        rolled_up = self._still_moving[p.ROLLUPS_HEAD]
        possible = min(max(rolled_up[0][0], 0), head.entry) if rolled_up else 0
        compare(p.ROLLUPS_HEAD, [(possible,)], rolled_up)
        for number, *_ in self._still_moving[p.CLOCK_CORRECTIONS]:
            if not 0 < number <= head.entry:
                raise mismatch(p.CLOCK_CORRECTIONS, (number,), "there is no such entry")
        compare(
            p.WAITING, p.WAITING.values_of(self._waiting.values()), self._still_moving[p.WAITING]
        )
        for projection in p.BY_PLAYER:
            expected = self._scratch.sorted_rows(projection)
            async for _ in self._page_through(projection, expected, head.entry):
                yield
        for rollup in p.ROLLUPS:
            moving: list[Values] = []
            expected = self._settled_days(rollup, moving)
            async for _ in self._page_through(rollup, expected, self._last_day):
                yield
            compare(rollup, moving, self._still_moving[rollup])

    def _redate_payments(self, rows: MoneyRows) -> None:
        """As the corrections of later pages will. Those are checked when they come."""
        corrections = sorted(map(tuple, self._still_moving[p.CLOCK_CORRECTIONS]))
        if not (corrections and rows.payments):
            return
        times = {row.entry: {row.recorded_at} for row in rows.entries}
        for number, after, time in corrections:
            for payment in rows.payments:
                if after < payment.entry < number:
                    if payment.at in times[payment.entry]:
                        payment.at = time
                    times[payment.entry].add(time)

    def _settled_days(self, rollup: Projection, moving: list[Values]) -> Iterator[Values]:
        """Adds up what each page gave a key. The rows of the last day go to `moving` instead."""
        width, at = len(rollup.key), rollup.key.index("day")
        for key, parts in groupby(self._scratch.sorted_rows(rollup), lambda row: row[:width]):
            day = date.fromordinal(key[at])
            sums = map(sum, zip(*[part[width:] for part in parts], strict=True))
            row = (*key[:at], day, *key[at + 1 :], *sums)
            if day < self._last_day:
                yield row
            else:
                moving.append(row)

    async def _page_through(
        self, projection: Projection, expected: Iterator[Values], bound: int | date
    ) -> AsyncIterator[None]:
        after: Values = ()
        while True:
            stored = await p.settled(self._connection, projection, bound, after, _PAGE)
            compare(projection, list(islice(expected, _PAGE)), stored)
            if len(stored) < _PAGE:
                return
            after = stored[-1][: len(projection.key)]
            yield


async def compare_journal(connection: Connection, rows: MoneyRows) -> None:
    """The columns beside the journal's records, which hold every currency's totals."""
    for projection in (p.ENTRIES, p.REFUSALS):
        if expected := projection.values_of(getattr(rows, projection.name)):
            stored = await p.numbered(connection, projection, expected[0][0], expected[-1][0])
            compare(projection, expected, stored)


def _day_rows(rollup: Projection, sums: dict[Values, list[int] | int]) -> list[Values]:
    """With each day as a number, which SQLite can sort."""
    at = rollup.key.index("day")
    return [
        (*key[:at], key[at].toordinal(), *key[at + 1 :], *(n if isinstance(n, list) else [n]))
        for key, n in sums.items()
    ]
