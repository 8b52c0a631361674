"""Replaying the play by its stored rulings, one table after another."""

from collections.abc import Callable

from msgspec import Raw, Struct
from msgspec.json import Decoder

from domain.games import GAMES
from domain.ledger.entries import Entry
from domain.table.events import Event, Open
from domain.table.ruling import Ruling
from service.audit.judge import Judge
from service.audit.links import AppendLink, Broken, check_hash, check_place
from service.projections import chain
from service.projections.records import Append, codec, encode
from service.projections.stream import Stream
from service.store.rows import PlayRows
from service.store.scratch import Scratch


class _Named(Struct, gc=False):
    game: str | None = None


_decode_names = Decoder(Append[_Named, Raw]).decode


class PlayReplay:
    def __init__(self, scratch: Scratch, judge: Judge | None) -> None:
        self.rows = PlayRows()
        self.tables = 0
        self.events = 0
        self.highest_key = 0
        self._scratch = scratch
        self._judge = judge
        self._stream: Stream | None = None
        self.after_append: Callable[[Stream], None] | None = None

    def follow(self, link: AppendLink) -> None:
        stream, record = self._stream, bytes(link.record)
        if stream is None or stream.id != link.table:
            stream = self._stream = self._open(link, record)
        check_place(link, "seq", link.seq, stream.table.next_seq)
        check_hash(link, chain.link(stream.hash, record))
        append = codec(stream.game).append.decode(record)
        if append.table != link.table:
            raise Broken(link, f"its record belongs to table {append.table!r}")
        entries = self._fold(link, stream, append, record)
        stream.seal(append, record, self.rows)
        for entry in entries:
            entry.append = link.hash
            self._scratch.owe(stream.id, entry.seq, encode(entry))
        self.events += len(append.events)
        self.highest_key = max(self.highest_key, append.key or 0)
        if self.after_append is not None:
            self.after_append(stream)

    def _open(self, link: AppendLink, record: bytes) -> Stream:
        # In one order, so that no table can come twice.
        if self._stream is not None and link.table < self._stream.id:
            raise Broken(link, f"it comes after table {self._stream.id!r}, so it was moved")
        check_place(link, "seq", link.seq, 1)
        check_hash(link, chain.link(chain.GENESIS, record))
        game = GAMES.get(_decode_names(record).events[0].game or "")
        append = codec(game).append.decode(record) if game else None
        if append is None or not isinstance(append.events[0], Open):
            raise Broken(link, f"it does not open a table of {' or '.join(GAMES)}")
        self.tables += 1
        if self._judge is not None:
            self._judge.change_table()
        return Stream.opening(link.table, append.posted_by, append.events[0])

    def _fold(
        self, link: AppendLink, stream: Stream, append: Append[Event, Ruling], record: bytes
    ) -> list[Entry]:
        table, evolve, judge = stream.table, stream.game.evolve, self._judge
        ruling_at = append.rulings.get
        entries = []
        for event in append.events:
            if event.seq != table.next_seq:
                check_place(link, "within it, seq", event.seq, table.next_seq)
            ruling = ruling_at(event.seq)
            if judge is not None:
                judge.recheck(stream, event, ruling)
            if ruling is None:
                evolve(table, event, None)
                continue
            if judge is not None:
                judge.note(event, ruling, record)
            if entry := stream.follow(append, event, ruling, self.rows):
                entries.append(entry)
        return entries
