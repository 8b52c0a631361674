"""A cell's text, as an id or as words to look up."""

import re
import unicodedata
from datetime import date
from functools import lru_cache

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

_TOTAL = re.compile(
    r"(grand |sub ?)?totals?\b|tong\b|cong( phat sinh| trang|$)|jumlah\b|sum$|luy ke\b"
)
_BALANCE = re.compile(
    r"so du (dau|cuoi)\b|(opening|closing|beginning|ending|starting|previous|ledger) balance\b"
    r"|balance (b f|c f|brought|carried)\b|baki (awal|akhir|mula|permulaan|penutup|dibawa)\b"
)
_PAGE = re.compile(r"(page|trang|halaman|muka surat) \d")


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


def says_total(cell: Cell) -> bool:
    return bool(_TOTAL.match(phrase_of(cell)))


def says_balance(cell: Cell) -> bool:
    return bool(_BALANCE.match(phrase_of(cell)))


def says_page(cell: Cell) -> bool:
    return bool(_PAGE.match(phrase_of(cell)))
