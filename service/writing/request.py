"""A request for tables: who may post what, how it is sliced, and what it is answered."""

from collections.abc import Sequence
from typing import cast

from msgspec import Raw

from domain.refusal import Failure, Refusal
from domain.table.ruling import Result
from domain.text import check_new_id
from service.access.roles import Caller
from service.contract.replies import LiveView, TableReply
from service.projections.inline.stream import Stream
from service.writing.admission import SLICE_COST, first_slice
from service.writing.parts import Part, count_events

MAX_EVENTS = 10_000


class TablesRequest:
    __slots__ = ("answers", "caller", "cost", "dry_run", "live", "parts")

    def __init__(
        self, caller: Caller, parts: Sequence[tuple[str, Raw]], dry_run: bool, live: bool
    ) -> None:
        self.caller = caller
        # Each one's table and events.
        self.parts = parts
        self.dry_run = dry_run
        self.live = live
        self.cost = sum(map(_cost, parts))
        # Of the first so many parts. These are final.
        self.answers: list[TableReply | Failure] = []
        if self.cost > MAX_EVENTS:
            self._check_count()

    def next_slice(self) -> Sequence[tuple[str, Raw]]:
        """A dry run stores nothing for a second slice to build on, so it has only one."""
        if self.dry_run or (self.cost <= SLICE_COST and not self.answers):
            return self.parts
        left = self.parts[len(self.answers) :]
        return left[: first_slice(map(_cost, left))]

    def new_stream(self, table_id: str, part: Part) -> Stream:
        opening = part.opening(table_id)
        self.caller.require_table(table_id, score_only=opening.score_only)
        check_new_id(table_id, "table")
        return Stream.opening(table_id, self.caller.name, opening)

    def reply_of(self, stream: Stream, duplicates: int, rounds: list[Result]) -> TableReply:
        """The table as it stands now."""
        table, pot = stream.table, sum(stream.table.pot.values())
        reply = TableReply(
            stream.id, table.next_seq, duplicates, pot, table.stacks, table.bao, rounds, []
        )
        if self.live and self.caller.hosts(stream.opened_by):
            reply.live = cast(LiveView, stream.game.live(table))
        return reply

    def update_next_seqs(self) -> None:
        """A refusal says where its table stands after the whole request."""
        if Refusal not in map(type, self.answers):
            return
        next_seqs: dict[str, int] = {}
        for (table_id, _), answer in reversed([*zip(self.parts, self.answers, strict=False)]):
            if answer.next_seq is not None:
                next_seqs[table_id] = max(answer.next_seq, next_seqs.get(table_id, 1))
                if isinstance(answer, Refusal):
                    answer.next_seq = next_seqs[table_id]

    def _check_count(self) -> None:
        if (count := sum(count_events(events) for _, events in self.parts)) > MAX_EVENTS:
            detail = f"a request may have at most {MAX_EVENTS:,} events, not {count:,}; split it"
            raise Refusal("too_many_events", detail, field="events")


def _cost(part: tuple[str, Raw]) -> int:
    """Each event, and each hand in one, is a JSON object. They are counted without decoding."""
    return bytes(part[1]).count(b"{") or 1
