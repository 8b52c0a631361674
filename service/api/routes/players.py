"""Players' balances, statements and stats."""

from domain.text import Id
from service.api.operation import Call, operation
from service.api.spreadsheets import layouts
from service.api.spreadsheets.download import MEDIA_TYPES, download
from service.api.streaming import Streamed
from service.queries import balances, statements, stats
from service.queries.balances import Balance, BalanceQuery, BalancesQuery
from service.queries.paging import Page
from service.queries.statements import Statement, StatementQuery
from service.queries.stats import LeaderboardQuery, Standing, Stats, StatsQuery


@operation("GET", "/v1/players/{player}/balance", "read balances")
async def get_balance(call: Call, player: Id, query: BalanceQuery) -> Balance:
    """A player's balance, now or at any time past."""
    return await call.ledger.balances.balance(player, query)


@operation("GET", "/v1/balances", "read balances")
async def list_balances(call: Call, query: BalancesQuery) -> Page[Balance]:
    """Many players' balances, in order of id."""
    return await balances.many_balances(call.database, query)


@operation(
    "GET",
    "/v1/players/{player}/statement",
    "read statements",
    reply=Statement,
    other_media=MEDIA_TYPES,
)
async def get_statement(call: Call, player: Id, query: StatementQuery) -> Statement | Streamed:
    """A player's postings, with running balances."""
    if query.format == "json":
        return await statements.statement(call.database, player, query)
    sheet = layouts.statement_sheet(call, player, query)
    days = (query.day or query.from_, query.to)
    return download(call, sheet, query.format, player, query.currency, *days)


@operation("GET", "/v1/players/{player}/stats", "read standings")
async def get_stats(call: Call, player: Id, query: StatsQuery) -> Stats:
    """A player's rounds, wins, cước and faults at funded tables."""
    return await stats.player_stats(call.database, player, query)


@operation("GET", "/v1/leaderboard", "read standings")
async def get_leaderboard(call: Call, query: LeaderboardQuery) -> Page[Standing]:
    """The best players at funded tables."""
    return await stats.leaderboard(call.database, query)


OPERATIONS = (get_balance, list_balances, get_statement, get_stats, get_leaderboard)
