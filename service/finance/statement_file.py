"""Reading the statement of a bank, an e-wallet or a payment service."""

import re
from collections.abc import Collection
from datetime import UTC, date, timedelta, timezone, tzinfo
from itertools import chain
from zoneinfo import ZoneInfo

from msgspec import Struct

from service.finance import statement_words as words
from service.finance.reading.amounts import AmountReader
from service.finance.reading.cells import (
    Cell,
    id_of,
    phrase_of,
    says_balance,
    says_page,
    says_total,
    text_of,
)
from service.finance.reading.dates import DateReader
from service.finance.reading.options import StatementOptions
from service.finance.reading.table import BadRow, read_table
from service.finance.remarks import BadCell, Remark, remark


class Line(Struct, gc=False):
    """A row that moved money. `amount` is below zero for money out, and is net of `refund`."""

    row: int
    day: date | None
    reference: str
    memo: str
    amount: int
    refund: int = 0
    # What the row's spare columns of references and memos hold.
    more: str = ""


class StatementFile:
    """`usual` holds the options that the provider's last statement was read with."""

    def __init__(
        self,
        data: bytes,
        currency: str,
        decimals: int,
        zone: tzinfo,
        options: StatementOptions,
        usual: StatementOptions,
        near: date | None = None,
    ) -> None:
        self._table = table = read_table(data, words.VOCABULARY, options, usual.columns)
        heading = table.heading
        twins = {role: at for role, at in heading.twins.items() if role in (*words.MONEY, "date")}
        heading._replace(twins=twins).check_twins()
        self.lines: list[Line] = []
        self.passed_over: list[tuple[Remark, Line | None]] = []
        self.columns = heading.by_role()
        # With nothing to tell a fee's line by, but that it is a debit under the same reference.
        self.has_bare_fees = "direction" in table.cells and "kind" not in table.cells

        self._money = _money_roles(table.cells, options.columns or usual.columns)
        figures = chain.from_iterable(map(table.column, [*self._money, "refund"]))
        self._amounts = AmountReader(
            figures, currency, decimals, options.decimal_mark, usual.decimal_mark
        )
        self._dates = DateReader(
            table.column("date"),
            currency,
            given=options.date_order,
            usual=usual.date_order,
            file_zone=self._zone(options.zone or usual.zone) or zone,
            ledger_zone=zone,
            near=near,
        )
        self._paid = phrase_of(options.paid_status or usual.paid_status or "")
        self._kinds = table.columns("kind")
        self._spares = table.columns("reference")[1:] + table.columns("memo")[1:]
        self._cells = {role: table.column(role) for role in words.VOCABULARY.headings}
        self._last = max(table.last_where(role, bool) for role in ("date", "reference"))
        self._debits: list[Line] = []
        for index in range(len(table.numbers)):
            try:
                self._read(index)
            except BadRow as bad:
                table.problems.add(bad.remark)
        table.check()
        # Some banks sign their debits. Elsewhere, a debit below zero is one that was taken back.
        if all(line.amount > 0 for line in self._debits):
            for line in self._debits:
                line.amount = -line.amount
        del self._table, self._cells, self._amounts, self._kinds, self._spares

    def _zone(self, given: str | None) -> tzinfo | None:
        if given:
            return ZoneInfo(given)
        headings = {role: phrase_of(label) for role, label in self.columns.items()}
        when = self.columns.get("date", "")
        if offset := re.search(r"(?i)(?:UTC|GMT) ?([+-])(1[0-4]|0?\d)", when):
            return timezone(timedelta(hours=int(offset[1] + offset[2])))
        is_stripe = headings.get("date") == "created" and headings.get("amount") == "gross"
        return UTC if is_stripe or "utc" in phrase_of(when).split() else None

    def _read(self, index: int) -> None:
        table, cells, row = self._table, self._cells, self._table.numbers[index]
        money = [cells[role][index] for role in self._money]
        has_figure = any(map(self._amounts.is_figure, money))
        if table.is_title(index):
            if has_figure:
                self._pass_over(row, "above_heading")
            return
        if reason := self._why_no_money_moved(index):
            self.passed_over.append((reason.at(row), self._sketch(index)))
            return
        day, rest, bad_date = None, "", None
        if cells["date"][index] != "":
            try:
                day, rest = table.read(index, "date", self._dates.read)
            except BadRow as bad:
                bad_date = bad
        if self._is_summary(index, day):
            self._pass_over(row, "summary")
        elif not has_figure and self._is_text(index, day, rest, money):
            self._take_text(index, day)
        elif bad_date:
            raise bad_date
        else:
            self._take_money(index, day, rest)

    def _why_no_money_moved(self, index: int) -> Remark | None:
        cells = self._cells
        if (currency := cells["currency"][index]) and not self._amounts.is_currency(currency):
            return remark("other_currency", value=currency)
        if cells["status"][index] and (status := phrase_of(cells["status"][index])):
            is_refunded = words.REFUNDED.fullmatch(status) and "refund" in self._table.cells
            if not (status == self._paid or words.PAID.fullmatch(status) or is_refunded):
                return remark("not_paid", value=cells["status"][index])
        if self._kinds and any(
            words.FEE.fullmatch(phrase_of(kinds[index])) for kinds in self._kinds
        ):
            return remark("provider_fee")
        return None

    def _is_summary(self, index: int, day: date | None) -> bool:
        cells, label = self._cells, self._table.labels[index]
        reference, memo = cells["reference"][index], cells["memo"][index]
        if day is not None:
            is_likely = not reference and bool(words.SUMMARY_WORD.search(str(memo)))
            return is_likely and (says_balance(memo) or phrase_of(memo) in words.TOTALS)
        # A row that has a reference is a payment, whatever its memo says.
        is_payment = any(map(str.isdigit, text_of(reference).partition("(")[0]))
        texts = {cells["date"][index], label, reference, memo}
        if any(map(_sums_up, texts - {reference, memo} if is_payment else texts)):
            return True
        return not (cells["date"][index] or reference or memo) and index > self._last

    def _is_text(self, index: int, day: date | None, rest: str, money: list[Cell]) -> bool:
        """Whether a row with no amount is a footer or the like, and not a payment that lost it."""
        reference = self._cells["reference"][index] or rest
        if "date" not in self._table.cells:
            return not reference or (says_page(reference) and not any(money))
        if day is None:
            return not any(c.isdigit() for cell in money if not says_page(cell) for c in str(cell))
        return not reference and not any(money)

    def _take_text(self, index: int, day: date | None) -> None:
        """A long memo may go on in rows of its own."""
        table, memo = self._table, self._cells["memo"][index]
        last = self.lines[-1] if self.lines else None
        is_only_memo = memo and not day and table.labels[index] == memo and not says_page(memo)
        if last and is_only_memo and table.numbers[index] - last.row <= 3:
            last.more += f"\n{text_of(memo)}"
        self._pass_over(table.numbers[index], "no_amount")

    def _take_money(self, index: int, day: date | None, rest: str) -> None:
        table, cells, row = self._table, self._cells, self._table.numbers[index]
        amounts = {role: table.read(index, role, self._amounts.read) for role in self._money}
        if "amount" in amounts:
            amount = amounts["amount"] or 0
            if amount > 0:
                amount *= self._sign(index) or 1
        else:
            amount = (amounts.get("credit") or 0) - (amounts.get("debit") or 0)
        if not amount:
            if all(cells[role][index] == "" for role in self._money):
                raise BadRow(table.locate(remark("amount_missing"), index, self._money[0]))
            self._pass_over(row, "no_amount")
            return
        if (
            self.has_bare_fees
            and amount < 0
            and words.FEE.fullmatch(phrase_of(cells["memo"][index]))
        ):
            self.passed_over.append((remark("provider_fee").at(row), self._sketch(index)))
            return
        refund = 0
        if amount > 0 and cells["refund"][index]:
            written = table.read(index, "refund", self._amounts.read)
            refund = abs(written or 0)
        reference = table.read(index, "reference", id_of) if cells["reference"][index] else ""
        more = [text_of(column[index]) for column in self._spares]
        # A reference that shares its cell, with the date or with a branch's code, is a word of it.
        if rest or "\\" in reference:
            more += (rest, reference)
        memo = text_of(cells["memo"][index])
        line = Line(row, day, reference or rest, memo, amount - refund, refund, "\n".join(more))
        self.lines.append(line)
        if amounts.get("debit") and not amounts.get("credit"):
            self._debits.append(line)

    def _sign(self, index: int) -> int | None:
        if "direction" in self._table.cells:
            return self._table.read(index, "direction", _direction)
        if self._amounts.has_signs:
            return None
        return next(
            filter(None, (words.SIGN_OF.get(phrase_of(k[index])) for k in self._kinds)), None
        )

    def _sketch(self, index: int) -> Line:
        """As much of a row that is passed over as can be read."""
        reference, memo = (text_of(self._cells[role][index]) for role in ("reference", "memo"))
        return Line(self._table.numbers[index], None, reference, memo, 0)

    def _pass_over(self, row: int, cause: str) -> None:
        self.passed_over.append((remark(cause).at(row), None))


def _money_roles(found: Collection[str], named: Collection[str]) -> list[str]:
    """A file may have an amount as well as a debit or a credit."""
    sides = [role for role in ("credit", "debit") if role in found]
    prefers_sides = len(sides) == 2 or any(role in named for role in sides)
    if "amount" in found and ("amount" in named or not prefers_sides):
        return ["amount"]
    return sides


def _sums_up(cell: Cell) -> bool:
    return says_total(cell) or says_balance(cell)


def _direction(cell: Cell) -> int:
    if sign := words.SIGN_OF.get(phrase_of(cell)) or {"+": 1, "-": -1}.get(text_of(cell)):
        return sign
    raise BadCell("not_a_direction", value=text_of(cell))
