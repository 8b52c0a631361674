"""The journal's end, read from the log itself."""

from datetime import datetime
from typing import NamedTuple

from service.store.connection import Connection
from service.store.log.compression import unpack_for_audit

_LAST_LINKS = """
    (select entry, 0 as refusal, hash, record from entries order by entry desc limit $1)
    union all
    (select after_entry, number, hash, record from refusals order by number desc limit $1)
    order by entry desc, refusal desc limit $1
"""


class Tip(NamedTuple):
    entry: int
    hash: bytes
    recorded_at: datetime


class StoredLink(NamedTuple):
    """An entry, or a refused transfer that came after that entry."""

    entry: int
    hash: bytes
    record: bytes


async def head(connection: Connection) -> Tip:
    [row] = await connection.fetch("select entry, hash, recorded_at from journal_head")
    return Tip(*row)


async def last_links(connection: Connection, count: int) -> list[StoredLink]:
    """Newest first."""
    rows = await connection.fetch(_LAST_LINKS, count)
    return [StoredLink(entry, chain, unpack_for_audit(frame)) for entry, _, chain, frame in rows]


async def hash_of(connection: Connection, entry: int) -> bytes | None:
    found: bytes | None = await connection.fetchval(
        "select hash from entries where entry = $1", entry
    )
    return found


async def has_money(connection: Connection) -> bool:
    """Whether any has ever moved. Only controls belong to no currency."""
    return bool(await connection.fetchval("select exists (select from currencies)"))
