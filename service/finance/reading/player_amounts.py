"""Reading a table of players and amounts, such as opening balances or prizes.

What is read is posted for good. So a row is a player, a total that adds up, or text, and any
close call is the caller's.
"""

import re

from domain.ledger.money import MAX_AMOUNT
from domain.refusal import Refusal
from service.finance.reading.amounts import AmountReader
from service.finance.reading.cells import Cell, has_digit, is_prose, text_of
from service.finance.reading.dates import is_date
from service.finance.reading.finding import read_table
from service.finance.reading.headings import Vocabulary
from service.finance.reading.labels import label_of, may_be_name, says_page
from service.finance.reading.odd_rows import odd_rows
from service.finance.reading.options import FileOptions
from service.finance.reading.player_columns import check_columns, name_in, player_in
from service.finance.reading.shown import PlayerRow, Reading
from service.finance.reading.sums import Sums
from service.finance.reading.table import BadRow
from service.finance.reading.units import unit_of
from service.finance.remarks import BadCell, Remarks, remark

# With the accents, by which `Tổng` is not the name `Tống`. An id such as `total_7` is no label.
_SAYS_TOTAL = re.compile(
    r"(?i)\W*((grand[ _-]?|sub[ _-]?)?totals?|sum|(sub ?)?jumlah|t[ổo]ng([ _-]?c[ộo]ng)?|c[ộo]ng)"
    r"($|[\s:(/.=*])"
)
_THOUSANDS = re.compile(r"\d{3}")


