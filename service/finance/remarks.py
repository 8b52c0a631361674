"""What is said about a file and its rows."""

from collections.abc import Iterable

from msgspec import Struct

from domain.refusal import Refusal
from service.finance.reading.shown import Sample
from service.finance.wording import WORDING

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
    def __init__(
        self, problems: list[Remark], unlisted: int = 0, sample: Sample | None = None
    ) -> None:
        self.problems, self.unlisted, self.sample = problems, unlisted, sample
        detail = " ".join(map(str, problems[:_PROBLEMS_IN_DETAIL]))
        if (count := len(problems) + unlisted) > _PROBLEMS_IN_DETAIL:
            detail += f" There are {count:,} problems in all."
        super().__init__("bad_file", detail)


def bad_file(cause: str, /, **values: object) -> BadFile:
    return BadFile([remark(cause, **values)])
