"""Whether a row of a statement is labelled as a total or a balance.

A payment's memo may say anything. So the more a row looks like a payment, the more it must show.
"""

from datetime import date

from service.finance.reading.cells import Cell, has_digit, text_of
from service.finance.reading.labels import (
    Label,
    begins_as_total,
    is_only_label,
    label_of,
    may_be_name,
)
from service.finance.reading.table import Table
from service.finance.statements.columns import Columns


class RowLabels:
    def __init__(self, table: Table, columns: Columns) -> None:
        self._money, self._texts = table.money_columns, columns.texts
        self._date, self._reference, self._memo, self._balance = map(
            table.place, ("date", "reference", "memo", "balance")
        )
        rows = list(table.rows.values())
        ends = {label_of(row[self._memo]) for row in rows[:1] + rows[-1:]}
        # Then they are checked against each other.
        self._has_both_ends = ends == {"opening", "closing"}

    def of(self, row: list[Cell], day: date | None, rest: str, *, has_figure: bool) -> Label | None:
        """`rest` is what follows the date in its cell."""
        reference = rest or text_of(row[self._reference])
        has_reference = has_digit(reference.partition("(")[0].partition(":")[0])
        if not day:
            # Beside a total, digits alone are a count of its rows.
            if has_reference and reference.isalnum() and not reference.isdigit():
                return None
            return self._without_date(row, has_reference=has_reference, has_figure=has_figure)
        memo = row[self._memo] or reference
        label = None if has_reference or not memo else label_of(memo)
        return None if label and has_figure and self._is_payment(row, memo, label) else label

    def _is_payment(self, row: list[Cell], memo: Cell, label: Label) -> bool:
        """For a row with a date, an amount and a memo like a label."""
        balance = row[self._balance]
        if label in ("opening", "closing", "note"):
            if balance == "":
                return not (self._has_both_ends and label != "note" and is_only_label(memo))
            return all(row[at] != balance for at in self._money)
        others = (row[at] for at in self._texts if row[at] is not memo)
        return may_be_name(memo) or balance != "" or any(map(has_digit, others))

    def _without_date(
        self, row: list[Cell], *, has_reference: bool, has_figure: bool
    ) -> Label | None:
        own = (self._reference, self._memo) if has_reference else ()
        cells = (cell for at, cell in enumerate(row) if at not in own)
        texts = [cell.partition(":")[0] for cell in cells if isinstance(cell, str)]
        if has_figure:
            memos = (text_of(row[at]) for at in (self._memo, self._reference))
            names = [
                text for text in memos if may_be_name(text) and (self._date < 0 or " " in text)
            ]
            texts = [text for text in texts if is_only_label(text) and text not in names]
        label = next(filter(None, map(label_of, texts)), None)
        return label or ("total" if begins_as_total(row[self._date]) else None)