class PlayerAmounts:
    """Reads every row, and leaves all that is wrong with them in `table.problems`.

    `total` is the sum to expect, written as the file's amounts are.
    """

    def __init__(
        self,
        data: bytes,
        vocabulary: Vocabulary,
        currency: str,
        decimals: int,
        options: FileOptions,
        total: str | None = None,
        *,
        allow_lookalikes: bool = False,
    ) -> None:
        self.table = table = read_table(data, vocabulary, options)
        [self._role] = vocabulary.money
        self._at = table.place(self._role)
        unit = unit_of(table, currency, options.unit)
        self._amounts = amounts = AmountReader(
            table.column(self._at), currency, decimals, options.decimal_mark, unit=unit
        )
        check_columns(table, options, amounts)
        self.rows: list[PlayerRow] = []
        self.passed_over = Remarks()
        self.sum = 0
        self._total = None if total is None else self._read_total(total.strip())
        self._totals: dict[int, int] = {}
        self._firsts: dict[str, PlayerRow] = {}
        self._fold = str if allow_lookalikes else str.casefold
        figures = (n for n, row in reversed(table.rows.items()) if amounts.is_figure(row[self._at]))
        self._last = next(figures, 0)
        self._read_titles()
        for number, row in table.rows.items():
            try:
                self._read(number, row)
            except BadRow as bad:
                table.problems.add(bad.remark)
        self._ask_about_odd_rows()
        self._check_sums()
        self.reading = Reading(
            sheet=table.sheet,
            letters=table.letters(),
            unit=unit[0],
            decimal_mark=amounts.mark,
            totals_checked=len(self._totals) + (total is not None),
        )

    def _read_total(self, text: str) -> int:
        try:
            return self._amounts.read_alone(text)
        except BadCell as bad:
            detail = f"the total is wrong: {bad.remark.detail}"
            raise Refusal("invalid_request", detail, field="total") from None

    def _read_titles(self) -> None:
        for number, row in self.table.titles.items():
            if self._at < len(row) and self._amounts.is_figure(row[self._at]):
                is_total = any(map(_is_label, row[: self._at]))
                self.passed_over.add(remark("summary" if is_total else "above_heading").at(number))
                try:
                    if is_total:
                        self._totals[number] = self._amounts.read_alone(row[self._at])
                except BadCell as bad:
                    self.table.problems.add(self.table.heading.at(bad.remark, number, self._role))

    def _read(self, number: int, row: list[Cell]) -> None:
        table = self.table
        who, name = row[table.place("player")], row[table.place("name")]
        if not self._amounts.is_figure(row[self._at]) and self._is_text(number, who, row):
            return self.passed_over.add(remark("no_amount").at(number))
        amount = table.read(number, self._role, self._amount)
        if self._is_total(number, who, row, amount):
            self._totals[number] = amount
            return self.passed_over.add(remark("summary").at(number))
        player = table.read(number, "player", player_in)
        table.read(number, "currency", self._check_currency)
        if (
            table.sheet is None
            and table.place("name") == self._at + 1
            and _THOUSANDS.fullmatch(str(name))
        ):
            raise BadRow(table.heading.at(remark("split_amount", value=name), number, self._role))
        own = PlayerRow(number, player, amount, table.read(number, "name", name_in))
        if (first := self._firsts.setdefault(self._fold(player), own)) is not own:
            why = remark("player_twice", player=player, first=first.row)
            if first.player != player:
                why = remark("lookalike", player=player, other=first.player, first=first.row)
            raise BadRow(table.heading.at(why, number, "player"))
        self.sum += amount
        return self.rows.append(own)

    def _amount(self, cell: Cell) -> int:
        if cell == "":
            raise BadCell("amount_missing")
        return self._amounts.read(cell) or 0  # an accountant's zero is a dash

    def _is_text(self, number: int, who: Cell, row: list[Cell]) -> bool:
        """A footer, a signature or a row of units. A player with no amount is none of them."""
        cell = row[self._at]
        if says_page(who or cell) and not (who and cell):
            return True
        is_footer = number > self._last and (self._last in self._totals or is_date(cell))
        if has_digit(cell) and not (is_prose(cell) or is_footer):
            return False
        if who == "" and cell and row[self.table.place("name")] and self.rows:
            return number > self._last and not text_of(cell).startswith("#")
        if who == "" or (cell == "" and _is_label(who) and " " in text_of(who)):
            return not text_of(cell).startswith("#")
        if number < self._last or not self.rows:
            return False
        if self._last in self._totals:
            return " " in text_of(who) or not has_digit(who)
        is_apart = any(n not in self.table.rows for n in range(self._last, number))
        is_unlike_ids = not any(" " in each.player for each in self.rows[:100])
        return " " in text_of(who) and (is_apart or (is_unlike_ids and cell == ""))

    def _is_total(self, number: int, who: Cell, row: list[Cell], amount: int) -> bool:
        """Whether it must add up. Only `total` can show that such an id is a player's."""
        text, name = text_of(who), row[self.table.place("name")]
        if text == "":
            labels = (cell for cell in row if not (cell is name and may_be_name(name)))
            return any(_SAYS_TOTAL.match(text_of(cell)) for cell in labels)
        is_own_name = name != "" and not (_is_label(name) or text_of(name)[0].isdigit())
        if _SAYS_TOTAL.match(text):
            if text.isalpha() and self._total is not None and amount != self.sum:
                return False
            is_name = may_be_name(text)
            if is_name and not is_own_name and (number < self._last or len(self.rows) < 2):
                return self._ask_total(number)
            return not (is_name and is_own_name)
        return any(_is_label(cell) for cell in row if cell is not who)

    def _ask_about_odd_rows(self) -> None:
        if self._total is None and not self.table.problems:
            for row in odd_rows(self.rows, after=max(self._totals, default=self._last)):
                found = self.table.heading.at(remark("total_or_player"), row.row, "player")
                self.table.problems.add(found)

    def _ask_total(self, number: int) -> bool:
        if self._total is None:
            raise BadRow(self.table.heading.at(remark("total_or_player"), number, "player"))
        return False

    def _check_currency(self, cell: Cell) -> None:
        if cell and not self._amounts.is_currency(cell):
            raise BadCell("wrong_currency", value=cell, currency=self._amounts.currency)

    def _check_sums(self) -> None:
        table, written = self.table, self._amounts.written
        if table.problems:
            return  # the sums would only repeat them
        sums = Sums([x.row for x in self.rows], (x.amount for x in self.rows), self._totals)
        for number, total in self._totals.items():
            if not sums.has(number, total):
                who = table.rows[number][table.place("player")] if number in table.rows else ""
                cause = "totals_row_differs" if text_of(who).isalpha() else "sum_differs"
                found = remark(
                    cause, value=written(total), sum=written(sums.above(number) or self.sum)
                )
                table.problems.add(table.heading.at(found, number, self._role))
        if not self.rows:
            table.problems.add(remark("empty_file"))
        elif sum(abs(row.amount) for row in self.rows) > MAX_AMOUNT:
            table.problems.add(remark("sum_too_large"))
        elif self._total not in (None, self.sum):
            given = written(self._total or 0)
            table.problems.add(remark("total_differs", sum=written(self.sum), total=given))


def _is_label(cell: Cell) -> bool:
    """Of a total, beyond doubt."""
    is_like = isinstance(cell, str) and _SAYS_TOTAL.match(cell) and not may_be_name(cell)
    return bool(is_like and label_of(cell))
