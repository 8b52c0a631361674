"""Reading the statement of a bank, an e-wallet or a payment service."""

from collections.abc import Callable, Iterable
from datetime import UTC, date, tzinfo
from itertools import chain
from operator import attrgetter
from zoneinfo import ZoneInfo

from domain.text import fold
from service.finance.reading.amounts import AmountReader
from service.finance.reading.cells import letter, phrase_of
from service.finance.reading.dates import DateReader, zone_in
from service.finance.reading.finding import read_table
from service.finance.reading.options import StatementOptions
from service.finance.reading.shown import Reading
from service.finance.reading.units import unit_of
from service.finance.remarks import BadCell, remark
from service.finance.statements import arithmetic, words
from service.finance.statements.arithmetic import Difference
from service.finance.statements.columns import Columns
from service.finance.statements.layouts import in_force, remembered_in
from service.finance.statements.lines import Line, Stated
from service.finance.statements.payment_rows import PaymentReader
from service.finance.statements.rows import Rows
from service.finance.statements.unknown_balances import broken_columns, unreached

_FIGURES = ("amount", "debit", "credit", "refund", "balance", "fee", "net")


class StatementFile:
    """Raises `BadFile` unless every row is accounted for, and the file's own figures agree.

    `memory` gives the options that were used for the provider's last file with these headings.
    """

    def __init__(
        self,
        data: bytes,
        currency: str,
        decimals: int,
        zone: tzinfo,
        given: StatementOptions,
        memory: Callable[[list[str]], StatementOptions | None] = lambda labels: None,
        near: date | None = None,
    ) -> None:
        self.table = table = read_table(data, words.VOCABULARY, given, memory)
        usual = memory(table.heading.labels) or StatementOptions()
        self.options = options = in_force(given, usual, table.heading)
        columns = Columns(table, set(given.columns or options.columns))
        unit = unit_of(table, currency, given.unit, usual.unit)
        cells = chain.from_iterable(table.column(table.place(role)) for role in _FIGURES)
        self._amounts = amounts = AmountReader(
            cells, currency, decimals, given.decimal_mark, usual.decimal_mark, unit
        )
        file_zone = ZoneInfo(options.zone) if options.zone else self._zone_shown()
        dates = DateReader(
            table.column(table.place("date")),
            currency,
            given=given.date_order,
            usual=usual.date_order,
            file_zone=file_zone,
            ledger_zone=zone,
            near=near,
        )
        has_signs = any(map(amounts.is_negative, table.column(table.place("amount"))))
        payments = PaymentReader(table, columns, amounts, options, has_signs=has_signs)
        rows = Rows(table, columns, amounts, dates, payments)
        table.check()
        self.lines, self.aside = rows.lines, rows.aside
        if not self.lines and (other := next((e.foreign for e in self.aside if e.foreign), None)):
            raise table.refusal(remark("file_currency", value=other[0], currency=currency))
        self._settle_sides(given)
        balances, totals = self._check_figures(rows, given.opening_balance)
        self.ask_direction(x for x in self.lines if x.is_assumed and self._may_go_out(x))
        self.reading = Reading(
            sheet=table.sheet,
            letters=table.letters(),
            unit=unit[0],
            decimal_mark=amounts.mark,
            date_order=dates.order_used,
            zone=str(file_zone or zone),
            balances_checked=balances,
            totals_checked=totals,
            remembered=remembered_in(options, given),
        )
        table.keep_only_sample()
        del self._amounts

    def ask_direction(self, lines: Iterable[Line], *, is_oldest: bool = True) -> None:
        """Stops the run at these lines, if there are any, with the option that would settle each.

        A line with a balance is in doubt only if it is the oldest, or the balances fit two ways.
        """
        table = self.table
        name = letter(table.money_columns[0])
        options = {"option": f"--debit-column {name}", "option_in": f"--credit-column {name}"}
        for line in lines:
            found = remark("no_direction", **options)
            if line.balance is not None and is_oldest:
                found = remark("no_first_direction")
            elif line.kind and "amount" in table.heading.columns:
                found = remark("not_a_direction", value=line.kind)
            table.problems.add(found.at(line.row, f"{name}{line.row}"))
        table.check()

    def _zone_shown(self) -> tzinfo | None:
        headings = self.table.heading.by_role()
        is_stripe = [phrase_of(headings.get(r, "")) for r in ("date", "amount")] == [
            "created",
            "gross",
        ]
        return UTC if is_stripe else zone_in(f"{headings.get('date')} {headings.get('time')}")

    def _settle_sides(self, given: StatementOptions) -> None:
        table, roles = self.table, self.table.heading.columns
        if "amount" in roles:
            return
        every = [*self.lines, *(each.line for each in self.aside if each.line)]
        debit = table.place("debit")
        debits = [x for x in every if not x.refund and self._amounts.read(table.rows[x.row][debit])]
        # Some banks sign their debits. Elsewhere, a debit below zero is one that was taken back.
        if all(line.amount > 0 for line in debits):
            for line in debits:
                line.amount = -line.amount
        # A list of payouts and a list of deposits may have the same headings.
        [side, *others] = (role for role in ("debit", "credit") if role in roles)
        own = words.VOCABULARY.role_of(table.heading.labels[roles[side]])
        if not others and side not in given.columns and (not own or own[0] == "amount"):
            for line in self.lines:
                line.is_assumed = True

    def _check_figures(self, rows: Rows, opening: str | None) -> tuple[int, int]:
        """Returns how many balances and totals there were to check."""
        stated = rows.stated.found + self._opening_given(opening)
        unpaid = [each.line for each in self.aside if each.line and each.why.cause == "not_paid"]
        # A payment that failed must leave the balance as it was.
        idle = [Line(line.row, line.day, balance=line.balance) for line in unpaid if line.balance]
        steps = sorted(self.lines + rows.balances + idle, key=attrgetter("row"))
        walk = arithmetic.follow_balances(steps, stated)
        self._stop_at(walk.differences, "balance_differs", stated)
        self._turn(walk.turns)
        if any(line.is_assumed for line in self.lines):
            self._turn(arithmetic.turns_by_totals(self.lines, stated))
        totals = [each for each in stated if each.label in ("total", "in", "out")]
        self._stop_at(arithmetic.check_totals(self.lines, unpaid, totals), "sum_differs", totals)
        for each in unreached(rows.stated.unknown, steps, stated):
            found = remark("may_be_balance", value=self._amounts.written(each.amount))
            self.table.problems.add(found.at(each.row, each.cell))
        for found in broken_columns(self.table, self._amounts, self.lines):
            self.table.problems.add(found)
        self.table.check()
        return walk.checked, len(totals)

    def _opening_given(self, text: str | None) -> list[Stated]:
        try:
            return [Stated("opening", 0, "", [self._amounts.read_alone(text)])] if text else []
        except BadCell as bad:
            raise self.table.refusal(bad.remark) from None

    def _turn(self, turns: dict[int, int]) -> None:
        for line in self.lines if turns else ():
            if turn := turns.get(line.row):
                line.amount, line.is_assumed = line.amount * turn, False
        self.ask_direction((x for x in self.lines if turns.get(x.row) == 0), is_oldest=False)

    def _stop_at(self, differences: list[Difference], cause: str, stated: list[Stated]) -> None:
        table, written = self.table, self._amounts.written
        cells = {(each.row, each.figures[0]): each.cell for each in stated}
        for row, value, computed, own_cause in differences:
            found = remark(own_cause or cause, value=written(value), sum=written(computed))
            cell = cells.get((row, value))
            table.problems.add(
                found.at(row, cell) if cell else table.heading.at(found, row, "balance")
            )
        table.check()

    def _may_go_out(self, line: Line) -> bool:
        return line.amount > 0 and bool(words.MAY_GO_OUT.search(fold(line.text)))
