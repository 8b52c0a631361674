"""Replaying the play by its stored rulings, one table after another."""

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from domain.games import GAMES
from domain.ledger.entries import Entry
from domain.table.events import Event, Open
from domain.table.ruling import Ruling
from service.audit.earlier_play import EarlierPlay
from service.audit.links import (
    FAULTS,
    AppendLink,
    Broken,
    LinkPage,
    check_hash,
    check_place,
    fault_at,
)
from service.audit.mismatches import Mismatch, compare_snapshot
from service.audit.rule_check import RuleCheck, RulingDifference
from service.audit.table_entries import expect
from service.projections import chain
from service.projections.inline.stream import Stream
from service.projections.records import Append, codec
from service.store.log.scratch import ExpectedEntry
from service.store.rows import PlayRows

# Stored states, by table and next `seq`.
Snapshots = dict[tuple[str, int], bytes]


class Batch(Struct):
    page: LinkPage[AppendLink]
    # Of the append before these. If they go on with it, the same replay must have followed that.
    previous_table: str | None
    snapshots: Snapshots


class PlayResult(Struct):
    # The appends' rows come without their records, which the caller has.
    rows: PlayRows = field(default_factory=PlayRows)
    expected_entries: list[ExpectedEntry] = []
    differences: list[RulingDifference] = []
    tables: int = 0
    highest_key: int = 0
    # What is wrong with the first bad link, at which the replay stopped.
    fault: str | None = None
    # What is wrong with the first bad snapshot.
    snapshot_mismatch: str | None = None

    def add(self, later: "PlayResult") -> None:
        self.rows.add(later.rows)
        self.expected_entries += later.expected_entries
        self.differences += later.differences
        self.tables += later.tables
        self.highest_key = max(self.highest_key, later.highest_key)
        self.fault = self.fault or later.fault
        self.snapshot_mismatch = self.snapshot_mismatch or later.snapshot_mismatch


class _Named(Struct, gc=False):
    game: str | None = None


_decode_names = Decoder(Append[_Named, Raw]).decode


class PlayReplay:
    def __init__(self, checks_rules: bool, earlier: EarlierPlay | None = None) -> None:
        self._earlier = earlier
        self._rule_check = RuleCheck(earlier) if checks_rules else None
        self._stream: Stream | None = None
        self._result = PlayResult()

    def apply(self, batch: Batch) -> PlayResult:
        result = self._result = PlayResult()
        if self._rule_check is not None:
            self._rule_check.differences = result.differences
        table_id = batch.previous_table
        for line, link in batch.page:
            try:
                stream = self._follow(line, link, table_id)
            except FAULTS as error:
                result.fault = str(fault_at(line, link, error))
                break
            table_id = link.table
            if (state := batch.snapshots.get((table_id, stream.table.next_seq))) is not None:
                try:
                    compare_snapshot(stream, state)
                except Mismatch as mismatch:
                    result.snapshot_mismatch = result.snapshot_mismatch or str(mismatch)
        for row in result.rows.appends:
            row.record = b""
        return result

    def close(self) -> None:
        if self._rule_check is not None:
            self._rule_check.close()

    def _follow(self, line: int, link: AppendLink, previous_table: str | None) -> Stream:
        stream, record, result = self._stream, bytes(link.record), self._result
        if stream is None or link.table != previous_table:
            stream = self._stream = self._open(link, record, previous_table)
        check_place(link, "seq", link.seq, stream.table.next_seq)
        check_hash(link, computed := chain.link(stream.hash, record))
        append = codec(stream.game).append.decode(record)
        if append.table != link.table:
            raise Broken(link, f"its record belongs to table {append.table!r}")
        entries = self._fold(link, stream, append, record)
        stream.seal_as(computed, append, record, result.rows)
        for entry in entries:
            entry.append = link.hash
            result.expected_entries.append(expect(stream.id, line, entry))
        result.highest_key = max(result.highest_key, append.key or 0)
        return stream

    def _open(self, link: AppendLink, record: bytes, previous_table: str | None) -> Stream:
        # In one order, so that no table can come twice.
        if previous_table is not None and link.table < previous_table:
            raise Broken(link, f"it comes after table {previous_table!r}, so it was moved")
        if self._rule_check is not None:
            self._rule_check.change_table()
        self._result.tables += 1
        if self._earlier is not None and link.table in self._earlier:
            return self._earlier.stream(link.table)
        check_place(link, "seq", link.seq, 1)
        check_hash(link, chain.link(chain.GENESIS, record))
        game = GAMES.get(_decode_names(record).events[0].game or "")
        append = codec(game).append.decode(record) if game else None
        if append is None or not isinstance(append.events[0], Open):
            raise Broken(link, f"it does not open a table of {' or '.join(GAMES)}")
        return Stream.opening(link.table, append.posted_by, append.events[0])

    def _fold(
        self, link: AppendLink, stream: Stream, append: Append[Event, Ruling], record: bytes
    ) -> list[Entry]:
        table, evolve, rule_check = stream.table, stream.game.evolve, self._rule_check
        ruling_at = append.rulings.get
        entries = []
        for event in append.events:
            if event.seq != table.next_seq:
                check_place(link, "within it, seq", event.seq, table.next_seq)
            ruling = ruling_at(event.seq)
            if rule_check is not None:
                rule_check.recheck(stream, event, ruling)
            if ruling is None:
                evolve(table, event, None)
                continue
            if rule_check is not None:
                rule_check.note(event, ruling, record)
            if entry := stream.apply(append, event, ruling, self._result.rows):
                entries.append(entry)
        return entries
