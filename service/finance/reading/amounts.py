"""Amounts, whose decimal mark is settled from all of them together and from the currency."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

from domain.ledger.money import MAX_AMOUNT
from service.finance.reading.cells import Cell, text_of
from service.finance.reading.options import DecimalMark, Unit
from service.finance.remarks import BadCell

_SIGNS = {
    "VND": "VNĐ|đồng|dong|₫|đ|d",
    "MYR": "RM|ringgit",
    "IDR": r"Rp\.?|rupiah",
    "EUR": "€",
    "GBP": "£",
}
_DOLLARS = r"(?:US|S)?\$"
_MARKS = {"point": ".", "comma": ","}
_OTHER = {".": ",", ",": "."}
_SIGN_OF = {"": 0, "+": 1, "CR": 1, "C": 1, "-": -1, "()": -1, "DR": -1, "DB": -1, "D": -1}
_ZEROS: dict[Unit, int] = {"ones": 0, "thousands": 3, "millions": 6, "billions": 9, "cents": -2}
_NOTHING = ("", "-", "--", "–", "—")
_LONGEST = 60
# What binary fractions leave behind, as in 0.1 + 0.2, in the currency's smallest unit.
_NOISE = Decimal("0.0001")

_BARE = re.compile(r"[0-9][0-9.,]{0,30}[0-9]")
_IN_FULL_WITH_K = re.compile(r"\d[.,]\d{3}[.,]\d\d ?K$")
_KREDIT = re.compile(r"(?<=[.,]\d\d) ?K$")
_ANY_DIGIT_TO_ZERO = str.maketrans("123456789", "0" * 9)
_NO_GROUPS = str.maketrans("", "", "., '")
_WRITTEN = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?:[{other} ']\d{{3}})+)(?:[{mark}](\d+))?(E[+-]?\d{{1,2}})?"
    )
    for mark, other in _OTHER.items()
}
# One mark with three digits after it: 1.250 is either 1250 or 1.25.
_TWO_WAYS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_THREE_DECIMALS = re.compile(r"(?:0|\d{4,}|.*[., ]\d{3})([.,])\d{3}")


class AmountReader:
    """`given` overrules the cells. `usual` only settles what they leave open.

    `unit` comes with the words in which the file names it.
    """

    def __init__(
        self,
        cells: Iterable[Cell],
        currency: str,
        decimals: int,
        given: DecimalMark | None = None,
        usual: DecimalMark | None = None,
        unit: tuple[Unit, str] = ("ones", ""),
    ) -> None:
        self.currency, self._own_decimals, self._unit = currency, decimals, unit
        # How many a figure may have. One that counts thousands of đồng may have three.
        self._decimals = decimals + _ZEROS[unit[0]]
        self._scale = 10**self._decimals if self._decimals >= 0 else Decimal(10) ** self._decimals
        # Nobody writes a rupiah's sen with three digits.
        self._is_whole = self._decimals <= 0 or (currency == "IDR" and unit[0] == "ones")
        self._symbol = re.compile(rf"{currency}|{_SIGNS.get(currency, _DOLLARS)}", re.IGNORECASE)
        symbol = rf"(?:(?:{self._symbol.pattern}) ?)?"
        self._shape = re.compile(
            rf"(?i)'?([(+-]?|CR|DR|DB) ?{symbol}([(+-]?) ?([.,]?\d(?:[\d.,' ]*\d)?(?:E[+-]?\d\d?)?)"
            rf"(?:[.,]--?)? ?{symbol}(\)|[+-]|\(?(?:CR|DR|DB|C|D)[.)]?|) ?{symbol}"
        )
        texts = {cell for cell in cells if isinstance(cell, str)}
        # `200 K` counts thousands, but nobody writes thousands as `500.000,00 K`. That is Kredit.
        self._has_kredit = currency in ("IDR", "MYR") and any(
            text.endswith("K") and _IN_FULL_WITH_K.search(text) for text in texts
        )
        self._parts = {text: self._split(text) for text in texts}
        self._amounts: dict[Cell, int | None] = dict.fromkeys(_NOTHING)
        self._is_given = given is not None
        self._mark: str | None = None
        # Whether the decimal mark may have three digits after it.
        self._takes_three = (decimals >= 3 and unit[0] == "ones") or self._is_given
        if given:
            self._mark = _MARKS[given]
        else:
            self._settle([parts[1] for parts in self._parts.values() if parts], usual)

    @property
    def mark(self) -> DecimalMark | None:
        return None if self._mark is None else "point" if self._mark == "." else "comma"

    def read(self, cell: Cell) -> int | None:
        """In the currency's smallest unit, or None for an empty cell."""
        if cell not in self._amounts:
            self._amounts[cell] = self._in_smallest_units(self._number(cell), cell)
        return self._amounts[cell]

    def is_figure(self, cell: Cell) -> bool:
        """Whether it looks like an amount, even one that `read` would refuse."""
        if isinstance(cell, str):
            return bool(self._parts[cell] if cell in self._parts else self._split(cell))
        return isinstance(cell, float)

    def read_alone(self, cell: Cell) -> int:
        """For a figure outside the columns, which may be written in a style of its own."""
        mark = self.mark
        given = mark if self._is_given else None
        reader = AmountReader([cell], self.currency, self._own_decimals, given, mark, self._unit)
        return reader.read(cell) or 0

    def is_negative(self, cell: Cell) -> bool:
        if isinstance(cell, str):
            return bool((parts := self._parts.get(cell)) and parts[0] < 0)
        return isinstance(cell, float) and cell < 0

    def has_sign(self, cell: Cell) -> bool:
        """Whether its text says which way it goes, as `+5` and `5 CR` do."""
        parts = self._parts.get(cell) if isinstance(cell, str) else None
        return bool(parts and parts[0])

    def written(self, amount: int) -> str:
        """For a message. It counts the currency itself, whatever the file's unit."""
        return f"{Decimal(amount).scaleb(-self._own_decimals):,f}"

    def is_currency(self, cell: Cell) -> bool:
        return bool(self._symbol.fullmatch(text_of(cell).strip(".")))

    def _split(self, text: str) -> tuple[int, str] | None:
        """Its sign, which is 0 if none is written, and its digits."""
        if _BARE.fullmatch(text):
            return 0, text
        plain = unicodedata.normalize("NFKC", text[: _LONGEST + 1])
        plain = plain.replace("−", "-").replace("–", "-").replace("’", "'")
        plain = _KREDIT.sub("CR", plain) if self._has_kredit else plain
        if len(plain) > _LONGEST or not (found := self._shape.fullmatch(plain)):
            return None
        last = found[4] if found[4] == ")" else found[4].strip("().")
        sign = _SIGN_OF.get((found[1] + found[2] + last).upper())
        return None if sign is None else (sign, found[3].upper())

    def _settle(self, figures: list[str], usual: DecimalMark | None) -> None:
        votes: Counter[str] = Counter()
        doubtful = set()
        # A million figures have only a few shapes.
        shapes = Counter(each[0] + each[1:].translate(_ANY_DIGIT_TO_ZERO) for each in figures)
        for digits, count in shapes.items():
            if two_ways := _TWO_WAYS.fullmatch(digits):
                doubtful.add(two_ways[1])
            elif len(fits := [m for m, form in _WRITTEN.items() if form.fullmatch(digits)]) == 1:
                votes[fits[0]] += count
                three = _THREE_DECIMALS.fullmatch(digits)
                self._takes_three |= three is not None and three[1] == fits[0]
        if votes:
            self._mark = max(sorted(votes), key=votes.__getitem__)
        elif len(doubtful) == 1 and self._is_whole:
            self._mark = _OTHER[doubtful.pop()]
        elif usual:
            self._mark, self._takes_three = _MARKS[usual], True
        elif self.currency == "MYR" and self._unit[0] == "ones":
            self._mark = "."

    def _number(self, cell: Cell) -> Decimal | int:
        if isinstance(cell, float) and math.isfinite(cell):
            # An English spreadsheet leaves 1.250.000 as text, but turns 50.000 into fifty.
            if self._mark == "," and self._is_whole and not self._is_given and 0 < abs(cell) < 1e3:
                raise BadCell("unclear_amount", value=f"{cell:.3f}")
            return Decimal(repr(cell))
        if not isinstance(cell, str) or not (parts := self._parts.get(cell) or self._split(cell)):
            raise self._bad("not_an_amount", cell)
        sign, digits = parts[0] or 1, parts[1]
        two_ways = _TWO_WAYS.fullmatch(digits)
        if two_ways and (not self._mark or (two_ways[1] == self._mark and not self._takes_three)):
            if self._unit[0] != "ones":
                raise BadCell("unclear_in_unit", value=cell, unit=self._unit[1])
            raise self._bad("unclear_amount", cell)
        mark = self._mark or "."
        if not (found := _WRITTEN[mark].fullmatch(digits)):
            is_number = _WRITTEN[_OTHER[mark]].fullmatch(digits)
            raise self._bad("other_mark" if is_number else "not_an_amount", cell)
        whole = found[1].translate(_NO_GROUPS)
        if found.lastindex == 1:
            return sign * int(whole)
        return sign * Decimal(f"0{whole}.{found[2] or 0}{found[3] or ''}")

    def _in_smallest_units(self, number: Decimal | int, cell: Cell) -> int:
        scaled = number * self._scale
        amount = round(scaled)
        if abs(amount) > MAX_AMOUNT:
            raise self._bad("amount_too_large", cell)
        if amount != scaled and not -_NOISE <= scaled - amount <= _NOISE:
            raise self._bad("too_precise", cell)
        return amount

    def _bad(self, cause: str, cell: Cell) -> BadCell:
        return BadCell(cause, value=text_of(cell), currency=self.currency)
