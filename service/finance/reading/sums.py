"""Whether a total adds up."""

from bisect import bisect
from collections.abc import Iterable
from itertools import accumulate


class Sums:
    """A total covers the whole file, or the rows between itself and another total.

    >>> sums = Sums([2, 3, 5], [10, 20, 40], totals=[4, 6])
    >>> sums.has(4, 30), sums.has(6, 40), sums.has(6, 70), sums.has(6, 60)
    (True, True, True, False)
    >>> sums.has(4, 40), sums.has(4, -30)
    (True, False)
    """

    def __init__(self, rows: list[int], amounts: Iterable[int], totals: Iterable[int]) -> None:
        """`rows` are the numbers of the rows with these `amounts`, and `totals` of the others."""
        running = [0, *accumulate(amounts)]
        places = {row: bisect(rows, row) for row in totals}
        self.whole = running[-1]
        self._places = {row: (place, running[place]) for row, place in places.items()}
        edges = sorted({0, len(rows), *places.values()})
        # Where the running sum first and last has each value.
        self._first = {running[place]: place for place in reversed(edges)}
        self._last = {running[place]: place for place in edges}

    def above(self, row: int) -> int:
        return self._places[row][1]

    def has(self, row: int, total: int) -> bool:
        place, here = self._places[row]
        is_below_its_rows = self._first.get(here - total, place) < place
        is_above_its_rows = self._last.get(here + total, place) > place
        return total == self.whole or is_below_its_rows or is_above_its_rows
