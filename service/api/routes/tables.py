"""Tables, with their events, rounds and pots."""

from typing import Any

import msgspec
from litestar import get
from litestar.di import NamedDependency
from litestar.openapi import ResponseSpec
from litestar.params import FromPath

from domain.ledger.money import Ordinal
from domain.text import Id
from service.api.calls import Call, Requires
from service.contract.replies import LiveView
from service.queries import events, live, rounds, tables
from service.queries.events import EventsQuery, EventView
from service.queries.live import LiveQuery
from service.queries.paging import Page
from service.queries.rounds import RoundView
from service.queries.tables import OrderedQuery, PotView, TablesQuery, TableSummary, TableView


@get("/v1/tables", guards=[Requires("read tables")])
async def list_tables(
    call: NamedDependency[Call], params: NamedDependency[TablesQuery]
) -> Page[TableSummary]:
    """Find tables, in order of id."""
    return await tables.list_tables(call.database, call.caller, params)


@get("/v1/tables/{table:str}", guards=[Requires("read tables")])
async def get_table(call: NamedDependency[Call], table: FromPath[Id]) -> TableView:
    """A table's rules, seats, stacks and standings."""
    return await tables.table_view(call.database, call.caller, table)


@get("/v1/tables/{table:str}/live", guards=[Requires("host tables")])
async def get_live(
    call: NamedDependency[Call], table: FromPath[Id], params: NamedDependency[LiveQuery]
) -> LiveView:
    """The round in progress, with its cards and every move that the referee would take now.

    Only the name that opened the table may read it. With `as_player`, other players' `concealed`
    is empty, `moves` are that player's own, and a draw has no `card`.
    """
    return await live.live_view(call.database, call.caller, table, params)


@get(
    "/v1/tables/{table:str}/events",
    guards=[Requires("read tables")],
    responses={200: ResponseSpec(Page[EventView])},
)
async def list_events(
    call: NamedDependency[Call], table: FromPath[Id], params: NamedDependency[EventsQuery]
) -> Page[dict[str, Any]]:
    """A table's events, with who posted each and when.

    Of the round in progress, only the name that opened the table sees more than that it was dealt.
    To others, each later event has the `type` `hidden`. Only a key that may read accounts sees a
    `reason` that another name gave, or `restricted` at another's table.
    """
    page = await events.table_events(call.database, call.caller, table, params)
    return Page([_flat_event(view) for view in page.items], page.next)


@get(
    "/v1/tables/{table:str}/rounds",
    guards=[Requires("read tables")],
    responses={200: ResponseSpec(Page[RoundView])},
)
async def list_rounds(
    call: NamedDependency[Call], table: FromPath[Id], params: NamedDependency[OrderedQuery]
) -> Page[dict[str, Any]]:
    """A table's ended rounds."""
    page = await rounds.rounds(call.database, call.caller, table, params)
    return Page([_flat_round(view) for view in page.items], page.next)


@get(
    "/v1/tables/{table:str}/rounds/{number:str}",
    guards=[Requires("read tables")],
    responses={200: ResponseSpec(RoundView)},
)
async def get_round(
    call: NamedDependency[Call], table: FromPath[Id], number: FromPath[Ordinal]
) -> dict[str, Any]:
    """A round, with the working from points to postings."""
    return _flat_round(await rounds.one_round(call.database, call.caller, table, number))


@get("/v1/tables/{table:str}/pot", guards=[Requires("read tables")])
async def get_pot(
    call: NamedDependency[Call], table: FromPath[Id], params: NamedDependency[OrderedQuery]
) -> PotView:
    """A table's pot: who has how much in it, and each contribution and award."""
    return await tables.pot_view(call.database, call.caller, table, params)


def _flat_event(view: EventView) -> dict[str, Any]:
    """It reads as it does in a write, with the view's other fields beside it."""
    fields: dict[str, Any] = msgspec.to_builtins(view)
    return {**fields.pop("event", {}), **fields}


def _flat_round(view: RoundView) -> dict[str, Any]:
    """Its result reads as it does in a write's reply, with the view's other fields beside it."""
    fields = msgspec.structs.asdict(view)
    return {**msgspec.to_builtins(fields.pop("result")), **fields}


HANDLERS = (list_tables, get_table, get_live, list_events, list_rounds, get_round, get_pot)
