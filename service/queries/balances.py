"""Balances, now or at any time past."""

from datetime import datetime
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct

from domain.ledger.accounts import ACCOUNTS, Account
from domain.ledger.money import DEFAULT_CURRENCY, Currency, Holding
from domain.refusal import Refusal
from domain.text import Id
from service.batcher import Batcher
from service.projections.records import decode_entry
from service.queries.paging import Key, Moment, Page, PageQuery, Query, not_found, page
from service.queries.ranges import Format
from service.store.connection import Connection, Database, Record
from service.store.log import journal
from service.store.log.streams import END
from service.store.reads import balances


class BalanceQuery(Query, kw_only=True):
    currency: Currency = DEFAULT_CURRENCY
    as_of: Moment | None = None


class TrialBalanceQuery(BalanceQuery, kw_only=True):
    format: Format = "json"


class BalancesQuery(PageQuery, kw_only=True):
    currency: Currency = DEFAULT_CURRENCY
    as_of: Moment | None = None
    player: Annotated[
        list[Id], Meta(max_length=1_000, description="Only these. Unknown ones are left out.")
    ] = []
    prefix: Annotated[Id, Meta(description="Only ids that start with this.")] | None = None
    through: (
        Annotated[Holding, Meta(description="Count no entry after this one, nor half of a batch.")]
        | None
    ) = None
    format: Format = "json"


class Balance(Struct, gc=False):
    player: str
    currency: str
    wallet: int
    in_play: int
    held: Annotated[int, Meta(description="For withdrawals that are pending.")]
    total: int
    entry: Annotated[int, Meta(description="The journal's position: follow the feed from here.")]

    @classmethod
    def of(cls, row: Record) -> "Balance":
        player, currency, entry, wallet, in_play, held, _, known = row
        if not known:
            raise no_such_player(player)
        wallet, in_play, held = wallet or 0, in_play or 0, held or 0
        return cls(player, currency, wallet, in_play, held, wallet + in_play + held, entry)


class TrialBalance(Struct):
    currency: str
    accounts: dict[Account, int]
    total: int
    entry: int


class BalanceReader:
    """Dashboards ask for many balances at once, so one query answers all who are waiting."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._connection = database.connection()
        self._batcher = Batcher("balances", self._read)

    async def balance(self, player: str, query: BalanceQuery) -> Balance:
        through = END
        if query.as_of is not None:
            through = await self._database.run(partial(entry_at, as_of=query.as_of))
        return Balance.of(await self._batcher.submit((player, query.currency, through)))

    async def _read(self, wanted: list[tuple[str, str, int]]) -> list[Record]:
        return await self._connection.run(partial(balances.balances, wanted=wanted))


def no_such_player(player: str) -> Refusal:
    return not_found(
        f"player {player}", "a player exists only after their first transfer or `open`"
    )


async def check_known(database: Database, player: str) -> None:
    [row] = await database.run(lambda c: balances.balances(c, [(player, DEFAULT_CURRENCY, END)]))
    Balance.of(row)


async def many_balances(database: Database, query: BalancesQuery) -> Page[Balance]:
    after, prefix = query.position(Key) or "", query.prefix or ""

    async def read(connection: Connection) -> list[Record]:
        through = await last_counted(connection, query)
        players = sorted(p for p in set(query.player) if p > after and p.startswith(prefix))
        if not query.player:
            players = await balances.players(
                connection, query.currency, after, query.limit + 1, prefix
            )
        return await balances.balances(connection, [(p, query.currency, through) for p in players])

    found = [Balance.of(row) for row in await database.run(read) if row["known"]]
    return page(found, query.limit, lambda row: row.player)


async def last_counted(connection: Connection, query: BalancesQuery) -> int:
    through = await entry_at(connection, query.as_of)
    if query.through is None or query.through >= through:
        return through
    if (row := await journal.entry(connection, query.through)) is None:
        return 0
    last = decode_entry(row.record)
    return last.first_of_batch - 1 if last.is_mid_batch else last.entry


async def trial_balance(database: Database, query: BalanceQuery) -> TrialBalance:
    async def read(connection: Connection) -> TrialBalance:
        through = await entry_at(connection, query.as_of)
        totals = await journal.totals(connection, query.currency, through)
        accounts = {account: totals[account] for account in ACCOUNTS}
        return TrialBalance(query.currency, accounts, sum(accounts.values()), through)

    return await database.run(read)


async def currencies(database: Database) -> list[str]:
    return await database.run(journal.currencies)


async def entry_at(connection: Connection, as_of: datetime | None) -> int:
    if as_of is None:
        return (await journal.head(connection)).entry
    return await journal.entry_before(connection, as_of, inclusive=True)
