"""Reading the transfers that wait, and what ended their waits."""

from collections.abc import Collection
from datetime import datetime

from msgspec import Struct

from service.store.connection import Connection, Record
from service.store.filters import Filters
from service.store.log.compression import unpack
from service.store.reads.reports import IS_REVIEWED

# A batch waits as its first entry, and the others may be in other currencies.
_IN_CURRENCY = """(currency = {0} or exists (
    select from entries first join entries part using (batch_id)
    where first.entry = e.entry and part.currency = {0}
))"""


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
    where.add(_IN_CURRENCY, wanted.currency)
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
    """A rejection ends only its batch's first entry, and so the others."""
    sql = """
        select distinct on (w.entry) w.entry as ends, e.entry from entries w
        join entries e on e.ends in (
            w.entry, (select min(entry + 0) from entries where batch_id = w.batch_id)
        )
        where w.entry = any($1) order by w.entry, e.ends desc
    """
    return {row["ends"]: row["entry"] for row in await connection.fetch(sql, list(entries))}
