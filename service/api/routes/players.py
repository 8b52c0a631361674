"""Players' balances, statements and stats."""

from litestar import get
from litestar.di import NamedDependency
from litestar.params import FromPath

from domain.text import Id
from service.api.calls import Call, Requires
from service.api.raw import raw
from service.api.spreadsheets import layouts
from service.api.spreadsheets.download import Download, download
from service.queries import balances, statements, stats
from service.queries.balances import Balance, BalanceQuery, BalancesQuery
from service.queries.paging import Page
from service.queries.statements import Statement, StatementQuery
from service.queries.stats import LeaderboardQuery, Standing, Stats, StatsQuery


@raw("GET", "/v1/players/{player:str}/balance", "read balances")
async def get_balance(call: Call, player: Id, query: BalanceQuery) -> Balance:
    """A player's balance, now or at any time past."""
    return await call.ledger.balances.balance(player, query)


@get("/v1/balances", guards=[Requires("read balances")])
async def list_balances(
    call: NamedDependency[Call], params: NamedDependency[BalancesQuery]
) -> Page[Balance]:
    """Many players' balances, in order of id."""
    return await balances.many_balances(call.database, params)


@get("/v1/players/{player:str}/statement", guards=[Requires("read statements")])
async def get_statement(
    call: NamedDependency[Call], player: FromPath[Id], params: NamedDependency[StatementQuery]
) -> Statement | Download:
    """A player's postings, with running balances."""
    if params.format == "json":
        return await statements.statement(call.database, player, params)
    sheet = layouts.statement_sheet(call, player, params)
    first = params.day or params.from_
    return download(call, sheet, params.format, player, params.currency, first, to=params.to)


@get("/v1/players/{player:str}/stats", guards=[Requires("read standings")])
async def get_stats(
    call: NamedDependency[Call], player: FromPath[Id], params: NamedDependency[StatsQuery]
) -> Stats:
    """A player's rounds, wins, cước and faults at funded tables."""
    return await stats.player_stats(call.database, player, params)


@get("/v1/leaderboard", guards=[Requires("read standings")])
async def get_leaderboard(
    call: NamedDependency[Call], params: NamedDependency[LeaderboardQuery]
) -> Page[Standing]:
    """The best players at funded tables."""
    return await stats.leaderboard(call.database, params)


HANDLERS = (get_balance, list_balances, get_statement, get_stats, get_leaderboard)
