"""The list of games, the form that starts one, and the page on which one is scored."""

from typing import Annotated, Any

from litestar import get
from msgspec import Meta

from domain.capsa.ranking import FRONT_KINDS, KINDS, ROWS
from domain.capsa.rules import MAX_MULTIPLIER, MAX_SPECIALS, TEMBAK, WHEEL, CapsaRules
from domain.refusal import Refusal
from domain.table.events import SEATS
from domain.table.rules import MAX_POINTS, MAX_STAKE
from domain.text import MAX_ID_LENGTH, Id
from service.console.games.capsa import WORDS
from service.console.languages import EVERY_LANGUAGE, translations
from service.console.pages import Page, language_of
from service.console.visits import Visit
from service.queries.tables import TablesQuery, TableSummary, list_tables, table_view

GAMES_A_PAGE = 12

LIMITS = {
    "seats": SEATS,
    "id": MAX_ID_LENGTH,
    "stake": MAX_STAKE,
    "points": MAX_POINTS,
    "multiplier": MAX_MULTIPLIER,
    "specials": MAX_SPECIALS,
}


@get("/scorekeeper")
async def games(visit: Visit) -> Page:
    _admit(visit)
    number = visit.asked("page", Annotated[int, Meta(ge=1)]) or 1
    kept, end = await _games_of(visit), number * GAMES_A_PAGE
    shown = [
        (summary.last_event_at, await table_view(visit.database, visit.caller, summary.table))
        for summary in kept[end - GAMES_A_PAGE : end]
    ]
    return _page(visit, "games", games=shown, number=number, more=len(kept) > end)


@get("/scorekeeper/new")
async def new_game(visit: Visit) -> Page:
    _admit(visit)
    choices = {"kinds": KINDS, "front_kinds": FRONT_KINDS, "tembak": TEMBAK, "wheel": WHEEL}
    return _page(visit, "new_game", rules=CapsaRules(), choices=choices)


@get("/scorekeeper/game")
async def game(visit: Visit) -> Page:
    _admit(visit)
    table = await table_view(visit.database, visit.caller, visit.needs("id", Id))
    if not (table.game == "capsa" and table.score_only and table.opened_by == visit.caller.name):
        raise Refusal(
            "forbidden",
            "the scorekeeper shows only score-only Capsa tables that were opened under your "
            "key's name; choose one at /scorekeeper",
        )
    return _page(visit, "game", table=table, rules=table.rules)


def _admit(visit: Visit) -> None:
    if visit.caller.role not in ("scorekeeper", "admin"):
        raise Refusal("forbidden", "this page is for a scorekeeper or admin key; sign in with one")


async def _games_of(visit: Visit) -> list[TableSummary]:
    """The latest played first. The ledger lists tables by id, so all are read and then sorted."""
    name = visit.caller.name
    query = TablesQuery(game="capsa", score_only=True, prefix=f"{name}.", limit=1_000)
    found: list[TableSummary] = []
    while True:
        page = await list_tables(visit.database, visit.caller, query)
        found += [table for table in page.items if table.opened_by == name]
        if page.next is None:
            return sorted(found, key=lambda table: table.last_event_at, reverse=True)
        query.cursor = page.next


def _page(visit: Visit, name: str, **context: Any) -> Page:
    for_scripts = {
        "keeper": visit.caller.name,
        "limits": LIMITS,
        "rows": list(ROWS),
        "terms": WORDS["term"],
        "translations": translations(language_of(visit.request, EVERY_LANGUAGE)),
    }
    template = f"scorekeeper/{name}.html"
    return visit.page(template, languages=EVERY_LANGUAGE, given=for_scripts, **context)


HANDLERS = (games, new_game, game)
