"""Reading a database's log up to a fixed entry, in short statements, while writes go on."""

from collections.abc import Mapping

from msgspec import Raw

from service.audit.links import PAGE, AppendLink, AuditError, EntryLink, Link, RefusalLink
from service.projections.chain import GENESIS
from service.projections.records import decode_entry
from service.store.connection import Connection
from service.store.log import appends, journal, scan
from service.store.log.compression import unpack_for_audit
from service.store.log.journal import EntryFilter
from service.store.log.packs import DamagedPack
from service.store.log.scan import Cursor, Position
from service.store.log.streams import END
from service.store.rows import AppendRow

_START = Position(0, 0)
_BEFORE_EVERY_TABLE = ("", -END)
_PAST_EVERY_TABLE = (scan.LAST_TABLE, END)

# The next `seq` and the last hash of each table.
TableEnds = dict[str, tuple[int, str]]
UNSEEN = 1, GENESIS.hex()


class Reader:
    """All of the play comes first, table by table, and then the journal."""

    def __init__(self, connection: Connection, end: Position, after: Position = _START) -> None:
        self.end = end
        # The table and `seq` at which the play that has been read stops.
        self.reached = _BEFORE_EVERY_TABLE
        # For each table that has moved money since `end`, the first `seq` that did.
        self.moved_on: dict[str, int] = {}
        self._connection = connection
        self._last_append = Cursor(*_BEFORE_EVERY_TABLE, -END)
        self._last_entry_seen = end.entry
        self.position = after

    @property
    def has_play(self) -> bool:
        return self.reached != _PAST_EVERY_TABLE

    async def appends(self) -> list[AppendRow]:
        """The next ones, to each table's very end."""
        rows, has_more = await scan.appends(
            self._connection, self._last_append, _PAST_EVERY_TABLE[0], PAGE
        )
        if not has_more:
            self.reached = _PAST_EVERY_TABLE
        elif rows:
            last = rows[-1]
            self._last_append = Cursor(last.table_id, last.seq, last.next_seq)
            self.reached = last.table_id, last.next_seq
        # An append commits with its entries, so reading these second misses none of them.
        await self.note_later_entries()
        return rows

    async def play(self) -> list[AppendLink]:
        """The next appends. A table stops short of the entries after `end`."""
        rows, moved_on = await self.appends(), self.moved_on
        return links_of([r for r in rows if r.next_seq <= moved_on.get(r.table_id, r.next_seq)])

    async def journal(self) -> list[Link]:
        """The next entries and refused transfers: none, once `end` is reached."""
        links: list[Link] = []
        last_entry, last_refusal = self.position
        for entry, refusal, chain, record in await scan.journal(
            self._connection, self.position, self.end, PAGE
        ):
            if refusal:
                links.append(RefusalLink(refusal, hash=chain.hex(), record=Raw(record)))
                last_refusal = refusal
            else:
                links.append(EntryLink(entry, hash=chain.hex(), record=Raw(record)))
                last_entry = entry
        self.position = Position(last_entry, last_refusal)
        return links

    async def page(self) -> list[Link]:
        """The next links of either kind: none, once all have been read."""
        while self.has_play:
            if links := await self.play():
                return [*links]
        return await self.journal()

    async def note_later_entries(self) -> None:
        while True:
            later = EntryFilter(after=self._last_entry_seen)
            rows = await journal.entries(self._connection, later, PAGE)
            for number, _, record in rows:
                self._last_entry_seen = number
                entry = decode_entry(record)
                if entry.table is not None and entry.seq is not None:
                    self.moved_on.setdefault(entry.table, entry.seq)
            if len(rows) < PAGE:
                return


async def ends_before(connection: Connection, next_seqs: Mapping[str, int]) -> TableEnds:
    """Of the append that holds each table's event before that `seq`."""
    ends = dict.fromkeys(next_seqs, UNSEEN)
    ranges = [(table_id, seq - 1, seq - 1) for table_id, seq in next_seqs.items()]
    for start in range(0, len(ranges), 100):
        try:
            found = await appends.holding(connection, ranges[start : start + 100], unpack_for_audit)
        except DamagedPack as damage:
            raise AuditError(f"{damage}, so their pack is damaged") from None
        ends |= {row.table_id: (row.next_seq, row.hash.hex()) for rows in found for row in rows}
    return ends


def links_of(rows: list[AppendRow]) -> list[AppendLink]:
    return [AppendLink(r.table_id, r.seq, hash=r.hash.hex(), record=Raw(r.record)) for r in rows]
