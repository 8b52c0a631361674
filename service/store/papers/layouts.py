"""How each provider's statements are laid out."""

from service.store.connection import Connection, Record

_SAVE = """
    insert into statement_layouts (id, provider, headings, options, saved_by)
    values ($1, $2, $3, $4, $5)
    on conflict (id) do update
    set options = excluded.options, saved_by = excluded.saved_by, saved_at = now()
    where statement_layouts.options <> excluded.options
"""


async def every(connection: Connection) -> list[Record]:
    """Newest first. There are only as many as there are kinds of file."""
    return await connection.fetch("select * from statement_layouts order by saved_at desc, id desc")


async def save(
    connection: Connection, id_: str, provider: str, headings: bytes, options: bytes, saved_by: str
) -> None:
    await connection.execute(_SAVE, id_, provider, headings, options, saved_by)


async def forget(connection: Connection, ids: list[str]) -> list[Record]:
    """Returns those that there were."""
    sql = "delete from statement_layouts where id = any($1) returning *"
    return await connection.fetch(sql, ids)
