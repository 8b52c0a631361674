"""Folding a table's parts: replaying those that are stored, and deciding those that are new."""

from datetime import UTC, datetime
from typing import cast

from domain.games import GAMES
from domain.ledger.context import Context
from domain.ledger.reversals import check_correctable
from domain.refusal import Refusal
from domain.table.entries import entry_for
from domain.table.events import Event, Join, Open
from domain.table.facts import Facts
from domain.table.opening import with_fees
from domain.table.ruling import Ruling
from domain.text import check_new_id, check_not_blank, hidden_in
from service.contract.replies import LiveView, TableReply
from service.projections.inline.stream import Stream
from service.projections.records import Append, encode
from service.store.log.streams import StoredTable
from service.writing.request import Part, TableRequest, gap

# An append holds no more events, and a long request lets other work run after each such stretch.
STRETCH = 500


class Draft:
    """One table's parts that are numbered on from each other.

    Folding changes the stream in place, so a draft that is not stored is thrown away whole.
    """

    __slots__ = (
        "caller",
        "earlier",
        "facts",
        "follows_own_appends",
        "has_needs",
        "is_rescue",
        "is_spoiled",
        "is_stored",
        "live",
        "needs_books",
        "next_seq",
        "now",
        "parts",
        "stream",
    )

    def __init__(
        self,
        part: Part,
        request: TableRequest,
        facts: Facts,
        earlier: "Draft | None",
        now: datetime,
    ) -> None:
        self.now = now
        self.parts = [part]
        self.caller = request.caller
        self.live = request.live
        self.is_rescue = False
        # The same request's last draft of this table, if its numbering has started again.
        self.earlier = earlier
        self.stream: Stream | None = None
        # Shared with other drafts, and never changed, unless `note_needs` finds a need.
        self.facts = facts
        # Where the table stands after the parts that were accepted.
        self.next_seq = 1
        # Whether any event looks beyond its table, and whether into the journal's books.
        self.has_needs = self.needs_books = False
        # The stream is not the table as of `next_seq`, since a part stopped halfway.
        self.is_spoiled = False
        # Whether it has added an append, and whether an earlier draft of the table has.
        self.is_stored = self.follows_own_appends = False

    @property
    def new_events(self) -> list[Event]:
        return [e for part in self.parts if part.outcome is None for e in part.events[part.done :]]

    def admit(self) -> None:
        """Decode the parts and check who posts them. The first that can opens a new table."""
        caller = self.caller
        for part in self.parts:
            if part.outcome is not None:
                continue
            try:
                stream = self.stream or self._new_stream(part)
                if part.game is not stream.game:
                    part.decode(stream.game)
                if caller.role == "scorekeeper":
                    caller.require_table(stream.id, score_only=stream.table.score_only)
                if not caller.hosts(stream.opened_by):
                    caller.require_rescuing(part.events)
                    self.is_rescue = True
            except Refusal as refusal:
                part.outcome = refusal
            else:
                self.stream = stream
        if self.stream is not None:
            self.next_seq = self.stream.table.next_seq

    def replay(self, stream: Stream, stored: StoredTable) -> None:
        """Go through what is stored, as far as the parts go. What they share must agree."""
        parts = iter(self.parts)
        part = next(parts)
        for event, ruling in stream.replay(stored):
            if self.follows_own_appends and ruling is not None:
                self.facts.note(event.seq, ruling)
            if event.seq < part.first_seq:
                continue
            if part.outcome is None:
                self._match(stream, part, event, ruling)
            if event.seq == part.first_seq + part.count - 1:
                if (following := next(parts, None)) is None:
                    self.is_spoiled = True
                    break
                part = following
        self.next_seq = stream.table.next_seq

    def note_needs(self, stream: Stream) -> None:
        """Once the stored events are replayed."""
        is_funded = not stream.table.score_only
        for part in self.parts:
            for event in part.events[part.done :]:
                if event.needs is not None:
                    self.has_needs = True
                    self.needs_books |= is_funded and event.needs in _OF_BOOKS
        if self.has_needs or self.is_rescue or self.earlier or not is_funded:
            shared, self.facts = self.facts, Facts()
            self.facts.is_rescue = self.is_rescue
            if is_funded:
                self.facts.restricted = shared.restricted

    def fold(self, part: Part, context: Context | None = None) -> TableReply | Refusal | None:
        """Decide the part's next stretch of events. After its last, the part has its outcome."""
        try:
            if self.stream is None or self.is_spoiled:
                raise gap(part.first_seq, self.next_seq)
            if part.done == part.duplicates:
                if not (self.is_stored or self.follows_own_appends) and self.next_seq > 1:
                    part.rows.chain_ends[part.table_id] = self.stream.hash
                if context is not None:
                    self._use_books(self.stream, part, context)
            self._fold_stretch(self.stream, part)
        except Refusal as refusal:
            part.outcome = refusal
            return refusal
        if part.done == part.count:
            part.outcome = self._reply(self.stream, part)
            self.next_seq, self.is_stored = part.outcome.next_seq, True
        return part.outcome

    def _new_stream(self, part: Part) -> Stream:
        opening = part.opening()
        self.caller.require_table(part.table_id, score_only=opening.score_only)
        check_new_id(part.table_id, "table")
        return Stream.opening(part.table_id, self.caller.name, opening)

    def _match(self, stream: Stream, part: Part, event: Event, ruling: Ruling | None) -> None:
        sent = part.events[part.done]
        if (
            isinstance(sent, Open)
            and ruling
            and ruling.house_fees is not None
            and not part.names_fees()
        ):
            sent = with_fees(sent, ruling.house_fees)
        if sent.seq != event.seq:
            part.outcome = gap(sent.seq, event.seq)
        elif sent != event:
            part.outcome = Refusal(
                "seq_conflict",
                f"seq {event.seq} is already stored with other content; read the table's "
                "events, and continue from next_seq",
                seq=event.seq,
            )
        else:
            part.done = part.duplicates = part.done + 1
            if ruling is not None:
                _note_stored(stream, part, event, ruling)
            if part.done == part.count:
                part.outcome = self._reply(stream, part)

    def _use_books(self, stream: Stream, part: Part, context: Context) -> None:
        facts = self.facts
        facts.use_books(context)
        if isinstance(opening := part.events[0], Open) and stream.table.next_seq == 1:
            facts.house_fees = context.books.policy.fees.get(opening.game)
            if facts.house_fees is not None and not part.names_fees():
                part.events[0] = opening = with_fees(opening, facts.house_fees)
                stream.table = stream.game.new_table(opening)

    def _fold_stretch(self, stream: Stream, part: Part) -> None:
        facts, table, start = self.facts, stream.table, part.done
        decide, evolve = stream.game.decide, stream.game.evolve
        append: Append[Event, Ruling] | None = None
        events = part.events[start : start + STRETCH]
        for event in events:
            try:
                if event.seq != table.next_seq:
                    raise gap(event.seq, table.next_seq)
                if type(event) in _HAS_TEXT:
                    _check_text(event, stream, facts)
                ruling = decide(table, event, facts)
            except Refusal as refusal:
                refusal.seq, self.is_spoiled = event.seq, table.next_seq != self.next_seq
                raise
            if append is None:
                caller = self.caller
                append = Append(stream.id, self.now, caller.name, [], {}, caller.key_id)
            append.events.append(event)
            if ruling is None:
                evolve(table, event, None)
                continue
            self._take(stream, part, append, event, ruling)
            if ruling.result is not None:
                _seal(stream, part, append)
                append = None
        if append is not None:
            _seal(stream, part, append)
        part.done += len(events)

    def _take(
        self,
        stream: Stream,
        part: Part,
        append: Append[Event, Ruling],
        event: Event,
        ruling: Ruling,
    ) -> None:
        append.rulings[event.seq] = ruling
        if ruling.result is not None:
            part.results[ruling.result.round] = ruling.result
        if self.has_needs:
            self.facts.note(event.seq, ruling)
        if (entry := stream.apply(append, event, ruling, part.rows)) is None:
            return
        part.entries.append(entry)
        if (context := self.facts.context) is None:
            return
        if event.needs in ("wallet", "policy"):
            entry.uses_allowance = context.poster.needs_allowance and bool(entry.postings)
        elif "correction" in entry.flags:
            try:
                for latest in context.books.tables[stream.id].of_round(entry.round or 0)[-1:]:
                    check_correctable(latest)
            except Refusal as refusal:
                refusal.seq, self.is_spoiled = event.seq, True
                raise

    def _reply(self, stream: Stream, part: Part) -> TableReply:
        table = stream.table
        reply = TableReply(
            stream.id,
            table.next_seq,
            part.duplicates,
            sum(table.pot.values()),
            table.stacks,
            table.bao,
            list(part.results.values()),
            [],
        )
        if self.live and not self.is_rescue:
            reply.live = cast(LiveView, stream.game.live(table))
        return reply


