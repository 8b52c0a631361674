"""Players' balances, statements and stats."""

from domain.text import Id
from service.api.operation import Call, operation
from service.api.spreadsheets import layouts
from service.api.spreadsheets.download import MEDIA_TYPES, download
from service.api.streaming import Streamed
from service.app import balances, statement, stats
from service.app.balances import Balance, BalanceQuery, BalancesQuery
from service.app.paging import Page
from service.app.statement import Statement, StatementQuery
from service.app.stats import LeaderboardQuery, Standing, Stats, StatsQuery


@operation("GET", "/v1/players/{player}/balance", "read balances")
async def get_balance(call: Call, player: Id, query: BalanceQuery) -> Balance:
    """A player's balance, now or at any time past."""
    return await balances.balance(call.ledger, player, query)


@operation("GET", "/v1/balances", "read balances")
async def list_balances(call: Call, query: BalancesQuery) -> Page[Balance]:
    """Many players' balances, in order of id."""
    return await balances.many_balances(call.ledger, query)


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
        return await statement.statement(call.ledger, player, query)
    sheet = layouts.statement_sheet(call, player, query)
    days = (query.day or query.from_, query.to)
    return download(call, sheet, query.format, player, query.currency, *days)


@operation("GET", "/v1/players/{player}/stats", "read standings")
async def get_stats(call: Call, player: Id, query: StatsQuery) -> Stats:
    """A player's rounds, wins, cước and faults at funded tables."""
    return await stats.player_stats(call.ledger, player, query)


@operation("GET", "/v1/leaderboard", "read standings")
async def get_leaderboard(call: Call, query: LeaderboardQuery) -> Page[Standing]:
    """The best players at funded tables."""
    return await stats.leaderboard(call.ledger, query)


OPERATIONS = (get_balance, list_balances, get_statement, get_stats, get_leaderboard)
