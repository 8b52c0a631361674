"""Balances whose label or heading is not known. The rows must lead to them all the same."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from itertools import accumulate, pairwise

from service.finance.reading.amounts import AmountReader
from service.finance.reading.cells import letter, text_of
from service.finance.reading.labels import Label
from service.finance.reading.table import Table
from service.finance.remarks import BadCell, Remark, remark
from service.finance.statements.lines import Line, Stated, Unknown

_ROWS_TRIED = 50
_OPENINGS_TRIED = 20


def unreached(unknown: list[Unknown], steps: list[Line], stated: list[Stated]) -> list[Unknown]:
    """Those that may be the opening or the closing balance, and that the rows do not lead to."""
    if not unknown:
        return []
    ends: dict[Label, int] = {
        each.label: each.figures[0] for each in stated if each.label in ("opening", "closing")
    }
    ins, net = sum(max(step.amount, 0) for step in steps), sum(step.amount for step in steps)
    totals = {ins, abs(net - ins), 2 * ins - net} - {0}
    figures = [x for x in unknown if x.is_dated_balance or abs(x.amount) not in totals]
    reached = _reached(steps, ends, [each.amount for each in figures])
    missed = [each for each in figures if each.amount not in reached]
    # One figure alone may be anything, and so may any that comes after both ends are known.
    found = len(ends) + len(figures) - len(missed)
    may_be_end = found < 2 <= found + sum(bool(each.amount) for each in missed)
    return [each for each in missed if each.is_dated_balance or (may_be_end and each.amount)]


def _reached(steps: list[Line], ends: Mapping[Label, int], figures: list[int]) -> set[int]:
    """The balances that the account had, by the rows."""
    if shown := [(step.balance, step.amount) for step in steps if step.balance is not None]:
        return {balance - each for balance, amount in shown for each in (0, amount)}
    in_order = sorted(steps, key=lambda step: step.day or date.max)
    sums = accumulate(step.amount for step in in_order)
    by_day = dict(zip((step.day for step in in_order), sums, strict=True))
    net = sum(step.amount for step in steps)
    changes = {0, *by_day.values(), net - sum(step.fee for step in steps)}
    known = [figure - net * (label == "closing") for label, figure in ends.items()]
    tries = ({first + each for each in changes} for first in known or figures[:_OPENINGS_TRIED])
    return max(tries, key=lambda reached: sum(each in reached for each in figures), default=set())


def broken_columns(table: Table, amounts: AmountReader, lines: list[Line]) -> Iterator[Remark]:
    """An unread column that mostly moves by the amounts is a running balance, in any language."""
    heading = table.heading
    for column in () if "balance" in heading.columns else heading.unread():
        tried = lines[:_ROWS_TRIED]
        if column in heading.ignored or len(tried) < 3:
            continue
        with suppress(BadCell):
            if 2 * len(_gaps(table, column, amounts, tried)) < len(tried):
                for row in _gaps(table, column, amounts, lines)[:1]:
                    name = letter(column)
                    found = remark(
                        "may_be_balances",
                        value=text_of(table.rows[row][column]),
                        option=f"--balance-column {name}",
                        option_not=f"--ignore-columns {name}",
                    )
                    yield found.at(row, f"{name}{row}")


def _gaps(table: Table, column: int, amounts: AmountReader, lines: list[Line]) -> list[int]:
    """The rows where it moves by something else. It may show each balance before or after."""
    figures = [amounts.read(table.rows[line.row][column]) or 0 for line in lines]
    if all(abs(figure) == abs(line.amount) for figure, line in zip(figures, lines, strict=True)):
        return [line.row for line in lines]
    moves = [abs(second - first) for first, second in pairwise(figures)]
    ways = (
        [
            line.row
            for line, move, cause in zip(lines[1:], moves, causes, strict=True)
            if move not in (abs(cause.amount), abs(cause.amount - cause.fee))
        ]
        for causes in (lines[1:], lines[:-1])
    )
    return min(ways, key=len)
