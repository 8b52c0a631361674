"""Figures that may be payments, in rows that have nothing where the amounts are."""

import re

from service.finance.reading.amounts import AmountReader
from service.finance.reading.cells import Cell, has_digit, letter, phrase_of, text_of
from service.finance.reading.dates import is_date
from service.finance.reading.table import BadRow, Table
from service.finance.remarks import remark
from service.finance.statements import words
from service.finance.statements.lines import Line, Stated

_NO_PAYMENT = re.compile(
    rf"{words.BALANCE.pattern}|^(hotline|tel|phone|fax|dien thoai|telepon|account (no|number))\b"
)


class Strays:
    def __init__(self, table: Table, amounts: AmountReader) -> None:
        self._table, self._amounts = table, amounts
        # What may be the headings of another table, and the last row of text under them.
        self._headings: list[Cell] = []
        self._last = 0

    def check_text(self, number: int, row: list[Cell]) -> None:
        """Another table is known by its shape: words over a figure, or a reference beside one."""
        headings = self._headings if number == self._last + 1 else []
        filled = [cell for cell in row if cell != ""]
        if any(text_of(cell).endswith(":") for cell in filled):
            return
        is_words = len(filled) > 1 and not any(map(has_digit, filled))
        self._headings, self._last = row if is_words else headings, number
        others = [text_of(cell) for cell in filled if not self._amounts.is_figure(cell)]
        if any(_NO_PAYMENT.search(phrase_of(text)) for text in others):
            return
        has_reference = any(has_digit(t) and " " not in t and not is_date(t) for t in others)
        for column, cell in enumerate(row):
            is_headed = others and headings and headings[column] != ""
            if (is_headed or has_reference) and self._is_amount(cell):
                found = remark("stray_amount", value=text_of(cell))
                raise BadRow(found.at(number, f"{letter(column)}{number}"))

    def check_lone_balances(self, balances: list[Line], stated: list[Stated]) -> None:
        """Where no payment shows a balance, a figure in that column may be an amount that slid."""
        table = self._table
        count = len(balances) + sum(each.label in ("opening", "closing") for each in stated)
        for line in balances:
            row = table.rows[line.row]
            text = " ".join(text_of(row[table.place(role)]) for role in ("reference", "memo"))
            is_named = any(words.BALANCE.search(phrase_of(cell)) for cell in row)
            if line.balance and not is_named and (count < 2 or has_digit(text)):
                found = remark("stray_amount", value=text_of(row[table.place("balance")]))
                table.problems.add(table.heading.at(found, line.row, "balance"))

    def _is_amount(self, cell: Cell) -> bool:
        """A count is shorter, and a telephone number starts with 0."""
        text = text_of(cell)
        return (
            self._amounts.is_figure(cell)
            and len(text) > 2
            and not (text[0] == "0" or is_date(cell))
        )
