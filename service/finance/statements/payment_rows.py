"""Reading one row of a statement that has an amount."""

from contextlib import suppress
from datetime import date

from service.currencies import ISO_DECIMALS
from service.finance.reading.amounts import AmountReader
from service.finance.reading.cells import Cell, id_of, phrase_of, text_of
from service.finance.reading.options import StatementOptions, each_of
from service.finance.reading.table import Table
from service.finance.remarks import BadCell, remark
from service.finance.statements import words
from service.finance.statements.columns import Columns
from service.finance.statements.lines import CELL_END, Aside, Line


class PaymentReader:
    """`has_signs`: the column of amounts has some below zero, so the others are money in."""

    def __init__(
        self,
        table: Table,
        columns: Columns,
        amounts: AmountReader,
        options: StatementOptions,
        *,
        has_signs: bool,
    ) -> None:
        self._table, self._columns, self._amounts = table, columns, amounts
        self._roles, self._has_signs = table.heading.columns, has_signs
        self._statuses = _meanings(options.paid_status, options.unpaid_status)
        self._signs = _meanings(options.credit_word, options.debit_word)
        self._has_statuses = any(table.column(table.place("status")))

    def read(self, number: int, day: date | None, rest: str) -> Line | Aside:
        """`rest` is what follows the date in its cell."""
        table, roles, row = self._table, self._roles, self._table.rows[number]
        reference = table.read(number, "reference", id_of) if "reference" in roles else ""
        line = Line(number, day, reference or rest, text_of(row[table.place("memo")]))
        line.text = CELL_END.join([rest, *self._columns.texts_of(row)])
        if other := "currency" in roles and table.read(number, "currency", self._other_currency):
            cells = [row[at] for at in table.money_columns]
            amounts = AmountReader(cells, other, ISO_DECIMALS[other], usual=self._amounts.mark)
            self._take_amount(line, amounts)
            why = remark("other_currency", value=other, amount=amounts.written(line.amount))
            return Aside(why.at(number), foreign=(other, line.amount))
        self._take_amount(line, self._amounts)
        self._take_the_rest(line)
        if self._has_statuses and not table.read(number, "status", self._is_paid):
            return Aside(remark("not_paid", value=row[roles["status"]]).at(number), line)
        return line

    def is_unpaid(self, row: list[Cell]) -> bool:
        with suppress(BadCell):
            return self._has_statuses and not self._is_paid(row[self._roles["status"]])
        return False

    def is_foreign(self, row: list[Cell]) -> bool:
        code = text_of(row[self._table.place("currency")]).upper()
        return code in ISO_DECIMALS and code != self._amounts.currency

    def _take_amount(self, line: Line, amounts: AmountReader) -> None:
        read, number = self._table.read, line.row
        if "amount" not in self._roles:
            credit, debit = (read(number, role, amounts.read) or 0 for role in ("credit", "debit"))
            line.amount = credit - debit
            # Money both in and out is a payment and what was taken back from it.
            if credit and debit:
                line.amount, line.refund = credit - abs(debit), abs(debit)
            return
        line.amount = read(number, "amount", amounts.read) or 0
        if line.amount > 0:
            sign = self._sign(number)
            line.amount *= sign or 1
            line.is_assumed = not sign

    def _take_the_rest(self, line: Line) -> None:
        number, roles = line.row, self._roles
        if "balance" in roles:
            line.balance = self._table.read(number, "balance", self._amounts.read)
        if "fee" in roles:
            line.fee = abs(self._figure(number, "fee"))
        if "net" in roles and line.amount and (net := self._figure(number, "net")):
            is_signed = "amount" in roles and self._has_signs
            line.fee = line.amount - net if is_signed else abs(abs(line.amount) - abs(net))
        if "refund" in roles and line.amount >= 0:
            refund = abs(self._figure(number, "refund"))
            line.amount, line.refund = line.amount - refund, line.refund + refund
            line.is_assumed &= not refund
        if kinds := [self._table.rows[number][at] for at in self._columns.kinds]:
            line.kind, line.is_fee = text_of(kinds[0]), any(map(_is_type_of_fee, kinds))

    def _figure(self, number: int, role: str) -> int:
        return self._table.read(number, role, self._amounts.read) or 0

    def _sign(self, number: int) -> int | None:
        table, row = self._table, self._table.rows[number]
        if row[table.place("direction")] != "":
            return table.read(number, "direction", self._direction)
        if self._has_signs or self._amounts.has_sign(row[self._roles["amount"]]):
            return 1
        return next(filter(None, (self._sign_of(row[at]) for at in self._columns.kinds)), None)

    def _sign_of(self, cell: Cell) -> int | None:
        return self._signs.get(phrase_of(cell) or text_of(cell)) or words.sign_of(cell)

    def _direction(self, cell: Cell) -> int:
        if sign := self._sign_of(cell):
            return sign
        raise BadCell("not_a_direction", value=text_of(cell))

    def _is_paid(self, cell: Cell) -> bool:
        status = phrase_of(cell)
        if meaning := self._statuses.get(status or text_of(cell) or "-"):
            return meaning > 0
        is_refunded = "refund" in self._roles and words.REFUNDED.fullmatch(status)
        if words.PAID.fullmatch(status) or is_refunded:
            return True
        if words.UNPAID.fullmatch(status):
            return False
        raise BadCell("unknown_status", value=text_of(cell) or "-")

    def _other_currency(self, cell: Cell) -> str | None:
        if cell == "" or self._amounts.is_currency(cell):
            return None
        if (code := text_of(cell).upper()) in ISO_DECIMALS:
            return code
        raise BadCell("not_a_currency", value=text_of(cell))


def _meanings(up: str | None, down: str | None) -> dict[str, int]:
    return {
        phrase_of(word) or word: sign
        for sign, given in ((1, up), (-1, down))
        for word in each_of(given)
    }


def _is_type_of_fee(cell: Cell) -> bool:
    """`Stripe fee` is a type. `Phi rút tiền` may be a player's withdrawal."""
    phrase = phrase_of(cell)
    return bool(words.FEE.search(phrase)) and (" " not in phrase or not phrase.startswith("phi "))
