"""A statement's own arithmetic: its balances and totals must agree with the rows that were read.

They also settle which way the money went, where only one way makes them agree.
"""

from collections.abc import Callable, Iterator
from datetime import date
from functools import cache
from itertools import pairwise, product
from operator import attrgetter, mul
from typing import NamedTuple

from service.finance.reading.sums import Sums
from service.finance.statements.lines import Line, Stated

# Rows with no sign between two balances. Each one more doubles the ways to try.
_MOST_UNSIGNED = 10

_MEASURES: dict[str, list[Callable[[Line], int]]] = {
    "in": [lambda line: max(line.amount + line.refund, 0), lambda line: max(line.amount, 0)],
    # A total of debits is written with either sign.
    "out": [lambda line: max(-line.amount, 0), lambda line: min(line.amount, 0)],
    "signed": [
        lambda line: line.amount,
        lambda line: line.amount + line.refund,
        lambda line: line.amount - line.fee,
    ],
}
_MEASURES["total"] = [
    *_MEASURES["signed"],
    lambda line: abs(line.amount + line.refund),
    lambda line: abs(line.amount - line.fee),
    lambda line: line.fee,
    lambda line: -line.fee,
]


class Difference(NamedTuple):
    row: int
    stated: int
    computed: int
    # Where there is more to say than that they differ.
    cause: str | None = None


class Walk(NamedTuple):
    """From balance to balance, in one order."""

    differences: list[Difference]
    # By row, for those whose direction was assumed: 1 if that was right, -1 if not, and 0 if the
    # balances fit either way.
    turns: dict[int, int]
    checked: int


def follow_balances(steps: list[Line], stated: list[Stated]) -> Walk:
    """`steps` are the rows that move the balance or show it, in the file's order."""
    moving = [step.row for step in steps if step.amount or step.refund]
    first, last = (moving[0], moving[-1]) if moving else (0, 0)
    ends: dict[str, list[Line]] = {"opening": [], "closing": [], "between": []}
    for each in stated:
        if each.label in ends:
            place = "between" if first < each.row < last else each.label
            ends[place].append(Line(each.row, balance=each.figures[0]))
    steps = sorted(steps + ends["between"], key=attrgetter("row"))
    walks = []
    for orders in _orders(steps):
        fitting = []
        for order in orders:
            walks.append(_walk([*ends["opening"], *order, *ends["closing"]]))
            if not walks[-1].differences:
                fitting.append(walks[-1])
                if not walks[-1].turns:
                    break
        if fitting:
            turns = fitting[0].turns.items()
            agreed = {r: turn for r, turn in turns if all(w.turns.get(r) == turn for w in fitting)}
            return fitting[0]._replace(turns=agreed)
    return min(walks, key=lambda walk: len(walk.differences))


def _orders(steps: list[Line]) -> Iterator[list[list[Line]]]:
    """Those that the dates allow come first. Some banks list the days one way, and a day's rows
    the other."""
    orders = [steps, steps[::-1]]
    by_dates = [order for order in orders if _is_by_date(order)]
    yield by_dates
    yield [order for order in orders if not any(order is other for other in by_dates)]
    yield [_by_day(order) for order in orders]


def _is_by_date(steps: list[Line]) -> bool:
    return all(a <= b for a, b in pairwise(step.day for step in steps if step.day))


def _by_day(steps: list[Line]) -> list[Line]:
    """A row with no date stays with the one before it."""
    days, day = {}, date.min
    for step in steps:
        day = days[step.row] = step.day or day
    return sorted(steps, key=lambda step: days[step.row])


def _walk(steps: list[Line]) -> Walk:
    differences, turns, checked = [], dict[int, int](), 0
    balance, since = None, []
    for step in steps:
        since.append(step)
        if step.balance is None:
            continue
        if balance is not None:
            checked += 1
            if (found := ways_to(step.balance - balance, since)) is None:
                computed = balance + sum(each.amount for each in since)
                differences.append(Difference(step.row, step.balance, computed))
            else:
                turns |= found
        balance, since = step.balance, []
    return Walk(differences, turns, checked)


def ways_to(change: int, lines: list[Line]) -> dict[int, int] | None:
    """The turns that make the lines add up to the change, or None if there are none."""
    if len(lines) == 1 and lines[0].amount == change:
        return {lines[0].row: 1} if lines[0].is_assumed else {}
    assumed = [line for line in lines if line.is_assumed]
    gap = change - sum(line.amount for line in lines if not line.is_assumed)
    # A balance may be before or after the fees and refunds that have columns of their own.
    fees, refunds = sum(line.fee for line in lines), sum(line.refund for line in lines)
    gaps = {gap, gap + fees, gap - refunds, gap + fees - refunds}
    amounts, count = [line.amount for line in assumed], len(assumed)
    tried = (
        product((1, -1), repeat=count) if count <= _MOST_UNSIGNED else [(1,) * count, (-1,) * count]
    )
    ways = [way for way in tried if sum(map(mul, way, amounts)) in gaps]
    if not ways:
        size = sum(map(abs, amounts))
        is_open = count > _MOST_UNSIGNED and abs(gap) < size
        return {line.row: 0 for line in assumed} if is_open else None
    turns = (set(each) for each in zip(*ways, strict=True))
    return {line.row: sum(turn) for line, turn in zip(assumed, turns, strict=True)}


def turns_by_totals(lines: list[Line], stated: list[Stated]) -> dict[int, int]:
    """The file's one total of money in, or of money out, gives its change as balances would."""
    size = sum(abs(line.amount) for line in lines)
    for label, sign in (("in", 1), ("out", -1)):
        totals = {max(map(abs, each.figures)) for each in stated if each.label == label}
        if len(totals) == 1:
            return ways_to(sign * (2 * totals.pop() - size), lines) or {}
    return {}


def check_totals(paid: list[Line], unpaid: list[Line], totals: list[Stated]) -> list[Difference]:
    """A total may cover the rows that were paid, the others, or both."""
    groups = [paid, sorted(paid + unpaid, key=attrgetter("row")), unpaid] if unpaid else [paid]

    @cache
    def sums(group: int, measure: Callable[[Line], int]) -> Sums:
        lines = groups[group]
        return Sums([x.row for x in lines], map(measure, lines), (each.row for each in totals))

    def fits(total: Stated, label: str) -> bool:
        measures = _MEASURES[label]
        tried = product(range(len(groups)), measures, total.figures)
        # A sum of nothing, such as the fees of a file with none, proves no total of 0.
        found = ((sums(group, measure), measure, figure) for group, measure, figure in tried)
        return any(s.has(total.row, f) and (f or m is measures[0]) for s, m, f in found)

    def adds_up(total: Stated) -> bool:
        if fits(total, "signed" if total.is_signed else total.label):
            return True
        if (
            total.label == "total"
            and total.figures[1:]
            and fits(total, "in")
            and fits(total, "out")
        ):
            return True
        counts = (sum(map(bool, map(_MEASURES[total.label][0], lines))) for lines in groups)
        return len(total.figures) == 1 and total.figures[0] in counts

    def difference(total: Stated) -> Difference:
        own, figure = sums(0, _MEASURES[total.label][0]), total.figures[0]
        is_of_a_side = (
            total.label == "total" and figure and any(fits(total, x) for x in ("in", "out"))
        )
        cause = "total_of_one_side" if is_of_a_side else None
        return Difference(total.row, figure, own.above(total.row) or own.whole, cause)

    return [difference(total) for total in totals if not adds_up(total)]
