"""The tables of the background projections, and the one table that says how far each has got."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from datetime import date
from typing import Any, NamedTuple

from service.store.bulk_insert import execute, insert
from service.store.connection import Conflict, Connection
from service.store.log.compression import unpack
from service.store.rows import Values

# The `version` of a projection whose rows are being deleted, so that it can start again.
NO_VERSION = 0
BITMAP_WIDTH = 1_024

_DELETED_AT_ONCE = 20_000
_ENCODE: dict[str, Callable[[Any], Any]] = {"varbit": f"{{:0{BITMAP_WIDTH}b}}".format}
_DECODE: dict[str, Callable[[Any], Any]] = {"varbit": lambda bits: bits.to_int(), "packed": unpack}

# `xmin` changes with every update of a row. The hash tells one history from another, since a
# restore may have replaced the entries that were read.
_CLAIM = """
    update projections p set entry = $3, version = w.version
    from unnest($1::text[], $2::text[], $4::integer[]) as w(name, revision, version)
    where p.name = w.name and p.xmin::text = w.revision
    and (select hash from entries where entry = $3) is not distinct from $5
    returning 1
"""


class Table:
    """Each column is a name and a type. In a table of `sums`, a row adds to the one of its key.

    A row follows from one `entry`, or else from the entries of one `day`, if it has such a column.
    """

    def __init__(self, name: str, key: str, values: str, *, sums: bool = False) -> None:
        self.name, self.sums = name, sums
        self.kinds = dict(map(str.split, f"{key}, {values}".split(",")))
        columns, width = tuple(self.kinds), key.count(",") + 1
        self.key, self.values = columns[:width], columns[width:]
        self.write = insert(name, f"{key}, {values}", self._merge() if sums else "")

    def _merge(self) -> str:
        plus = {column: "|" if self.kinds[column] == "varbit" else "+" for column in self.values}
        added = [f"{c} = {self.name}.{c} {sign} excluded.{c}" for c, sign in plus.items()]
        return f"on conflict ({', '.join(self.key)}) do update set {', '.join(added)}"

    def converted(
        self, rows: list[Values], by_kind: dict[str, Callable[[Any], Any]]
    ) -> list[Values]:
        for n, kind in enumerate(self.kinds.values()):
            if convert := by_kind.get(kind):
                rows = [(*row[:n], convert(row[n]), *row[n + 1 :]) for row in rows]
        return rows


class Rows(dict[Table, dict[Values, Any]]):
    """Each table's values by key. Sums start as a list of zeros."""

    def __missing__(self, table: Table) -> dict[Values, Any]:
        self[table] = defaultdict(([0] * len(table.values)).copy) if table.sums else {}
        return self[table]

    def of(self, table: Table) -> list[Values]:
        return [(*key, *values) for key, values in self[table].items()]


class Progress(NamedTuple):
    name: str
    version: int
    # The last entry that its rows count.
    entry: int
    revision: str


async def progress(connection: Connection) -> dict[str, Progress]:
    rows = await connection.fetch("select name, version, entry, xmin::text from projections")
    return {row["name"]: Progress(*row) for row in rows}


async def claim(
    connection: Connection, moved: Collection[Progress], entry: int, chain: bytes | None
) -> None:
    """Move them to the entry with this hash. A `Conflict` if any has changed since it was read."""
    names, versions, _, revisions = zip(*moved, strict=True)
    if len(await connection.fetch(_CLAIM, names, revisions, entry, versions, chain)) < len(moved):
        raise Conflict


async def add(connection: Connection, rows: Rows) -> None:
    await execute(connection, {t.write: t.converted(rows.of(t), _ENCODE) for t in rows})


async def set_progress(connection: Connection, name: str, version: int, entry: int) -> None:
    sql = """
        insert into projections values ($1, $2, $3)
        on conflict (name) do update set version = excluded.version, entry = excluded.entry
    """
    await connection.execute(sql, name, version, entry)


async def lock(connection: Connection) -> None:
    await connection.execute("lock table projections in exclusive mode")


async def delete_all(connection: Connection, table: Table) -> None:
    """Not TRUNCATE, which would stop readers, and then show empty tables to their snapshots."""
    await connection.execute(f"delete from {table.name}")


async def delete_some(connection: Connection, table: Table) -> bool:
    """Whether there were any."""
    some = f"array(select ctid from {table.name} limit {_DELETED_AT_ONCE})"
    return (
        await connection.execute(f"delete from {table.name} where ctid = any({some})") != "DELETE 0"
    )


async def delete_days(
    connection: Connection, tables: Iterable[Table], first: date, until: date = date.max
) -> None:
    for table in tables:
        sql = f"delete from {table.name} where day >= $1 and day < $2"
        await connection.execute(sql, first, until)


async def stored(
    connection: Connection, table: Table, column: str | None, first: object, until: object
) -> list[Values]:
    """The rows whose `column` is from `first` up to `until`, or all if there is no column."""
    sql = f"select {', '.join(table.kinds)} from {table.name}"
    if column is None:
        rows = await connection.fetch(sql)
    else:
        rows = await connection.fetch(f"{sql} where {column} >= $1 and {column} < $2", first, until)
    return table.converted(list(map(tuple, rows)), _DECODE)
