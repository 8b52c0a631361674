"""API keys, of which only the hashes are kept."""

from service.store.connections import Connection, Record


async def add(connection: Connection, name: str, role: str, key_hash: bytes) -> None:
    sql = "insert into api_keys (name, role, hash) values ($1, $2, $3)"
    await connection.execute(sql, name, role, key_hash)


async def listed(connection: Connection) -> list[Record]:
    sql = "select id, name, role, created_at, revoked_at from api_keys order by id"
    return await connection.fetch(sql)


async def revoke(connection: Connection, key_id: int) -> bool:
    sql = "update api_keys set revoked_at = coalesce(revoked_at, now()) where id = $1 returning id"
    return bool(await connection.fetch(sql, key_id))


async def in_force(connection: Connection, hashes: list[bytes]) -> list[Record]:
    sql = "select hash, id, name, role from api_keys where hash = any($1) and revoked_at is null"
    return await connection.fetch(sql, hashes)
