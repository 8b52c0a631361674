"""Finding the row of headings, and the role of each column."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import NamedTuple

from service.finance.reading.cells import Cell, phrase_of, text_of
from service.finance.remarks import BadFile, Remark, printable, remark

# A heading may be in two languages, and may end with a unit or with the number of a footnote.
_PARTS = re.compile(r"[\n\r/|(（&]| (?:-|and|và|dan) ")
_UNIT = re.compile(r"( (vnd|d|dong|myr|rm|usd|idr|sgd|utc|gmt)\b.*| ?\d)$")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LETTERS = re.compile(r"[A-Za-z]{1,2}")
_FIGURE = re.compile(r"\W{0,2}\d")
_LONGEST_HEADING = 200

# How well a heading fits a role. Lower is better.
Rank = tuple[int, int]
_NAMED: Rank = (-2, 0)
_REMEMBERED: Rank = (-1, 0)


@dataclass(frozen=True)
class Vocabulary:
    """For each role, its headings, best first and separated by commas."""

    headings: Mapping[str, str]
    # Whether a row with these roles is the table's heading.
    suffices: Callable[[Collection[str]], bool]
    # The options that name enough columns.
    options: str
    # The roles whose cells are ids.
    ids: tuple[str, ...]

    @cached_property
    def _phrases(self) -> dict[str, tuple[str, int]]:
        return {
            phrase_of(phrase): (role, rank)
            for role, phrases in self.headings.items()
            for rank, phrase in enumerate(phrases.split(","))
        }

    def role_of(self, heading: str) -> tuple[str, Rank] | None:
        """The whole heading counts before its parts, so `Debit/Credit` is not `Debit`."""
        phrases, whole = self._phrases, phrase_of(heading)
        for words in (whole, _UNIT.sub("", whole), phrase_of(_CAMEL.sub(" ", heading))):
            if words in phrases:
                return phrases[words][0], (phrases[words][1], 0)
        parts = [_UNIT.sub("", phrase_of(part)) for part in _PARTS.split(heading)]
        # `STT/No.` is the row's number, though `Nợ` without its accent is a debit.
        found = [phrases[part] for part in parts if part in phrases and not _is_no(part, heading)]
        each = _UNIT.sub("", whole).split()
        for cut in range(1, 0 if found else len(each)):
            first, second = phrases.get(" ".join(each[:cut])), phrases.get(" ".join(each[cut:]))
            if first and second and first[0] == second[0]:
                found = [first, second]
        if not found:
            return None
        role = found[0][0]
        return role, (min(rank for other, rank in found if other == role), 1)


def _is_no(words: str, heading: str) -> bool:
    return words == "no" and "ợ" not in heading.casefold()


class Heading(NamedTuple):
    # The number of its last row.
    row: int
    # Its one or two rows.
    rows: list[list[Cell]]
    labels: list[str]
    columns: dict[str, int]
    # For each role, the other columns that fit it less well.
    spare: dict[str, list[int]]
    # A role that two columns fit equally, with the second of them.
    twins: dict[str, int]

    def by_role(self) -> dict[str, str]:
        """Each role's heading, on one line."""
        labels = {role: " ".join(self.labels[at].split()) for role, at in self.columns.items()}
        return {role: printable(label[:_LONGEST_HEADING]) for role, label in labels.items()}

    def at(self, found: Remark, row: int, role: str) -> Remark:
        return found.at(row, f"{letter(self.columns[role])}{row}")

    def check_twins(self) -> None:
        for role, twin in self.twins.items():
            first, second = letter(self.columns[role]), letter(twin)
            found = remark("twin_columns", first=first, second=second, option=f"--{role}-column")
            raise BadFile([found.at(self.row)])


@dataclass(frozen=True)
class HeadingFinder:
    vocabulary: Vocabulary
    # Headings by role. Those that are named must be there, and those that are remembered may be.
    named: Mapping[str, str]
    remembered: Mapping[str, str]

    def first_in(self, rows: Sequence[list[Cell]]) -> Heading | None:
        for number, (row, below) in enumerate(pairwise([*rows, []]), 1):
            both = self._is_labels(below) and self._is_labels(row) and [row, below]
            if heading := (both and self.read(number + 1, both)) or self.read(number, [row]):
                return heading
        return None

    def read(self, number: int, rows: list[list[Cell]]) -> Heading | None:
        """The lower row says more: `Số tiền` may stand over `Nợ` and `Có`."""
        stacks = [[text_of(c) for c in cells if c] for cells in zip_longest(*rows, fillvalue="")]
        labels = [" ".join(stack) for stack in stacks]
        has_credit = any(phrase_of(label) == "co" for label in labels)
        fits: dict[str, list[tuple[Rank, int]]] = {}
        for column, stack in enumerate(stacks):
            texts = [t for t in reversed(stack) if has_credit or not _is_no(phrase_of(t), t)]
            if found := self._chosen(column, stacks) or next(
                filter(None, map(self.vocabulary.role_of, texts)), None
            ):
                fits.setdefault(found[0], []).append((found[1], column))
        for each in fits.values():
            each.sort()
        has_named = all(role in fits and fits[role][0][0] == _NAMED for role in self.named)
        has_figures = sum(_is_figure(cell) for cell in rows[-1]) * 2 >= sum(map(bool, rows[-1]))
        if has_figures or not (has_named and self.vocabulary.suffices(fits)):
            return None
        return Heading(
            number,
            rows,
            labels,
            {role: each[0][1] for role, each in fits.items()},
            {role: [column for _, column in each[1:]] for role, each in fits.items()},
            {role: e[1][1] for role, e in fits.items() if len(e) > 1 and e[0][0] == e[1][0]},
        )

    def _chosen(self, column: int, stacks: list[list[str]]) -> tuple[str, Rank] | None:
        for rank, given in ((_NAMED, self.named), (_REMEMBERED, self.remembered)):
            for role, name in given.items():
                if rank == _REMEMBERED and role in self.named:
                    continue
                if has_name(stacks[column], name):
                    return role, rank
                is_letter = stacks[column] and name.upper() == letter(column)
                if is_letter and not any(has_name(stack, name) for stack in stacks):
                    return role, rank
        return None

    def _is_labels(self, row: list[Cell]) -> bool:
        """A title has one cell, and a row of data has a figure."""
        known = [cell for cell in row if cell and self.vocabulary.role_of(text_of(cell))]
        return len(known) > 1 and not any(map(_is_figure, row))


def has_name(texts: Sequence[str], name: str) -> bool:
    parts = (part for text in texts for part in (text, *_PARTS.split(text)))
    return any(part and phrase_of(part) == phrase_of(name) for part in parts)


def is_letters(name: str) -> bool:
    return bool(_LETTERS.fullmatch(name))


def _is_figure(cell: Cell) -> bool:
    return not isinstance(cell, str) or bool(_FIGURE.match(cell))


def letter(column: int) -> str:
    """As a spreadsheet names it: 0 is A, and 26 is AA."""
    before, last = divmod(column, 26)
    return (letter(before - 1) if before else "") + chr(ord("A") + last)
