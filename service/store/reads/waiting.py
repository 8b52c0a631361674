"""Reading the transfers that wait, and what ended their waits."""

from collections.abc import Collection
from datetime import datetime

from msgspec import Struct

from service.store.connection import Connection, Record
from service.store.filters import Filters
from service.store.log.compression import unpack
from service.store.reads.reports import IS_REVIEWED


class WaitingFilter(Struct, kw_only=True):
    status: str | None = None
    currency: str | None = None
    after: int | None = None
    through: int | None = None
    before: datetime | None = None
    is_reviewed: bool | None = None


async def records(
    connection: Connection, wanted: WaitingFilter, limit: int, newest_first: bool = False
) -> list[bytes]:
    where = Filters()
    where.add("status = {}", wanted.status)
    where.add("currency = {}", wanted.currency)
    where.add("entry > {}", wanted.after)
    where.add("entry <= {}", wanted.through)
    where.add("recorded_at < {}", wanted.before)
    where.add(IS_REVIEWED, wanted.is_reviewed)
    sql = f"""
        select (select record from entries where entry = e.entry) from waiting e
        where {where} order by entry {"desc" if newest_first else ""} limit {where.value(limit)}
    """
    return [unpack(frame) for (frame,) in await connection.fetch(sql, *where.values)]


async def queues(connection: Connection) -> list[Record]:
    """Each status that any transfer has, with how many have it and the oldest one's age."""
    sql = "select status, count(*), now() - min(recorded_at) from waiting group by status"
    return await connection.fetch(sql)


async def endings(connection: Connection, entries: Collection[int]) -> dict[int, int]:
    sql = "select ends, entry from entries where ends = any($1)"
    return {row["ends"]: row["entry"] for row in await connection.fetch(sql, list(entries))}
