"""One table, for the length of one plan: where it stands, and what its parts add to it."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy, deepcopy
from datetime import datetime
from typing import cast

from domain.ledger.context import Context
from domain.ledger.entries import Entry
from domain.refusal import Refusal
from domain.table.entries import entry_for
from domain.table.events import Event, Open
from domain.table.facts import Facts
from domain.table.history import HistoryNeeds
from domain.table.new_events import check_against_books, check_text
from domain.table.opening import with_fees
from domain.table.ruling import Ruling
from domain.text import check_new_id
from service.contract.replies import LiveView, TableReply
from service.projections.chain import link
from service.projections.inline.stream import Stream
from service.projections.records import Append, encode
from service.store.log.streams import Span, StoredTable
from service.store.rows import PlayRows
from service.writing.admission import STEP_COST
from service.writing.request import Part, TablesRequest, gap
from service.writing.table_log import TableLog

# Facts are fetched ahead for so many games and currencies in which a request tries to open a table.
MAX_OPENINGS = 8


class WorkingTable:
    """Deciding changes the stream in place. If that is not committed, it is thrown away."""

    def __init__(self, table_id: str, request: TablesRequest, cached: Stream | None) -> None:
        self.id = table_id
        self.parts: list[Part] = []
        self.facts = Facts()
        self._request = request
        # None, unless a part may repeat an event.
        self.log: TableLog | None = None
        # The runs of its stored events that are still to be read.
        self._runs: list[tuple[int, int]] = []
        # By round: the first and last repeated `seq` that made an entry.
        self.unnumbered: dict[int | None, tuple[int, int]] = {}
        # Whether a part goes back over the `seq`s of the one before it, or leaves a gap.
        self._goes_back = False
        self._start_from(cached, is_cached=cached is not None)

    def _start_from(self, stream: Stream | None, *, is_cached: bool) -> None:
        self.stream = stream
        # A cached table may be behind. Only a commit shows that it was not.
        self.is_cached = is_cached
        self.stored_hash = stream.hash if stream else None
        # After the parts that are accepted. A part that is refused halfway leaves `stream` past it.
        self.next_seq = stream.table.next_seq if stream else 1

    def add(self, part: Part) -> None:
        part.number(self.stream.game if self.stream else None)
        self._request.caller.require_table(self.id)
        if self.parts and part.first_seq != self.parts[-1].next_seq:
            self._goes_back = True
        self.parts.append(part)

    # Reading what is stored.

    def look_ahead(self) -> None:
        """Once it has all its parts. Unless they start where the cache ends, it must be read."""
        if not self.parts or (not self._goes_back and self._is_at(self.parts[0].first_seq)):
            return
        self.log, lowest = TableLog(self.parts), min(part.first_seq for part in self.parts)
        if self.next_seq > lowest:
            self._start_from(None, is_cached=False)
        if not self._is_at(lowest):
            self._runs = self.log.runs()[::-1]

    def _is_at(self, seq: int) -> bool:
        return self.is_cached and self.next_seq == seq

    def next_span(self) -> Span | None:
        return Span(self.id, self.next_seq, *self._runs[-1]) if self._runs else None

    def replay(self, stored: StoredTable | None, now: datetime) -> int:
        """Take in what is stored of `next_span`. Returns how many events that was."""
        stream, log = self.stream, cast(TableLog, self.log)
        if stored is None:
            self._runs.clear()
            self._start_from(None, is_cached=False)
            return 0
        if stream is None or stored.snapshot is not None:
            stream = Stream.at_start_of(self.id, stored)
        elif stored.appends and link(stream.hash, stored.appends[0][1]) != stored.appends[0][0]:
            # It was cached before the database was restored.
            self._runs = log.runs()[::-1]
            self._start_from(None, is_cached=False)
            return 0
        start = stream.table.next_seq
        for event, ruling in stream.replay(stored):
            if event.seq in log.wanted:
                self._record(stream, log, event, ruling)
                if ruling and (entry := entry_for(stream.table, event, ruling, now, "")):
                    first, _ = self.unnumbered.get(entry.round, (event.seq, 0))
                    self.unnumbered[entry.round] = first, event.seq
        is_confirmed = bool(stored.snapshot or stored.appends)
        self._start_from(stream, is_cached=self.is_cached and not is_confirmed)
        if self.next_seq <= self._runs[-1][1]:
            self._runs.clear()
        while self._runs and self._runs[-1][1] < self.next_seq:
            self._runs.pop()
        return self.next_seq - start

    def history_needed(self) -> HistoryNeeds | None:
        if (stream := self.stream) is None:
            return None
        for part in self.parts:
            if part.game is not stream.game or any(part.needs):
                return stream.game.history_needed(stream.table, self.new_events(stream), self.facts)
        return None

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
                    table = (stream := self._new_stream(part)).table
                    by_terms[stream.game, table.currency, table.score_only] = stream
        return list(by_terms.values())

    # Deciding what is new.

    def admit(self, part: Part) -> Stream:
        """Decode it, and check who posts it."""
        caller = self._request.caller
        if self.stream is None or self.next_seq == 1:
            self.stream, self.facts = self._new_stream(part), Facts(has_past=False)
        stream = self.stream
        part.decode(stream.game)
        caller.require_table(self.id, score_only=stream.table.score_only)
        self.facts.is_rescue = not caller.hosts(stream.opened_by)
        if self.facts.is_rescue:
            caller.require_rescuing(part.events)
        if part.first_seq > self.next_seq:
            raise gap(part.first_seq, self.next_seq)
        return stream

    def _new_stream(self, part: Part) -> Stream:
        opening, caller = part.opening(self.id), self._request.caller
        caller.require_table(self.id, score_only=opening.score_only)
        check_new_id(self.id, "table")
        return Stream.opening(self.id, caller.name, opening)

    def decide(
        self, stream: Stream, part: Part, rows: PlayRows, now: datetime, context: Context | None
    ) -> Iterator[None]:
        """Give an admitted part its reply, or refuse it. A long one yields between steps."""
        duplicates = min(self.next_seq, part.next_seq) - part.first_seq
        rulings = self.log.check_repeats(part, duplicates) if self.log else []
        if self.log and duplicates == len(part.events):
            reply = copy(cast(TableReply, self.log.replies[part.next_seq]))
        else:
            if context is not None:
                self._use_books(stream, part, context)
            saved = (
                self._save(stream)
                if self._goes_back and len(part.events) > duplicates + 1
                else None
            )
            entries: list[Entry] = []
            try:
                for start in range(duplicates, len(part.events), STEP_COST):
                    if start > duplicates:
                        yield
                    events = part.events[start : start + STEP_COST]
                    rulings += self._fold(stream, events, rows, entries, now)
            except Refusal:
                if saved:
                    self.stream, self.facts.visits, self.facts.rounds = saved
                raise
            self.next_seq, part.entries, reply = part.next_seq, entries, self._reply(stream)
        if rulings:
            reply.rounds = [*{r.result.round: r.result for r in rulings if r.result}.values()]
        reply.duplicates, reply.entries, part.outcome = duplicates, [], reply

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

    def _fold(
        self,
        stream: Stream,
        events: list[Event],
        rows: PlayRows,
        entries: list[Entry],
        now: datetime,
    ) -> list[Ruling]:
        """Decide each, and pack them into appends. An append ends wherever a round does."""
        table, facts, caller = stream.table, self.facts, self._request.caller
        decide, evolve, context = stream.game.decide, stream.game.evolve, facts.context
        log, rulings, sealed = self.log if self._goes_back else None, [], len(entries)
        append: Append[Event, Ruling] = Append(self.id, now, caller.name, [], {}, caller.key_id)
        for event in events:
            try:
                if event.seq != table.next_seq:
                    raise gap(event.seq, table.next_seq)
                if event.has_text:
                    check_text(event, table, facts)
                ruling = decide(table, event, facts)
                if context is not None and ruling is not None:
                    check_against_books(self.id, ruling, context)
            except Refusal as refusal:
                refusal.seq = event.seq
                raise
            append.events.append(event)
            if ruling is None:
                evolve(table, event, None)
            else:
                rulings.append(ruling)
                append.rulings[event.seq] = ruling
                facts.note(event.seq, ruling)
                if entry := stream.apply(append, event, ruling, rows):
                    entries.append(entry)
                    if context is not None and event.needs in ("wallet", "policy"):
                        entry.uses_allowance = context.poster.needs_allowance and bool(
                            entry.postings
                        )
            if log is not None:
                self._record(stream, log, event, ruling)
            if event is events[-1] or (ruling is not None and ruling.result is not None):
                stream.seal(append, encode(append), rows)
                for entry in entries[sealed:]:
                    entry.append = stream.hash.hex()
                append.events, append.rulings, sealed = [], {}, len(entries)
        return rulings

    def _record(self, stream: Stream, log: TableLog, event: Event, ruling: Ruling | None) -> None:
        log.events[event.seq] = event, ruling
        if event.seq + 1 in log.replies:
            log.replies[event.seq + 1] = self._reply(stream)

    def _reply(self, stream: Stream) -> TableReply:
        table, request = stream.table, self._request
        pot = sum(table.pot.values())
        reply = TableReply(self.id, table.next_seq, 0, pot, table.stacks, table.bao, [], [])
        if request.live and request.caller.hosts(stream.opened_by):
            reply.live = cast(LiveView, stream.game.live(table))
        return reply
