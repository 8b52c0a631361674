"""The journal, to which every figure leads, and one entry of it."""

from time import monotonic

from litestar import get
from msgspec.structs import replace

from domain.games import GAMES
from domain.ledger.accounts import Account
from domain.ledger.money import Currency, Holding, Ordinal
from domain.text import Id
from service.console.pages import HtmlResponse
from service.console.views.downloads import download_asked
from service.console.views.filters import PAGE_SIZE, days_asked, paging, player_asked
from service.console.visits import Visit
from service.console.words import WORDS
from service.queries import balances, journal, transfers
from service.queries.journal import Bps, EntriesQuery, EntryView, Movement, Side
from service.queries.paging import Page
from service.queries.tables import GameName
from service.queries.totals import PATIENCE_S, totals

_FILTERS = {
    "currency": Currency,
    "table": Id,
    "movement": Movement,
    "account": Account,
    "game": GameName,
    "fee_bps": Bps,
    "through": Holding,
    "key": Ordinal,
    "side": Side,
}


@get("/journal")
async def entries(visit: Visit) -> HtmlResponse:
    visit.caller.require("read the journal")
    database, zone, days = visit.database, visit.ledger.zone, days_asked(visit)
    filters = {name: visit.asked(name, kind) for name, kind in _FILTERS.items()}
    filters["player"] = await player_asked(visit)
    visit.log_subject("table", filters["table"])
    if file := download_asked(visit, "/v1/entries", total="true", **filters, **days.dates()):
        return file
    query = EntriesQuery(order="newest_first", **filters, **days.moments(zone), **paging(visit))
    listed = await _fill_page(visit, query)
    await visit.learn_names_in(listed.items)
    is_looking = bool(listed.next and not listed.items)
    return visit.page(
        "journal.html",
        query=query,
        counts=lambda entry: list(filter(query.counts, entry.postings)),
        days=days,
        listed=listed,
        is_looking=is_looking,
        undone=await journal.undone_by(database, (entry.entry for entry in listed.items)),
        ended=await transfers.ended_by(database, (e.entry for e in listed.items if e.waits)),
        totals={} if is_looking else await totals(database, visit.caller, query, zone),
        currencies=await balances.currencies(database),
        games=GAMES,
        movements=WORDS["movement"],
        accounts=WORDS["account"],
    )


async def _fill_page(visit: Visit, query: EntriesQuery) -> Page[EntryView]:
    """One read gives up after a range with no match. If these all do, the page asks again."""
    found: list[EntryView] = []
    deadline = monotonic() + PATIENCE_S
    while True:
        listed = await journal.entries(visit.database, visit.caller, query)
        found += listed.items
        if listed.next is None or len(found) >= PAGE_SIZE or monotonic() > deadline:
            return Page(found, listed.next)
        query = replace(query, cursor=listed.next)


@get("/entry")
async def entry(visit: Visit) -> HtmlResponse:
    visit.caller.require("read the journal")
    database, number = visit.database, visit.needs("n", Ordinal)
    shown, transfer = await journal.entry(database, visit.caller, number), None
    await visit.learn_names_in([shown])
    if shown.transfer and visit.caller.may("read accounts"):
        transfer = await transfers.transfer(database, shown.transfer)
    return visit.page(
        "entry.html",
        entry=shown,
        transfer=transfer,
        ended=await transfers.ended_by(database, [number]),
        undone_by=(await journal.undone_by(visit.database, [number])).get(number),
        last=(await journal.checkpoint(visit.database)).entry,
    )


HANDLERS = (entries, entry)
