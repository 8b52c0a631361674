"""One attempt at a request's table events: all of its parts, in their order."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from msgspec import Raw

from domain.ledger.books import MissingFact
from domain.ledger.needs import Needs
from domain.ledger.players import Restriction
from domain.ledger.reversals import as_booked
from domain.refusal import Refusal
from domain.table.events import Open, PlayerEvent
from service.access.roles import Caller
from service.batcher import give_way
from service.contract.replies import TableReply
from service.projections.stream import Stream
from service.store.rows import PlayRows
from service.store.streams import Stored
from service.writing.batch import Batch
from service.writing.draft import STRETCH, Draft
from service.writing.request import Part, check_count
from service.writing.table_cache import TableCache

# Each time that a table's numbering starts again in a request, its log is replayed again. Parts
# past this many such starts are left for the next attempt.
MAX_RESTARTS = 16


class EventsJob:
    """Most parts are folded before they queue. Those that need wallets are folded in the batch."""

    __slots__ = ("caller", "drafts", "parts", "steps", "weight")

    def __init__(
        self,
        caller: Caller,
        asked: Sequence[tuple[int, str, Raw]],
        cache: TableCache,
        live: bool,
    ) -> None:
        self.caller = caller
        self.parts = [Part(*each) for each in asked]
        self.drafts: list[Draft] = []
        # Each part that is well formed, with its draft.
        self.steps: list[tuple[Part, Draft]] = []
        self.weight: float = 0
        count = 0
        for part in self.parts:
            try:
                part.number(cache.game_of(part.table_id))
                caller.require_table(part.table_id)
            except Refusal as refusal:
                part.outcome = refusal
            count += part.count
        check_count(count)
        self._group(live)

    @property
    def moves_money(self) -> bool:
        return any(part.outcome is None or part.entries for part, _ in self.steps)

    async def fold_early(self, restricted: Mapping[str, Restriction]) -> None:
        """Outside the journal's order, so that instances can do it side by side."""
        folded = 0
        for part, draft in self.steps:
            if part.outcome is not None:
                continue
            draft.restricted = restricted
            if draft.needs_books or draft.earlier:
                self.weight += part.count
                continue
            while part.outcome is None:
                draft.fold(part)
                if (folded := folded + min(part.count, STRETCH)) >= STRETCH:
                    folded = 0
                    await give_way()
            self.weight += len(part.rows.appends)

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
                _add_needs(needs, stream, draft, part)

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

    def _group(self, live: bool) -> None:
        latest: dict[str, Draft] = {}
        restarts = 0
        for part in self.parts:
            if part.outcome is not None:
                continue
            draft = latest.get(part.table_id)
            if draft and part.first_seq == draft.parts[-1].first_seq + draft.parts[-1].count:
                draft.parts.append(part)
            elif (restarts := restarts + (draft is not None)) > MAX_RESTARTS:
                return
            else:
                draft = latest[part.table_id] = Draft(part, self.caller, live, draft)
                self.drafts.append(draft)
            self.steps.append((part, draft))


def _stream_for(draft: Draft) -> Stream | None:
    """The draft's own, or that of an earlier one which opens its table."""
    while draft.stream is None and draft.earlier is not None:
        draft = draft.earlier
    return draft.stream


def _add_needs(needs: Needs, stream: Stream, draft: Draft, part: Part) -> None:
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
            needs.add_close(stream.id)
        elif event.needs == "round":
            needs.add_table(stream.id)
    if part is draft.parts[-1]:
        for number in draft.facts.rounds:
            needs.add_rounds(stream.id, number, number)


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
    log = first and Stored(
        first.game.name, first.opened_by, None, [(r.hash, r.record) for r in added]
    )
    if draft.stream is None:
        draft.stream = Stream.at_start_of(draft.parts[0].table_id, log) if log else None
        draft.admit()
    if (
        log
        and draft.stream
        and draft.stream.table.next_seq == added[0].seq
        and not draft.is_spoiled
    ):
        draft.follows_own_appends = True
        draft.replay(draft.stream, log)
    draft.has_needs = True
