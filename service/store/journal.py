"""Reading the journal."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple, get_args

from msgspec import Struct

from domain.ledger.postings import Account
from service.store.connection import IS_CITUS, Connection, Record
from service.store.filters import Filters
from service.store.packing import unpack
from service.store.rows import Head

ACCOUNTS: tuple[Account, ...] = get_args(Account)

_HEAD = "select entry, refusals, hash, recorded_at, zone, rebuilds from journal_head"


class EntryFilter(Struct, kw_only=True):
    after: int | None = None
    through: int | None = None
    currency: str | None = None
    game: str | None = None
    table: str | None = None
    first_round: int | None = None
    last_round: int | None = None
    transfer: str | None = None
    only_transfers: bool = False


class StoredEntry(NamedTuple):
    entry: int
    hash: bytes
    record: bytes


def unpacked(rows: list[Record]) -> list[StoredEntry]:
    return [StoredEntry(number, chain, unpack(frame)) for number, chain, frame in rows]


async def head(connection: Connection) -> Head:
    [row] = await connection.fetch(_HEAD)
    return Head(*row)


async def lock_head(connection: Connection) -> tuple[Head, datetime, bool]:
    """Also returns the database's time, read once the lock is held, and whether it is Citus."""
    [(*row, now, spread)] = await connection.fetch(
        f"select *, clock_timestamp(), {IS_CITUS} from ({_HEAD} for update) h"
    )
    return Head(*row), now, spread


async def entry_before(connection: Connection, moment: datetime, *, inclusive: bool = False) -> int:
    """The number of the last entry before a time, or 0."""
    sql = f"""
        select entry from entries where recorded_at {"<=" if inclusive else "<"} $1
        order by recorded_at desc limit 1
    """
    return await connection.fetchval(sql, moment) or 0


async def totals(connection: Connection, currency: str, through: int) -> dict[Account, int]:
    # With `currency =` in the inner query, the index would be walked from the newest entry.
    sql = f"""
        select * from (
            select currency, {", ".join(ACCOUNTS)} from entries where (currency, entry) <= ($1, $2)
            order by currency desc, entry desc limit 1
        ) latest where currency = $1
    """
    row = await connection.fetchrow(sql, currency, through)
    return {account: row[account] if row else 0 for account in ACCOUNTS}


async def currencies(connection: Connection) -> list[str]:
    sql = """
        with recursive found as (
            select min(currency) as currency from entries
            union all
            select (select min(currency) from entries where currency > found.currency)
            from found where currency is not null
        )
        select currency from found where currency is not null
    """
    return [currency for (currency,) in await connection.fetch(sql)]


async def entries(
    connection: Connection, wanted: EntryFilter, limit: int | None, newest_first: bool = False
) -> list[StoredEntry]:
    where = Filters()
    where.add("entry > {}", wanted.after)
    where.add("entry <= {}", wanted.through)
    where.add("currency = any(array[{}::text])", wanted.currency)
    where.add("game = any(array[{}::text])", wanted.game)
    where.add("table_id = {}", wanted.table)
    where.add("round >= {}", wanted.first_round)
    where.add("round <= {}", wanted.last_round)
    where.add("transfer_id = {}", wanted.transfer)
    if wanted.only_transfers:
        where.conditions.append("transfer_id is not null")
    order = ", ".join(f"{key} desc" if newest_first else key for key in _order(wanted))
    sql = f"""
        select entry, hash, record from entries
        where {where} order by {order} limit {where.value(limit)}
    """
    return unpacked(await connection.fetch(sql, *where.values))


def _order(wanted: EntryFilter) -> list[str]:
    """By entry, said so that the planner cannot walk the whole journal in the hope of a match.

    A table's entries are found by its index, and sorted. A game's or a currency's come in the order
    of their own index, which `= any` keeps from being simplified away.
    """
    if wanted.table:
        return ["entry + 0"]
    if wanted.only_transfers or not (wanted.game or wanted.currency):
        return ["entry"]
    return ["game" if wanted.game else "currency", "entry"]


async def entry(connection: Connection, number: int) -> StoredEntry | None:
    sql = "select entry, hash, record from entries where entry = $1"
    return next(iter(unpacked(await connection.fetch(sql, number))), None)


async def undone_by(connection: Connection, number: int) -> int | None:
    row = await connection.fetchrow("select entry from entries where undoes = $1", number)
    return row["entry"] if row else None


async def last_of_round(connection: Connection, table_id: str, number: int) -> bytes:
    """The record of the entry that last settled, corrected or reversed a funded round."""
    sql = """
        select record from entries where table_id = $1 and round <= $2
        order by round desc, entry desc limit 1
    """
    return unpack(await connection.fetchval(sql, table_id, number))


async def transfers(connection: Connection, ids: Collection[str]) -> list[tuple[bytes, bool]]:
    """What became of these transfers: each record, and whether it was refused."""
    sql = """
        select record, false as refused from entries where transfer_id = any($1)
        union all
        select record, true from refusals where transfer_id = any($1)
    """
    return [(unpack(frame), refused) for frame, refused in await connection.fetch(sql, list(ids))]
