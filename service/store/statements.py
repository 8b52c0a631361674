"""Building one SQL statement that writes many tables. Each column travels as one array."""

from collections.abc import Callable, Collection
from datetime import date, datetime
from functools import cache
from itertools import count
from operator import call
from typing import Any, NamedTuple, get_args, get_type_hints

import msgspec

from service.store.connection import Connection
from service.store.packing import pack
from service.store.rows import Row, Values

_KIND_OF = {
    int: "bigint",
    str: "text",
    bytes: "bytea",
    bool: "boolean",
    datetime: "timestamptz",
    date: "date",
}
_encode = msgspec.json.Encoder().encode


class Write(NamedTuple):
    """`sql` reads its rows from `{rows}`, whose `columns` are each a name and a type."""

    columns: str
    sql: str
    # For a check: `sql` gives one boolean, and the statement fails if this has changed.
    checks: str | None = None
    # For a check that also writes: the write, whose rows `sql` can read from `written`.
    written: str | None = None


Writes = dict[Write, Collection[Values]]
_Sender = Callable[[Values], object]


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
    if used := tuple([write for write, rows in writes.items() if rows]):
        statement, senders = _statement(used)
        columns = [column for write in used for column in zip(*writes[write], strict=True)]
        await connection.execute(statement, *map(call, senders, columns))


def _kind_of(hint: Any) -> str:
    if hasattr(hint, "__metadata__"):
        return str(hint.__metadata__[0])
    return _KIND_OF[next(iter(get_args(hint)), hint)]


@cache
def _statement(writes: tuple[Write, ...]) -> tuple[str, list[_Sender]]:
    """The checks are the main query. PostgreSQL runs the writes that nothing reads after that."""
    number = count(1)
    checks, parts = [], []
    senders: list[_Sender] = []
    for write in writes:
        names, kinds = zip(*map(str.split, write.columns.split(",")), strict=True)
        sources, sent = zip(*[_column(f"${next(number)}", kind) for kind in kinds], strict=True)
        # In a select list they run in step. In a from list, each would first fill a buffer.
        rows = f"(select {', '.join(sources)}) as r({', '.join(names)})"
        senders += sent
        if write.written is not None:
            parts.append(("written", write.written.format(rows=rows)))
        if write.checks is None:
            parts.append((f"write_{len(parts)}", write.sql.format(rows=rows)))
        else:
            checks.append(f"require_unchanged(({write.sql.format(rows=rows)}), '{write.checks}')")
    main = f"select {', '.join(checks)}" if checks else parts.pop(0)[1]
    beside = ", ".join(f"{name} as ({sql})" for name, sql in parts)
    return f"with {beside} {main}" if parts else main, senders


def _column(parameter: str, kind: str) -> tuple[str, _Sender]:
    """How the statement reads a column, and what makes the parameter from its values.

    All but long bytes go as JSON: given a list, asyncpg asks of each element, in Python, whether it
    is itself an array.
    """
    if kind in ("bytea", "packed"):
        return f"unnest({parameter}::bytea[])", tuple if kind == "bytea" else _packed
    if kind == "text":
        return f"json_array_elements_text({parameter}::json)", _json
    if kind == "hash":
        return f"decode(json_array_elements_text({parameter}::json), 'base64')", _json
    if kind == "words":
        return f"string_to_array(json_array_elements_text({parameter}::json), ',')", _json
    # But for its brackets, a JSON list of numbers, booleans or times is an array's text.
    return f"unnest(('{{' || btrim({parameter}::text, '[]') || '}}')::{kind}[])", _json


def _json(values: Values) -> str:
    return _encode(values).decode()


def _packed(records: Values) -> list[bytes]:
    return list(map(pack, records))
