"""An id as its cell's format shows it. The cell holds 7, and everyone knows it as KH0007."""

import re
from collections.abc import Iterator
from functools import cache

from service.finance.reading.cells import Cell, text_of

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|General|.', re.DOTALL)
_PLACES = ("0", "#", "?", "@", "General")
_OF_AMOUNTS = re.compile(r"#,#|[0#]\.0{1,2}(?!0)|%|0E[+-]")
# A FORMAT record of an xls file: its type and size, a format's number, and the text's length.
_XLS_FORMAT = re.compile(rb"\x1e\x04..[\xa4-\xff]\0(.)\0([\0\1])", re.DOTALL)


def shown(cell: Cell, code: str) -> Cell:
    """
    >>> shown(7.0, '"KH"0000'), shown(123456.0, "00-000"), shown("7", '"KH"@'), shown("7", "000")
    ('KH0007', '123-456', 'KH7', '7')
    """
    tokens, digits = _tokens(code), text_of(cell)
    is_whole = isinstance(cell, float) and digits.isdigit() and len(digits) <= 15
    if not (is_whole or (isinstance(cell, str) and cell and "@" in tokens)):
        return cell
    first = next(at for at, token in enumerate(tokens) if token in _PLACES)
    parts = []
    for at, token in reversed(list(enumerate(tokens))):
        if token in _PLACES:
            cut = 0 if at == first else -1
            parts.append(digits[cut:] or "0" * (token == "0"))
            digits = digits[:cut]
        elif token[0] not in "_*[":
            parts.append(token.strip('"').removeprefix("\\"))
    return "".join(reversed(parts)).strip()


def changes_ids(code: str) -> bool:
    tokens = _tokens(code)
    is_for_ids = any(token in _PLACES for token in tokens) and not _OF_AMOUNTS.search(code)
    return is_for_ids and shown(7.0, code) != "7"


def literal_of(code: str) -> str:
    """What it writes beside a figure.

    >>> literal_of('#,##0".000";-0'), literal_of("#,##0 k")
    ('.000', 'k')
    """
    tokens = (token for token in _tokens(code) if token not in _PLACES and token[0] not in "_*[.,")
    return "".join(token.strip('"').removeprefix("\\") for token in tokens).strip()


def xls_formats(data: bytes) -> Iterator[str]:
    """Calamine does not say which cell has which format, so any cell may have any of these."""
    for found in _XLS_FORMAT.finditer(data):
        width = 1 + found[2][0]
        text = data[found.end() : found.end() + found[1][0] * width]
        yield text.decode("latin-1" if width == 1 else "utf-16-le", "replace")


@cache
def _tokens(code: str) -> list[str]:
    """Of the part for numbers above zero."""
    tokens = [*_TOKEN.findall(code), ";"]
    return tokens[: tokens.index(";")]
