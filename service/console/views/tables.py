"""Tables, their events, and the round that a dispute is about."""

from datetime import datetime
from typing import Literal

from litestar import get

from domain.games import GAMES
from domain.ledger.money import Holding, Ordinal
from domain.text import Id
from service.console.games import VIEWS
from service.console.pages import HtmlResponse
from service.console.versions import versions_of
from service.console.views.filters import paging, player_asked
from service.console.visits import Visit
from service.queries import events, rounds, tables
from service.queries.events import EventsQuery, EventView
from service.queries.rounds import RoundView
from service.queries.tables import GameName, OrderedQuery, Status, TablesQuery, TableView

ROUNDS_SHOWN = 20
POT_MOVES_SHOWN = 10
STANDINGS_SHOWN = 100
EVENTS_SHOWN = 100


@get("/tables")
async def list_tables(visit: Visit) -> HtmlResponse:
    visit.caller.require("read tables")
    status = visit.asked("status", Status | Literal["stale"])
    query = TablesQuery(
        prefix=visit.asked("prefix", Id),
        player=await player_asked(visit, or_scorer=True),
        game=visit.asked("game", GameName),
        status=None if status == "stale" else status,
        stale=status == "stale",
        **paging(visit),
    )
    listed = await tables.list_tables(visit.database, visit.caller, query)
    return visit.page("tables.html", query=query, chosen=status, listed=listed, games=GAMES)


@get("/table")
async def one_table(visit: Visit) -> HtmlResponse:
    table = await table_asked(visit, "id")
    of_table = (visit.database, visit.caller, table.table)
    latest_rounds = OrderedQuery(order="newest_first", **paging(visit, "rounds", ROUNDS_SHOWN))
    latest_moves = OrderedQuery(order="newest_first", **paging(visit, "pot", POT_MOVES_SHOWN))
    standings = list(table.standings.items())[:STANDINGS_SHOWN]
    await visit.learn_names([*dict(standings), *(seat.player for seat in table.seats)])
    return visit.page(
        "table.html",
        table=table,
        last_event_at=await last_event_at(visit, table),
        standings=standings,
        rules=VIEWS[table.game].shown_rules(table.rules),
        rounds=await rounds.rounds(*of_table, latest_rounds),
        pot=await tables.pot_view(*of_table, latest_moves),
    )


@get("/events")
async def table_events(visit: Visit) -> HtmlResponse:
    """The latest, unless `after` says where to start."""
    table, after = await table_asked(visit), visit.asked("after", Holding)
    if after is None:
        after = max(0, table.next_seq - 1 - EVENTS_SHOWN)
    steps = await _events(visit, table, after + 1, after + EVENTS_SHOWN)
    await visit.learn_names(getattr(step.event, "player", None) for step in steps.values())
    return visit.page("events.html", table=table, steps=steps, after=after, size=EVENTS_SHOWN)


@get("/round")
async def one_round(visit: Visit) -> HtmlResponse:
    table, number = await table_asked(visit), visit.needs("n", Ordinal)
    if table.phase and number == table.rounds + 1:
        since = await last_event_at(visit, table)
        return visit.page("round_in_play.html", table=table, number=number, last_event_at=since)
    view = await rounds.one_round(visit.database, visit.caller, table.table, number)
    await visit.learn_names(p for version in view.versions for p in version.net)
    await visit.learn_states(entry.entry for entry in view.entries)
    steps: dict[int, EventView] = {}
    for version in view.versions:
        steps |= await _events(visit, table, version.first_seq, version.seq)
    # An `undo` brings back earlier hands, which may be those of a version that is left out.
    for made, ruling in [(step.seq, step.ruling) for step in steps.values() if step.ruling]:
        if ruling.working and (seq := ruling.working.paid_at(made)) not in steps:
            steps |= await _events(visit, table, seq, seq)
    story = VIEWS[table.game].explain(view, steps, visit.asked("at", Ordinal))
    return visit.page(
        "round.html",
        table=table,
        view=view,
        steps=steps,
        story=story,
        versions=versions_of(table, view, steps),
        late_call=await _late_call(visit, table, view),
    )


async def _late_call(visit: Visit, table: TableView, view: RoundView) -> EventView | None:
    """A call that was posted between the round's settlement and the next deal."""
    last = view.versions[-1].seq
    while getattr(view.result, "auto_call", None) and last < table.next_seq - 1:
        for step in (await _events(visit, table, last + 1, last + EVENTS_SHOWN)).values():
            if step.type in ("xuong", "deal"):
                return step if step.type == "xuong" else None
        last += EVENTS_SHOWN
    return None


async def table_asked(visit: Visit, name: str = "table") -> TableView:
    visit.caller.require("read tables")
    return await tables.table_view(visit.database, visit.caller, visit.needs(name, Id))


async def last_event_at(visit: Visit, table: TableView) -> datetime:
    last = table.next_seq - 1
    return (await _events(visit, table, last, last))[last].recorded_at


async def _events(visit: Visit, table: TableView, first: int, last: int) -> dict[int, EventView]:
    query = EventsQuery(after=first - 1, limit=last - first + 1)
    listed = await events.table_events(visit.database, visit.caller, table.table, query)
    return {step.seq: step for step in listed.items}


HANDLERS = (list_tables, one_table, table_events, one_round)
