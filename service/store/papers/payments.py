"""The payments that statements are compared with."""

from collections.abc import AsyncIterator
from datetime import datetime
from typing import NamedTuple

from service.store.connection import Connection, Record
from service.store.log.compression import unpack

_PREFETCH = 5_000

_PAYMENTS = """
    select p.entry, p.id, p.player, p.reference,
           case p.type when 'deposit' then p.amount else -p.amount end, p.at,
           exists (select from entries where undoes = p.entry),
           (select m.day from matched_payments m join reconciliations r on r.id = m.run
            where m.entry = p.entry and r.sha256 <> $3)
    from payments p
    where p.provider = any($1) and p.currency = $2
"""
_FATES = """
    select w.entry, exists (select from entries where undoes = w.entry), m.day, r.run_at
    from unnest($1::bigint[]) as w(entry)
    left join matched_payments m using (entry) left join reconciliations r on r.id = m.run
"""
# One step down the index for each, however many payments it has.
_PROVIDERS = """
    with recursive found(name) as (
        select min(provider) from payments
        union all
        select (select min(provider) from payments where provider > name)
        from found where name is not null
    )
    select name from found where name is not null
"""


class Scope(NamedTuple):
    providers: list[str]
    currency: str
    # What the file with this hash matched before is left out of account.
    sha256: str


async def between(
    connection: Connection, scope: Scope, start: datetime, end: datetime
) -> AsyncIterator[Record]:
    """Needs a transaction."""
    sql = f"{_PAYMENTS} and p.at >= $4 and p.at < $5"
    async for row in connection.cursor(sql, *scope, start, end, prefetch=_PREFETCH):
        yield row


async def named(connection: Connection, scope: Scope, names: list[str]) -> list[Record]:
    """Whatever their day, and perhaps a few with other names."""
    sql = f"""
        {_PAYMENTS} and ascii_of(coalesce(p.reference collate "C", p.id))
        = any(array(select ascii_of(name) from unnest($4::text[]) as name))
    """
    return await connection.fetch(sql, *scope, names)


async def numbered(connection: Connection, scope: Scope, entries: list[int]) -> list[Record]:
    return await connection.fetch(f"{_PAYMENTS} and p.entry = any($4)", *scope, entries)


async def fates(connection: Connection, entries: list[int]) -> list[Record]:
    """Whether each was reversed, the day that a statement gave it, and when that was run."""
    return await connection.fetch(_FATES, entries)


async def waiting(connection: Connection, currency: str) -> list[bytes]:
    """The entries of the transfers that are pending, or that await approval."""
    sql = """
        select (select record from entries where entry = w.entry) from waiting w
        where currency = $1 order by entry
    """
    return [unpack(frame) for (frame,) in await connection.fetch(sql, currency)]


async def providers(connection: Connection) -> list[str]:
    """Each as it was spelled."""
    return [name for (name,) in await connection.fetch(_PROVIDERS)]
