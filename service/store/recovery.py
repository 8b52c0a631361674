"""Whether the ledger is in recovery, and what it has refused meanwhile."""

from service.store.connection import Connection
from service.store.log.compression import unpack

# The new `rebuild_count` fails any write that was decided before the change.
_START = """
    update journal_head
    set last_restored = coalesce(last_restored, entry), rebuild_count = rebuild_count + 1
    returning last_restored
"""
_END = "update journal_head set last_restored = null, rebuild_count = rebuild_count + 1"


async def start(connection: Connection) -> int:
    """Returns the last entry that was restored."""
    last_restored: int = await connection.fetchval(_START)
    return last_restored


async def end(connection: Connection) -> None:
    await connection.execute(_END)
    await connection.execute("delete from provisional_refusals")


async def provisional_refusals(connection: Connection) -> list[bytes]:
    """In the order in which they first came."""
    rows = await connection.fetch("select record from provisional_refusals order by number")
    return [record for (record,) in rows]


async def statuses_after(connection: Connection, entry: int) -> list[bytes]:
    """The records of the later controls that may have set a player's status."""
    sql = """
        select record from entries
        where entry in (select entry from accounts where sets_status and entry > $1) order by entry
    """
    return [unpack(frame) for (frame,) in await connection.fetch(sql, entry)]
