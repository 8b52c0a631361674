"""Checking only what was added to the log since a state was saved. It runs in a thread."""

from collections.abc import Collection, Iterator, Sequence

from domain.ledger.books import Books
from service.audit.comparison import Comparison, compare_background
from service.audit.earlier_play import EarlierPlay
from service.audit.limits import MovedAlone
from service.audit.links import PAGE, Checkpoint, without_lines
from service.audit.money import Resumption
from service.audit.reader import Reader, links_of
from service.audit.replay import Advance, Replay, replaying
from service.audit.report import Report
from service.audit.state import State
from service.audit.verify import Start
from service.store import projections as p
from service.store.connection import Connection, Record
from service.store.log import added, appends, journal
from service.store.log.appends import Range
from service.store.log.blocking import Blocking
from service.store.log.compression import unpack_for_audit
from service.store.log.resumed_scratch import ResumedScratch
from service.store.log.scratch import scratch_file
from service.store.projections import StoredRows
from service.store.rows import AppendRow, Head
from service.writing.prefetch import APPROVAL_WINDOW


class AddedCheck:
    def __init__(
        self,
        database: Blocking,
        state: State,
        start: Start,
        tables: Sequence[Record],
        table_players: Sequence[Record],
    ) -> None:
        """`tables` are those with new events, in order. Their rows are as of `start`."""
        self.reader = Reader(database.connection, start.end, state.position)
        self._database = database
        self._state = state
        self._start = start
        self._tables = {row["table_id"]: row for row in tables}
        self._players: dict[str, list[Record]] = {}
        for row in table_players:
            self._players.setdefault(row["table_id"], []).append(row)
        self._resumed_at = {table_id: seq for table_id, (seq, _) in state.tables.items() if seq > 1}

    def run(
        self, books: Books, checkpoints: Collection[Checkpoint], advance: Advance
    ) -> tuple[Report, Replay]:
        database, state, reader = self._database, self._state, self.reader
        connection, wait = database.connection, database.wait
        earlier = EarlierPlay(database, self._resumed_at)
        with (
            scratch_file(lambda file: ResumedScratch(file, database, state.position)) as scratch,
            replaying(
                scratch,
                self._start.zone,
                checkpoints,
                checks_rules=True,
                resumed=(wait(self._resumption(connection, books)), earlier),
            ) as replay,
        ):
            comparison = Comparison(
                connection, scratch, self._start.still_moving, state.checkpoint.entry, earlier
            )
            for ranges in self._pages():
                advance(self._check_play(ranges, earlier, replay, comparison))
            with replay.naming_the_first_fault():
                while links := wait(reader.journal()):
                    wait(comparison.money(replay.follow_journal(without_lines(links))))
                    advance(len(links))
            wait(reader.note_later_entries())
            report = replay.finish(reader.moved_on)
            wait(_to_the_end(comparison, replay.head))
        comparison.raise_the_first_mismatch()
        wait(compare_background(connection, state.checkpoint.entry))
        return report, replay

    async def _resumption(self, connection: Connection, books: Books) -> Resumption:
        state, moved = self._state, MovedAlone()
        entry, time = state.checkpoint.entry, state.recorded_at
        since = await journal.entry_before(connection, time - APPROVAL_WINDOW)
        for move in await added.moved_alone(connection, since, entry):
            moved.add(*move)
        head = Head(entry, state.refusals, bytes.fromhex(state.hash), time, self._start.zone, 0)
        return Resumption(head, state.checkpoint, books, state.edition, moved)

    def _pages(self) -> Iterator[list[Range]]:
        """Each has many tables' new events, or a part of one table's."""
        page: list[Range] = []
        events = 0
        for table_id, row in self._tables.items():
            first, stop = self._resumed_at.get(table_id, 1), row["next_seq"] or 2
            for seq in range(first, stop, PAGE):
                page.append((table_id, seq, last := min(seq + PAGE, stop) - 1))
                events += last - seq + 1
                if events >= PAGE:
                    yield page
                    page, events = [], 0
        if page:
            yield page

    def _check_play(
        self, ranges: list[Range], earlier: EarlierPlay, replay: Replay, comparison: Comparison
    ) -> int:
        rows, stored = self._database.wait(self._read(self._database.connection, ranges))
        if resumed := [t for t, first, _ in ranges if first == self._resumed_at.get(t)]:
            earlier.load(resumed)
        finished = [t for t, _, last in ranges if last + 1 >= (self._tables[t]["next_seq"] or 0)]
        stored[p.TABLES] = [tuple(self._tables[table_id])[:-2] for table_id in finished]
        stored[p.TABLE_PLAYERS] = [row for t in finished for row in self._players.get(t, ())]
        snapshots = {(table_id, seq): state for table_id, seq, state in stored[p.SNAPSHOTS]}
        result = replay.follow_play(without_lines(links_of(rows)), snapshots)
        last_table = ranges[-1][0]
        comparison.play(result, stored, "" if last_table in finished else last_table)
        return len(rows)

    @staticmethod
    async def _read(
        connection: Connection, ranges: list[Range]
    ) -> tuple[list[AppendRow], StoredRows]:
        found = await appends.holding(connection, ranges, unpack_for_audit)
        # An append belongs to the range that it starts in.
        own = [
            [row for row in rows if row.seq >= first]
            for (_, first, _), rows in zip(ranges, found, strict=True)
        ]
        events = [(rows[0].table_id, rows[0].seq, rows[-1].next_seq - 1) for rows in own if rows]
        stored = await added.of_ranges(connection, events or [("", 0, 0)])
        rows = [row for rows in own for row in rows]
        return rows, stored | {p.APPENDS: p.APPENDS.values_of(rows)}


async def _to_the_end(comparison: Comparison, head: Head) -> None:
    async for _ in comparison.finish(head):
        pass
