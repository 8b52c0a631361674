"""The events of a table that a request may repeat, whether they are stored or new."""

from collections.abc import Callable, Iterator
from datetime import datetime

from msgspec.structs import replace

from domain.refusal import Refusal
from domain.table.entries import entry_for
from domain.table.events import Event, Open
from domain.table.opening import with_fees
from domain.table.ruling import Result, Ruling
from service.contract.replies import TableReply
from service.projections.inline.stream import Stream
from service.store.log.streams import END, StoredTable
from service.writing.admission import STEP_COST
from service.writing.parts import Part, gap


class TableLog:
    def __init__(
        self, parts: list[Part], reply_of: Callable[[Stream, int, list[Result]], TableReply]
    ) -> None:
        self._wanted = {seq for part in parts for seq in range(part.first_seq, part.next_seq)}
        self._ends = {part.next_seq for part in parts}
        self._reply_of = reply_of
        self._events: dict[int, tuple[Event, Ruling | None]] = {}
        # By `next_seq`: the table as it stood wherever a part ends.
        self._replies: dict[int, TableReply] = {}
        # By `seq`: the number of the event's journal entry.
        self.entries: dict[int, int] = {}
        # By round: the first and last stored `seq` whose entry's number is still to be fetched.
        self.unnumbered: dict[int | None, tuple[int, int]] = {}

    def runs(self) -> list[tuple[int, int]]:
        """The first and last `seq` of each run to read, and then the table's end. Last first.

        Each goes one event too far, so that the usual retry finds the end with one read. A long
        one is read a step at a time.
        """
        firsts = sorted(seq for seq in self._wanted if seq - 1 not in self._wanted)
        runs = [
            (seq, min(seq + STEP_COST, last))
            for first, last in zip(firsts, sorted(self._ends - self._wanted), strict=True)
            for seq in range(first, last, STEP_COST)
        ]
        return [*runs, (END, END)][::-1]

    def replay(self, stream: Stream, stored: StoredTable, now: datetime) -> None:
        for event, ruling in stream.replay(stored):
            if event.seq in self._wanted:
                self.record(stream, event, ruling)
                if ruling and (entry := entry_for(stream.table, event, ruling, now, "")):
                    first, _ = self.unnumbered.get(entry.round, (event.seq, 0))
                    self.unnumbered[entry.round] = first, event.seq

    def record(self, stream: Stream, event: Event, ruling: Ruling | None) -> None:
        """Just after it is folded."""
        self._events[event.seq] = event, ruling
        if event.seq + 1 in self._ends:
            self._replies[event.seq + 1] = self._reply_of(stream, 0, [])

    def check_repeats(self, part: Part, count: int) -> Iterator[None]:
        """Its first so many events must agree with the log. It yields between steps."""
        for seq, sent in enumerate(part.events[:count], part.first_seq):
            if (seq - part.first_seq) % STEP_COST == STEP_COST - 1:
                yield
            if sent.seq != seq:
                raise gap(sent.seq, seq)
            event, ruling = self._events[seq]
            if ruling is not None:
                part.note(ruling)
                if ruling.house_fees is not None and isinstance(sent, Open):
                    sent = sent if part.names_fees() else with_fees(sent, ruling.house_fees)
            if sent != event:
                raise Refusal(
                    "seq_conflict",
                    f"seq {seq} is already stored with other content; read the table's "
                    "events, and continue from next_seq",
                    seq=seq,
                )

    def reply_to(self, part: Part) -> TableReply:
        """To a part that repeats events, and has no new one."""
        then, rounds = self._replies[part.next_seq], [*part.results.values()]
        return replace(then, duplicates=len(part.events), rounds=rounds, entries=[])

    def entries_of(self, part: Part, count: int) -> list[int]:
        seqs = range(part.first_seq, part.first_seq + count)
        return [self.entries[seq] for seq in seqs if seq in self.entries]
