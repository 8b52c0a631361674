"""Players' accounts, balances, statements and stats."""

from litestar import get, post
from litestar.di import NamedDependency
from litestar.params import FromPath, JSONBody

from domain.text import Id
from service.api.calls import Call, Requires
from service.api.openapi import examples
from service.api.raw import raw
from service.api.spreadsheets import layouts
from service.api.spreadsheets.download import Download, download
from service.queries import accounts, balances, names, player_rounds, player_statement, stats
from service.queries.accounts import AccountQuery, AccountView
from service.queries.balances import Balance, BalanceQuery, BalancesQuery
from service.queries.names import NamedPlayer, Players, PlayersQuery, Profile
from service.queries.paging import Page
from service.queries.player_rounds import Played, PlayedQuery
from service.queries.player_statement import Statement, StatementQuery
from service.queries.stats import LeaderboardQuery, Standing, Stats, StatsQuery


@get("/v1/players", guards=[Requires("read accounts")])
async def list_players(
    call: NamedDependency[Call], params: NamedDependency[PlayersQuery]
) -> Players:
    """The players who match `q`, in Vietnamese order of name. With no `q`, everyone by id."""
    return await names.players(call.database, call.caller, params)


@get("/v1/players/{player:str}", guards=[Requires("read accounts")])
async def get_player(
    call: NamedDependency[Call], player: FromPath[Id], params: NamedDependency[AccountQuery]
) -> AccountView:
    """A player's status, name, limits and allowances, and the history of their controls."""
    return await accounts.account(call.database, player, params)


@post(
    "/v1/players/{player:str}/profile",
    guards=[Requires("set up accounts")],
    status_code=200,
    examples=examples.PROFILES,
)
async def post_profile(
    call: NamedDependency[Call], player: FromPath[Id], data: JSONBody[Profile]
) -> NamedPlayer:
    """Set a player's display name, or erase it. Who did so is recorded, but not in the journal."""
    return await names.set_profile(call.database, call.caller, player, data)


@raw("GET", "/v1/players/{player:str}/balance", "read balances")
async def get_balance(call: Call, player: Id, query: BalanceQuery) -> Balance:
    """A player's balance, now or at any time past."""
    return await call.ledger.balances.balance(player, query)


@get("/v1/balances", guards=[Requires("read balances")])
async def list_balances(
    call: NamedDependency[Call], params: NamedDependency[BalancesQuery]
) -> Page[Balance] | Download:
    """Many players' balances, in order of id."""
    if params.format == "json":
        return await balances.many_balances(call.database, params)
    sheet = layouts.balances_sheet(call, params)
    return download(call, sheet, params.format, params.currency, params.as_of)


@get("/v1/players/{player:str}/statement", guards=[Requires("read statements")])
async def get_statement(
    call: NamedDependency[Call], player: FromPath[Id], params: NamedDependency[StatementQuery]
) -> Statement | Download:
    """A player's postings, with running balances."""
    if params.format == "json":
        return await player_statement.statement(call.database, call.caller, player, params)
    sheet = layouts.statement_sheet(call, player, params)
    first = params.day or params.from_
    return download(call, sheet, params.format, player, params.currency, first, to=params.to)


@get("/v1/players/{player:str}/rounds", guards=[Requires("read a player's rounds")])
async def list_player_rounds(
    call: NamedDependency[Call], player: FromPath[Id], params: NamedDependency[PlayedQuery]
) -> Page[Played]:
    """The rounds that a player was dealt into, latest first.

    A page may be short or empty and still have a `next`.
    """
    await player_rounds.check_has_played(call.database, player)
    return await player_rounds.rounds_of(call.database, player, params)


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


HANDLERS = (
    list_players,
    get_player,
    post_profile,
    get_balance,
    list_balances,
    get_statement,
    list_player_rounds,
    get_stats,
    get_leaderboard,
)
