"""When the log was last checked and found sound."""

from contextlib import suppress

import asyncpg

from service.store.connection import Connection


async def record(connection: Connection) -> None:
    """An auditor's role may only read, and its check does not count."""
    with suppress(asyncpg.InsufficientPrivilegeError):
        await connection.execute("update last_check set passed_at = now()")


async def age_s(connection: Connection) -> float:
    sql = "select extract(epoch from now() - passed_at)::float from last_check"
    seconds: float = await connection.fetchval(sql)
    return seconds
