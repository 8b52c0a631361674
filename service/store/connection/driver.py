"""What the rest of the store needs to write a query."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, TypeAlias

import asyncpg

if TYPE_CHECKING:
    Connection: TypeAlias = asyncpg.Connection[asyncpg.Record]
else:
    Connection = asyncpg.Connection

Record: TypeAlias = asyncpg.Record

IS_CITUS = "to_regclass('pg_dist_partition') is not null"


@asynccontextmanager
async def one_snapshot(connection: Connection) -> AsyncIterator[None]:
    """For a read of several statements that must agree with each other."""
    async with connection.transaction(isolation="repeatable_read", readonly=True):
        yield
