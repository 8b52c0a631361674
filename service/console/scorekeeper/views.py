"""The three pages. They hold no game, so that a phone can keep them: their scripts fill them in."""

from typing import Any

from litestar import get

from domain.capsa.ranking import FRONT_KINDS, KINDS, ROWS
from domain.capsa.rules import (
    DEFAULT_SPECIALS,
    MAX_MULTIPLIER,
    MAX_SPECIALS,
    TEMBAK,
    WHEEL,
    CapsaRules,
)
from domain.refusal import Refusal
from domain.table.events import SEATS
from domain.table.rules import MAX_POINTS, MAX_STAKE
from domain.text import MAX_ID_LENGTH, Id
from service.console.games.capsa import WORDS
from service.console.languages import EVERY_LANGUAGE, LOCALES, translations
from service.console.pages import HtmlResponse, language_of
from service.console.scorekeeper import offline
from service.console.visits import Visit
from service.currencies import ISO_DECIMALS
from service.queries.tables import table_view

# Base points such as 0.50 need a currency with hundredths. No page here shows its name.
HUNDREDTHS = "MYR"

_FOR_SCRIPTS = {
    "limits": {
        "seats": SEATS,
        "id": MAX_ID_LENGTH,
        "stake": MAX_STAKE,
        "points": MAX_POINTS,
        "multiplier": MAX_MULTIPLIER,
        "specials": MAX_SPECIALS,
    },
    "rows": list(ROWS),
    "kinds": list(KINDS),
    "frontKinds": list(FRONT_KINDS),
    "usualSpecials": list(DEFAULT_SPECIALS),
    "terms": WORDS["term"],
    "decimals": ISO_DECIMALS,
    "hundredths": HUNDREDTHS,
}


@get("/scorekeeper")
async def games(visit: Visit) -> HtmlResponse:
    _admit(visit)
    return _page(visit, "games")


@get("/scorekeeper/new")
async def new_game(visit: Visit) -> HtmlResponse:
    _admit(visit)
    return _page(visit, "new_game", rules=CapsaRules(), choices={"tembak": TEMBAK, "wheel": WHEEL})


@get("/scorekeeper/game")
async def game(visit: Visit) -> HtmlResponse:
    _admit(visit)
    if table_id := visit.asked("id", Id):
        await _check_is_own(visit, table_id)
    return _page(visit, "game")


def _admit(visit: Visit) -> None:
    if visit.caller.role not in ("scorekeeper", "admin"):
        raise Refusal("forbidden", "this page is for a scorekeeper or admin key; sign in with one")


async def _check_is_own(visit: Visit, table_id: str) -> None:
    try:
        table = await table_view(visit.database, visit.caller, table_id)
    except Refusal as refusal:
        # A new game is on the phone before it is in the ledger.
        if refusal.code == "not_found":
            return
        raise
    if not (table.game == "capsa" and table.score_only and table.opened_by == visit.caller.name):
        raise Refusal(
            "forbidden",
            "the scorekeeper shows only score-only Capsa tables that were opened under your "
            "key's name; choose one at /scorekeeper",
        )


def _page(visit: Visit, name: str, **context: Any) -> HtmlResponse:
    language = language_of(visit.request, EVERY_LANGUAGE)
    given = _FOR_SCRIPTS | {
        "keeper": visit.caller.name,
        "locale": str(LOCALES[language]).replace("_", "-"),
        "translations": translations(language),
    }
    page = visit.page(f"scorekeeper/{name}.html", languages=EVERY_LANGUAGE, given=given, **context)
    page.headers["Content-Security-Policy"] += "; manifest-src 'self'"
    return page


HANDLERS = (games, new_game, game, offline.worker, offline.manifest)
