"""Reconciliations, their items and notes, and the payments that they are made against."""

from collections.abc import AsyncIterator, Iterable, Sequence
from datetime import date, datetime
from typing import Literal
from uuid import UUID

from service.store.connection import Connection, Record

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
# One step down the index for each, however many rows it has.
_PROVIDERS = """
    with recursive found(name) as (
        select min(provider) from {table}
        union all
        select (select min(provider) from {table} where provider > name)
        from found where name is not null
    )
    select name from found where name is not null
"""
_LAST_NOTE = """
    lateral (select * from break_notes where fingerprint = i.fingerprint order by id desc limit 1)
"""
_RUNS = f"""
    select id, provider, sha256, run_by, run_at, result,
           (select count(*) from (select distinct fingerprint from break_notes) noted
            join reconciliation_items i on i.fingerprint = noted.fingerprint and i.run = r.id,
            {_LAST_NOTE} n where n.status <> 'open') as settled
    from reconciliations r
"""
_ITEMS = f"""
    select i.record, i.fingerprint, n.status, n.note, n.noted_by, n.partners[1] as pair,
           (select number from reconciliation_items
            where fingerprint = n.partners[1] and run = i.run)
           as pair_number
    from reconciliation_items i left join {_LAST_NOTE} n on true
    where i.run = $1
"""
_REMEMBER_MATCHES = """
    insert into matched_payments
    select entry, day, $3 from unnest($1::bigint[], $2::date[]) as seen(entry, day)
    where not exists (select from matched_payments where entry = seen.entry and day = seen.day)
    order by entry
    on conflict (entry) do update set day = excluded.day, run = excluded.run
"""


async def payments_between(
    connection: Connection,
    providers: list[str],
    currency: str,
    sha256: str,
    start: datetime,
    end: datetime,
) -> AsyncIterator[Record]:
    """What the file with this hash matched before is left out of account. Needs a transaction."""
    sql = f"{_PAYMENTS} and p.at >= $4 and p.at < $5"
    async for row in connection.cursor(
        sql, providers, currency, sha256, start, end, prefetch=_PREFETCH
    ):
        yield row


async def payments_named(
    connection: Connection, providers: list[str], currency: str, sha256: str, names: list[str]
) -> list[Record]:
    """Whatever their day, and perhaps a few with other names."""
    sql = f"""
        {_PAYMENTS} and ascii_of(coalesce(p.reference collate "C", p.id))
        = any(array(select ascii_of(name) from unnest($4::text[]) as name))
    """
    return await connection.fetch(sql, providers, currency, sha256, names)


async def providers(
    connection: Connection, table: Literal["payments", "reconciliations"]
) -> list[str]:
    """Each as it was spelled."""
    return [name for (name,) in await connection.fetch(_PROVIDERS.format(table=table))]


async def last_options(connection: Connection, providers: list[str]) -> bytes | None:
    sql = "select options from reconciliations where provider = any($1) order by id desc limit 1"
    options: bytes | None = await connection.fetchval(sql, providers)
    return options


async def add_run(
    connection: Connection,
    provider: str,
    sha256: str,
    run_by: str,
    options: bytes,
    result: bytes,
    items: Iterable[tuple[int, str, UUID | None, bytes]],
    matched: dict[int, date],
) -> int:
    sql = """
        insert into reconciliations (provider, sha256, run_by, options, result)
        values ($1, $2, $3, $4, $5) returning id
    """
    async with connection.transaction():
        run: int = await connection.fetchval(sql, provider, sha256, run_by, options, result)
        records = ((run, *item) for item in items)
        await connection.copy_records_to_table("reconciliation_items", records=records)
        await connection.execute(_REMEMBER_MATCHES, list(matched), list(matched.values()), run)
    return run


async def run(connection: Connection, run_id: int) -> Record | None:
    return await connection.fetchrow(f"{_RUNS} where id = $1", run_id)


async def runs(
    connection: Connection, providers: list[str] | None, before: int, limit: int
) -> list[Record]:
    sql = f"""
        {_RUNS} where id < $2 and ($1::text[] is null or provider = any($1))
        order by id desc limit $3
    """
    return await connection.fetch(sql, providers, before, limit)


async def items(
    connection: Connection,
    run_id: int,
    kinds: Sequence[str],
    status: str | None,
    after: int,
    limit: int,
) -> list[Record]:
    sql = f"""
        {_ITEMS} and i.number > $4 and i.kind = any($2)
        and ($3::text is null or (i.fingerprint is not null and coalesce(n.status, 'open') = $3))
        order by i.number limit $5
    """
    return await connection.fetch(sql, run_id, kinds, status, after, limit)


async def item(connection: Connection, run_id: int, number: int) -> Record | None:
    return await connection.fetchrow(f"{_ITEMS} and i.number = $2::bigint", run_id, number)


async def lock_notes(connection: Connection) -> None:
    """Until the transaction ends, so that two people cannot give one break two partners."""
    await connection.execute("select pg_advisory_xact_lock(hashtext('chan-ledger break notes'))")


async def add_note(
    connection: Connection,
    fingerprint: UUID,
    status: str,
    pair: UUID | None,
    note: str | None,
    noted_by: str,
) -> None:
    sql = """
        insert into break_notes (fingerprint, status, partners, note, noted_by)
        values ($1, $2, $3, $4, $5)
    """
    await connection.execute(sql, fingerprint, status, [pair] if pair else [], note, noted_by)
