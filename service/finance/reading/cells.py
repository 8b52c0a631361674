"""A cell's text, as an id or as words to look up, and its column's letter."""

import re
import unicodedata
from datetime import date
from functools import cache, lru_cache

from domain.text import words_of
from service.finance.remarks import BadCell

# Text is stripped, and an empty cell is "". Only a workbook has numbers and dates.
Cell = str | float | date

WORD = re.compile(r"[^\W_]+")
# The two ways in which an export keeps a spreadsheet from reading text as a number or a formula.
_GUARDED = re.compile(r"""="(.*)"|'([\d=+@-].*)""")
_ROUNDED = re.compile(r"\d\.\d+E\+\d\d")
_EXACT_DIGITS = 15  # all that a spreadsheet keeps of a number
_LONGEST_LABEL = 200
_NUMERIC = re.compile(r"\W{0,2}((Rp|RM|VND|IDR|MYR|USD|SGD)\W{0,3})?\d[^a-z]*(đồng|d|vn[dđ])?$")
_DIGIT = re.compile(r"\d")


def text_of(cell: Cell) -> str:
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell)
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell)


def id_of(cell: Cell) -> str:
    """Exactly as written, with any leading zeros."""
    text = text_of(cell)
    if isinstance(cell, str):
        if guarded := _GUARDED.fullmatch(text):
            return guarded[1] or guarded[2] or ""
        is_damaged = bool(_ROUNDED.fullmatch(text))
    else:
        is_damaged = isinstance(cell, date) or abs(cell) >= 10**_EXACT_DIGITS
    if is_damaged:
        raise BadCell("damaged_id", value=cell)
    return text


@lru_cache(maxsize=4096)
def phrase_of(cell: Cell) -> str:
    """`Số dư:` gives `so du`."""
    return " ".join(words_of(text_of(cell)[:_LONGEST_LABEL]))


def is_numeric(cell: Cell) -> bool:
    """Whether it looks like an amount or a date, in any currency and style."""
    return not isinstance(cell, str) or bool(_NUMERIC.match(cell))


def has_digit(cell: Cell) -> bool:
    return not isinstance(cell, str) or bool(_DIGIT.search(cell))


def is_prose(cell: Cell) -> bool:
    """Whether it has more words than even a badly written amount would."""
    return sum(map(str.isalpha, phrase_of(cell).split())) > 2


def letter(column: int) -> str:
    """As a spreadsheet names it: 0 is A, and 26 is AA."""
    before, last = divmod(column, 26)
    return (letter(before - 1) if before else "") + chr(ord("A") + last)


@cache
def column_of(letters: str) -> int:
    before = column_of(letters[:-1]) + 1 if len(letters) > 1 else 0
    return before * 26 + ord(letters[-1]) - ord("A")
