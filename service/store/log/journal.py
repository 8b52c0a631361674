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
_HEAD = f"select {', '.join(Head.__struct_fields__)} from journal_head"
_CORRECTIONS = "from clock_corrections c where e.entry > c.after_entry and e.entry < c.entry"


class Index(NamedTuple):
    """A filter, and the order by entry, said so that the planner must use that filter's index.

    It would otherwise walk the whole journal in the hope of a match. `= any` keeps the first
    column of the order from being simplified away. A table's entries have to be sorted.
    """

    condition: str
    order: tuple[str, ...]


# Those that are likely to have the fewest entries come first.
_INDEXES = {
    "table": Index("table_id = {}", ("entry + 0",)),
    "only_transfers": Index("transfer_id is not null", ("entry",)),
    "key": Index("key_id = any(array[{}::bigint])", ("key_id", "entry")),
    "game": Index("game = any(array[{}::text])", ("game", "entry")),
    "currency": Index("currency = any(array[{}::text])", ("currency", "entry")),
}


class EntryFilter(Struct, kw_only=True):
    after: int | None = None
    through: int | None = None
    currency: str | None = None
    game: str | None = None
    table: str | None = None
    first_round: int | None = None
    transfer: str | None = None
    key: int | None = None
    only_transfers: bool = False

    def indexed(self) -> dict[str, Index]:
        return {name: index for name, index in _INDEXES.items() if getattr(self, name)}

    def condition(self, name: str, values: Filters) -> str:
        sql = _INDEXES[name].condition
        return sql.format(values.value(getattr(self, name))) if "{}" in sql else sql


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


async def frames(connection: Connection, after: int, limit: int) -> list[Record]:
    """The next entries' numbers, and their records as they are packed."""
    sql = "select entry, record from entries where entry > $1 order by entry limit $2"
    return await connection.fetch(sql, after, limit)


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
    """For one indexed filter at most. `entry_search` takes several."""
    where = _where(wanted)
    order = next((index.order for index in wanted.indexed().values()), ("entry",))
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


async def matching(connection: Connection, numbers: list[int], wanted: EntryFilter) -> list[int]:
    where = _where(wanted)
    # `offset 0` keeps the other filters' indexes out of it.
    sql = f"""
        select array(select entry from (
            select * from entries where entry = any({where.value(numbers)}) offset 0
        ) e where {where})
    """
    found: list[int] = await connection.fetchval(sql, *where.values)
    return found


def ordered(keys: Iterable[str], newest_first: bool) -> str:
    return ", ".join(f"{key} desc" if newest_first else key for key in keys)


def _where(wanted: EntryFilter) -> Filters:
    where = Filters()
    where.add("entry > {}", wanted.after)
    where.add("entry <= {}", wanted.through)
    where.add("round >= {}", wanted.first_round)
    where.add("transfer_id = {}", wanted.transfer)
    where.conditions += [wanted.condition(name, where) for name in wanted.indexed()]
    return where


async def entry(connection: Connection, number: int) -> StoredEntry | None:
    sql = "select entry, hash, record from entries where entry = $1"
    return next(iter(unpacked(await connection.fetch(sql, number))), None)


async def undone_by(connection: Connection, number: int) -> int | None:
    row = await connection.fetchrow("select entry from entries where undoes = $1", number)
    return row["entry"] if row else None
