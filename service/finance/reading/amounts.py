"""Amounts, whose decimal mark is settled from all of them together and from the currency."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

from domain.ledger.money import MAX_AMOUNT
from service.finance.reading.cells import Cell, text_of
from service.finance.reading.options import DecimalMark
from service.finance.remarks import BadCell

_SIGNS = {"VND": "VNĐ|đồng|dong|₫|đ|d", "MYR": "RM", "IDR": r"Rp\.?", "EUR": "€", "GBP": "£"}
_DOLLARS = r"(?:US|S)?\$"
_MARKS = {"point": ".", "comma": ","}
_OTHER = {".": ",", ",": "."}
_NOTHING = ("", "-", "--", "–", "—")
_LONGEST = 60
# What binary fractions leave behind, as in 0.1 + 0.2, in the currency's smallest unit.
_NOISE = Decimal("0.0001")

_BARE = re.compile(r"[0-9][0-9.,]{0,30}[0-9]")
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
    """`given` overrules the cells. `usual` only settles what they leave open."""

    def __init__(
        self,
        cells: Iterable[Cell],
        currency: str,
        decimals: int,
        given: DecimalMark | None = None,
        usual: DecimalMark | None = None,
    ) -> None:
        self._currency, self._decimals = currency, decimals
        self._scale: int = 10**decimals
        self._unit = re.compile(rf"{currency}|{_SIGNS.get(currency, _DOLLARS)}", re.IGNORECASE)
        unit = rf"(?:(?:{self._unit.pattern}) ?)?"
        self._shape = re.compile(
            rf"(?i)'?([(+-]?) ?{unit}([(+-]?) ?([.,]?\d(?:[\d.,' ]*\d)?(?:E[+-]?\d\d?)?) ?"
            rf"{unit}(\)|[+-]|CR|DR|) ?{unit}"
        )
        distinct = set(cells)
        self._parts = {cell: self._split(cell) for cell in distinct if isinstance(cell, str)}
        self.has_signs = any(parts and parts[0] < 0 for parts in self._parts.values()) or any(
            isinstance(cell, float) and cell < 0 for cell in distinct
        )
        self._amounts: dict[Cell, int | None] = dict.fromkeys(_NOTHING)
        self._is_given = given is not None
        self._mark: str | None = None
        # Whether the decimal mark may have three digits after it.
        self._takes_three = decimals >= 3 or self._is_given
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
        return isinstance(cell, float) or (isinstance(cell, str) and bool(self._parts.get(cell)))

    def is_currency(self, cell: Cell) -> bool:
        return bool(self._unit.fullmatch(text_of(cell).strip(".")))

    def _split(self, text: str) -> tuple[int, str] | None:
        """Its sign and its digits."""
        if _BARE.fullmatch(text):
            return 1, text
        plain = unicodedata.normalize("NFKC", text[: _LONGEST + 1])
        plain = plain.replace("−", "-").replace("–", "-").replace("’", "'")
        if len(plain) > _LONGEST or not (found := self._shape.fullmatch(plain)):
            return None
        signs = (found[1] + found[2] + found[4]).upper()
        if signs in ("", "+", "CR"):
            return 1, found[3].upper()
        return (-1, found[3].upper()) if signs in ("-", "()", "DR") else None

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
        elif len(doubtful) == 1 and self._decimals == 0:
            self._mark = _OTHER[doubtful.pop()]
        elif usual:
            self._mark, self._takes_three = _MARKS[usual], True
        elif self._currency == "MYR":
            self._mark = "."

    def _number(self, cell: Cell) -> Decimal | int:
        if isinstance(cell, float) and math.isfinite(cell):
            # An English spreadsheet leaves 1.250.000 as text, but turns 50.000 into fifty.
            if self._mark == "," and not (self._is_given or self._decimals) and 0 < abs(cell) < 1e3:
                raise BadCell("unclear_amount", value=f"{cell:.3f}")
            return Decimal(repr(cell))
        if not isinstance(cell, str) or not (parts := self._parts.get(cell) or self._split(cell)):
            raise self._bad("not_an_amount", cell)
        sign, digits = parts
        two_ways = _TWO_WAYS.fullmatch(digits)
        if two_ways and (not self._mark or (two_ways[1] == self._mark and not self._takes_three)):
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
        return BadCell(cause, value=text_of(cell), currency=self._currency)
