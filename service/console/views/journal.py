"""The journal, to which every figure leads, and one entry of it."""

from datetime import timedelta

from litestar import get

from domain.games import GAMES
from domain.ledger.accounts import Account
from domain.ledger.money import Currency, Holding, Ordinal
from domain.text import Id
from service.console.pages import HtmlResponse
from service.console.views.downloads import download_asked
from service.console.views.filters import days_asked, paging, player_asked
from service.console.visits import Visit
from service.console.words import WORDS
from service.queries import balances, journal, transfers
from service.queries.entry_states import ExceptionReview, reviews_of
from service.queries.journal import Bps, EntriesQuery, Movement, Side
from service.queries.paging import Moment
from service.queries.tables import GameName
from service.queries.totals import totals

_FILTERS = {
    "currency": Currency,
    "table": Id,
    "transfer": Id,
    "fund": Id,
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
    dates, moments = days.dates(), days.moments(zone)
    if hour := visit.asked("hour", Moment):
        moments = {"from_": hour, "to": hour + timedelta(hours=1)}
        dates = {name: moment.isoformat() for name, moment in moments.items()}
    if file := download_asked(visit, "/v1/entries", total="true", **filters, **dates):
        return file
    query = EntriesQuery(order="newest_first", **filters, **moments, **paging(visit))
    listed = await journal.entries(database, visit.caller, query)
    await visit.learn_names_in(listed.items)
    return visit.page(
        "journal.html",
        query=query,
        counts=lambda entry: list(filter(query.counts, entry.postings)),
        days=days,
        hour=hour,
        listed=listed,
        totals=await totals(database, query, zone),
        currencies=await balances.currencies(database),
        games=GAMES,
        movements=WORDS["movement"],
        accounts=WORDS["account"],
    )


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
        state=visit.states[number],
        reviews=await reviews_seen(visit, number),
        last=(await journal.checkpoint(visit.database)).entry,
    )


async def reviews_seen(visit: Visit, number: int) -> list[ExceptionReview]:
    if not visit.caller.may("read reports"):
        return []
    return (await visit.database.run(lambda c: reviews_of(c, [number]))).get(number, [])


HANDLERS = (entries, entry)
