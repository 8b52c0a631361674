"""Building one SQL statement that writes many tables. Each column travels as one array."""

import re
from collections.abc import Collection
from datetime import date, datetime
from enum import IntEnum, auto
from functools import cache
from itertools import chain, compress, count, islice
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
_ESCAPE = re.compile(r"\\(?:u....|.)")
_encode = msgspec.json.encode
_encode_lines = msgspec.json.Encoder().encode_lines


class _Form(IntEnum):
    """How a column travels. Given a list, asyncpg asks in Python if each element is an array."""

    ARRAY_TEXT = auto()
    # For a column of arrays, since PostgreSQL has no array of arrays.
    JSON = auto()
    AS_IT_IS = auto()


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
    # For each form and each column, whether it goes so.
    sent_as: list[list[bool]]
    # The places of the columns to compress.
    packed: list[int]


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
    # Under a light load each write has one row, and arrays would be a sixth of its cost.
    is_single = sum(map(len, writes.values())) == len(used)
    statement = _statement(used, is_single)
    for n in statement.packed:
        columns[n] = tuple(map(pack, columns[n]))
    if is_single:
        await connection.execute(statement.sql, *chain.from_iterable(columns))
        return
    plain, nested, blobs = (list(compress(columns, sent)) for sent in statement.sent_as)
    as_json = [_encode(column).decode() for column in nested]
    await connection.execute(statement.sql, *_array_texts(plain), *as_json, *blobs)


def _array_texts(columns: list[Values]) -> list[str]:
    """An array's text is its JSON, but for the brackets and the escapes of control characters."""
    # One call encodes them all, since a batch of settlements has over a hundred.
    lines = _encode_lines(columns).decode()
    texts = [f"{{{line[1:-1]}}}" for line in lines.split("\n")[:-1]]
    return [_ESCAPE.sub(_unescaped, text) for text in texts] if "\\" in lines else texts


def _unescaped(escape: re.Match[str]) -> str:
    """In an array's text, a backslash only says to take the next character as it is."""
    return "\\" + msgspec.json.decode(f'"{escape[0]}"', type=str)


def _kind_of(hint: Any) -> str:
    if hasattr(hint, "__metadata__"):
        return str(hint.__metadata__[0])
    return _KIND_OF[next(iter(get_args(hint)), hint)]


@cache
def _statement(writes: tuple[Write, ...], is_single: bool) -> _Statement:
    """The checks are the main query. PostgreSQL runs the writes that nothing reads after that."""
    all_kinds = [column.split()[1] for write in writes for column in write.columns.split(",")]
    forms = [_Form.AS_IT_IS if is_single else _form_of(kind) for kind in all_kinds]
    # The parameters are in the order of their forms.
    numbers = {form: count(1 + sum(other < form for other in forms)) for form in _Form}
    read = _value if is_single else _values
    sources = (read(f"${next(numbers[f])}", kind) for f, kind in zip(forms, all_kinds, strict=True))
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
    return _Statement(
        f"with {beside} {main}" if parts else main,
        [[each is form for each in forms] for form in _Form],
        [n for n, kind in enumerate(all_kinds) if kind == "packed"],
    )


def _form_of(kind: str) -> _Form:
    if kind in ("bytea", "packed"):
        return _Form.AS_IT_IS
    return _Form.JSON if kind.endswith("[]") else _Form.ARRAY_TEXT


def _value(parameter: str, kind: str) -> str:
    """How the statement reads a column of one row."""
    if kind == "words":
        return f"string_to_array({parameter}, ',')"
    sent = {"hash": "bytea", "packed": "bytea", "varbit": "text::varbit"}.get(kind, kind)
    return f"{parameter}::{sent}"


def _values(parameter: str, kind: str) -> str:
    """How it reads a column of many."""
    if _form_of(kind) is _Form.AS_IT_IS:
        return f"unnest({parameter}::bytea[])"
    if _form_of(kind) is _Form.JSON:
        # These hold only ids and numbers, which have no control characters.
        return f"('{{' || btrim(json_array_elements_text({parameter}::json), '[]') || '}}')::{kind}"
    texts = f"unnest({parameter}::text::text[])"
    if kind == "hash":
        return f"decode({texts}, 'base64')"
    return _value(texts, kind) if kind == "words" else f"unnest({parameter}::text::{kind}[])"
