"""Deciding a part's new events, and packing them into appends."""

from collections.abc import Iterator
from datetime import datetime

from domain.refusal import Refusal
from domain.table.events import Event
from domain.table.facts import Facts
from domain.table.new_events import check_against_books, check_text
from domain.table.ruling import Ruling
from service.access.roles import Caller
from service.projections.inline.stream import Stream
from service.projections.records import Append, encode
from service.writing.admission import STEP_COST, STEP_ROUNDS
from service.writing.parts import Part, gap
from service.writing.table_log import TableLog


def fold(
    stream: Stream, part: Part, facts: Facts, caller: Caller, now: datetime, log: TableLog | None
) -> Iterator[None]:
    """An append ends with a round, with the part, or with a step. After a step, it yields."""
    table, context = stream.table, facts.context
    decide, evolve = stream.game.decide, stream.game.evolve
    append: Append[Event, Ruling] = Append(stream.id, now, caller.name, [], {}, caller.key_id)
    sealed, step_ends = 0, min(table.next_seq + STEP_COST, part.next_seq)
    for event in part.events[table.next_seq - part.first_seq :]:
        try:
            if event.seq != table.next_seq:
                raise gap(event.seq, table.next_seq)
            if event.has_text:
                check_text(event, table, facts)
            ruling = decide(table, event, facts)
            if ruling is not None and context is not None:
                check_against_books(stream.id, ruling, context)
        except Refusal as refusal:
            refusal.seq = event.seq
            raise
        append.events.append(event)
        if ruling is None:
            evolve(table, event, None)
        else:
            _carry_out(stream, part, facts, append, ruling)
        if log is not None:
            log.record(stream, event, ruling)
        if table.next_seq == step_ends or (ruling is not None and ruling.result is not None):
            stream.seal(append, encode(append), part.rows)
            for entry in part.entries[sealed:]:
                entry.append = stream.hash.hex()
            append.events, append.rulings, sealed = [], {}, len(part.entries)
            if table.next_seq == step_ends < part.next_seq:
                step_ends = min(step_ends + STEP_COST, part.next_seq)
                yield
            elif part.results and len(part.results) % STEP_ROUNDS == 0:
                yield


def _carry_out(
    stream: Stream, part: Part, facts: Facts, append: Append[Event, Ruling], ruling: Ruling
) -> None:
    event = append.events[-1]
    append.rulings[event.seq] = ruling
    facts.note(event.seq, ruling)
    part.note(ruling)
    if entry := stream.apply(append, event, ruling, part.rows):
        part.entries.append(entry)
        if facts.context is not None and event.needs in ("wallet", "policy"):
            entry.uses_allowance = facts.context.poster.needs_allowance and bool(entry.postings)
