"""What a statement's columns hold, where their cells show more than their headings do."""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import islice

from service.finance.reading.cells import Cell, has_digit, is_numeric, phrase_of, text_of
from service.finance.reading.dates import is_date, is_time
from service.finance.reading.table import Table
from service.finance.statements import words

# Every cell is still read in its role, so a few are enough to choose one.
_ROWS_LOOKED_AT = 2_000
_FIGURES = ("amount", "debit", "credit", "balance", "fee", "net", "refund")
_WRITTEN_AS_MONEY = re.compile(r"[-+(]?(\d{1,3}([.,]\d{3})+([.,]\d\d)?|\d+[.,]\d\d)\)?")
_NO_CENTS = re.compile(r"[.,]00?(?=\D*$)")
_PLAIN_SIGNS = {"cr", "db", "dr", "credit", "kredit", "debit", "debet"}


class Columns:
    """`chosen` are the roles that the caller named, now or for an earlier file."""

    def __init__(self, table: Table, chosen: set[str]) -> None:
        self._table, heading = table, table.heading
        self._choose_money(chosen)
        money = table.money_columns
        paying = (row for row in table.rows.values() if any(has_digit(row[at]) for at in money))
        self._rows = list(islice(paying, _ROWS_LOOKED_AT))
        self._holds_ids: dict[int, bool] = {}
        self._idle: dict[int, bool] = {}
        self._find_time(chosen)
        self._find("direction", _are_directions)
        self._find("status", _are_statuses)
        self._find_by_word("status", words.STATUS, lambda cell: cell != "" and not has_digit(cell))
        self._find_by_word(
            "balance", words.BALANCE_AFTER, lambda cell: not cell or is_numeric(cell)
        )
        single = (*_FIGURES[:3], "date", "balance", "status", "direction")
        table.check_twins(
            {r: at for r, at in heading.twins.items() if r in single and self._vies(r, at)}
        )
        for other in () if "status" in chosen else heading.spare.get("status", ()):
            if self._denies_payment(other):
                table.check_twins({"status": other})
        unread = [at for at in heading.unread() if not self._is_row_number(at)]
        self.kinds = self._all_of("kind")
        # Where an amount would be missed.
        self.unread = [at for at in unread if not self._holds(at, is_date)]
        self.unread += [at for role in (*_FIGURES[:3], "net") for at in self._all_of(role)]
        self.unread = [at for at in self.unread if at not in money] + heading.spare.get("memo", [])
        others = set(heading.columns) - {*_FIGURES, "date", "time", "zone"}
        # Where a reference may be.
        self.texts = [at for role in sorted(others) for at in self._all_of(role)]
        unknown = [at for at in unread if not self._holds(at, _is_date_or_amount)]
        self.texts += unknown
        self._figures = [at for role in _FIGURES for at in self._all_of(role)]
        self._echoing = [at for at in unknown if any(self._echoes(r, at) for r in self._rows)]

    def texts_of(self, row: list[Cell]) -> list[str]:
        """An amount is no reference, even where an unread column repeats it."""
        echoes = [at for at in self._echoing if self._echoes(row, at)]
        return [text_of(row[at]) for at in self.texts if at not in echoes]

    def _echoes(self, row: list[Cell], column: int) -> bool:
        return is_numeric(row[column]) and any(
            _size(row[column]) == _size(row[at]) for at in self._figures
        )

    def is_id(self, cell: Cell, column: int) -> bool:
        """Digits in every row could be amounts too, so the heading or the cell must show more."""
        if not self._has_digits(column):
            return False
        if text_of(cell).lstrip("'").startswith("0") and text_of(cell).lstrip("'").isdigit():
            return True
        is_named = words.NAMES_ID.search(phrase_of(self._table.heading.labels[column]))
        return bool(is_named) or all(row[column] == cell for row in self._paying)

    def _has_digits(self, column: int) -> bool:
        """Whether each payment has digits there that are not its amount, as of an account."""
        if column not in self._holds_ids:
            money, paying = self._table.money_columns, self._paying
            self._holds_ids[column] = bool(paying) and all(
                text_of(row[column]).strip("'0").isdigit()
                and _digits(row[column]) not in (_digits(row[at]) for at in money)
                for row in paying
            )
        return self._holds_ids[column]

    def is_idle(self, column: int) -> bool:
        """Whether no payment has words there, as none would in a column of the other side."""
        if column not in self._idle:
            self._idle[column] = not any(
                text_of(row[column]).strip("0123456789.,-") for row in self._paying
            )
        return self._idle[column]

    @cached_property
    def _paying(self) -> list[list[Cell]]:
        money = self._table.money_columns
        return [row for row in self._rows if any(_digits(row[at]).strip("0") for at in money)]

    def _choose_money(self, chosen: set[str]) -> None:
        """A file may have an amount as well as a debit or a credit."""
        heading = self._table.heading
        sides = [role for role in ("credit", "debit") if role in heading.columns]
        prefers_sides = len(sides) == 2 or bool(chosen.intersection(sides))
        has_amount = "amount" in heading.columns and ("amount" in chosen or not prefers_sides)
        for role in sides if has_amount else ["amount"]:
            if role in heading.columns:
                heading.spare.setdefault(role, []).append(heading.columns.pop(role))

    def _find_time(self, chosen: set[str]) -> None:
        """A time is known by its cells. `Time` may stand over whole dates, too."""
        heading, dated = self._table.heading, self._all_of("date")
        if not (heading.row and dated) or "time" in chosen:
            return
        unread = [at for at in heading.unread() if at not in heading.ignored]
        times = [at for at in dated if self._holds(at, is_time)]
        times += [at for at in unread if self._holds(at, _is_clock)]
        if not (days := [at for at in dated if at not in times]):
            return
        if times:
            heading.columns["time"] = times[0]
        elif "date" not in chosen:
            days = [at for at in days + unread if self._adds_time(days[0], at)][:1] + days
        heading.columns["date"], *heading.spare["date"] = dict.fromkeys(days)

    def _adds_time(self, day: int, column: int) -> bool:
        """Whether the column has the same dates, with their times."""
        pairs = ((row[day], row[column]) for row in self._rows if is_date(row[day]))
        adds = (b != a and text_of(b).startswith(text_of(a)) and is_date(b) for a, b in pairs)
        return next(adds, False) and all(adds)

    def _find_by_word(self, role: str, word: re.Pattern[str], fits: Callable[[Cell], bool]) -> None:
        """A heading may qualify its word in any way, as `Available balance` does."""
        heading = self._table.heading
        for column in () if role in heading.columns else reversed(heading.unread()):
            cells = [row[column] for row in self._rows]
            has_word = word.search(phrase_of(heading.labels[column]))
            if has_word and column not in heading.ignored and any(cells) and all(map(fits, cells)):
                heading.columns[role] = column
                return

    def _find(self, role: str, fits: Callable[[set[Cell]], bool]) -> None:
        heading = self._table.heading
        is_needless = role == "direction" and "amount" not in heading.columns
        for column in () if role in heading.columns or is_needless else heading.unread():
            cells = {row[column] for row in self._rows} - {""}
            if cells and column not in heading.ignored and fits(cells):
                heading.columns[role] = column
                return

    def _vies(self, role: str, twin: int) -> bool:
        """Whether it could matter which of two such columns is read."""
        own = self._table.place(role)
        if own < 0 or self._table.place("time") in (own, twin) or own == twin:
            return False
        return any(row[own] != row[twin] for row in self._table.rows.values())

    def _denies_payment(self, column: int) -> bool:
        """Whether a second column of statuses calls a row unpaid that the first calls paid."""
        own = self._table.place("status")
        return any(
            words.PAID.fullmatch(phrase_of(first)) and words.UNPAID.fullmatch(phrase_of(second))
            for first, second in {(row[own], row[column]) for row in self._table.rows.values()}
        )

    def _all_of(self, role: str) -> list[int]:
        heading = self._table.heading
        first = [heading.columns[role]] if role in heading.columns else []
        return first + heading.spare.get(role, [])

    def _holds(self, column: int, fits: Callable[[Cell], bool]) -> bool:
        cells = [row[column] for row in self._rows if row[column] != ""]
        return bool(cells) and all(map(fits, cells))

    def _is_row_number(self, column: int) -> bool:
        table = self._table
        if words.ROW_NUMBER.fullmatch(phrase_of(table.heading.labels[column])):
            return self._holds(column, lambda cell: len(text_of(cell)) < 8 or not has_digit(cell))
        counted = {str(number) for number in range(1, len(self._rows) + 1)}
        return bool(counted) and {text_of(row[column]) for row in self._rows} == counted


