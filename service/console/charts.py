"""A chart's bars and scale. Templates draw it as SVG in percentages, so it fits any width."""

from collections.abc import Collection
from datetime import datetime
from itertools import count
from typing import NamedTuple

MOST_STEPS = 4


class Bar(NamedTuple):
    start: datetime
    value: int
    # The journal's filters for the entries behind it.
    entries: dict[str, object]


class Scale:
    """Round figures that take in every value, and zero."""

    def __init__(self, values: Collection[int]) -> None:
        low, high = min(0, *values), max(1, *values)
        steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
        step = next(step for step in steps if step * MOST_STEPS >= high - low)
        self.ticks = range(low // step * step, high + step, step)

    def y(self, value: int) -> float:
        """How far down the chart, of 100."""
        bottom, top = self.ticks[0], self.ticks[-1]
        return round(100 * (top - value) / (top - bottom), 2)
