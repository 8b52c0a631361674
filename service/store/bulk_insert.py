"""Building one SQL statement that writes many tables."""

from collections.abc import Collection
from datetime import date, datetime
from functools import cache
from itertools import compress, islice
from typing import Any, NamedTuple, get_args, get_type_hints

from service.store.connection import Connection
from service.store.parameters import Parameters
from service.store.rows import Row, Values

_KIND_OF = {
    int: "bigint",
    str: "text",
    bytes: "bytea",
    bool: "boolean",
    datetime: "timestamptz",
    date: "date",
}


class Write(NamedTuple):
    """`sql` reads its rows from `{rows}`, whose `columns` are each a name and a type."""

    columns: str
    sql: str
    # For a check: `sql` is the rest of a `select`, which finds a row if this has changed.
    checks: str | None = None
    # For a check that also writes: the write, whose rows `sql` can read from `written`.
    written: str | None = None


Writes = dict[Write, Collection[Values]]


def insert(table: str, columns: str, on_conflict: str = "") -> Write:
    names = ", ".join(column.split()[0] for column in columns.split(","))
    return Write(columns, f"insert into {table} ({names}) select * from {{rows}} {on_conflict}")


def insert_rows(kind: type[Row], on_conflict: str = "") -> Write:
    hints = get_type_hints(kind, include_extras=True)
    columns = ", ".join(f"{name} {_kind_of(hints[name])}" for name in kind.__struct_fields__)
    return insert(kind.table, columns, on_conflict)


async def execute(connection: Connection, writes: Writes) -> None:
    if not (used := tuple(compress(writes, writes.values()))):
        return
    columns: list[Values] = []
    for write in used:
        columns += zip(*writes[write], strict=True)
    # Under a light load each write has one row, and arrays would be a sixth of PostgreSQL's work.
    sql, parameters = _statement(used, sum(map(len, writes.values())) == len(used))
    await connection.execute(sql, *parameters.of(columns))


def _kind_of(hint: Any) -> str:
    if hasattr(hint, "__metadata__"):
        return str(hint.__metadata__[0])
    return _KIND_OF[next(iter(get_args(hint)), hint)]


@cache
def _statement(writes: tuple[Write, ...], is_single: bool) -> tuple[str, Parameters]:
    """The checks are the main query. PostgreSQL runs the writes that nothing reads after that."""
    kinds = [column.split()[1] for write in writes for column in write.columns.split(",")]
    parameters = Parameters(kinds, is_single)
    sources = iter(parameters.columns)
    checks, parts = [], []
    for write in writes:
        names = [column.split()[0] for column in write.columns.split(",")]
        # In a select list they run in step. In a from list, each would first fill a buffer.
        rows = f"(select {', '.join(islice(sources, len(names)))}) as r({', '.join(names)})"
        sql = write.sql.format(rows=rows)
        if write.written is not None:
            parts.append(("written", write.written.format(rows=rows)))
        if write.checks is None:
            parts.append((f"write_{len(parts)}", sql))
        else:
            checks.append(f"select raise_conflict('{write.checks}') {sql}")
    main = " union all ".join(checks) if checks else parts.pop(0)[1]
    beside = ", ".join(f"{name} as ({sql})" for name, sql in parts)
    return f"with {beside} {main}" if parts else main, parameters
