"""Holding the stored projections against the rows that a replay makes."""

from collections.abc import Iterator
from datetime import date
from itertools import groupby, islice
from zoneinfo import ZoneInfo

from service.audit.mismatches import compare, compare_snapshot, mismatch
from service.projections.stream import Stream
from service.store import projections as p
from service.store.connection import Connection
from service.store.projections import Projection, Stored
from service.store.rows import Head, MoneyRows, PlayRows, Row
from service.store.scratch import Scratch

_PAGE = 10_000


class Comparison:
    """Start it in the same snapshot that fixes the journal's end."""

    def __init__(self, connection: Connection, scratch: Scratch) -> None:
        self._connection = connection
        self._scratch = scratch
        self._last_day = date.min
        self._still_moving: Stored = {}
        self._snapshots: dict[tuple[str, int], bytes] = {}
        # A table's own rows can be compared only once all of its appends are in.
        self._tables: dict[str, Row] = {}
        self._banked: dict[tuple[str, str], int | None] = {}

    async def start(self, zone: str) -> None:
        if time := await p.last_entry_time(self._connection):
            self._last_day = time.astimezone(ZoneInfo(zone)).date()
        self._still_moving = await p.still_moving(self._connection, self._last_day)

    def expect_snapshots(self, stored: Stored) -> None:
        """Snapshots only save time, so none is required. Each that exists must be right."""
        self._snapshots = {(table_id, seq): state for table_id, seq, state in stored[p.SNAPSHOTS]}

    def check_snapshot(self, stream: Stream) -> None:
        state = self._snapshots.pop((stream.id, stream.table.next_seq), None)
        if state is not None:
            compare_snapshot(stream, state)

    def play(self, rows: PlayRows, stored: Stored, unfinished: str) -> None:
        if self._snapshots:
            raise mismatch(p.SNAPSHOTS, min(self._snapshots), "no append ends there")
        for table_id, row in rows.tables.items():
            self._tables[table_id] = (*self._tables.get(table_id, row)[:-1], row[-1])
        for key, net in rows.table_players.items():
            earlier = self._banked.get(key)
            self._banked[key] = earlier if net is None else (earlier or 0) + net
        tables = [self._tables.pop(key) for key in list(self._tables) if key != unfinished]
        banked = [(*k, self._banked.pop(k)) for k in list(self._banked) if k[0] != unfinished]
        compare(p.APPENDS, [row[:-2] for row in rows.appends], stored[p.APPENDS])
        compare(p.TABLES, tables, stored[p.TABLES])
        compare(p.TABLE_PLAYERS, banked, stored[p.TABLE_PLAYERS])
        compare(p.ROUNDS, rows.rounds, stored[p.ROUNDS])
        compare(p.POT_MOVES, rows.pot_moves, stored[p.POT_MOVES])

    async def money(self, rows: MoneyRows) -> None:
        await compare_journal(self._connection, rows)
        add = self._scratch.add_rows
        add(p.BALANCES, [(who, coin, n, w, s) for n, w, s, coin, who in rows.balances])
        add(p.PLAYERS, rows.players)
        add(
            p.PLAYER_DAYS,
            [
                (who, coin, day.toordinal(), game, *sums)
                for (coin, who, day, game), sums in rows.player_days.items()
            ],
        )
        add(
            p.PLAYER_COUNTS,
            [
                (who, coin, day.toordinal(), *rest, count)
                for (coin, who, day, *rest), count in rows.player_counts.items()
            ],
        )
        add(
            p.FEE_DAYS,
            [(coin, day.toordinal(), *rest, n) for (coin, day, *rest), n in rows.fee_days.items()],
        )

    async def finish(self, head: Head) -> None:
        end = (head.entry, head.refusals, head.hash, head.recorded_at)
        compare(p.HEAD, [end], self._still_moving[p.HEAD])
        for projection in (p.BALANCES, p.PLAYERS):
            await self._page_through(projection, self._scratch.sorted_rows(projection), head.entry)
        for rollup in p.ROLLUPS:
            moving: list[Row] = []
            await self._page_through(rollup, self._settled_days(rollup, moving), self._last_day)
            compare(rollup, moving, self._still_moving[rollup])

    def _settled_days(self, rollup: Projection, moving: list[Row]) -> Iterator[Row]:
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
        self, projection: Projection, expected: Iterator[Row], bound: int | date
    ) -> None:
        after: Row = ()
        while True:
            stored = await p.settled(self._connection, projection, bound, after, _PAGE)
            compare(projection, list(islice(expected, _PAGE)), stored)
            if len(stored) < _PAGE:
                return
            after = stored[-1][: len(projection.key)]


async def compare_journal(connection: Connection, rows: MoneyRows) -> None:
    """The columns beside the journal's records, which hold every currency's totals."""
    entries = [(*row[:-3], row[-3] and row[-3].split(",")) for row in rows.entries]
    refusals = [row[:-2] for row in rows.refusals]
    for projection, expected in ((p.ENTRIES, entries), (p.REFUSALS, refusals)):
        if expected:
            stored = await p.numbered(connection, projection, expected[0][0], expected[-1][0])
            compare(projection, expected, stored)
