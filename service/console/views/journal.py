"""The journal, to which every figure leads, and one entry of it."""

from litestar import get

from domain.games import GAMES
from domain.ledger.money import Currency, Holding, Ordinal
from domain.text import Id
from service.console.pages import Page
from service.console.views.filters import days_asked, paging
from service.console.visits import Visit
from service.console.words import WORDS
from service.contract.replies import PostingView
from service.projections.rollups import MOVEMENT_OF
from service.queries import balances, journal
from service.queries.journal import Bps, EntriesQuery, EntryView, Movement
from service.queries.tables import GameName

_FILTERS = {
    "currency": Currency,
    "player": Id,
    "table": Id,
    "movement": Movement,
    "game": GameName,
    "fee_bps": Bps,
    "through": Holding,
}


@get("/journal")
async def entries(visit: Visit) -> Page:
    visit.caller.require("read the journal")
    database, days = visit.database, days_asked(visit)
    filters = {name: visit.asked(name, kind) for name, kind in _FILTERS.items()}
    query = EntriesQuery(
        order="newest_first", **filters, **days.moments(visit.ledger.zone), **paging(visit)
    )

    def counts(entry: EntryView) -> list[PostingView]:
        return [
            posting
            for posting in entry.postings
            if query.player in (None, posting.player)
            and query.movement in (None, MOVEMENT_OF.get(posting.reason))
        ]

    return visit.page(
        "journal.html",
        counts=counts,
        query=query,
        filters=filters,
        days=days,
        listed=await journal.entries(database, visit.caller, query),
        currencies=await balances.currencies(database),
        games=GAMES,
        movements=WORDS["movement"],
    )


@get("/entry")
async def entry(visit: Visit) -> Page:
    visit.caller.require("read the journal")
    number = visit.needs("n", Ordinal)
    return visit.page(
        "entry.html",
        entry=await journal.entry(visit.database, visit.caller, number),
        undone_by=await journal.undone_by(visit.database, number),
        last=(await journal.checkpoint(visit.database)).entry,
    )


HANDLERS = (entries, entry)
