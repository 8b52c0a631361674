"""API keys and the console's sessions, of which only the hashes are kept."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta

from service.store.connection import Connection, Record

# The `revoked_at` of a key that may have been revoked at a time which a restore has lost.
SUSPENDED = datetime(1970, 1, 1, tzinfo=UTC)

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
        select any_wallet from api_keys
        where name = $1 and role = 'game' and nullif(revoked_at, $2) is null
        order by id desc limit 1
    """
    return bool(await connection.fetchval(sql, name, SUSPENDED))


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
    sql = """
        update api_keys set revoked_at = coalesce(nullif(revoked_at, $2), now())
        where id = $1 returning id
    """
    return bool(await connection.fetch(sql, key_id, SUSPENDED))


async def suspend_all(connection: Connection) -> None:
    await connection.execute("update api_keys set revoked_at = coalesce(revoked_at, $1)", SUSPENDED)
    await connection.execute("delete from sessions")


async def resume(connection: Connection, key_ids: Collection[int]) -> set[int]:
    """Returns those that are not revoked now."""
    sql = """
        update api_keys set revoked_at = null
        where id = any($1) and nullif(revoked_at, $2) is null returning id
    """
    return {key_id for (key_id,) in await connection.fetch(sql, list(key_ids), SUSPENDED)}


async def revoke_suspended(connection: Connection) -> list[int]:
    sql = "update api_keys set revoked_at = now() where revoked_at = $1 returning id"
    return sorted(key_id for (key_id,) in await connection.fetch(sql, SUSPENDED))


async def in_force(connection: Connection, hashes: list[bytes]) -> list[Record]:
    return await connection.fetch(_IN_FORCE, hashes)


async def add_session(
    connection: Connection, session_hash: bytes, key_hash: bytes, lasts: timedelta
) -> bool:
    return bool(await connection.fetch(_ADD_SESSION, session_hash, key_hash, lasts))


async def end_session(connection: Connection, session_hash: bytes) -> None:
    await connection.execute("delete from sessions where hash = $1", session_hash)
