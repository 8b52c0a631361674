"""Players: their balances, and one player's account, record and statement."""

from litestar import get
from litestar.types import ASGIApp
from msgspec.structs import replace

from domain.games import GAMES
from domain.ledger.money import Holding
from domain.text import Id, alphabetical
from service.access.keys import key_hash
from service.api.calls import Call
from service.api.routes.players import get_statement
from service.console.charts import Scale
from service.console.pages import Page
from service.console.views.downloads import FileFormat, download_asked
from service.console.views.filters import (
    PAGE_SIZE,
    currency_asked,
    days_asked,
    paging,
    player_asked,
    players_found,
)
from service.console.visits import Visit
from service.queries import accounts, balances, journal, stats, tables
from service.queries.accounts import AccountQuery
from service.queries.balances import Balance, BalanceQuery, BalancesQuery
from service.queries.history import balance_history
from service.queries.names import MAX_FOUND
from service.queries.nets import NetsQuery, nets_of
from service.queries.paging import Key
from service.queries.paging import Page as Listed
from service.queries.player_rounds import Played, PlayedQuery, rounds_of
from service.queries.statements import StatementQuery, statement
from service.queries.stats import StatsQuery

LATEST_ROUNDS = 5
CONTROLS_SHOWN = 10


@get("/players")
async def players(visit: Visit) -> Page:
    visit.caller.require("read balances")
    currency, currencies = await currency_asked(visit)
    words, query = visit.asked("q", Key), BalancesQuery(currency=currency, limit=MAX_FOUND)
    listed: Listed[Balance] = Listed([], None)
    if words:
        query.player = await players_found(visit, words, MAX_FOUND)
    if query.player or not words:
        listed = await balances.many_balances(visit.database, query)
    # No index holds the order of names, so a longer list than this goes by id.
    if is_by_id := listed.next is not None:
        listed = await balances.many_balances(visit.database, replace(query, **paging(visit)))
    await visit.learn_names(balance.player for balance in listed.items)
    if not is_by_id:
        listed = _in_order_of_name(visit, listed.items)
    return visit.page(
        "players.html",
        words=words,
        listed=listed,
        is_by_id=is_by_id,
        is_cut_short=len(query.player) == MAX_FOUND,
        restricted=await accounts.restricted(
            visit.database, visit.caller, [balance.player for balance in listed.items]
        ),
        currency=currency,
        currencies=currencies,
    )


def _in_order_of_name(visit: Visit, everyone: list[Balance]) -> Listed[Balance]:
    everyone.sort(key=lambda each: alphabetical(visit.display_names.get(each.player, each.player)))
    end = (visit.asked("cursor", Holding) or 0) + PAGE_SIZE
    return Listed(everyone[end - PAGE_SIZE : end], str(end) if end < len(everyone) else None)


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
    if caller.may("read tables"):
        latest = PlayedQuery(limit=LATEST_ROUNDS, **days.moments(visit.ledger.zone))
        played = await rounds_of(database, name, latest)
    await visit.learn_names([name, *_players_in(played)])
    return visit.page(
        "player.html",
        account=account,
        won_with=won_with,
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
    name, days = await player_asked(visit) or visit.needs("player", Id), days_asked(visit)
    query = PlayedQuery(**days.moments(visit.ledger.zone), **paging(visit))
    played = await rounds_of(visit.database, name, query)
    await visit.learn_names(_players_in(played))
    return visit.page("player_rounds.html", player=name, days=days, played=played)


def _players_in(played: Listed[Played] | None) -> list[str]:
    return [player for each in played.items for player in each.result.net] if played else []


@get("/net")
async def player_net(visit: Visit) -> Page:
    """The entries behind a player's net, or behind their place in one table's standings."""
    database, caller = visit.database, visit.caller
    caller.require("read the journal")
    name, (currency, _) = visit.needs("player", Id), await currency_asked(visit)
    table, days = visit.asked("table", Id), days_asked(visit)
    if table:
        total = (await tables.table_view(database, caller, table)).standings.get(name, 0)
        query = NetsQuery(currency=currency, table=table, **paging(visit))
    else:
        period = StatsQuery(currency=currency, **days.dates())
        total = (await stats.player_stats(database, name, period)).net
        query = NetsQuery(currency=currency, **days.moments(visit.ledger.zone), **paging(visit))
    await visit.learn_names([name])
    listed = await nets_of(database, name, query)
    return visit.page("net.html", player=name, query=query, days=days, total=total, listed=listed)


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


HANDLERS = (players, player, player_rounds, player_net, statement_file)
