"""Players: their balances, and one player's account, record and statement."""

from typing import Any

from litestar import get
from litestar.types import ASGIApp
from msgspec.structs import replace

from domain.games import GAMES
from domain.ledger.money import Holding
from domain.text import Id, alphabetical
from service.api.routes.players import get_statement
from service.console.charts import Scale
from service.console.pages import HtmlResponse
from service.console.views.downloads import FileFormat, call_of, download_asked
from service.console.views.filters import (
    PAGE_SIZE,
    currency_asked,
    days_asked,
    paging,
    players_found,
)
from service.console.visits import Visit
from service.queries import accounts, balances, stats
from service.queries.accounts import AccountQuery
from service.queries.balances import BalanceQuery, BalancesQuery
from service.queries.history import balance_history
from service.queries.names import MAX_FOUND
from service.queries.paging import Key, Page
from service.queries.player_rounds import Played, PlayedQuery, rounds_of
from service.queries.player_statement import StatementQuery, statement
from service.queries.stats import StatsQuery

LATEST_ROUNDS = 5
CONTROLS_SHOWN = 10


@get("/players")
async def players(visit: Visit) -> HtmlResponse:
    visit.caller.require("read balances")
    currency, currencies = await currency_asked(visit)
    words, query = visit.asked("q", Key), BalancesQuery(currency=currency)
    if words:
        query.player = await players_found(visit, words, MAX_FOUND)
    shown: dict[str, Any] = {"listed": Page([], None), "is_by_id": False}
    if query.player or not words:
        shown = await balances_by_name(visit, query)
    return visit.page(
        "players.html",
        words=words,
        is_cut_short=len(query.player) == MAX_FOUND,
        currency=currency,
        currencies=currencies,
        **shown,
    )


async def balances_by_name(visit: Visit, query: BalancesQuery) -> dict[str, Any]:
    """A page of them. No index holds the order of names, so a long list goes by id."""
    listed = await balances.many_balances(visit.database, replace(query, limit=MAX_FOUND))
    if is_by_id := listed.next is not None:
        listed = await balances.many_balances(visit.database, replace(query, **paging(visit)))
    await visit.learn_names(balance.player for balance in listed.items)
    if not is_by_id:
        names, end = visit.display_names, (visit.asked("cursor", Holding) or 0) + PAGE_SIZE
        everyone = sorted(listed.items, key=lambda b: alphabetical(names.get(b.player, b.player)))
        listed = Page(everyone[end - PAGE_SIZE : end], str(end) if end < len(everyone) else None)
    return {"listed": listed, "is_by_id": is_by_id}


@get("/player")
async def player(visit: Visit) -> HtmlResponse:
    database, caller = visit.database, visit.caller
    caller.require("read balances")
    name, days = visit.needs("id", Id), days_asked(visit)
    currency, currencies = await currency_asked(visit)
    chosen = {"player": name, "currency": currency, **days._asdict()}
    if file := download_asked(visit, "/statement", **chosen):
        return file
    balance = await visit.ledger.balances.balance(name, BalanceQuery(currency=currency))
    lines, record, history = None, None, []
    if caller.may("read statements"):
        query = StatementQuery(
            currency=currency,
            order="newest_first",
            **days.moments(visit.ledger.zone),
            **paging(visit),
        )
        lines = await statement(database, caller, name, query)
        await visit.learn_states(line.entry for line in lines.items)
        history = await balance_history(database, name, query)
    account, won_with = None, {}
    if caller.may("read accounts"):
        controls = AccountQuery(**paging(visit, "controls", CONTROLS_SHOWN))
        account = await accounts.account(database, name, controls)
    if caller.may("read standings"):
        period = StatsQuery(currency=currency, **days.dates())
        record = await stats.player_stats(database, name, period)
        # By game, since a house's own word in one may be a term of the other.
        for game in GAMES if record.cuoc else ():
            of_game = await stats.player_stats(database, name, replace(period, game=game))
            won_with[f"won_with {game}"] = of_game.cuoc
    played = None
    if caller.may("read a player's rounds"):
        latest = PlayedQuery(limit=LATEST_ROUNDS, **days.moments(visit.ledger.zone))
        played = await rounds_of(database, name, latest)
    await visit.learn_names([name, *_players_in(played)])
    return visit.page(
        "player.html",
        account=account,
        is_latest=not visit.asked("controls", str),
        won_with=won_with,
        played=played,
        balance=balance,
        currency=currency,
        currencies=currencies,
        days=days,
        statement=lines,
        stats=record,
        history=history,
        scale=Scale([total for _, total in history] or [0]),
    )


@get("/rounds")
async def player_rounds(visit: Visit) -> HtmlResponse:
    """It is also the page of someone who has only kept score, and so has no wallet."""
    visit.caller.require("read a player's rounds")
    name, days = visit.needs("player", Id), days_asked(visit)
    query = PlayedQuery(**days.moments(visit.ledger.zone), **paging(visit))
    played = await rounds_of(visit.database, name, query)
    await visit.learn_names([name, *_players_in(played)])
    return visit.page("player_rounds.html", player=name, days=days, played=played)


def _players_in(played: Page[Played] | None) -> list[str]:
    return [player for each in played.items for player in each.result.net] if played else []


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
    download: ASGIApp = await get_statement.fn(call_of(visit), name, query)
    return download


HANDLERS = (players, player, player_rounds, statement_file)
