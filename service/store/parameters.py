"""How columns of values travel as a statement's parameters, and how its SQL reads them."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum, auto
from itertools import chain, compress, count

from msgspec import json

from service.store.log.compression import pack
from service.store.rows import Values

_ESCAPE = re.compile(r"\\(?:u....|.)")
_encode_lines = json.Encoder().encode_lines


class _Form(IntEnum):
    """Text is quicker than a list, of which asyncpg asks in Python if each element is an array."""

    ARRAY_TEXT = auto()
    # For a column of arrays, since PostgreSQL has no array of arrays.
    JSON = auto()
    AS_IT_IS = auto()


class Parameters:
    """One for each column: an array or, if each column `is_single`, its one value."""

    def __init__(self, kinds: Sequence[str], is_single: bool) -> None:
        forms = [_Form.AS_IT_IS if is_single else _form_of(kind) for kind in kinds]
        # They are numbered in the order of their forms.
        numbers = {form: count(1 + sum(other < form for other in forms)) for form in _Form}
        names = [f"${next(numbers[form])}" for form in forms]
        # For a select list: the SQL that gives each column.
        self.columns = list(map(_value if is_single else _values, names, kinds))
        self._is_single = is_single
        self._sent_as = [[each is form for each in forms] for form in _Form]
        self._packed = [n for n, kind in enumerate(kinds) if kind == "packed"]

    def of(self, columns: list[Values]) -> Iterable[object]:
        for n in self._packed:
            columns[n] = tuple(map(pack, columns[n]))
        if self._is_single:
            return chain.from_iterable(columns)
        plain, nested, blobs = (list(compress(columns, sent)) for sent in self._sent_as)
        return *_array_texts(plain), *(json.encode(column).decode() for column in nested), *blobs


def _form_of(kind: str) -> _Form:
    if kind in ("bytea", "packed"):
        return _Form.AS_IT_IS
    return _Form.JSON if kind.endswith("[]") else _Form.ARRAY_TEXT


def _array_texts(columns: list[Values]) -> list[str]:
    """An array's text is its JSON, but for the brackets and the escapes of control characters."""
    # One call encodes them all, since a batch of settlements has over a hundred.
    lines = _encode_lines(columns).decode()
    texts = [f"{{{line[1:-1]}}}" for line in lines.split("\n")[:-1]]
    return [_ESCAPE.sub(_for_an_array, text) for text in texts] if "\\" in lines else texts


def _for_an_array(escape: re.Match[str]) -> str:
    """There, a backslash only says to take the next character as it is."""
    return "\\" + json.decode(f'"{escape[0]}"', type=str)


def _value(parameter: str, kind: str) -> str:
    if kind == "words":
        return f"string_to_array({parameter}, ',')"
    sent = {"hash": "bytea", "packed": "bytea", "varbit": "text::varbit"}.get(kind, kind)
    return f"{parameter}::{sent}"


def _values(parameter: str, kind: str) -> str:
    if _form_of(kind) is _Form.AS_IT_IS:
        return f"unnest({parameter}::bytea[])"
    if _form_of(kind) is _Form.JSON:
        # These hold only ids and numbers, which have no control characters.
        return f"('{{' || btrim(json_array_elements_text({parameter}::json), '[]') || '}}')::{kind}"
    texts = f"unnest({parameter}::text::text[])"
    if kind == "hash":
        return f"decode({texts}, 'base64')"
    return _value(texts, kind) if kind == "words" else f"unnest({parameter}::text::{kind}[])"
