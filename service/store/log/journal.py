"""Reading the journal."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct

from domain.ledger.accounts import TOTALS, Totals, no_totals
from service.store.connection import IS_CITUS, Connection, Record
from service.store.filters import Filters
from service.store.log.compression import unpack
from service.store.rows import Head

# An instance that has missed more batches than this empties its cache.
MAX_BATCHES = 64

_TOTALS = ", ".join(TOTALS)
_HEAD = (
    "select entry, refusals, hash, recorded_at, time_zone, rebuild_count, last_restored "
    "from journal_head"
)
_CORRECTIONS = "from clock_corrections c where e.entry > c.after_entry and e.entry < c.entry"
_CORRECTED_AT = f"(select c.recorded_at {_CORRECTIONS} order by c.entry desc limit 1)"
# The last entry whose time meets a comparison. Misdated ones go with their correction.
ENTRY_BEFORE = f"""
    select entry from entries e where recorded_at {{}}
    and not exists (select {_CORRECTIONS} offset 0)
    order by recorded_at desc, entry desc limit 1
"""


class EntryFilter(Struct, kw_only=True):
    after: int | None = None
    through: int | None = None
    currency: str | None = None
    table: str | None = None
    first_round: int | None = None


class StoredEntry(NamedTuple):
    entry: int
    hash: bytes
    record: bytes


def unpacked(rows: list[Record]) -> list[StoredEntry]:
    return [StoredEntry(number, chain, unpack(frame)) for number, chain, frame in rows]


async def head(connection: Connection) -> Head:
    [row] = await connection.fetch(_HEAD)
    return Head(*row)


async def lock_head(
    connection: Connection, known: Head | None = None
) -> tuple[Head, datetime, list[bytes]]:
    """Also returns the database's time, and the changes of some batches after the `known` head.

    Both are read once the lock is held.
    """
    sql = f"select *, clock_timestamp(), batches_after($1, $2) from ({_HEAD} for update) h"
    [(*row, now, batches)] = await connection.fetch(sql, known and known.length, MAX_BATCHES)
    return Head(*row), now, batches or []


async def status(connection: Connection) -> tuple[Head, datetime, bool]:
    """Also returns the database's time, and whether the database is Citus."""
    sql = f"select *, clock_timestamp(), {IS_CITUS} from ({_HEAD}) h"
    [(*row, now, is_citus)] = await connection.fetch(sql)
    return Head(*row), now, is_citus


async def with_corrections(
    connection: Connection, after: int, through: int
) -> list[tuple[bytes, datetime | None]]:
    """Each entry's record and, if it was misdated, the time of its latest correction."""
    # Most journals have no correction, and `exists` is worked out once.
    sql = f"""
        select record, case when exists (table clock_corrections) then {_CORRECTED_AT} end
        from entries e where entry > $1 and entry <= $2 order by entry
    """
    return [(unpack(frame), at) for frame, at in await connection.fetch(sql, after, through)]


async def entry_before(connection: Connection, moment: datetime, *, inclusive: bool = False) -> int:
    """The number of the last entry before a time, or 0."""
    sql = ENTRY_BEFORE.format("<= $1" if inclusive else "< $1")
    return await connection.fetchval(sql, moment) or 0


async def counted_at(connection: Connection, entry: int) -> datetime:
    """The entry's own time or, if it was misdated, that of its latest correction."""
    sql = f"select coalesce({_CORRECTED_AT}, recorded_at) from entries e where entry = $1"
    moment: datetime = await connection.fetchval(sql, entry)
    return moment


async def end_of_batch(connection: Connection, entry: int) -> int:
    """The last entry of that one's batch, or else itself."""
    sql = """
        select max(entry + 0) from entries
        where (recorded_at, batch_id) = (select recorded_at, batch_id from entries where entry = $1)
    """
    return await connection.fetchval(sql, entry) or entry


async def hash_of(connection: Connection, entry: int) -> bytes | None:
    row = await connection.fetchrow("select hash from entries where entry = $1", entry)
    return row["hash"] if row else None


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
    """`entry_search` takes every other filter."""
    where = Filters()
    where.add("entry > {}", wanted.after)
    where.add("entry <= {}", wanted.through)
    where.add("round >= {}", wanted.first_round)
    where.add("table_id = {}", wanted.table)
    # Said so that the planner must use the filter's index, and not walk the whole journal in the
    # hope of a match. `= any` keeps the first column of the order from being simplified away.
    where.add("currency = any(array[{}::text])", wanted.currency)
    order = ["entry + 0"] if wanted.table else ["currency"] * bool(wanted.currency) + ["entry"]
    first = f"where {where} order by {ordered(order, newest_first)} limit {where.value(limit)}"
    if wanted.table:
        # Only the numbers are sorted, which the index has.
        first = f"""
            where entry = any(array(select entry from entries {first}))
            order by {ordered(["entry"], newest_first)}
        """
    sql = f"select entry, hash, record from entries {first}"
    return unpacked(await connection.fetch(sql, *where.values))


async def of_rounds(
    connection: Connection, table_id: str, first: int, last: int, at_each_end: int
) -> list[StoredEntry]:
    """The first and the last so many entries of each round from `first` to `last`."""
    sql = """
        select entry, hash, record from entries where entry = any(array(
            select entry from (
                select entry, row_number() over (partition by round order by entry) as n,
                       count(*) over (partition by round) as count
                from entries where table_id = $1 and round between $2 and $3
            ) e where n <= $4 or n > count - $4
        )) order by entry
    """
    return unpacked(await connection.fetch(sql, table_id, first, last, at_each_end))


async def numbered(
    connection: Connection, numbers: Sequence[int], newest_first: bool
) -> list[StoredEntry]:
    sql = f"""
        select entry, hash, record from entries
        where entry = any($1) order by {ordered(["entry"], newest_first)}
    """
    return unpacked(await connection.fetch(sql, numbers))


def ordered(keys: Iterable[str], newest_first: bool) -> str:
    return ", ".join(f"{key} desc" if newest_first else key for key in keys)


async def entry(connection: Connection, number: int) -> StoredEntry | None:
    sql = "select entry, hash, record from entries where entry = $1"
    return next(iter(unpacked(await connection.fetch(sql, number))), None)


async def undone_by(connection: Connection, number: int) -> int | None:
    row = await connection.fetchrow("select entry from entries where undoes = $1", number)
    return row["entry"] if row else None
