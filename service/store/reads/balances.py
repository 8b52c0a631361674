"""Reading players' balances. Any balance, past or present, is one step down an index."""

from collections.abc import Collection
from typing import NamedTuple

from service.store.connection import Connection, Record
from service.store.log.compression import unpack

_OF = """
    select w.player, w.currency, least(h.entry, w.through) as entry, b.wallet, b.in_play,
           b.held, b.debt,
           b.wallet is not null
           or exists (select from players where player = w.player offset 0) as known
    from unnest($1::text[], $2::text[], $3::bigint[])
        with ordinality as w(player, currency, through, n)
    cross join journal_head h
    left join lateral (
        select wallet, in_play, held, debt from balances
        where player = w.player and currency = w.currency and entry <= w.through
        order by entry desc limit 1
    ) b on true
    order by w.n
"""


class StoredChange(NamedTuple):
    """An entry that touched a player, with their balances after it."""

    entry: int
    wallet: int
    in_play: int
    held: int
    record: bytes


async def balances(
    connection: Connection, wanted: Collection[tuple[str, str, int]]
) -> list[Record]:
    """For each (player, currency, entry), in order. `wallet` is null before their first entry."""
    return await connection.fetch(_OF, *zip(*wanted, strict=True)) if wanted else []


def total_of(row: Record) -> int:
    return int(row["wallet"] + row["in_play"] + row["held"]) if row["wallet"] is not None else 0


async def players(
    connection: Connection, currency: str, after: str, limit: int, prefix: str = ""
) -> list[str]:
    sql = """
        select player from players
        where currency = $1 and player > $2 and player >= $3 and player ^@ $3
        order by player limit $4
    """
    return [player for (player,) in await connection.fetch(sql, currency, after, prefix, limit)]


async def history(
    connection: Connection,
    player: str,
    currency: str,
    after: int,
    through: int,
    limit: int,
    newest_first: bool = False,
) -> list[StoredChange]:
    sql = f"""
        select b.entry, b.wallet, b.in_play, b.held,
               (select record from entries where entry = b.entry)
        from balances b
        where player = $1 and currency = $2 and entry > $3 and entry <= $4
        order by entry {"desc" if newest_first else ""} limit $5
    """
    rows = await connection.fetch(sql, player, currency, after, through, limit)
    return [StoredChange(n, wallet, stacks, held, unpack(f)) for n, wallet, stacks, held, f in rows]
