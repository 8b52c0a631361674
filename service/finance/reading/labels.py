"""The labels of totals, balances and pages, in Vietnamese, Malay, Indonesian and English."""

import re
from typing import Literal

from service.finance.reading.cells import Cell, phrase_of, text_of

# `in` and `out` are the totals of one side. `note` is a balance that the rows need not lead to.
Label = Literal["opening", "closing", "note", "total", "in", "out"]

_BALANCES: dict[Label, re.Pattern[str]] = {
    "opening": re.compile(
        r"(so du (dau|ban dau|mang sang|ky truoc)|(du|ton) dau (ky|ngay|thang)|"
        r"saldo (awal|sebelumnya)"
        r"|(opening|beginning|start|starting|previous|initial) (ledger )?bal(ance)?"
        r"|b f$|balance (b f|bf|forward|brought|at (the )?(start|beginning))"
        r"|baki (awal|mula|permulaan|pembukaan|dibawa))\b"
    ),
    "closing": re.compile(
        r"(so du (cuoi|chuyen sang)|(du|ton) cuoi (ky|ngay|thang)|saldo akhir"
        r"|(closing|end|ending|final|new) (ledger )?bal(ance)?"
        r"|balance (c f|cf|carried|at (the )?(end|close))|baki (akhir|penutup|dihantar))\b"
    ),
    "note": re.compile(
        r"(so du (kha dung|hien tai|binh quan)|saldo (rata|tersedia)|baki (lejar|semasa|purata)"
        r"|(available|current|average|ledger) balance)\b"
    ),
}
_TOTAL = {"total", "totals", "subtotal", "sum", "turnover", "tong", "cong", "luy", "jumlah"}
_TOTAL |= {"subjumlah", "mutasi"}
_IN = {"co", "vao", "gui", "thu", "nap", "in", "cr", "credit", "credits", "kredit", "masuk"}
_IN |= {"deposit", "deposits", "pemasukan"}
_OUT = {"no", "ra", "rut", "chi", "out", "dr", "db", "debit", "debits", "debet", "keluar"}
_OUT |= {"withdrawal", "withdrawals", "pengeluaran"}
_MONEY = {"tien", "du", "amount", "money", "balance", "balances", "amaun", "wang", "baki"}
_MONEY |= {"nominal", "saldo", "dana"}
_FEES = {"phi", "fee", "fees", "biaya", "caj", "net", "bersih"}
_OTHERS = (
    "ke so ghi phat sinh trong ky ngay thang trang giao dich gd thanh nguoi choi tat ca "
    "grand sub page daily day month period for the of all gross paid transaction transactions "
    "players besar kecil keseluruhan harian halaman transaksi pemain "
    "vnd vn d dong idr rp myr rm usd"
)
_OF_A_TOTAL = _TOTAL | _IN | _OUT | _MONEY | _FEES | set(_OTHERS.split())
_OF_A_BALANCE = (
    "dau cuoi ban mang chuyen sang truoc kha dung hien tai binh quan den awal akhir sebelumnya "
    "rata tersedia mula permulaan pembukaan dibawa dihantar hadapan bawah penutup lejar "
    "semasa purata opening beginning start starting previous initial closing close end ending "
    "final ledger brought carried forward available current average as at on b c f bf cf "
    "ton new bal"
)
_OF_A_LABEL = _OF_A_TOTAL | set(_OF_A_BALANCE.split())
_ACCENTS = re.compile("(?i)[ổộ]")
_WITHOUT_ACCENTS = re.compile(
    r"tong (cong|so|tien)( (du|tien|no|co))?|(tong|cong)( cong| so)? (phat sinh|ghi|ngay)\b.*"
    r"|(tong|cong) trang \d+|.*\btotal\b.*"
)
_PAGE = re.compile(r"(page|trang|halaman|hal|muka surat) \d+( (of |tren |dari |daripada )?\d+)?")


def label_of(cell: Cell) -> Label | None:
    """Every word of a total's label is one that totals have.

    >>> [label_of(text) for text in ("Tổng phát sinh nợ", "Saldo Awal:", "Tổng công ty Điện")]
    ['out', 'opening', None]
    """
    if not isinstance(cell, str):
        return None
    phrase = _phrase(cell)
    words = {word for word in phrase.split() if not word.isdigit()}
    # In Vietnamese the word comes first, and `Thành công` is a status.
    has_word = begins_as_total(cell) or words & (_TOTAL - {"tong", "cong", "luy"})
    if has_word and words <= _OF_A_TOTAL:
        is_in, is_out = bool(words & _IN), bool(words & _OUT)
        return "total" if is_in == is_out else "in" if is_in else "out"
    return next((label for label, form in _BALANCES.items() if form.match(phrase)), None)


def is_only_label(cell: Cell) -> bool:
    """A memo may begin as the label of a balance does."""
    return all(word.isdigit() or word in _OF_A_LABEL for word in _phrase(cell).split())


def may_be_name(cell: Cell) -> bool:
    """`Cong nap tien` is Công's deposit, unless the accents or the next words make it a total."""
    text, phrase = text_of(cell), phrase_of(cell)
    if {"tong", "cong"}.isdisjoint(phrase.split()):
        return False
    return not (_WITHOUT_ACCENTS.fullmatch(phrase) if text.isascii() else _ACCENTS.search(text))


def begins_as_total(cell: Cell) -> bool:
    return _phrase(cell).partition(" ")[0] in _TOTAL


def is_total_of_amounts(cell: Cell) -> bool:
    """Away from the column of amounts, a total may be of anything, such as pages or fees."""
    words = set(phrase_of(cell).split())
    return not words & _FEES and bool(words & (_MONEY | _IN | _OUT) or words <= _TOTAL)


def _phrase(cell: Cell) -> str:
    """`Doanh số` is turnover, while `Doanh` alone is a name."""
    return phrase_of(cell).replace("doanh so", "turnover")


def says_page(cell: Cell) -> bool:
    return bool(_PAGE.fullmatch(phrase_of(cell)))