def _is_clock(cell: Cell) -> bool:
    """`20.00` may as well be an amount."""
    return ":" in str(cell) and is_time(cell)


def _digits(cell: Cell) -> str:
    return "".join(filter(str.isdigit, text_of(cell)))


def _size(cell: Cell) -> str:
    """The same for `-500000` and `500.000,00`."""
    return _digits(_NO_CENTS.sub("", text_of(cell)))


def _are_directions(cells: set[Cell]) -> bool:
    """A column of nothing but `-` or `D` could be anything."""
    signs = set(map(words.sign_of, cells))
    return signs == {1, -1} or set(map(phrase_of, cells)) <= _PLAIN_SIGNS


def _are_statuses(cells: set[Cell]) -> bool:
    phrases = set(map(phrase_of, cells))
    unpaid = sum(bool(words.UNPAID.fullmatch(phrase)) for phrase in phrases)
    paid = sum(bool(words.PAID.fullmatch(phrase)) for phrase in phrases)
    return paid < len(phrases) and 2 * (paid + unpaid) >= len(phrases)


def _is_date_or_amount(cell: Cell) -> bool:
    if isinstance(cell, float):
        return not cell.is_integer() or cell <= 0
    return is_date(cell) or cell == "0" or bool(_WRITTEN_AS_MONEY.fullmatch(text_of(cell)))
