"""Fetching what a plan needs of its tables' own past."""

from functools import partial
from typing import cast

from msgspec import Struct

from domain.table.history import HistoryNeeds
from service.projections.inline.stream import Stream
from service.projections.records import Codec, codec
from service.store.log import facts, streams
from service.store.log.store import Read, Store
from service.store.log.streams import Span, StoredTable
from service.writing.working_table import WorkingTable


# Not `gc=False`: a failure's traceback leads back here, and that cycle would never be freed.
class TableNeeds(Struct):
    table: WorkingTable
    span: Span | None
    history: HistoryNeeds | None = None
    # What the span holds, once it is fetched. The rest goes straight into the table's facts.
    stored: StoredTable | None = None


async def fetch_table_facts(store: Store, jobs: list[list[TableNeeds]]) -> list[None]:
    await store.read(partial(_fetch, [needs for job in jobs for needs in job]))
    return [None] * len(jobs)


async def _fetch(wanted: list[TableNeeds], read: Read) -> None:
    """One query for each kind of fact. Requests take turns, so no table is here twice."""
    if spans := [(needs, needs.span) for needs in wanted if needs.span]:
        found = await read(streams.spans, [span for _, span in spans])
        for (needs, _), stored in zip(spans, found, strict=True):
            needs.stored = stored
    tables = {needs.table.id: needs.table for needs in wanted}
    logs = {table.id: table.log for table in tables.values() if table.log}
    if made := [(t, n, *seqs) for t, log in logs.items() for n, seqs in log.unnumbered.items()]:
        for table_id, seq, entry in await read(facts.entries_of_events, made):
            logs[table_id].entries[seq] = entry
        for log in logs.values():
            log.unnumbered.clear()
    history = {needs.table.id: needs.history for needs in wanted if needs.history}
    if visits := [(t, player) for t, needs in history.items() for player in needs.visits]:
        visited = await read(streams.visits, visits)
        for table_id, player in visits:
            tables[table_id].facts.visits[player] = (table_id, player) in visited
    if rounds := [(t, number) for t, needs in history.items() for number in needs.rounds]:
        for table_id, number, seq, record in await read(streams.latest_versions, rounds):
            table = tables[table_id]
            table.facts.rounds[number] = seq
            table.facts.rulings[seq] = _codec(table).ruling(record, seq)
    if rulings := [(t, *asked) for t, needs in history.items() for asked in needs.rulings.items()]:
        for table_id, record in await read(streams.appends_up_to, rulings):
            tables[table_id].facts.rulings |= _codec(tables[table_id]).rulings(record)


def _codec(table: WorkingTable) -> Codec:
    return codec(cast(Stream, table.stream).game)