_OF_BOOKS = frozenset({"policy", "wallet", "round"})
_HAS_TEXT = frozenset(
    kind
    for game in GAMES.values()
    for kind in game.steps
    if kind is Join or "reason" in kind.__struct_fields__
)


def _check_text(event: Event, stream: Stream, facts: Facts) -> None:
    """Only for new events, since what an earlier release stored must still be answered."""
    check_not_blank(getattr(event, "reason", None))
    if (
        isinstance(event, Join)
        and hidden_in(event.player)
        and event.player not in stream.table.seats
    ):
        books = facts.context and facts.context.books
        if not (books.accounts[event.player] if books else facts.has_visited(event.player)):
            check_new_id(event.player, "player")


def _note_stored(stream: Stream, part: Part, event: Event, ruling: Ruling) -> None:
    if ruling.result is not None:
        part.results[ruling.result.round] = ruling.result
    if entry := entry_for(stream.table, event, ruling, datetime.fromtimestamp(0, UTC), ""):
        part.stored_rounds.append(entry.round)


def _seal(stream: Stream, part: Part, append: Append[Event, Ruling]) -> None:
    stream.seal(append, encode(append), part.rows)
    for entry in reversed(part.entries):
        if entry.append is not None:
            return
        entry.append = stream.hash.hex()
