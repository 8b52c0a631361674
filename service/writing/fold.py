"""Deciding a part's new events, and packing them into appends."""

from datetime import datetime
from itertools import takewhile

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


def fold_step(
    stream: Stream, part: Part, facts: Facts, caller: Caller, now: datetime, log: TableLog | None
) -> None:
    """Of a part's events, those that come next. An append ends with a round, or with the step."""
    table, game = stream.table, stream.game
    append: Append[Event, Ruling] = Append(stream.id, now, caller.name, [], {}, caller.key_id)
    start = table.next_seq - part.first_seq
    for event in part.events[start : start + STEP_COST]:
        try:
            if event.seq != table.next_seq:
                raise gap(event.seq, table.next_seq)
            if event.has_text:
                check_text(event, table, facts)
            ruling = game.decide(table, event, facts)
            if ruling is not None and facts.context is not None:
                check_against_books(stream.id, ruling, facts.context)
        except Refusal as refusal:
            refusal.seq = event.seq
            raise
        append.events.append(event)
        if ruling is None:
            game.evolve(table, event, None)
        else:
            _carry_out(stream, part, facts, append, ruling)
        if log is not None:
            log.record(stream, event, ruling)
        if ruling is not None and ruling.result is not None:
            _seal(stream, part, append)
            if part.results and len(part.results) % STEP_ROUNDS == 0:
                return
            append.events, append.rulings = [], {}
    if append.events:
        _seal(stream, part, append)


def _seal(stream: Stream, part: Part, append: Append[Event, Ruling]) -> None:
    stream.seal(append, encode(append), part.rows)
    if append.rulings:
        for entry in takewhile(lambda entry: entry.append is None, reversed(part.entries)):
            entry.append = stream.hash.hex()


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
