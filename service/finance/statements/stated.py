"""The balances and totals that a statement gives, in its titles and among its rows."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import takewhile

from service.finance.reading.amounts import AmountReader
from service.finance.reading.cells import Cell, has_digit, letter, phrase_of, text_of
from service.finance.reading.dates import is_date
from service.finance.reading.labels import Label, begins_as_total, is_total_of_amounts, label_of
from service.finance.reading.table import BadRow, Table
from service.finance.remarks import BadCell
from service.finance.statements.lines import Stated, Unknown
from service.finance.statements.words import BALANCE, NAMES_ID, NO_BALANCE

_TOTAL_OF: dict[str, Label] = {"credit": "in", "debit": "out"}
_COLON = re.compile(r"(?<!\d):|:(?!\d\d\b(?![.,]))")  # not that of a time
_MONEY_AT_END = re.compile(r" ([-+]?\d{1,3}(([.,]\d{3})+([.,]\d\d)?|[.,]\d\d)( ?[^\W\d]{1,4})?)$")
_MISTYPED = re.compile(r"[-+]?\d\w*[.,][\w.,]+|#[A-Z/0]+[!?]?")
_LIKE_MONEY = re.compile(r"\d[.,]\d|000$")

# A row's number, a column, and what stands there.
Found = tuple[int, int, Cell]


class StatedFigures:
    def __init__(self, table: Table, amounts: AmountReader) -> None:
        self._table, self._amounts = table, amounts
        self.found: list[Stated] = []
        self.unknown: list[Unknown] = []
        # The rows whose figures have their labels in the row above.
        self.rows_below: set[int] = set()

    def take_row(self, number: int, label: Label) -> None:
        """From a labelled row below the headings."""
        table, row = self._table, self._table.rows[number]
        places = {role: table.place(role) for role in (*table.vocabulary.money, "balance")}
        for role, column in places.items():
            text = text_of(row[column])
            if text.startswith("#") or (text[:1].isdigit() and not (is_date(text) or " " in text)):
                table.read(number, role, self._amounts.read_alone)
        has_columns = any(self._amounts.is_figure(row[column]) for column in places.values())
        # The total of one side may stand in any column, with a count of its rows beside it.
        is_apart = label in ("in", "out") or len(set(map(label_of, row)) - {None}) > 1
        below = table.rows.get(number + 1, [])
        if (has_columns and not is_apart) or not self.take_labelled(number, row, below):
            self._take_columns(number, label)

    def _take_columns(self, number: int, label: Label) -> None:
        """From a row with one label, whose figures are where the payments have theirs."""
        table, row = self._table, self._table.rows[number]
        is_balance = label in ("opening", "closing")
        own = table.place("balance")
        if is_balance and self._amounts.is_figure(row[own]):
            self._add(label, [(number, own, row[own])])
        for role in table.vocabulary.money:
            cell = row[column := table.place(role)]
            if not self._amounts.is_figure(cell) or label == "note":
                continue
            is_nil = not table.read(number, role, self._amounts.read)
            if is_balance and row[own] == "":
                if not is_nil or role == "amount":
                    self._add(label, [(number, column, cell)])
            elif not (is_nil and label != "total") and not (is_balance and cell == row[own]):
                side = label if label in ("in", "out") else _TOTAL_OF.get(role, "total")
                self._add(side, [(number, column, cell)])
                self.found[-1].is_signed = side == "total" and self._has_signs

    @cached_property
    def _has_signs(self) -> bool:
        return any(map(self._amounts.is_negative, self._table.column(self._table.place("amount"))))

    def take_labelled(self, number: int, row: list[Cell], below: list[Cell]) -> bool:
        """Each figure that follows a label: in its cell, beside it, or under it."""
        count = len(self.found)
        for column, cell in enumerate(row):
            words, rest = _label_and_figure(text_of(cell))
            label = label_of(words)
            if label in (None, "note") or (label == "total" and not is_total_of_amounts(words)):
                continue
            figures = [(number, column, rest), *self._beside(number, row, column)]
            figures = [each for each in figures if self._amounts.is_figure(each[2])]
            if not figures and label in ("opening", "closing"):
                # One that is mistyped must stop the run, where it would switch the check off.
                after = [(number, column, rest), *((number, *each) for each in enumerate(row))]
                figures = [each for each in after if _MISTYPED.fullmatch(text_of(each[2]))]
                figures = [each for each in figures if not is_date(each[2])]
            if not figures and self._is_under(below, column):
                figures = [(number + 1, column, below[column])]
                self.rows_below.add(number + 1)
            if figures and label:
                self._add(label, figures)
        return len(self.found) > count

    def take_unknown(self, number: int, row: list[Cell], below: list[Cell]) -> None:
        """Each figure that could be a balance, after words that are no known label."""
        for column, cell in enumerate(row):
            words, rest = _label_and_figure(text_of(cell))
            phrase = phrase_of(words)
            if not self._is_words(words) or label_of(words) or begins_as_total(words):
                continue
            is_balance = bool(BALANCE.search(phrase))
            if NO_BALANCE.search(phrase) or (NAMES_ID.search(phrase) and not is_balance):
                continue
            figures = [(number, column, rest), *self._beside(number, row, column)]
            figures += (
                [(number + 1, column, below[column])] if self._is_under(below, column) else []
            )
            for at, place, figure in figures:
                if not is_date(text_of(figure)) and (
                    is_balance or _LIKE_MONEY.search(text_of(figure))
                ):
                    with suppress(BadCell):
                        amount, is_dated = (
                            self._amounts.read_alone(figure),
                            is_balance and has_digit(words),
                        )
                        if self._amounts.is_figure(figure):
                            self.unknown.append(
                                Unknown(at, f"{letter(place)}{at}", amount, is_dated)
                            )
                            break

    def _beside(self, number: int, row: list[Cell], column: int) -> Iterator[Found]:
        after = enumerate(row[column + 1 :], column + 1)
        for at, cell in takewhile(lambda each: not self._is_words(each[1]), after):
            yield number, at, cell.lstrip(":= ") if isinstance(cell, str) else cell

    def _is_under(self, below: list[Cell], column: int) -> bool:
        has_figure = column < len(below) and self._amounts.is_figure(below[column])
        return has_figure and not any(self._is_words(cell) or is_date(cell) for cell in below)

    def _is_words(self, cell: Cell) -> bool:
        text, amounts = text_of(cell).lstrip(":= "), self._amounts
        if not isinstance(cell, str) or amounts.is_figure(text) or amounts.is_currency(text):
            return False
        return any(map(str.isalpha, text))

    def _add(self, label: Label, figures: list[Found]) -> None:
        number, column, _ = figures[0]
        cell = f"{letter(column)}{number}"
        try:
            amounts = [self._amounts.read_alone(each) for _, _, each in figures]
        except BadCell as bad:
            raise BadRow(bad.remark.at(number, cell)) from None
        self.found.append(Stated(label, number, cell, amounts))


def _label_and_figure(text: str) -> tuple[str, str]:
    """
    >>> _label_and_figure("Balance at 23:59: 500"), _label_and_figure("Total 1,500")
    (('Balance at 23:59', '500'), ('Total', '1,500'))
    """
    if colon := _COLON.search(text):
        return text[: colon.start()], text[colon.end() :].strip()
    found = _MONEY_AT_END.search(text)
    return (text[: found.start()], found[1]) if found else (text, "")
