"""API keys and the console's sessions, of which only the hashes are kept."""

from datetime import timedelta

from service.store.connection import Connection, Record

_IN_FORCE = """
    select hash, expires_at, id, name, role, any_wallet from (
        select key_hash as hash, * from api_keys where key_hash = any($1)
        union all
        select s.hash, k.* from sessions s join api_keys k on id = key_id
        where s.hash = any($1) and s.expires_at > now()
    ) found where revoked_at is null and (expires_at is null or expires_at > now())
"""
_ADD_SESSION = """
    with swept as (delete from sessions where expires_at < now())
    insert into sessions select $1, id, now() + $3 from api_keys where key_hash = $2
    returning key_id
"""


async def add(
    connection: Connection,
    name: str,
    role: str,
    key_hash: bytes,
    any_wallet: bool,
    lasts: timedelta | None,
) -> None:
    sql = """
        insert into api_keys (name, role, key_hash, any_wallet, expires_at)
        values ($1, $2, $3, $4, now() + $5)
    """
    await connection.execute(sql, name, role, key_hash, any_wallet, lasts)


async def takes_any_wallet(connection: Connection, name: str) -> bool:
    """Whether the newest game key of this name that has not been revoked does."""
    sql = """
        select any_wallet from api_keys where name = $1 and role = 'game' and revoked_at is null
        order by id desc limit 1
    """
    return bool(await connection.fetchval(sql, name))


async def number_past_the_log(connection: Connection, highest: int) -> None:
    """So that no new key gets an id that an imported log has recorded for another."""
    sql = """
        select setval(name, greatest($1, nextval(name)))
        from pg_get_serial_sequence('api_keys', 'id') as name
    """
    await connection.execute(sql, highest)


async def listed(connection: Connection, after: int = 0, limit: int | None = None) -> list[Record]:
    sql = """
        select id, name, role, any_wallet, created_at, revoked_at, expires_at from api_keys
        where id > $1 order by id limit $2
    """
    return await connection.fetch(sql, after, limit)


async def revoke(connection: Connection, key_id: int) -> bool:
    sql = "update api_keys set revoked_at = coalesce(revoked_at, now()) where id = $1 returning id"
    return bool(await connection.fetch(sql, key_id))


async def in_force(connection: Connection, hashes: list[bytes]) -> list[Record]:
    return await connection.fetch(_IN_FORCE, hashes)


async def add_session(
    connection: Connection, session_hash: bytes, key_hash: bytes, lasts: timedelta
) -> bool:
    return bool(await connection.fetch(_ADD_SESSION, session_hash, key_hash, lasts))


async def end_session(connection: Connection, session_hash: bytes) -> None:
    await connection.execute("delete from sessions where hash = $1", session_hash)
