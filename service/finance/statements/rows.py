"""Telling a statement's rows apart: payments, balances and totals, and text."""

import re
from datetime import date
from typing import NamedTuple

from service.finance.reading.amounts import AmountReader
from service.finance.reading.cells import Cell, has_digit, is_prose, letter, phrase_of, text_of
from service.finance.reading.dates import DateReader
from service.finance.reading.labels import says_page
from service.finance.reading.table import BadRow, Table
from service.finance.remarks import BadCell, Remark, remark
from service.finance.statements import words
from service.finance.statements.columns import Columns
from service.finance.statements.lines import CELL_END, Aside, Line
from service.finance.statements.payment_rows import PaymentReader
from service.finance.statements.row_labels import RowLabels
from service.finance.statements.stated import StatedFigures
from service.finance.statements.strays import Strays

# In any style and currency, such as `200k` or `USD 20.00`.
_LIKE_AMOUNT = re.compile(r"\W*[^\W\d]{0,3}\W*\d[\d., ]*[^\W\d]{0,5}\W*")
_MOST_ROWS_OF_A_MEMO = 8


class _Lead(NamedTuple):
    """A row with a date and no amount. The rows after it may have the amount."""

    row: int
    day: date
    text: str


class Rows:
    """Reads them all, and leaves what is wrong with them in `table.problems`."""

    def __init__(
        self,
        table: Table,
        columns: Columns,
        amounts: AmountReader,
        dates: DateReader,
        payments: PaymentReader,
    ) -> None:
        self._table, self._columns, self._amounts = table, columns, amounts
        self._dates, self._payments = dates, payments
        self._money = table.money_columns
        self._date, self._time, self._zone, self._reference, self._memo, self._balance = map(
            table.place, ("date", "time", "zone", "reference", "memo", "balance")
        )
        self.lines: list[Line] = []
        self.aside: list[Aside] = []
        # Rows that show a balance, and move no money.
        self.balances: list[Line] = []
        self.stated = StatedFigures(table, amounts)
        self.strays = Strays(table, amounts)
        self._labels = RowLabels(table, columns)
        self._lead: _Lead | None = None
        self._day: date | None = None
        # The payment that the next row of text may belong to.
        self._open: Line | None = None
        self._last = next((n for n, r in reversed(table.rows.items()) if self._has_figure(r)), 0)
        self._has_ended = False
        for rows, read in ((table.titles, self._read_title), (table.rows, self._read)):
            for number, row in rows.items():
                try:
                    read(number, row)
                except BadRow as bad:
                    table.problems.add(bad.remark)
        self._end_lead()
        if all(line.balance is None for line in self.lines):
            self.strays.check_lone_balances(self.balances, self.stated.found)

    def _has_figure(self, row: list[Cell]) -> bool:
        return any(self._amounts.is_figure(row[at]) for at in self._money if at < len(row))

    def _read_title(self, number: int, row: list[Cell]) -> None:
        if number in self.stated.rows_below:
            return
        below = self._table.titles.get(number + 1, [])
        is_stated = self.stated.take_labelled(number, row, below)
        self.stated.take_unknown(number, row, below)
        if self._has_figure(row):
            self._pass_over(number, "summary" if is_stated else "above_heading")

    def _read(self, number: int, row: list[Cell]) -> None:
        if number in self.stated.rows_below:
            return self._pass_over(number, "summary")
        day, rest, bad_date = None, "", None
        if row[self._date] != "":
            try:
                day, rest = self._dates.read(row[self._date], row[self._time], row[self._zone])
            except BadCell as bad:
                bad_date = BadRow(self._table.heading.at(bad.remark, number, "date"))
        has_figure = self._has_figure(row)
        if label := self._labels.of(row, day, rest, has_figure=has_figure):
            self._end_lead()
            self._open, self._has_ended = None, True
            if not self._payments.is_foreign(row):
                self.stated.take_row(number, label)
            return self._pass_over(number, "summary")
        if not (
            has_figure or self._payments.is_unpaid(row) or self._has_bad_amount(number, row, day)
        ):
            return self._take_text(number, row, day, rest)
        if bad_date:
            raise bad_date
        return self._take_payment(number, row, day, rest)

    def _has_bad_amount(self, number: int, row: list[Cell], day: date | None) -> bool:
        """Whether the text where its amount would be is one that went wrong, and not a footer."""
        texts = [text_of(row[at]) for at in self._money if row[at] != ""]
        if not texts or self._is_page(row):
            return False
        is_among_payments = number < self._last and row[self._memo] != "" and bool(self.lines)
        if day or is_among_payments or _is_like_reference(row[self._reference]):
            return True
        return any(t.startswith("#") or (has_digit(t) and not is_prose(t)) for t in texts)

    def _is_page(self, row: list[Cell]) -> bool:
        reference = row[self._reference]
        return any(map(says_page, row)) and (says_page(reference) or not has_digit(reference))

    def _take_text(self, number: int, row: list[Cell], day: date | None, rest: str) -> None:
        """A long memo may go on in rows of its own, before the amount or after it."""
        table = self._table
        # Words where the date would be begin a footer, whose figures may count anything.
        if row[self._date] == "" or has_digit(row[self._date]):
            self._check_unread(number, row)
        goes_on = (self._open or self._lead) and row[self._date] == "" and number - 1 in table.rows
        if not (day or goes_on or self._is_page(row)):
            self.strays.check_text(number, row)
            self.stated.take_unknown(number, row, [])
        is_dated = day is not None and _is_like_reference(row[self._reference] or row[self._memo])
        if self._is_page(row) or (self._has_ended and number > self._last and not is_dated):
            self._open = None
            return self._pass_over(number, "no_amount")
        if any(has_digit(row[table.place(role)]) for role in ("fee", "refund")):
            return self._take_payment(number, row, day, rest)
        if self._amounts.is_figure(row[self._balance]):
            balance = table.read(number, "balance", self._amounts.read)
            self.balances.append(Line(number, day, balance=balance))
        cells = [rest, *(text_of(row[at]) for at in self._columns.texts)]
        text = CELL_END.join(filter(None, cells))
        if day:
            self._end_lead()
            self._lead, self._day, self._open = _Lead(number, day, text), day, None
        elif self._date < 0 and _is_like_reference(row[self._reference] or row[self._memo]):
            raise BadRow(self._missing(number))
        elif self._lead and number <= self._lead.row + _MOST_ROWS_OF_A_MEMO:
            self._lead = self._lead._replace(text=f"{self._lead.text}\n{text}")
        elif (line := self._open) and number <= line.row + _MOST_ROWS_OF_A_MEMO:
            if row[self._date] == "" and number - 1 in table.rows:
                line.memo = f"{line.memo} {text_of(row[self._memo])}".strip()
                line.text = CELL_END.join((line.text, line.memo, text))
            else:
                self._open = None
        return self._pass_over(number, "no_amount")

    def _take_payment(self, number: int, row: list[Cell], day: date | None, rest: str) -> None:
        if day:
            self._end_lead()
            self._day = None
        lead, self._lead, self._has_ended = self._lead, None, False
        found = self._payments.read(number, day or self._day, rest)
        line = self._open = found if isinstance(found, Line) else found.line
        if line and lead:
            line.text = f"{line.text}{CELL_END}{lead.text}\n{line.memo}"
            line.memo = f"{lead.text.replace(CELL_END, ' ')} {line.memo}".strip()
        if isinstance(found, Aside):
            self.aside.append(found)
        elif found.amount or found.refund:
            self.lines.append(found)
        else:
            self._check_unread(number, row)
            if not (found.fee or self._has_figure(row) or found.balance is not None):
                raise BadRow(self._missing(number))
            found.amount, found.fee = -found.fee, 0
            why = remark("provider_fee" if found.amount else "no_amount")
            self.aside.append(Aside(why.at(number), found))
            self.balances.append(found)

    def _end_lead(self) -> None:
        """A date alone heads the rows of its day. With more, it has lost its amount."""
        lead, self._lead = self._lead, None
        if lead and lead.text.strip():
            has_balance = self._table.rows[lead.row][self._balance] != ""
            if not (has_balance and words.BALANCE.search(phrase_of(lead.text))):
                self._table.problems.add(self._missing(lead.row))

    def _missing(self, number: int) -> Remark:
        return remark("amount_missing").at(number, f"{letter(self._money[0])}{number}")

    def _check_unread(self, number: int, row: list[Cell]) -> None:
        for column in self._columns.unread:
            cell = row[column]
            is_amount = self._amounts.is_figure(cell) or (
                _LIKE_AMOUNT.fullmatch(text_of(cell)[:60])
                and self._columns.is_idle(column)
                and not says_page(cell)
            )
            if is_amount and text_of(cell).strip("0.,") and not self._columns.is_id(cell, column):
                name = letter(column)
                options = {
                    "option": f"--debit-column {name}",
                    "option_in": f"--credit-column {name}",
                }
                found = remark("unread_amount", value=text_of(cell), **options)
                raise BadRow(found.at(number, f"{name}{number}"))

    def _pass_over(self, number: int, cause: str) -> None:
        self.aside.append(Aside(remark(cause).at(number)))


def _is_like_reference(cell: Cell) -> bool:
    return has_digit(cell) and not is_prose(cell)
