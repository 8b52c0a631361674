"""Finding the row of headings, and the role of each column."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import NamedTuple

from service.finance.reading.cells import Cell, has_digit, is_numeric, letter, phrase_of, text_of
from service.finance.reading.labels import label_of
from service.finance.reading.options import FileOptions, each_of
from service.finance.remarks import Remark, printable

# A heading may be in two languages, and may end with a unit or with the number of a footnote.
_PARTS = re.compile(r"[\n\r/|(（&\[]| (?:-|and|và|dan) ")
_UNIT = re.compile(r"( (vnd|d|dong|myr|rm|usd|idr|rp|sgd|eur|utc|gmt|wib)\b.*| ?\d)$")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LETTERS = re.compile(r"\$?[A-Za-z]{1,2}")
_LONGEST_HEADING = 200

IGNORE = "ignore"

# How well a heading fits a role. Lower is better.
Rank = tuple[int, int]
_NAMED: Rank = (-2, 0)
_REMEMBERED: Rank = (-1, 0)

# The options that are remembered for a file with these headings.
Memory = Callable[[list[str]], FileOptions | None]


@dataclass(frozen=True)
class Vocabulary:
    """A table needs a column of `money`, and a column of `keys` that says whose it is."""

    # For each role, its headings, best first and separated by commas.
    headings: Mapping[str, str]
    money: tuple[str, ...]
    keys: tuple[str, ...]
    # The role whose cells are ids.
    id: str
    # The options that name enough columns.
    options: str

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

    def suffices(self, columns: Mapping[str, object]) -> bool:
        return all(any(role in columns for role in roles) for roles in (self.money, self.keys))

    def is_data(self, row: list[Cell], columns: Mapping[str, int]) -> bool:
        """Whether a row outside the table looks like one of its rows."""
        cells = {role: row[at] for role, at in columns.items() if at < len(row)}
        key = next((text_of(cells[role]) for role in self.keys if role in cells), "")
        return (
            any(is_numeric(cells.get(role, "")) for role in self.money)
            and has_digit(key)
            and (" " not in key or key[0].isdigit())
            and not any(label_of(cell) or text_of(cell).endswith(":") for cell in row)
        )


def _is_no(words: str, heading: str) -> bool:
    return words == "no" and "ợ" not in heading.casefold()


class Heading(NamedTuple):
    # The number of its last row, or 0 if the file has none.
    row: int
    # Its one or two rows.
    rows: list[list[Cell]]
    labels: list[str]
    columns: dict[str, int]
    # For each role, the other columns that fit it less well.
    spare: dict[str, list[int]]
    # A role that two columns fit equally, with the second of them.
    twins: dict[str, int]
    ignored: list[int]

    def label(self, column: int) -> str:
        """On one line."""
        return printable(" ".join(self.labels[column].split())[:_LONGEST_HEADING])

    def by_role(self) -> dict[str, str]:
        return {role: self.label(at) or letter(at) for role, at in self.columns.items()}

    def at(self, found: Remark, row: int, role: str) -> Remark:
        return found.at(row, f"{letter(self.columns[role])}{row}")

    def unread(self) -> list[int]:
        """The columns that fit no role."""
        taken = {*self.columns.values(), *(at for each in self.spare.values() for at in each)}
        return [column for column in range(len(self.labels)) if column not in taken]


@dataclass(frozen=True)
class HeadingFinder:
    vocabulary: Vocabulary
    options: FileOptions
    memory: Memory

    def first_in(self, rows: Sequence[list[Cell]]) -> Heading | None:
        found = list(self._candidates(rows))
        remembered = (each for each in found if self.memory(each.labels) is not None)
        heading = next(remembered, found[0] if found else None)
        if heading:
            return self._by_letters(rows[: heading.row], self.vocabulary.is_data) or heading
        return self._by_letters(rows, self._has_amount)

    def read(self, number: int, rows: list[list[Cell]]) -> Heading | None:
        """The lower row says more: `Số tiền` may stand over `Nợ` and `Có`."""
        if sum(map(is_numeric, rows[-1])) * 2 >= sum(cell != "" for cell in rows[-1]):
            return None
        stacks = [[text_of(c) for c in cells if c] for cells in zip_longest(*rows, fillvalue="")]
        labels = [" ".join(stack) for stack in stacks]
        has_credit = any(phrase_of(label) == "co" for label in labels)
        chosen = self._chosen(stacks, self.memory(labels))
        fits: dict[str, list[tuple[Rank, int]]] = {}
        for column, stack in enumerate(stacks):
            texts = [t for t in reversed(stack) if has_credit or not _is_no(phrase_of(t), t)]
            known = filter(None, map(self.vocabulary.role_of, texts))
            if found := chosen.get(column) or next(known, None):
                fits.setdefault(found[0], []).append((found[1], column))
        ignored = [column for _, column in fits.pop(IGNORE, [])]
        for each in fits.values():
            each.sort()
        if not all(role in fits and fits[role][0][0] == _NAMED for role in self.options.columns):
            return None
        columns = {role: each[0][1] for role, each in fits.items()}
        needed = {r: at for r, at in columns.items() if labels[at] and not is_numeric(labels[at])}
        if not self.vocabulary.suffices(needed) or self._may_be_data(labels, needed):
            return None
        spare = {role: [column for _, column in each[1:]] for role, each in fits.items()}
        twins = {role: e[1][1] for role, e in fits.items() if len(e) > 1 and e[0][0] == e[1][0]}
        return Heading(number, rows, labels, columns, spare, twins, ignored)

    def _candidates(self, rows: Sequence[list[Cell]]) -> Iterator[Heading]:
        for number, (row, below) in enumerate(pairwise([*rows, []]), 1):
            both = self._is_labels(below) and self._is_labels(row) and [row, below]
            if heading := (both and self.read(number + 1, both)) or self.read(number, [row]):
                yield heading

    def _by_letters(
        self, rows: Sequence[list[Cell]], is_data: Callable[[list[Cell], dict[str, int]], bool]
    ) -> Heading | None:
        """For a file whose rows begin with no heading over them."""
        width = max(map(len, rows), default=0)
        chosen = self._chosen([[]] * width, None)
        columns = {role: column for column, (role, _) in chosen.items() if role != IGNORE}
        if len(columns) < len(self.options.columns) or not self.vocabulary.suffices(columns):
            return None
        widths = [len(row) for row in rows if is_data(row, columns)]
        if not widths:
            return None
        width = max(max(widths, key=widths.count), *(column + 1 for column in chosen))
        ignored = [column for column, (role, _) in chosen.items() if role == IGNORE]
        return Heading(0, [], [""] * width, columns, {}, {}, ignored)

    def _has_amount(self, row: list[Cell], columns: dict[str, int]) -> bool:
        places = [at for role, at in columns.items() if role in self.vocabulary.money]
        return max(columns.values()) < len(row) and any(is_numeric(row[at]) for at in places)

    def _chosen(
        self, stacks: list[list[str]], usual: FileOptions | None
    ) -> dict[int, tuple[str, Rank]]:
        """By column. What the caller says now comes before what is remembered."""
        chosen: dict[int, tuple[str, Rank]] = {}
        for rank, options in ((_NAMED, self.options), (_REMEMBERED, usual or FileOptions())):
            ignored = [(IGNORE, name) for name in each_of(options.ignore_columns)]
            for role, name in (*options.columns.items(), *ignored):
                if rank == _NAMED or role not in self.options.columns:
                    for column in columns_named(name, stacks):
                        chosen.setdefault(column, (role, rank))
        return chosen

    def _may_be_data(self, labels: list[str], columns: dict[str, int]) -> bool:
        """Columns that are named by letter fit any row, even one whose amount is mistyped."""
        vocabulary, named = self.vocabulary, self.options.columns
        keys = [
            labels[columns[r]]
            for r in vocabulary.keys
            if is_letters(named.get(r, "")) and r in columns
        ]
        money = [labels[columns[role]] for role in vocabulary.money if role in columns]
        is_like_id = any(has_digit(key) and not vocabulary.role_of(key) for key in keys)
        return is_like_id and not all(text[0].isalpha() and has_digit(text) for text in money)

    def _is_labels(self, row: list[Cell]) -> bool:
        """A title has one cell, and a row of data has a figure."""
        if any(map(is_numeric, row)):
            return False
        return sum(bool(cell and self.vocabulary.role_of(text_of(cell))) for cell in row) > 1


def columns_named(name: str, stacks: Sequence[Sequence[str]]) -> list[int]:
    """By a whole heading, or else by a part of one, or else by a letter."""
    if not (name.startswith("$") and is_letters(name)):
        wholes = [[*stack, " ".join(stack)] for stack in stacks]
        parts = [[part for text in stack for part in _PARTS.split(text)] for stack in stacks]
        for texts in (wholes, parts):
            fit = (any(t and phrase_of(t) == phrase_of(name) for t in each) for each in texts)
            if found := [column for column, fits in enumerate(fit) if fits]:
                return found
    return [at for at in range(len(stacks)) if letter(at) == name.removeprefix("$").upper()]


def is_letters(name: str) -> bool:
    return bool(_LETTERS.fullmatch(name))
