"""What is said about a file and its rows. The console has each of these in Vietnamese."""

from collections.abc import Iterable

from msgspec import Struct

from domain.refusal import Refusal

WORDING = {
    # Why a file cannot be read.
    "empty_file": "The file has no rows to read. Export it again.",
    "not_a_table": "The file is not CSV, xlsx or xls, or it is damaged or has a password. "
    "Open it, and save it as xlsx.",
    "wrong_encoding": "The file is not %(encoding)s text. Save it as CSV UTF-8, or give "
    "--encoding, such as cp1258.",
    "too_many_rows": "The file has more than %(limit)s rows. Split it.",
    "too_large": "The file is too large once it is opened. Delete what lies outside the table, "
    "or split it.",
    "no_sheet": "There is no sheet “%(value)s”. Give --sheet with one of these: %(sheets)s.",
    "several_sheets": "Several sheets hold a table: %(sheets)s. Choose one with --sheet.",
    "no_heading": "No row of headings was found. Add one, or name the columns with %(options)s.",
    "no_column": "No column has the heading “%(value)s”. Correct %(option)s.",
    "twin_columns": "Two columns could be the same one: %(first)s and %(second)s. "
    "Choose one with %(option)s.",
    "second_table": "Another table starts here, with other columns. Put it in a file of its own.",
    "no_days": "The file has no dates. Give --from and --to, or --date-column.",
    "no_payments": "No row of the file moved money. Check the file, or give --from and --to.",
    # Why a row cannot be read.
    "bad_quotes": "A quotation mark is not closed, or a cell is too long. Correct the row.",
    "extra_cells": "The row has more cells than there are headings. Put quotation marks around "
    "any cell that contains the separator.",
    "not_an_amount": "“%(value)s” is not an amount in %(currency)s. Correct the cell, or give "
    "--currency.",
    "unclear_amount": "In “%(value)s”, the mark could stand for thousands or for decimals. "
    "Give --decimal-mark point or --decimal-mark comma.",
    "other_mark": "“%(value)s” is not written like the other amounts. Correct the cell, or give "
    "--decimal-mark.",
    "too_precise": "“%(value)s” has more decimals than %(currency)s has. Correct the cell, or "
    "give --currency or --decimal-mark.",
    "amount_too_large": "“%(value)s” is more than the ledger can hold. Correct the cell.",
    "amount_missing": "The amount is empty. Write it, even if it is 0.",
    "not_a_date": "“%(value)s” is not a date. Correct the cell, or give --date-order or "
    "--date-column.",
    "unclear_date": "In “%(value)s”, the day or the month could come first. "
    "Give --date-order day-first or --date-order month-first.",
    "no_year": "“%(value)s” has no year. Give --from.",
    "not_a_direction": "“%(value)s” is neither debit nor credit. Correct the cell, or give "
    "--direction-column.",
    "damaged_id": "A spreadsheet has turned this id into “%(value)s”. Export the column as text.",
    "player_missing": "The row has a balance and no player. Write the player's id.",
    "bad_player": "“%(value)s” is not an id. An id has 1 to 64 visible characters, and no “/”.",
    "bad_name": "The name is too long, or is not plain text. Correct the cell.",
    # Why balances cannot be opened.
    "player_twice": "%(player)s is in row %(first)s too. Keep one of the two rows.",
    "has_history": "%(player)s already has money or history in %(currency)s. Remove the row, and "
    "adjust the wallet instead.",
    "account_closed": "The account of %(player)s is closed. Open it again, or remove the row.",
    "wrong_currency": "The row is in %(value)s, not %(currency)s. Make one file for each "
    "currency, and give --currency.",
    "totals_row_differs": "This looks like a total, but the rows above add up to %(sum)s. "
    "Check that none is missing. If it is a player, give --total.",
    "total_differs": "The balances add up to %(sum)s, and --total is %(total)s. "
    "Check that no row is missing.",
    "refused_later": "The ledger refused the balance of %(player)s after the check (%(code)s).",
    "sum_too_large": "The balances together are more than the ledger can hold. Check them.",
    # Why a row is passed over.
    "above_heading": "It is above the headings.",
    "summary": "It is a total or a balance.",
    "no_amount": "It has no amount.",
    "not_paid": "Its status is “%(value)s”. If that means paid, give --paid-status.",
    "other_currency": "It is in %(value)s.",
    "provider_fee": "It is the provider's fee or tax.",
    "refunded": "It was refunded in full.",
    "other_day": "It is outside the days asked for.",
    # What may explain a break.
    "same_amount": "Entry %(entry)s has the same amount.",
    "same_amount_in_row": "Row %(row)s has the same amount.",
    "other_direction": "The money goes the other way. If the file lists payments out with no "
    "sign, give --debit-column.",
    "partly_refunded": "Part or all of it was refunded.",
    "repeats_row": "Row %(row)s has the same reference.",
    "repeats_entry": "Entry %(entry)s has the same reference.",
    "matched_before": "An earlier statement had this transfer on %(day)s.",
    "was_reversed": "Entry %(entry)s has this reference, but it was reversed.",
}

MAX_LISTED = 1_000
_LONGEST_ECHO = 80
_PROBLEMS_IN_DETAIL = 3


class Remark(Struct, frozen=True, omit_defaults=True, gc=False):
    """`detail` is for people. `cause` and `values` say the same to a program."""

    cause: str
    detail: str
    values: dict[str, str] = {}
    row: int | None = None
    cell: str | None = None

    def at(self, row: int, cell: str | None = None) -> "Remark":
        return Remark(self.cause, self.detail, self.values, row, cell)

    def __str__(self) -> str:
        if self.row is None:
            return self.detail
        return f"Row {self.row}{f', cell {self.cell}' if self.cell else ''}: {self.detail}"


def remark(cause: str, /, **given: object) -> Remark:
    values = {name: printable(str(value)[:_LONGEST_ECHO]) for name, value in given.items()}
    return Remark(cause, WORDING[cause] % values, values)


def printable(text: str) -> str:
    """A cell's text may end up on a terminal, or in a workbook."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


class Remarks:
    """The first thousand in the order of their rows, and a count of all."""

    def __init__(self, first: Iterable[Remark] = ()) -> None:
        self._kept = list(first)
        self._count = len(self._kept)

    def __len__(self) -> int:
        return self._count

    def add(self, found: Remark) -> None:
        self._kept.append(found)
        self._count += 1
        if len(self._kept) > 2 * MAX_LISTED:
            self._kept = self.listed

    @property
    def listed(self) -> list[Remark]:
        return sorted(self._kept, key=lambda each: each.row or 0)[:MAX_LISTED]

    @property
    def unlisted(self) -> int:
        return max(0, self._count - MAX_LISTED)


class BadCell(Exception):
    """Raised by what reads a cell, for its caller to say where the cell is."""

    def __init__(self, cause: str, /, **values: object) -> None:
        self.remark = remark(cause, **values)


class BadFile(Refusal):
    def __init__(self, problems: list[Remark], unlisted: int = 0) -> None:
        self.problems, self.unlisted = problems, unlisted
        detail = " ".join(map(str, problems[:_PROBLEMS_IN_DETAIL]))
        if (count := len(problems) + unlisted) > _PROBLEMS_IN_DETAIL:
            detail += f" There are {count:,} problems in all."
        super().__init__("bad_file", detail)


def bad_file(cause: str, /, **values: object) -> BadFile:
    return BadFile([remark(cause, **values)])
