"""Building one SQL statement that writes many tables. Each column travels as one array."""

from collections.abc import Collection
from datetime import date, datetime
from functools import cache
from itertools import compress, count
from typing import Any, NamedTuple, get_args, get_type_hints

import msgspec

from service.store.connection import Connection
from service.store.log.compression import pack
from service.store.rows import Row, Values

_KIND_OF = {
    int: "bigint",
    str: "text",
    bytes: "bytea",
    bool: "boolean",
    datetime: "timestamptz",
    date: "date",
}
# Other columns go as JSON: given a list, asyncpg asks of each element, in Python, whether it is
# itself an array.
_BLOBS = ("bytea", "packed")
_encode_lines = msgspec.json.Encoder().encode_lines


class Write(NamedTuple):
    """`sql` reads its rows from `{rows}`, whose `columns` are each a name and a type."""

    columns: str
    sql: str
    # For a check: `sql` is the rest of a `select`, which finds a row if this has changed.
    checks: str | None = None
    # For a check that also writes: the write, whose rows `sql` can read from `written`.
    written: str | None = None


Writes = dict[Write, Collection[Values]]


class _Statement(NamedTuple):
    sql: str
    # For each column, whether it goes as JSON. For the others: their places, and whether to pack.
    is_json: list[bool]
    blobs: list[tuple[int, bool]]


def insert(table: str, columns: str, on_conflict: str = "") -> Write:
    names = ", ".join(column.split()[0] for column in columns.split(","))
    return Write(columns, f"insert into {table} ({names}) select * from {{rows}} {on_conflict}")


def insert_rows(kind: type[Row], on_conflict: str = "") -> Write:
    hints = get_type_hints(kind, include_extras=True)
    columns = ", ".join(f"{name} {_kind_of(hints[name])}" for name in kind.__struct_fields__)
    return insert(kind.table, columns, on_conflict)


def add_to(table: str, key: str, sums: Collection[str]) -> Write:
    """A batch's turnover has no bound, so its sums travel as `numeric`."""
    added = ", ".join(f"{name} = {table}.{name} + excluded.{name}" for name in sums)
    columns = ", ".join([key, *(f"{name} numeric" for name in sums)])
    return insert(table, columns, f"on conflict on constraint {table}_pkey do update set {added}")


async def execute(connection: Connection, writes: Writes) -> None:
    if not (used := tuple(compress(writes, writes.values()))):
        return
    statement = _statement(used)
    columns: list[Values] = []
    for write in used:
        columns += zip(*writes[write], strict=True)
    # One call encodes them all, since a batch of settlements has over a hundred.
    as_json = _encode_lines(list(compress(columns, statement.is_json))).decode().split("\n")
    as_bytes = [
        list(map(pack, columns[n])) if packs else columns[n] for n, packs in statement.blobs
    ]
    await connection.execute(statement.sql, *as_json[:-1], *as_bytes)


def _kind_of(hint: Any) -> str:
    if hasattr(hint, "__metadata__"):
        return str(hint.__metadata__[0])
    return _KIND_OF[next(iter(get_args(hint)), hint)]


@cache
def _statement(writes: tuple[Write, ...]) -> _Statement:
    """The checks are the main query. PostgreSQL runs the writes that nothing reads after that."""
    all_kinds = [column.split()[1] for write in writes for column in write.columns.split(",")]
    is_json = [kind not in _BLOBS for kind in all_kinds]
    # The parameters are the columns that go as JSON, and then the others.
    json_numbers, blob_numbers = count(1), count(sum(is_json) + 1)
    checks, parts = [], []
    for write in writes:
        names, kinds = zip(*map(str.split, write.columns.split(",")), strict=True)
        numbers = [next(blob_numbers if kind in _BLOBS else json_numbers) for kind in kinds]
        # In a select list they run in step. In a from list, each would first fill a buffer.
        rows = f"(select {', '.join(map(_column, numbers, kinds))}) as r({', '.join(names)})"
        sql = write.sql.format(rows=rows)
        if write.written is not None:
            parts.append(("written", write.written.format(rows=rows)))
        if write.checks is None:
            parts.append((f"write_{len(parts)}", sql))
        else:
            checks.append(f"select raise_conflict('{write.checks}') {sql}")
    main = " union all ".join(checks) if checks else parts.pop(0)[1]
    beside = ", ".join(f"{name} as ({sql})" for name, sql in parts)
    blobs = [(n, kind == "packed") for n, kind in enumerate(all_kinds) if kind in _BLOBS]
    return _Statement(f"with {beside} {main}" if parts else main, is_json, blobs)


def _column(number: int, kind: str) -> str:
    """How the statement reads a column from its parameter."""
    if kind in _BLOBS:
        return f"unnest(${number}::bytea[])"
    texts = f"json_array_elements_text(${number}::json)"
    if kind == "text":
        return texts
    if kind == "hash":
        return f"decode({texts}, 'base64')"
    if kind == "words":
        return f"string_to_array({texts}, ',')"
    # But for its brackets, a JSON list of numbers, booleans or times is an array's text.
    return f"unnest(('{{' || btrim(${number}::text, '[]') || '}}')::{kind}[])"
