"""The funds' balances, now or at any time past."""

from typing import Annotated

from msgspec import Meta, Struct

from domain.ledger.money import DEFAULT_CURRENCY, Currency
from domain.text import Id
from service.queries.balances import entry_at
from service.queries.paging import Key, Moment, Page, PageQuery, page
from service.queries.policy import policy
from service.store.connection import Connection, Database
from service.store.reads import funds as stored


class FundsQuery(PageQuery, kw_only=True):
    fund: Id | None = None
    currency: Annotated[Currency, Meta(description="By default, all.")] | None = None
    as_of: Moment | None = None


class FundBalance(Struct, gc=False):
    fund: str
    currency: str
    balance: int


async def funds(database: Database, query: FundsQuery) -> Page[FundBalance]:
    """A fund that has been removed is listed only as of a time when it held money."""
    after, declared = query.position(tuple[Key, Key]), (await policy(database)).funds

    async def read(connection: Connection) -> list[FundBalance]:
        through = await entry_at(connection, query.as_of)
        names = [query.fund] if query.fund else await stored.ever_used(connection)
        return [FundBalance(*row) for row in await stored.balances(connection, names, through)]

    found = [
        each
        for each in await database.run(read)
        if query.currency in (None, each.currency) and (each.balance or each.fund in declared)
    ]
    for fund in declared.keys() - {each.fund for each in found}:
        if query.fund in (None, fund):
            found.append(FundBalance(fund, query.currency or DEFAULT_CURRENCY, 0))
    later = [each for each in found if after is None or _place(each) > after]
    return page(sorted(later, key=_place)[: query.limit + 1], query.limit, _place)


def _place(balance: FundBalance) -> tuple[str, str]:
    return balance.fund, balance.currency
