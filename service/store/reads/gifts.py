"""Adding up the gifts between players that have not been reversed."""

from collections.abc import Sequence

from service.store.connection import Connection, Record

_BY_PAIR = """
    select giver, receiver, count(*) as times, sum(amount) as amount,
           (array_agg(entry order by amount desc, entry desc))[:$4] as entries
    from gifts g where entry > $2 and entry <= $3 and currency = $1 and {}
    and not exists (select from entries where undoes = g.entry offset 0)
    group by giver, receiver order by amount desc, giver, receiver
"""


async def largest(
    connection: Connection,
    currency: str,
    entries: tuple[int, int],
    links: int,
    naming: Sequence[str],
    limit: int,
) -> list[Record]:
    """The ordered pairs that have given most, among those that include all of `naming`."""
    sql = _BY_PAIR.format("array[giver, receiver] @> $5::text[]") + " limit $6"
    return await connection.fetch(sql, currency, *entries, links, naming, limit)


async def among(
    connection: Connection, currency: str, entries: tuple[int, int], players: Sequence[str]
) -> list[Record]:
    sql = _BY_PAIR.format("giver = any($5) and receiver = any($5)")
    return await connection.fetch(sql, currency, *entries, 0, players)
