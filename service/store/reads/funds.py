"""Reading funds' balances. Each, past or present, is one step down an index."""

from collections.abc import Collection

from service.store.connection import Connection, Record

_BALANCES = """
    select w.fund, c.currency, b.balance from unnest($1::text[]) as w(fund), currencies c,
    lateral (
        select balance from fund_balances
        where fund = w.fund and currency = c.currency and entry <= $2 order by entry desc limit 1
    ) b
"""
_EVER_USED = """
    with recursive used as (
        select min(fund) as fund from fund_balances
        union all
        select (select min(fund) from fund_balances where fund > used.fund)
        from used where fund is not null
    )
    select fund from used where fund is not null
"""


async def balances(connection: Connection, funds: Collection[str], through: int) -> list[Record]:
    """Each fund and currency that has had a posting by that entry, with its balance."""
    return await connection.fetch(_BALANCES, list(funds), through)


async def ever_used(connection: Connection) -> list[str]:
    return [fund for (fund,) in await connection.fetch(_EVER_USED)]
