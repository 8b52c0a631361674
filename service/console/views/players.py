"""Players: their balances, and one player's statement."""

from litestar import get
from litestar.types import ASGIApp

from domain.text import Id
from service.access.keys import key_hash
from service.api.calls import Call
from service.api.routes.players import get_statement
from service.console.charts import Scale
from service.console.pages import Page
from service.console.views.downloads import FileFormat, download_asked
from service.console.views.filters import currency_asked, days_asked, paging
from service.console.visits import Visit
from service.queries import balances, journal, stats
from service.queries.balances import BalanceQuery, BalancesQuery
from service.queries.history import balance_history
from service.queries.player_rounds import PlayedQuery, rounds_of
from service.queries.statements import StatementQuery, statement
from service.queries.stats import StatsQuery

LATEST_ROUNDS = 5


@get("/players")
async def players(visit: Visit) -> Page:
    visit.caller.require("read balances")
    currency, currencies = await currency_asked(visit)
    query = BalancesQuery(currency=currency, prefix=visit.asked("prefix", Id), **paging(visit))
    listed = await balances.many_balances(visit.database, query)
    return visit.page("players.html", query=query, listed=listed, currencies=currencies)


@get("/player")
async def player(visit: Visit) -> Page:
    database, caller = visit.database, visit.caller
    caller.require("read balances")
    name, days = visit.needs("id", Id), days_asked(visit)
    currency, currencies = await currency_asked(visit)
    chosen = {"player": name, "currency": currency, **days._asdict()}
    if file := download_asked(visit, "/statement", **chosen):
        return file
    balance = await visit.ledger.balances.balance(name, BalanceQuery(currency=currency))
    lines, record, history, undone = None, None, [], {}
    if caller.may("read statements"):
        query = StatementQuery(
            currency=currency,
            order="newest_first",
            **days.moments(visit.ledger.zone),
            **paging(visit),
        )
        lines = await statement(database, name, query)
        undone = await journal.undone_by(database, (line.entry for line in lines.items))
        history = await balance_history(database, name, query)
    if caller.may("read standings"):
        period = StatsQuery(currency=currency, **days.dates())
        record = await stats.player_stats(database, name, period)
    played = None
    if caller.may("read tables"):
        latest = PlayedQuery(limit=LATEST_ROUNDS, **days.moments(visit.ledger.zone))
        played = await rounds_of(database, name, latest)
    return visit.page(
        "player.html",
        played=played,
        balance=balance,
        currency=currency,
        currencies=currencies,
        days=days,
        statement=lines,
        undone=undone,
        stats=record,
        history=history,
        scale=Scale([total for _, total in history] or [0]),
    )


@get("/rounds")
async def player_rounds(visit: Visit) -> Page:
    """It is also the page of someone who has only kept score, and so has no wallet."""
    visit.caller.require("read balances")
    visit.caller.require("read tables")
    name, days = visit.needs("player", Id), days_asked(visit)
    query = PlayedQuery(**days.moments(visit.ledger.zone), **paging(visit))
    played = await rounds_of(visit.database, name, query)
    return visit.page("player_rounds.html", player=name, days=days, played=played)


@get("/statement")
async def statement_file(visit: Visit) -> ASGIApp:
    """The API's own download, which a browser cannot reach for a player named `.` or `..`."""
    visit.caller.require("read statements")
    name, (currency, _) = visit.needs("player", Id), await currency_asked(visit)
    query = StatementQuery(
        currency=currency,
        format=visit.needs("format", FileFormat),
        **days_asked(visit).moments(visit.ledger.zone),
    )
    call = Call(visit.ledger, visit.caller, key_hash(visit.session.encode()), {})
    download: ASGIApp = await get_statement.fn(call, name, query)
    return download


HANDLERS = (players, player, player_rounds, statement_file)
