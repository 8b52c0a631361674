"""The currencies in use, and the room's policy."""

from collections.abc import Callable

from domain.ledger.entries import NO_CURRENCY
from service.store.connection import Connection, Record

_UNFIXED = """
    with recursive found as (
        select min(currency) as currency from entries
        union all
        select (select min(currency) from entries where currency > found.currency)
        from found where currency is not null
    )
    select currency from found
    where currency <> $1 or exists (select from players where currency = $1)
"""
_TERMS = """
    select (select policy from policies order by entry desc limit 1) as policy,
           array(select currency from currencies order by currency) as currencies,
           array(select decimals from currencies order by currency) as decimals,
           exists (select from entries where table_id is not null and round is not null) as settled
"""


async def fixed(connection: Connection) -> dict[str, int]:
    rows = await connection.fetch("select currency, decimals from currencies order by currency")
    return {row["currency"]: row["decimals"] for row in rows}


async def terms(connection: Connection) -> Record:
    """The `policy`, the `currencies` with their `decimals`, and whether any round `settled`."""
    [row] = await connection.fetch(_TERMS)
    return row


async def fix_those_in_use(connection: Connection, decimals_of: Callable[[str], int]) -> None:
    """After an upgrade or an import. A table may be open in a currency that has no entry yet."""
    rows = await connection.fetch(_UNFIXED, NO_CURRENCY)
    rows += await connection.fetch("select distinct currency from tables where not score_only")
    codes = sorted({currency for (currency,) in rows})
    sql = (
        "insert into currencies select * from unnest($1::text[], $2::int[]) on conflict do nothing"
    )
    await connection.execute(sql, codes, list(map(decimals_of, codes)))
