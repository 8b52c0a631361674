"""Reading the journal."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct

from domain.ledger.accounts import TOTALS, Totals, no_totals
from service.store.connection import IS_CITUS, Connection, Record
from service.store.filters import Filters
from service.store.packing import unpack
from service.store.rows import Head

_TOTALS = ", ".join(TOTALS)
_HEAD = f"select {', '.join(Head.__struct_fields__)} from journal_head"
_CORRECTIONS = "from clock_corrections c where e.entry > c.after_entry and e.entry < c.entry"


class EntryFilter(Struct, kw_only=True):
    after: int | None = None
    through: int | None = None
    currency: str | None = None
    game: str | None = None
    table: str | None = None
    first_round: int | None = None
    last_round: int | None = None
    transfer: str | None = None
    key: int | None = None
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


async def lock_head(connection: Connection) -> tuple[Head, datetime]:
    """Also returns the database's time, read once the lock is held."""
    sql = f"select *, clock_timestamp() from ({_HEAD} for update) h"
    [(*row, now)] = await connection.fetch(sql)
    return Head(*row), now


async def status(connection: Connection) -> tuple[Head, datetime, bool]:
    """Also returns the database's time, and whether the database is Citus."""
    sql = f"select *, clock_timestamp(), {IS_CITUS} from ({_HEAD}) h"
    [(*row, now, is_citus)] = await connection.fetch(sql)
    return Head(*row), now, is_citus


async def from_entry(connection: Connection, first: int) -> list[tuple[datetime, bytes, Totals]]:
    """Each entry's time, its record, and its currency's totals after it."""
    sql = f"select recorded_at, record, {_TOTALS} from entries where entry >= $1 order by entry"
    return [
        (time, unpack(frame), dict(zip(TOTALS, sums, strict=True)))
        for time, frame, *sums in await connection.fetch(sql, first)
    ]


async def entry_before(connection: Connection, moment: datetime, *, inclusive: bool = False) -> int:
    """The number of the last entry before a time, or 0. Misdated ones go with their correction."""
    sql = f"""
        select entry from entries e where recorded_at {"<=" if inclusive else "<"} $1
        and not exists (select {_CORRECTIONS} offset 0)
        order by recorded_at desc limit 1
    """
    return await connection.fetchval(sql, moment) or 0


async def counted_at(connection: Connection, entry: int) -> datetime:
    """The entry's own time or, if it was misdated, that of its latest correction."""
    sql = f"""
        select coalesce(
            (select c.recorded_at {_CORRECTIONS} order by c.entry desc limit 1), e.recorded_at
        ) from entries e where entry = $1
    """
    moment: datetime = await connection.fetchval(sql, entry)
    return moment


async def totals(connection: Connection, currency: str, through: int) -> Totals:
    return (await totals_of(connection, [currency], through))[currency]


async def totals_of(
    connection: Connection, currencies: Collection[str], through: int
) -> dict[str, Totals]:
    # With `currency =` in the inner query, the index would be walked from the newest entry.
    sql = f"""
        select latest.* from unnest($1::text[]) as w(currency), lateral (
            select currency, {_TOTALS} from entries where (currency, entry) <= (w.currency, $2)
            order by currency desc, entry desc limit 1
        ) latest where latest.currency = w.currency
    """
    found = {currency: no_totals() for currency in currencies}
    for currency, *sums in await connection.fetch(sql, list(currencies), through):
        found[currency] = dict(zip(TOTALS, sums, strict=True))
    return found


async def currencies(connection: Connection) -> list[str]:
    """Those that have an entry."""
    sql = """
        select currency from currencies c
        where exists (select from entries where currency = c.currency) order by currency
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
    where.add("key_id = any(array[{}::bigint])", wanted.key)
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
    if wanted.key:
        return ["key_id", "entry"]
    if wanted.only_transfers or not (wanted.game or wanted.currency):
        return ["entry"]
    return ["game" if wanted.game else "currency", "entry"]


async def entry(connection: Connection, number: int) -> StoredEntry | None:
    sql = "select entry, hash, record from entries where entry = $1"
    return next(iter(unpacked(await connection.fetch(sql, number))), None)


async def undone_by(connection: Connection, number: int) -> int | None:
    row = await connection.fetchrow("select entry from entries where undoes = $1", number)
    return row["entry"] if row else None
