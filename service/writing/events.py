"""One attempt at a request's table events: all of its parts, in their order."""

from contextlib import suppress
from datetime import datetime

from domain.ledger.books import MissingFact
from domain.ledger.needs import Needs
from domain.ledger.reversals import as_booked
from domain.refusal import Refusal
from domain.table.events import Open, PlayerEvent
from domain.table.facts import Facts
from service.contract.replies import TableReply
from service.projections.inline.stream import Stream
from service.store.log.streams import StoredTable
from service.store.rows import PlayRows
from service.writing.batch import Batch
from service.writing.draft import STRETCH, Draft
from service.writing.request import Part, TableRequest, check_count
from service.writing.table_cache import TableCache

# Each time that a table's numbering starts again in a request, its log is replayed again. Parts
# past this many such starts are left for the next attempt.
MAX_RESTARTS = 16


class EventsJob:
    """Most parts are folded before they queue. Those that need wallets are folded in the batch."""

    __slots__ = ("_folded", "caller", "drafts", "moves_money", "refused", "steps", "weight")

    def __init__(
        self, request: TableRequest, cache: TableCache, facts: Facts, now: datetime
    ) -> None:
        self.caller = caller = request.caller
        self.drafts: list[Draft] = []
        # Each part that is well formed, with its draft, and those that are not.
        self.steps: list[tuple[Part, Draft]] = []
        self.refused: list[Part] = []
        self.weight: float = 0
        self.moves_money = False
        self._folded = 0
        latest: dict[str, Draft] = {}
        count = restarts = 0
        for place, (table_id, events) in enumerate(request.parts):
            if request.answers[place] is not None:
                continue
            part, draft = Part(place, table_id, events), latest.get(table_id)
            try:
                part.number(cache.game_of(table_id))
                count += part.count
                if caller.role == "scorekeeper":
                    caller.require_table(table_id)
            except Refusal as refusal:
                part.outcome = refusal
                self.refused.append(part)
                continue
            follows_on = (
                draft and part.first_seq == draft.parts[-1].first_seq + draft.parts[-1].count
            )
            if draft and not follows_on:
                restarts += 1
            if restarts > MAX_RESTARTS:
                continue
            if draft and follows_on:
                draft.parts.append(part)
            else:
                draft = latest[table_id] = Draft(part, request, facts, draft, now)
                self.drafts.append(draft)
            self.steps.append((part, draft))
        check_count(count)

    def fold_early(self) -> bool:
        """Outside the journal's order, so that instances can do it side by side.

        It does about a stretch of events, and returns whether there is more to do.
        """
        folded = 0
        while self._folded < len(self.steps):
            part, draft = self.steps[self._folded]
            if part.outcome is not None:
                self._folded += 1
            elif draft.needs_books or draft.earlier:
                self._folded += 1
                self.weight += part.count
                self.moves_money = True
            elif folded >= STRETCH:
                return True
            else:
                folded += part.count
                if type(draft.fold(part)) is TableReply:
                    self._folded += 1
                    self.weight += len(part.rows.appends)
                    self.moves_money |= bool(part.entries)
        return False

    def add_rows(self, rows: PlayRows) -> None:
        """For a job that moves no money."""
        for part, _ in self.steps:
            if type(part.outcome) is TableReply:
                rows.add(part.rows)

    def add_needs(self, needs: Needs) -> None:
        for part, draft in self.steps:
            if part.outcome is not None:
                needs.add_entries(part.entries)
            elif stream := _stream_for(draft):
                _add_needs(needs, stream, part)
        for draft in self.drafts:
            if draft.needs_books and draft.stream is not None:
                for number in draft.facts.rounds:
                    needs.add_rounds(draft.stream.id, number, number)

    def book(self, batch: Batch) -> None:
        for n, (part, draft) in enumerate(self.steps):
            if part.outcome is None:
                try:
                    self._fold(part, draft, batch)
                except MissingFact:
                    # It names something that this very batch has made. The next attempt fetches it.
                    self._leave_for_later(n)
                    return
            if type(reply := part.outcome) is TableReply:
                for entry in part.entries:
                    batch.enter(as_booked(entry, batch.books))
                    reply.entries.append(batch.journal.head.entry)
                batch.play.add(part.rows)

    def answer(self, request: TableRequest) -> bool:
        """Once it has committed. Returns whether every part now has its answer."""
        answers = request.answers
        for part in self.refused:
            answers[part.place] = part.outcome
        for part, _ in self.steps:
            answers[part.place] = part.outcome
        is_answered = all(answers)
        if request.dry_run and not is_answered:
            # The parts that are left would not see these, which were not stored.
            answers[:] = [None] * len(answers)
        return is_answered

    def _fold(self, part: Part, draft: Draft, batch: Batch) -> None:
        if draft.earlier is not None and part is draft.parts[0]:
            _follow_earlier(draft)
        while part.outcome is None:
            is_funded = draft.stream is not None and not draft.stream.table.score_only
            draft.fold(part, batch.context(self.caller.poster) if is_funded else None)

    def _leave_for_later(self, start: int) -> None:
        for part, draft in self.steps[start:]:
            part.outcome, draft.is_spoiled = None, True
        del self.steps[start:]


def _stream_for(draft: Draft) -> Stream | None:
    """The draft's own, or that of an earlier one which opens its table."""
    while draft.stream is None and draft.earlier is not None:
        draft = draft.earlier
    return draft.stream


def _add_needs(needs: Needs, stream: Stream, part: Part) -> None:
    """For a part that has yet to be folded: all that its events may look at or post to."""
    table = stream.table
    if table.score_only:
        return
    with suppress(Refusal):
        part.decode(stream.game)
    needs.add_wallet(None, table.currency)
    for player in (*table.seats, *table.pot):
        needs.add_wallet(player, table.currency)
    for event in part.events[part.done :]:
        if isinstance(event, Open):
            needs.add_wallet(None, event.currency)
            for player in event.carried_pot:
                needs.add_player(player, event.currency)
        elif event.needs == "wallet" and isinstance(event, PlayerEvent):
            needs.add_player(event.player, table.currency)
        elif event.needs == "pot":
            needs.add_close(stream.id, sum(table.pot.values()))
        elif event.needs == "round":
            needs.add_table(stream.id)


def _follow_earlier(draft: Draft) -> None:
    """Replay what the same request's earlier parts have added to the table."""
    chain = [draft]
    while chain[-1].earlier is not None:
        chain.append(chain[-1].earlier)
    added = [
        row
        for earlier in reversed(chain[1:])
        for part in earlier.parts
        if isinstance(part.outcome, TableReply)
        for row in part.rows.appends
    ]
    first = next((each.stream for each in chain[1:] if each.is_stored), None)
    log = first and StoredTable(
        first.game.name, first.opened_by, None, [(r.hash, r.record) for r in added]
    )
    if draft.stream is None:
        draft.stream = Stream.at_start_of(draft.parts[0].table_id, log) if log else None
        draft.admit()
        if draft.stream is not None:
            draft.note_needs(draft.stream)
    if (
        log
        and draft.stream
        and draft.stream.table.next_seq == added[0].seq
        and not draft.is_spoiled
    ):
        draft.follows_own_appends = True
        draft.replay(draft.stream, log)
    draft.has_needs = True
