"""One table, for the length of one plan: where it stands, and what its parts add to it."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy, deepcopy
from datetime import datetime
from typing import cast

from msgspec import Struct, field

from domain.ledger.context import Context
from domain.refusal import Refusal
from domain.table.events import NEEDS_BOOKS, Event, Open
from domain.table.facts import Facts
from domain.table.history import HistoryNeeds
from domain.table.opening import with_fees
from service.projections.chain import link
from service.projections.inline.stream import Stream
from service.store.log.streams import Span, StoredTable
from service.writing.fold import fold_step
from service.writing.parts import Part, gap
from service.writing.request import TablesRequest
from service.writing.table_log import TableLog

# Facts are fetched ahead for so many games and currencies in which a request tries to open a table.
MAX_OPENINGS = 8


class WorkingTable(Struct, eq=False):
    """Deciding changes the stream in place. If that is not committed, it is thrown away."""

    id: str
    _request: TablesRequest
    stream: Stream | None = None
    # A cached table may be behind. Only a commit shows that it was not.
    is_cached: bool = False
    stored_hash: bytes | None = None
    # After the parts that are accepted. A part that is refused halfway leaves `stream` past it.
    next_seq: int = 1
    parts: list[Part] = []
    facts: Facts = field(default_factory=Facts)
    # None, unless a part may repeat an event.
    log: TableLog | None = None
    # The runs of its stored events that are still to be read.
    _runs: list[tuple[int, int]] = []
    # Whether a part goes back over the `seq`s of the one before it, or leaves a gap.
    _goes_back: bool = False
    # Whether an event may look beyond the table as it stands.
    _looks_back: bool = False

    def start_from(self, stream: Stream, *, is_cached: bool) -> None:
        self.stream, self.is_cached = stream, is_cached
        self.stored_hash, self.next_seq = stream.hash, stream.table.next_seq

    def _start_afresh(self) -> None:
        self.stream, self.is_cached = None, False
        self.stored_hash, self.next_seq = None, 1

    def add(self, part: Part) -> None:
        part.number(self.stream.game if self.stream else None)
        if self._request.caller.role == "scorekeeper":
            self._request.caller.require_table(self.id)
        if any(part.needs()):
            self._looks_back = True
        if self.parts and part.first_seq != self.parts[-1].next_seq:
            self._goes_back = True
        self.parts.append(part)

    def look_ahead(self) -> bool:
        """Once it has all its parts: whether it may need anything but what is cached."""
        if not self.parts:
            return False
        if self.is_cached and not self._goes_back and self.parts[0].first_seq == self.next_seq:
            return self._looks_back
        self.log = TableLog(self.parts, self._request.reply_of)
        self._looks_back = True
        lowest = min(part.first_seq for part in self.parts)
        if self.next_seq > lowest:
            self._start_afresh()
        if not self.is_cached or self.next_seq < lowest:
            self._runs = self.log.runs()
        return True

    def next_span(self) -> Span | None:
        return Span(self.id, self.next_seq, *self._runs[-1]) if self._runs else None

    def replay(self, stored: StoredTable | None, now: datetime) -> int:
        """Take in what is stored of `next_span`. Returns how many events that was."""
        stream, log = self.stream, cast(TableLog, self.log)
        if stored is None:
            self._runs.clear()
            self._start_afresh()
            return 0
        if stream is None or stored.snapshot is not None:
            stream = Stream.at_start_of(self.id, stored)
        elif stored.appends and link(stream.hash, stored.appends[0][1]) != stored.appends[0][0]:
            # It was cached before the database was restored.
            self._runs = log.runs()
            self._start_afresh()
            return 0
        start = stream.table.next_seq
        log.replay(stream, stored, now)
        is_confirmed = bool(stored.snapshot or stored.appends)
        self.start_from(stream, is_cached=self.is_cached and not is_confirmed)
        if self.next_seq <= self._runs[-1][1]:
            self._runs.clear()
        while self._runs and self._runs[-1][1] < self.next_seq:
            self._runs.pop()
        return self.next_seq - start

    def history_needed(self) -> HistoryNeeds | None:
        if (stream := self.stream) is None:
            return None
        return stream.game.history_needed(stream.table, self.new_events(stream), self.facts)

    def new_events(self, stream: Stream) -> list[Event]:
        """All that may yet be decided."""
        events = []
        for part in self.parts:
            with suppress(Refusal):
                if part.outcome is None:
                    part.decode(stream.game)
                    events += part.events[max(0, self.next_seq - part.first_seq) :]
        return events

    def possible_streams(self) -> list[Stream]:
        """Until it is open, any part that starts at 1 may be the one that opens it."""
        if self.stream is not None and self.next_seq > 1:
            return [self.stream]
        by_terms: dict[object, Stream] = {}
        for part in self.parts:
            with suppress(Refusal):
                if part.first_seq == 1 and len(by_terms) < MAX_OPENINGS:
                    table = (stream := self._request.new_stream(self.id, part)).table
                    by_terms[stream.game, table.currency, table.score_only] = stream
        return list(by_terms.values())

    def admit(self, part: Part) -> Stream:
        """Decode it, and check who posts it."""
        caller = self._request.caller
        if self.stream is None or self.next_seq == 1:
            self.stream, self.facts = self._request.new_stream(self.id, part), Facts(has_past=False)
        stream = self.stream
        if part.game is not stream.game:
            part.decode(stream.game)
        if caller.role == "scorekeeper":
            caller.require_table(self.id, score_only=stream.table.score_only)
        if not caller.hosts(stream.opened_by):
            self.facts.is_rescue = True
            caller.require_rescuing(part.events)
        if part.first_seq > self.next_seq:
            raise gap(part.first_seq, self.next_seq)
        return stream

    def needs_books(self, part: Part) -> bool:
        """Whether an admitted part, if the table is funded, must go in the journal's order."""
        return (
            self._looks_back
            and part.next_seq > self.next_seq
            and not NEEDS_BOOKS.isdisjoint(part.needs())
        )

    def decide(
        self, stream: Stream, part: Part, now: datetime, context: Context | None
    ) -> Iterator[None]:
        """Give an admitted part its reply, or refuse it. A long one yields between steps."""
        duplicates, log = 0, self.log
        if log is not None:
            duplicates = min(self.next_seq, part.next_seq) - part.first_seq
            yield from log.check_repeats(part, duplicates)
            if part.next_seq <= self.next_seq:
                part.outcome = log.reply_to(part)
                return
        if context is not None:
            self._use_books(stream, part, context)
        # Only then will a later part look at what this one leaves.
        log = log if self._goes_back else None
        saved = self._save(stream) if log and part.next_seq > self.next_seq + 1 else None
        try:
            while True:
                fold_step(stream, part, self.facts, self._request.caller, now, log)
                if stream.table.next_seq == part.next_seq:
                    break
                yield
        except Refusal:
            if saved:
                self.stream, self.facts.visits, self.facts.rounds = saved
            raise
        self.next_seq = part.next_seq
        part.outcome = self._request.reply_of(stream, duplicates, [*part.results.values()])

    def _save(self, stream: Stream) -> tuple[Stream, dict[str, bool], dict[int, int]]:
        saved = copy(stream)
        saved.table = deepcopy(stream.table)
        return saved, self.facts.visits.copy(), self.facts.rounds.copy()

    def _use_books(self, stream: Stream, part: Part, context: Context) -> None:
        facts = self.facts
        facts.use_books(context)
        if self.next_seq == 1 and isinstance(opening := part.events[0], Open):
            facts.house_fees = context.books.policy.fees.get(opening.game)
            if facts.house_fees is not None and not part.names_fees():
                part.events[0] = opening = with_fees(opening, facts.house_fees)
                stream.table = stream.game.new_table(opening)
