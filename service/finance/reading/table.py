"""The table in a file: its heading, and the rows above and below it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from operator import itemgetter
from typing import TypeVar

from service.finance.reading.cells import Cell, is_numeric, letter, text_of
from service.finance.reading.headings import IGNORE, Heading, Vocabulary
from service.finance.reading.shown import Sample, SampleColumn
from service.finance.remarks import BadCell, BadFile, Remark, Remarks, printable, remark

T = TypeVar("T")

ROWS_SHOWN = 5
_NEAR = 200
_COLUMNS_SHOWN = 60
_LONGEST_SHOWN = 80


class BadRow(Exception):
    def __init__(self, found: Remark) -> None:
        self.remark = found


@dataclass
class Table:
    vocabulary: Vocabulary
    sheet: str | None
    heading: Heading
    # The rows above the heading, by number.
    titles: dict[int, list[Cell]] = field(default_factory=dict)
    # The rows below it, but for empty ones and repeated headings. Each ends with an empty cell,
    # which stands for any column that the file lacks.
    rows: dict[int, list[Cell]] = field(default_factory=dict)
    problems: Remarks = field(default_factory=Remarks)
    # A cell's format may show its figure in a unit, while the cell holds it in full.
    is_scaled: bool = False
    # Number formats of the amounts that write a unit beside them, such as `#,##0"k"`.
    unit_formats: list[str] = field(default_factory=list)
    # The names of the workbook's sheets, and the first rows of the others.
    elsewhere: list[list[Cell]] = field(default_factory=list)

    @property
    def money_columns(self) -> list[int]:
        return [at for role, at in self.heading.columns.items() if role in self.vocabulary.money]

    def place(self, role: str) -> int:
        return self.heading.columns.get(role, -1)

    def column(self, place: int) -> Iterator[Cell]:
        return map(itemgetter(place), self.rows.values())

    def notes(self) -> Iterator[tuple[int, list[Cell]]]:
        """The titles, and the rows near either end with no figure where the amounts are."""
        yield from self.titles.items()
        rows, money = self.rows.items(), self.money_columns
        for number, row in (*islice(rows, _NEAR), *islice(reversed(rows), _NEAR)):
            if not any(is_numeric(row[column]) for column in money):
                yield number, row

    def read(self, number: int, role: str, reader: Callable[[Cell], T]) -> T:
        """Raises `BadRow`, which says where the cell is."""
        try:
            return reader(self.rows[number][self.heading.columns.get(role, -1)])
        except BadCell as bad:
            raise BadRow(self.heading.at(bad.remark, number, role)) from None

    def check(self) -> None:
        if self.problems:
            raise BadFile(self.problems.listed, self.problems.unlisted, self.sample())

    def check_twins(self, twins: dict[str, int]) -> None:
        for role, twin in twins.items():
            first, second = letter(self.place(role)), letter(twin)
            found = remark("twin_columns", first=first, second=second, option=f"--{role}-column")
            raise self.refusal(found.at(self.heading.row))

    def refusal(self, found: Remark) -> BadFile:
        return BadFile([found], sample=self.sample())

    def letters(self) -> dict[str, str]:
        return {role: letter(column) for role, column in self.heading.columns.items()}

    def keep_only_sample(self) -> None:
        """Once they are read, the rows would only take memory."""
        self.rows = dict(islice(self.rows.items(), ROWS_SHOWN))

    def sample(self) -> Sample:
        return sample_of(dict(islice(self.rows.items(), ROWS_SHOWN)), self.heading)


def sample_of(rows: dict[int, list[Cell]], heading: Heading | None = None) -> Sample:
    roles = dict.fromkeys(heading.ignored, IGNORE) if heading else {}
    roles |= {column: role for role, column in heading.columns.items()} if heading else {}
    labels = [heading.label(at) for at in range(len(heading.labels))] if heading else []
    columns: list[SampleColumn] = []
    for at, (label, *cells) in enumerate(zip_longest(labels, *rows.values(), fillvalue="")):
        texts = [printable(text_of(cell)[:_LONGEST_SHOWN]) for cell in cells]
        if at in roles or ((label or any(texts)) and len(columns) < _COLUMNS_SHOWN):
            columns.append(SampleColumn(letter(at), text_of(label), roles.get(at), texts))
    return Sample(list(rows), columns)
