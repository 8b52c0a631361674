"""Comparing the stored projections with the rows that a replay makes."""

from collections.abc import AsyncIterator, Container, Iterator
from contextlib import contextmanager
from itertools import islice

from service.audit.mismatches import Mismatch, compare, mismatch
from service.audit.play import PlayResult
from service.projections.background import checking
from service.store import projections as p
from service.store.connection import Connection
from service.store.log.scratch import Scratch
from service.store.projections import Projection, StoredRows
from service.store.rows import Head, MoneyRows, PlayRows, Values, WaitingRow

_PAGE = 10_000


class Comparison:
    """A damaged log upsets its projections too, so a mismatch waits until that has proved sound.

    It may go on from an earlier check, `after` an entry and in the middle of the `resumed` tables.
    """

    def __init__(
        self,
        connection: Connection,
        scratch: Scratch,
        still_moving: StoredRows,
        after: int = 0,
        resumed: Container[str] = (),
    ) -> None:
        self._connection = connection
        self._scratch = scratch
        self._still_moving = still_moving
        self._after = after
        self._resumed = resumed
        # A table's own rows can be compared only once all of its appends are in.
        self._unfinished = PlayRows()
        self._waiting = {
            row[0]: WaitingRow(*row) for row in still_moving[p.WAITING] if 0 < row[0] <= after
        }
        # A player's words came with their first currency, which may be before `after`.
        self._by_player = [each for each in p.BY_PLAYER if not (after and each is p.PLAYER_WORDS)]
        self._first: dict[str, Mismatch] = {}

    def raise_the_first_mismatch(self) -> None:
        if found := self._first.get("play") or self._first.get("money"):
            raise found

    @contextmanager
    def _keeping_the_first(self, part: str) -> Iterator[None]:
        try:
            yield
        except Mismatch as found:
            self._first.setdefault(part, found)

    def play(self, result: PlayResult, stored: StoredRows, unfinished: str) -> None:
        with self._keeping_the_first("play"):
            self._play(result, stored, unfinished)

    async def money(self, rows: MoneyRows) -> None:
        with self._keeping_the_first("money"):
            await self._money(rows)

    async def finish(self, head: Head) -> AsyncIterator[None]:
        """Yields after each page, so that other work can use the connection."""
        if "money" not in self._first:
            with self._keeping_the_first("money"):
                async for _ in self._finish(head):
                    yield

    def _play(self, result: PlayResult, stored: StoredRows, unfinished: str) -> None:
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
        # Of a resumed table's own rows, the new events say only whether it is closed.
        resumed, closed = self._resumed, {row.table_id for row in tables if row.closed}
        expected = p.TABLES.values_of(row for row in tables if row.table_id not in resumed)
        expected += [(*r[:-1], r[0] in closed) for r in stored[p.TABLES] if r[0] in resumed]
        compare(p.TABLES, expected, stored[p.TABLES])
        banked = [row for row in banked if row[0] not in resumed]
        compare(p.TABLE_PLAYERS, banked, stored[p.TABLE_PLAYERS])
        compare(p.ROUNDS, p.ROUNDS.values_of(rows.rounds), stored[p.ROUNDS])
        compare(p.POT_MOVES, p.POT_MOVES.values_of(rows.pot_moves), stored[p.POT_MOVES])

    async def _money(self, rows: MoneyRows) -> None:
        for projection in self._by_player:
            self._scratch.add_rows(projection, projection.values_of(getattr(rows, projection.name)))
        self._waiting |= rows.waiting
        for entry in rows.ended_waits:
            self._waiting.pop(entry, None)
        for entry in rows.redated_waits.keys() & self._waiting.keys():
            self._waiting[entry].recorded_at = rows.redated_waits[entry]
        self._redate_payments(rows)
        await compare_journal(self._connection, rows)
        for projection in p.BY_ENTRY if rows.entries else ():
            first, last = rows.entries[0].entry, rows.entries[-1].entry
            stored = await p.numbered(self._connection, projection, first, last)
            compare(projection, projection.values_of(getattr(rows, projection.name)), stored)

    async def _finish(self, head: Head) -> AsyncIterator[None]:
        end = (head.entry, head.refusals, head.hash, head.recorded_at)
        compare(p.HEAD, [end], self._still_moving[p.HEAD])
        for number, *_ in self._still_moving[p.CLOCK_CORRECTIONS]:
            if not 0 < number <= head.entry:
                raise mismatch(p.CLOCK_CORRECTIONS, (number,), "there is no such entry")
        compare(
            p.WAITING, p.WAITING.values_of(self._waiting.values()), self._still_moving[p.WAITING]
        )
        for projection in self._by_player:
            expected = self._scratch.sorted_rows(projection)
            async for _ in self._page_through(projection, expected, head.entry):
                yield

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

    async def _page_through(
        self, projection: Projection, expected: Iterator[Values], bound: int
    ) -> AsyncIterator[None]:
        after: Values = ()
        while True:
            stored = await p.settled(
                self._connection, projection, (self._after, bound), after, _PAGE
            )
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


async def compare_background(connection: Connection, after: int = 0) -> None:
    """Once the log has proved sound. With `after`, only from the day of that entry."""
    async for table, expected, stored in checking.pages(connection, after):
        compare(Projection(table.name, table.key, table.values), expected, stored)
