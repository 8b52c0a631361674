"""Reconciliations, their items, and the payments that they matched."""

from collections.abc import Iterable, Sequence
from datetime import date
from uuid import UUID

from service.store.connection import Connection, Record

_RUNS = "select id, provider, sha256, run_by, run_at, result from reconciliations"
_ITEMS = "select record, fingerprint from reconciliation_items where run = $1"
_REMEMBER_MATCHES = """
    insert into matched_payments
    select entry, day, $3 from unnest($1::bigint[], $2::date[]) as seen(entry, day)
    where not exists (select from matched_payments where entry = seen.entry and day = seen.day)
    order by entry
    on conflict (entry) do update set day = excluded.day, run = excluded.run
"""


async def providers(connection: Connection) -> list[str]:
    """Each as it was spelled."""
    return [
        name for (name,) in await connection.fetch("select distinct provider from reconciliations")
    ]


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
    after: int,
    limit: int,
    *,
    only: list[int] | None,
    but: list[int],
) -> list[Record]:
    sql = f"""
        {_ITEMS} and kind = any($2) and number > $3
        and ($5::int[] is null or number = any($5)) and number <> all($6)
        order by number limit $4
    """
    return await connection.fetch(sql, run_id, kinds, after, limit, only, but)


async def numbered(connection: Connection, run_id: int, numbers: list[int]) -> list[Record]:
    return await connection.fetch(f"{_ITEMS} and number = any($2::bigint[])", run_id, numbers)
