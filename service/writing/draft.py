"""A request's events, folded into their table but not yet stored."""

from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from datetime import UTC, datetime

from domain.ledger.entries import Entry
from domain.refusal import Refusal
from domain.table.events import Event, Join, TopUp
from domain.table.facts import Facts, Wanted
from domain.table.ruling import Result, Ruling
from service.contract.replies import TableReply
from service.projections.records import Append, codec, encode
from service.projections.stream import Stream
from service.store import balances, streams
from service.store.connection import Connection
from service.store.rows import PlayRows
from service.store.streams import END, Stored
from service.writing.request import gap

# An append holds no more, and a long request lets other work run after each such stretch.
STRETCH = 500


class Draft:
    """Folding changes the stream in place, so a draft that is not stored is thrown away whole."""

    __slots__ = (
        "_append",
        "_results",
        "_sealed",
        "duplicates",
        "entries",
        "facts",
        "generation",
        "pending",
        "posted_by",
        "rows",
        "stream",
    )

    def __init__(
        self, stream: Stream, events: list[Event], posted_by: str, generation: int
    ) -> None:
        self.stream = stream
        self.pending = deque(events)
        self.posted_by = posted_by
        self.generation = generation
        self.duplicates = 0
        self.facts = Facts()
        self.rows = PlayRows()
        self.entries: list[Entry] = []
        self._sealed = 0
        self._append: Append[Event, Ruling] | None = None
        self._results: dict[int, Result] = {}

    def catch_up(self, stored: Stored) -> None:
        """Replay what is stored, as far as the request goes. What they share must agree."""
        first_seq = self.pending[0].seq
        for event, ruling in self.stream.replay(stored):
            if event.seq < first_seq:
                continue
            sent = self.pending[0]
            if sent.seq != event.seq:
                raise gap(sent.seq, event.seq)
            if sent != event:
                raise Refusal(
                    "seq_conflict",
                    f"seq {event.seq} is already stored with other content; read the table's "
                    "events, and carry on from next_seq",
                    seq=event.seq,
                )
            if ruling is not None and ruling.result is not None:
                self._results[ruling.result.round] = ruling.result
            self.pending.popleft()
            self.duplicates += 1
            if not self.pending:
                return

    async def fold(self, pause: Callable[[], Awaitable[None]]) -> Wanted | None:
        """Fold the new events, to the end or until one of them wants a fact."""
        try:
            self._fold_stretch()
            while self.pending:
                await pause()
                self._fold_stretch()
        except Wanted as wanted:
            return wanted
        return None

    async def recall(self, connection: Connection, wanted: Wanted) -> None:
        """Look up a fact. A wallet may have changed by the time that the teller checks it."""
        table_id, key, facts = self.stream.id, wanted.key, self.facts
        if isinstance(key, str) and wanted.kind == "wallet":
            [held] = await balances.balances(connection, [(key, self.stream.table.currency, END)])
            facts.wallets[key] = held["wallet"] or 0
        elif isinstance(key, str):
            facts.visits[key] = await streams.has_visited(connection, table_id, key)
        elif wanted.kind == "round":
            facts.rounds[key] = await streams.latest_version(connection, table_id, key)
        else:
            [record] = await streams.records(connection, table_id, key, key)
            facts.rulings[key] = codec(self.stream.game).ruling(record, key)

    def buyers(self) -> Iterator[str]:
        """Those whose wallets the events still to fold may want."""
        return (e.player for e in self.pending if isinstance(e, Join | TopUp))

    def reply(self) -> TableReply:
        table = self.stream.table
        return TableReply(
            self.stream.id,
            table.next_seq,
            self.duplicates,
            sum(table.pot.values()),
            table.stacks,
            table.bao,
            list(self._results.values()),
        )

    def _fold_stretch(self) -> None:
        stream, facts, pending = self.stream, self.facts, self.pending
        table, decide, evolve = stream.table, stream.game.decide, stream.game.evolve
        for _ in range(min(len(pending), STRETCH)):
            event = pending[0]
            if event.seq != table.next_seq:
                raise gap(event.seq, table.next_seq)
            try:
                ruling = decide(table, event, facts)
            except Refusal as refusal:
                refusal.seq = event.seq
                raise
            append = self._append
            if append is None:
                append = self._append = Append(stream.id, datetime.now(UTC), self.posted_by, [])
            append.events.append(pending.popleft())
            if ruling is None:
                evolve(table, event, None)
            else:
                self._take(append, event, ruling)
        self._seal()

    def _take(self, append: Append[Event, Ruling], event: Event, ruling: Ruling) -> None:
        append.rulings[event.seq] = ruling
        if self.pending:
            self.facts.note(event.seq, ruling)
        if entry := self.stream.follow(append, event, ruling, self.rows):
            self.entries.append(entry)
        if ruling.result is not None:
            self._results[ruling.result.round] = ruling.result
            self._seal()

    def _seal(self) -> None:
        if self._append is not None:
            self.stream.seal(self._append, encode(self._append), self.rows)
            self._append = None
            for entry in self.entries[self._sealed :]:
                entry.append = self.stream.hash.hex()
            self._sealed = len(self.entries)
