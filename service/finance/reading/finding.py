"""Finding the one table in a file, and taking its rows."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from string import ascii_uppercase

from service.finance.reading.cells import Cell, is_numeric, letter, text_of
from service.finance.reading.grids import MAX_ROWS, Grid, grids_of, is_xls, refusing_damage
from service.finance.reading.headings import (
    Heading,
    HeadingFinder,
    Memory,
    Vocabulary,
    columns_named,
    is_letters,
)
from service.finance.reading.id_formats import changes_ids, shown, xls_formats
from service.finance.reading.options import FileOptions, each_of
from service.finance.reading.table import ROWS_SHOWN, Table, sample_of
from service.finance.reading.units import writes_unit
from service.finance.reading.workbook_xml import hidden_in_sheet
from service.finance.remarks import BadFile, bad_file, remark

MAX_TITLE_ROWS = 200
_MAX_HEADING_WIDTH = 256
_MOST_CELLS_OF_A_NOTE = 4
# `(1)`, `B`, `Cột 2` or `(5)=(3)-(4)`. A spreadsheet turns a typed `(1)` into -1.
_COLUMN_NUMBER = re.compile(
    r"(?i)([(\[-]?)(?:(?:c[ộo]t|col|column|kolom|lajur)\.? ?)?([A-Z]|\d\d?)[)\]]?(?: ?=.*)?"
)

Top = list[list[Cell]]


def read_table(
    data: bytes, vocabulary: Vocabulary, options: FileOptions, memory: Memory = lambda labels: None
) -> Table:
    finder = HeadingFinder(vocabulary, options, memory)
    grids = grids_of(data, options)
    grid, heading = _find_heading(grids, finder)
    if grid.most_rows - heading.row > MAX_ROWS:
        filled = filter(any, islice(grid.rows(), heading.row, None))
        if next(islice(filled, MAX_ROWS, None), None):
            raise bad_file("too_many_rows", limit=f"{MAX_ROWS:,}")
    table = _collect(grid, heading, finder)
    stacks = [[label] for label in heading.labels]
    ignored = each_of(options.ignore_columns)
    if ignored and not any(columns_named(name, stacks) for name in ignored):
        raise table.refusal(remark("no_column", value=ignored[0], option="--ignore-columns"))
    _drop_column_numbers(table)
    if grid.sheet is not None:
        _look_behind_the_values(table, data, grid.sheet)
        table.elsewhere = [[each.sheet or ""] for each in grids]
        others = (row for each in grids if each is not grid for row in _top_rows(each))
        table.elsewhere += (row for row in others if _filled(row) <= _MOST_CELLS_OF_A_NOTE)
    _unmerge(table)
    for number, row in table.titles.items():
        if vocabulary.is_data(row, heading.columns):
            table.problems.add(remark("row_above_heading").at(number))
    return table


def _find_heading(grids: list[Grid], finder: HeadingFinder) -> tuple[Grid, Heading]:
    tops = {grid: list(_top_rows(grid)) for grid in grids}
    found = {grid: heading for grid, top in tops.items() if (heading := finder.first_in(top))}
    if not found:
        raise _no_heading(list(tops.values()), finder)
    grid, heading = max(found.items(), key=lambda pair: (len(pair[1].columns), pair[1].row > 0))
    # A table may go on in another sheet, with no heading of its own.
    sheets = [
        other.sheet
        for other, top in tops.items()
        if other.sheet is not None
        and (other in found or any(finder.vocabulary.is_data(r, heading.columns) for r in top))
    ]
    if len(sheets) > 1:
        raise bad_file("several_sheets", sheets=", ".join(sheets))
    return grid, heading


def _no_heading(tops: list[Top], finder: HeadingFinder) -> BadFile:
    found = remark("no_heading", options=finder.vocabulary.options)
    stacks = [[text_of(cell)] for top in tops for row in top for cell in row if cell]
    for role, name in finder.options.columns.items():
        if not (is_letters(name) or columns_named(name, stacks)):
            found = remark("no_column", value=name, option=f"--{role}-column")
    top = max(tops, key=lambda top: sum(_filled(row) > 1 for row in top))
    widest = max(map(_filled, top), default=0)
    wide = ((number, row) for number, row in enumerate(top, 1) if _filled(row) * 2 > widest)
    return BadFile([found], sample=sample_of(dict(islice(wide, ROWS_SHOWN + 1))))


def _filled(row: list[Cell]) -> int:
    return len(row) - row.count("")


def _top_rows(grid: Grid) -> Iterator[list[Cell]]:
    # The wrong separator can make good quotes look bad. The right one reports them later.
    with suppress(BadFile):
        for row in islice(grid.rows(), MAX_TITLE_ROWS + 2):
            yield row[:_MAX_HEADING_WIDTH]


def _collect(grid: Grid, heading: Heading, finder: HeadingFinder) -> Table:
    table, width = Table(finder.vocabulary, grid.sheet, heading), len(heading.labels)
    first_row = heading.row - len(heading.rows) + 1
    for number, row in enumerate(grid.rows(), 1):
        if first_row <= number <= heading.row or not _filled(row):
            continue
        if number < first_row:
            table.titles[number] = row[:_MAX_HEADING_WIDTH]
        elif _has_no_figures(row) and _repeats_heading(number, row, heading, finder):
            continue
        elif any(row[width:]) and width < _MAX_HEADING_WIDTH and any(map(is_numeric, row)):
            table.problems.add(remark("extra_cells").at(number))
        else:
            table.rows[number] = row[:width] + [""] * (1 + max(0, width - len(row)))
    return table


def _has_no_figures(row: list[Cell]) -> bool:
    for cell in row:
        if type(cell) is not str or cell[:1].isdigit() or cell[-2:].isdigit():
            return False
    return True


def _repeats_heading(number: int, row: list[Cell], heading: Heading, finder: HeadingFinder) -> bool:
    if row in heading.rows:
        return True
    # A column that is named by its letter would find a heading in any row.
    by_words = HeadingFinder(finder.vocabulary, FileOptions(), lambda labels: None)
    if sum(bool(cell and finder.vocabulary.role_of(text_of(cell))) for cell in row) < 2:
        return False
    again = by_words.read(number, [row])
    own = by_words.read(number, heading.rows) if heading.rows else None
    if again and again.columns != (own or heading).columns:
        raise BadFile([remark("second_table").at(number)])
    return again is not None


def _drop_column_numbers(table: Table) -> None:
    """An accountant's form numbers its columns, in a row under their headings or their units."""
    for number, row in list(islice(table.rows.items(), 2)):
        _drop_if_column_numbers(table, number, row)
        if not _has_no_figures(row):
            break


