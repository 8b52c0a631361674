"""The events of a table that a request may repeat, whether they are stored or new."""

from collections.abc import Iterable

from domain.refusal import Refusal
from domain.table.events import Event, Open
from domain.table.opening import with_fees
from domain.table.ruling import Ruling
from service.contract.replies import TableReply
from service.store.log.streams import END
from service.writing.request import Part, gap


class TableLog:
    def __init__(self, parts: Iterable[Part]) -> None:
        self.wanted = {seq for part in parts for seq in range(part.first_seq, part.next_seq)}
        self.events: dict[int, tuple[Event, Ruling | None]] = {}
        # By `next_seq`: the table as it stood wherever a part ends.
        self.replies: dict[int, TableReply | None] = {part.next_seq: None for part in parts}
        # By `seq`: the number of the event's journal entry.
        self.entries: dict[int, int] = {}

    def runs(self) -> list[tuple[int, int]]:
        """The first and last `seq` of each run to read. The table's end is wanted too.

        Each goes one event too far, so that the usual retry finds the end with one read.
        """
        firsts = sorted(seq for seq in self.wanted if seq - 1 not in self.wanted)
        lasts = sorted(seq for seq in self.replies if seq not in self.wanted)
        return [*zip(firsts, lasts, strict=True), (END, END)]

    def check_repeats(self, part: Part, count: int) -> list[Ruling]:
        """Its first so many events must agree with the log. Returns their rulings."""
        rulings = []
        for seq, sent in enumerate(part.events[:count], part.first_seq):
            if sent.seq != seq:
                raise gap(sent.seq, seq)
            event, ruling = self.events[seq]
            if ruling is not None:
                rulings.append(ruling)
                if ruling.house_fees is not None and isinstance(sent, Open):
                    sent = sent if part.names_fees() else with_fees(sent, ruling.house_fees)
            if sent != event:
                raise Refusal(
                    "seq_conflict",
                    f"seq {seq} is already stored with other content; read the table's "
                    "events, and continue from next_seq",
                    seq=seq,
                )
        return rulings

    def entries_of(self, part: Part, count: int) -> list[int]:
        seqs = range(part.first_seq, part.first_seq + count)
        return [self.entries[seq] for seq in seqs if seq in self.entries]
