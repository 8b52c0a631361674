"""Tables, with their events, rounds and pots."""

from typing import Any

import msgspec

from domain.ledger.money import Ordinal
from domain.text import Id
from service.api.operation import Call, operation
from service.queries import events, rounds, tables
from service.queries.events import EventsQuery, EventView
from service.queries.paging import Page
from service.queries.rounds import RoundView
from service.queries.tables import OrderedQuery, PotView, TablesQuery, TableSummary, TableView


@operation("GET", "/v1/tables", "read tables")
async def list_tables(call: Call, query: TablesQuery) -> Page[TableSummary]:
    """Find tables, in order of id."""
    return await tables.list_tables(call.database, call.caller, query)


@operation("GET", "/v1/tables/{table}", "read tables")
async def get_table(call: Call, table: Id) -> TableView:
    """A table's rules, seats, stacks and standings."""
    return await tables.table_view(call.database, call.caller, table)


@operation("GET", "/v1/tables/{table}/events", "read tables", reply=Page[EventView])
async def list_events(call: Call, table: Id, query: EventsQuery) -> Page[dict[str, Any]]:
    """A table's events, with who posted each and when.

    Of the round in progress, only the name that opened the table sees more than that it was dealt.
    To others, each later event has the `type` `hidden`.
    """
    page = await events.table_events(call.database, call.caller, table, query)
    return Page([_flattened(view, "event") for view in page.items], page.next)


@operation("GET", "/v1/tables/{table}/rounds", "read tables", reply=Page[RoundView])
async def list_rounds(call: Call, table: Id, query: OrderedQuery) -> Page[dict[str, Any]]:
    """A table's ended rounds."""
    page = await rounds.rounds(call.database, call.caller, table, query)
    return Page([_flattened(view, "result") for view in page.items], page.next)


@operation("GET", "/v1/tables/{table}/rounds/{number}", "read tables", reply=RoundView)
async def get_round(call: Call, table: Id, number: Ordinal) -> dict[str, Any]:
    """A round, with the working from points to postings."""
    return _flattened(await rounds.one_round(call.database, call.caller, table, number), "result")


@operation("GET", "/v1/tables/{table}/pot", "read tables")
async def get_pot(call: Call, table: Id, query: OrderedQuery) -> PotView:
    """A table's pot: who has how much in it, and each contribution and award."""
    return await tables.pot_view(call.database, call.caller, table, query)


def _flattened(view: EventView | RoundView, core: str) -> dict[str, Any]:
    """An event or a round reads as it does in a write, with the view's other fields beside it."""
    fields: dict[str, Any] = msgspec.to_builtins(view)
    return {**fields.pop(core, {}), **fields}


OPERATIONS = (list_tables, get_table, list_events, list_rounds, get_round, get_pot)
