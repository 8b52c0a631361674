"""Reading and restoring the rows of any table of papers, as JSON."""

from collections.abc import AsyncIterator

from service.store.catalog import PAPERS
from service.store.connection import Connection

# A row may hold megabytes.
_AT_ONCE = 200

_KEY = """
    select string_agg(quote_ident(attname), ', ' order by n)
    from pg_index, unnest(indkey) with ordinality as key(attnum, n) join pg_attribute using (attnum)
    where indrelid = $1::text::regclass and indisprimary and attrelid = indrelid
"""
_COLUMNS = """
    select attname, pg_get_serial_sequence($1, attname) from pg_attribute
    where attrelid = $1::text::regclass and attnum > 0 and not attisdropped
"""


async def every_row(connection: Connection) -> AsyncIterator[tuple[str, str]]:
    """Each table's name and each of its rows, always in one order and form. In a transaction."""
    await connection.execute("set local timezone = 'UTC'; set local bytea_output = 'hex'")
    for table in PAPERS:
        key = await connection.fetchval(_KEY, table)
        sql = f"select to_jsonb(t)::text from {table} t order by {key}"
        async for (row,) in connection.cursor(sql, prefetch=_AT_ONCE):
            yield table, row


async def columns(connection: Connection, table: str) -> set[str]:
    return {name for name, _ in await connection.fetch(_COLUMNS, table)}


async def has_rows(connection: Connection, table: str) -> bool:
    return bool(await connection.fetch(f"select from {table} limit 1"))


async def restore(connection: Connection, table: str, rows: str) -> None:
    """`rows` is a JSON array."""
    sql = f"""
        insert into {table} overriding system value
        select * from jsonb_populate_recordset(null::{table}, $1::text::jsonb)
    """
    await connection.execute(sql, rows)


async def number_past_the_rows(connection: Connection, table: str) -> None:
    """So that no new row gets the id of one that was restored."""
    for name, sequence in await connection.fetch(_COLUMNS, table):
        if sequence is not None:
            sql = f"select setval($1::text, max({name})) from {table}"
            await connection.execute(sql, sequence)