def _drop_if_column_numbers(table: Table, number: int, row: list[Cell]) -> None:
    marks = [_COLUMN_NUMBER.fullmatch(text_of(cell)) for cell in row if cell != ""]
    names = [mark[2].upper().lstrip("0") for mark in marks if mark]
    if not (table.heading.row and len(names) == len(marks) > 1):
        return
    letters = list(ascii_uppercase[: sum(map(str.isalpha, names))])
    in_order = letters + [str(each) for each in range(1, len(names) - len(letters) + 1)]
    is_bracketed = all(mark and mark[1] in ("(", "[") for mark in marks)
    is_run = len(names) > 2 and all(
        a.isdigit() and b == str(int(a) + 1) for a, b in pairwise(names)
    )
    if not (is_bracketed or is_run) and sorted(names, key=str.isdigit) != in_order:
        return
    # It would be the first row of a list, if the next is numbered 2.
    is_first = names[0] == "1" and text_of(table.rows.get(number + 1, [""])[0]) == "2"
    if all(mark and mark[1] for mark in marks) or (
        names == in_order and names[2:] and not is_first
    ):
        table.rows = {number: other for number, other in table.rows.items() if other != row}
    else:
        table.problems.add(remark("unclear_numbering").at(number))
        table.rows.pop(number, None)


def _look_behind_the_values(table: Table, data: bytes, sheet: str) -> None:
    column = table.place(table.vocabulary.id)
    if is_xls(data):
        table.unit_formats = list(filter(writes_unit, xls_formats(data)))
        numbers = (number for number, row in table.rows.items() if type(row[column]) is float)
        if (first := next(numbers, None)) and any(map(changes_ids, xls_formats(data))):
            found = table.heading.at(remark("xls_id_format"), first, table.vocabulary.id)
            raise table.refusal(found)
        return
    with refusing_damage():
        hidden = hidden_in_sheet(data, sheet, [column] if column >= 0 else [], table.money_columns)
    table.is_scaled, table.unit_formats = hidden.is_scaled, sorted(hidden.unit_formats)
    for number, place in hidden.uncalculated:
        table.problems.add(remark("uncalculated").at(number, f"{letter(place)}{number}"))
    if hidden.uncalculated:
        table.check()
    for (number, _), code in hidden.formats.items():
        if row := table.rows.get(number):
            row[column] = shown(row[column], code)


def _unmerge(table: Table) -> None:
    """A heading that is spread over merged cells leaves those after it with none.

    A column is one of its own if it is ever filled beside the first, or if both hold amounts.
    """
    heading, rows = table.heading, table.rows.values()
    for column in heading.columns.values() if heading.row else ():
        is_money = column in table.money_columns
        for other in range(column + 1, len(heading.labels)):
            if heading.labels[other] or other in heading.columns.values():
                break
            filled = [row for row in rows if row[other] != ""]
            if any(row[column] != "" for row in filled):
                continue
            if is_money and filled and any(map(is_numeric, table.column(column))):
                continue
            for row in filled:
                row[column], row[other] = row[other], ""
