"""The table in a file: its rows below the heading, as one list of cells for each role."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

from service.finance.reading.cells import Cell, text_of
from service.finance.reading.grids import MAX_ROWS, Grid, grids_of, zero_padded
from service.finance.reading.headings import (
    Heading,
    HeadingFinder,
    Vocabulary,
    has_name,
    is_letters,
)
from service.finance.reading.options import FileOptions
from service.finance.remarks import BadCell, BadFile, Remark, Remarks, bad_file, remark

T = TypeVar("T")

MAX_TITLE_ROWS = 200
_MAX_HEADING_WIDTH = 256


@dataclass
class Table:
    heading: Heading
    # Each row's number in the file. Empty rows and repeated headings are left out.
    numbers: list[int] = field(default_factory=list)
    # Each row's first filled cell, which is where a total has its label.
    labels: list[Cell] = field(default_factory=list)
    # By role, and then by row. The spare columns of a role are `role 2`, `role 3` and so on.
    cells: dict[str, list[Cell]] = field(default_factory=dict)
    problems: Remarks = field(default_factory=Remarks)

    def column(self, role: str) -> list[Cell]:
        return self.cells.get(role) or [""] * len(self.numbers)

    def columns(self, role: str) -> list[list[Cell]]:
        """With its spare columns."""
        return [cells for name, cells in self.cells.items() if name.split()[0] == role]

    def last_where(self, role: str, holds: Callable[[Cell], bool]) -> int:
        """The index of the last such cell, or -1."""
        cells = self.cells.get(role, [])
        return next((at for at in reversed(range(len(cells))) if holds(cells[at])), -1)

    def is_title(self, index: int) -> bool:
        return self.numbers[index] < self.heading.row

    def read(self, index: int, role: str, reader: Callable[[Cell], T]) -> T:
        """Raises `BadRow`, which says where the cell is."""
        try:
            return reader(self.cells[role][index] if role in self.cells else "")
        except BadCell as bad:
            raise BadRow(self.locate(bad.remark, index, role)) from None

    def locate(self, found: Remark, index: int, role: str) -> Remark:
        return self.heading.at(found, self.numbers[index], role)

    def check(self) -> None:
        if self.problems:
            raise BadFile(self.problems.listed, self.problems.unlisted)


class BadRow(Exception):
    def __init__(self, found: Remark) -> None:
        self.remark = found


def read_table(
    data: bytes, vocabulary: Vocabulary, options: FileOptions, remembered: Mapping[str, str]
) -> Table:
    finder = HeadingFinder(vocabulary, options.columns, remembered)
    grid, heading = _find_heading(grids_of(data, options), finder)
    if grid.most_rows - heading.row > MAX_ROWS:
        filled = filter(any, islice(grid.rows(), heading.row, None))
        if next(islice(filled, MAX_ROWS, None), None):
            raise bad_file("too_many_rows", limit=f"{MAX_ROWS:,}")
    table = _collect(grid, heading, finder)
    for role in vocabulary.ids:
        if grid.sheet and any(isinstance(cell, float) for cell in table.cells.get(role, ())):
            shown = zero_padded(data, grid.sheet, heading.columns[role])
            table.cells[role] = list(map(shown.get, table.numbers, table.cells[role]))
    return table


def _find_heading(grids: list[Grid], finder: HeadingFinder) -> tuple[Grid, Heading]:
    tops = [list(_top_rows(grid)) for grid in grids]
    found = [(g, h) for g, top in zip(grids, tops, strict=True) if (h := finder.first_in(top))]
    if not found:
        texts = [text_of(cell) for top in tops for row in top for cell in row if cell]
        for role, name in finder.named.items():
            if not (is_letters(name) or has_name(texts, name)):
                raise bad_file("no_column", value=name, option=f"--{role}-column")
        raise bad_file("no_heading", options=finder.vocabulary.options)
    if len(found) > 1 and grids[0].sheet is not None:
        raise bad_file("several_sheets", sheets=", ".join(str(grid.sheet) for grid, _ in found))
    return max(found, key=lambda pair: len(pair[1].columns))


def _top_rows(grid: Grid) -> Iterator[list[Cell]]:
    # The wrong separator can make good quotes look bad. The right one reports them later.
    with suppress(BadFile):
        for row in islice(grid.rows(), MAX_TITLE_ROWS + 2):
            yield row[:_MAX_HEADING_WIDTH]


def _collect(grid: Grid, heading: Heading, finder: HeadingFinder) -> Table:
    table, width = Table(heading), len(heading.labels)
    places = dict(heading.columns)
    for role, spare in heading.spare.items():
        places |= {f"{role} {number}": column for number, column in enumerate(spare, 2)}
    spans = {name: _span(heading, column) for name, column in places.items()}
    kept: dict[int, list[Cell]] = {column: [] for span in spans.values() for column in span}
    first_row = heading.row - len(heading.rows) + 1
    for number, row in enumerate(grid.rows(), 1):
        if first_row <= number <= heading.row or row.count("") == len(row):
            continue
        if number > heading.row:
            if _has_no_figures(row) and _repeats_heading(number, row, heading, finder):
                continue
            if grid.sheet is None and any(row[width:]) and width < _MAX_HEADING_WIDTH:
                table.problems.add(remark("extra_cells").at(number))
                continue
        row += [""] * (width - len(row))
        table.numbers.append(number)
        table.labels.append(next(filter(None, row), ""))
        for column, cells in kept.items():
            cells.append(row[column])
    titles = sum(number < heading.row for number in table.numbers[: heading.row])
    for name, span in spans.items():
        table.cells[name] = _unmerged([kept[column] for column in span], titles)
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
    if any(map(is_letters, [*finder.named.values(), *finder.remembered.values()])):
        return False
    if (again := finder.read(number, [row])) and again.columns != heading.columns:
        raise BadFile([remark("second_table").at(number)])
    return again is not None


def _span(heading: Heading, column: int) -> range:
    """A heading that is spread over merged cells leaves those after it empty."""
    headed = (at for at, label in enumerate(heading.labels) if label and at > column)
    return range(column, next(headed, len(heading.labels)))


def _unmerged(span: list[list[Cell]], titles: int) -> list[Cell]:
    """A column that is ever filled beside the first is one of its own, which has no heading."""
    cells, *others = span
    for other in others:
        pairs = islice(zip(cells, other, strict=True), titles, None)
        if any(other) and not any(left != "" and right != "" for left, right in pairs):
            cells = [b if a == "" else a for a, b in zip(cells, other, strict=True)]
    return cells
