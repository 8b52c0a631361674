"""The plan for one slice of a request for tables: its rows and its answers, or what is missing.

There is no I/O here, and no clock. Parts are decided in order: ahead of the journal for as long as
none needs the books, so that instances can do it side by side, and the rest in the journal's order.
"""

from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from typing import cast

from msgspec import Struct

from domain.ledger.books import MissingFact
from domain.ledger.needs import Needs
from domain.ledger.players import Restriction
from domain.ledger.reversals import as_booked
from domain.refusal import Refusal
from domain.table.needs import add_needs
from service.contract.replies import TableReply
from service.projections.inline.stream import Stream
from service.store.rows import PlayRows
from service.writing.admission import STEP_BYTES, STEP_COST, is_too_much
from service.writing.batch import Batch
from service.writing.parts import Part
from service.writing.request import TablesRequest
from service.writing.table_facts import TableNeeds
from service.writing.working_table import WorkingTable


class Plan(Struct, eq=False):
    _request: TablesRequest
    _restricted: Mapping[str, Restriction]
    _now: datetime
    parts: list[tuple[Part, WorkingTable]] = []
    # Nothing is to be committed if it stays 0.
    weight: float = 0
    # Whether it makes an entry, or has a part that needs the books.
    needs_journal: bool = False
    is_cut_short: bool = False
    _tables: dict[str, WorkingTable] = {}
    _decided: int = 0
    _unpaused_cost: int = 0

    def decide(self, cached: Callable[[str], Stream | None]) -> Iterator[list[TableNeeds] | None]:
        """As far as it can without the books. It yields what to fetch first, or None to pause."""
        request, tables = self._request, self._tables
        for table_id, events in request.next_slice():
            if (table := tables.get(table_id)) is None:
                table = tables[table_id] = WorkingTable(table_id, request)
                if stream := cached(table_id):
                    table.start_from(stream, is_cached=True)
            self.parts.append((part := Part(events), table))
            if len(events) > STEP_BYTES:
                yield from part.decode_ahead()
            try:
                table.add(part)
            except Refusal as refusal:
                part.outcome = refusal
        if behind := [*filter(WorkingTable.look_ahead, tables.values())]:
            yield from self._catch_up(behind)
        yield from self._decide(None)

    def add_needs(self, needs: Needs) -> None:
        for part, _ in self.parts[: self._decided]:
            for entry in part.entries:
                needs.add_postings(entry)
        asked = set()
        for place, (_, table) in enumerate(self.parts[self._decided :], self._decided):
            if table.id not in asked:
                asked.add(table.id)
                _add_needs(needs, table)
                if len(asked) > 1 and not self._request.dry_run and is_too_much(needs):
                    del self.parts[place:]
                    return

    def book(self, batch: Batch) -> Iterator[None]:
        for part, table in self.parts[: self._decided]:
            yield from self._enter(part, table, batch)
        if self._decided < len(self.parts):
            yield from self._decide(batch)

    def finish(self, keep: Callable[[Stream], None]) -> None:
        """Once it has committed: answer the request, and keep each table that stands as stored."""
        for part, table in self.parts:
            if table.log and isinstance(reply := part.outcome, TableReply):
                reply.entries[:0] = table.log.entries_of(part, reply.duplicates)
            self._request.answers.append(part.outcome)  # type: ignore[arg-type]
        for table in self._tables.values():
            if (stream := table.stream) and stream.table.next_seq == table.next_seq > 1:
                keep(stream)

    def _catch_up(self, tables: list[WorkingTable]) -> Iterator[list[TableNeeds] | None]:
        asking = [*filter(None, map(_needs, tables))]
        while asking:
            yield asking
            for needs in asking:
                if needs.span and self._is_due_a_pause(needs.table.replay(needs.stored, self._now)):
                    yield None
            asking = [more for n in asking if (more := _needs(n.table)) and more != n]

    def _decide(self, batch: Batch | None) -> Iterator[None]:
        for part, table in self.parts[self._decided :]:
            try:
                if part.outcome is None:
                    stream, context = table.admit(part), None
                    if stream.table.score_only:
                        table.facts.restricted = {}
                    elif batch is None and table.needs_books(part):
                        self.needs_journal = True
                        self.weight += sum(len(p.events) for p, _ in self.parts[self._decided :])
                        return
                    else:
                        table.facts.restricted = self._restricted
                        context = batch.context(self._request.caller.poster) if batch else None
                    yield from table.decide(stream, part, self._now, context)
                    self._accept(part, table)
            except Refusal as refusal:
                self._refuse(part, table, refusal, is_in_journal=batch is not None)
            except MissingFact:
                if batch is None:
                    raise
                # Another job of this batch has changed what it needs. The next slice starts here.
                del self.parts[self._decided :]
                self.is_cut_short = True
                return
            self._decided += 1
            if batch is not None:
                yield from self._enter(part, table, batch)
            if self._decided < len(self.parts) and self._is_due_a_pause(len(part.events)):
                yield

    def _accept(self, part: Part, table: WorkingTable) -> None:
        if appends := part.rows.appends:
            self.weight += len(appends)
            if part.entries:
                self.needs_journal = True
            if table.stored_hash is not None:
                part.rows.chain_ends[table.id] = table.stored_hash

    def _refuse(
        self, part: Part, table: WorkingTable, refusal: Refusal, *, is_in_journal: bool
    ) -> None:
        part.outcome, part.entries, part.rows = refusal, [], PlayRows()
        # The rules refuse at a `seq`. What is malformed or forbidden is so at any.
        if refusal.seq is None or refusal.code == "invalid_request":
            return
        refusal.next_seq = table.next_seq
        # Another instance may have stored this very part, and spent the money that it asks for.
        if table.is_cached or (is_in_journal and not refusal.code.startswith("seq_")):
            part.rows.chain_ends[table.id] = table.stored_hash
            self.weight += 1

    def _enter(self, part: Part, table: WorkingTable, batch: Batch) -> Iterator[None]:
        batch.play.add(part.rows)
        for entry in part.entries:
            batch.enter(as_booked(entry, batch.books))
            cast(TableReply, part.outcome).entries.append(batch.head.entry)
            if table.log and entry.seq:
                table.log.entries[entry.seq] = batch.head.entry
            if self._is_due_a_pause(1):
                yield

    def _is_due_a_pause(self, cost: int) -> bool:
        self._unpaused_cost += cost
        if is_due := self._unpaused_cost >= STEP_COST:
            self._unpaused_cost = 0
        return is_due


def _needs(table: WorkingTable) -> TableNeeds | None:
    if span := table.next_span():
        return TableNeeds(table, span)
    history = table.history_needed()
    return (
        TableNeeds(table, None, history)
        if history or (table.log and table.log.unnumbered)
        else None
    )


def _add_needs(needs: Needs, table: WorkingTable) -> None:
    decided = [p for part in table.parts for entry in part.entries for p in entry.postings]
    added_to_pot = sum([posting.amount for posting in decided if posting.account == "pot"])
    for stream in table.possible_streams():
        if not (state := stream.table).score_only:
            events, pot = table.new_events(stream), sum(state.pot.values()) - added_to_pot
            add_needs(needs, table.id, state, events, table.facts, pot)
