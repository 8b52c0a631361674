"""Whether a total adds up."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate


class Sums:
    """A total covers the whole file, or the rows between itself and another total.

    >>> sums = Sums([2, 3, 5], [10, 20, 40], totals=[4, 6])
    >>> sums.has(4, 30), sums.has(6, 40), sums.has(6, 70), sums.has(6, 60)
    (True, True, True, False)
    """

    def __init__(self, rows: list[int], amounts: Iterable[int], totals: Iterable[int]) -> None:
        """`rows` are the numbers of the rows with these `amounts`, and `totals` of the others."""
        running = [0, *accumulate(amounts)]
        places = {row: bisect(rows, row) for row in totals}
        self.whole = running[-1]
        self._above = {row: running[place] for row, place in places.items()}
        self._at_edges = Counter(running[place] for place in {0, len(rows), *places.values()})

    def above(self, row: int) -> int:
        return self._above[row]

    def has(self, row: int, total: int) -> bool:
        """Its sign does not matter: a total of debits is written either way."""
        here, edges = self._above[row], self._at_edges
        if abs(total) == abs(self.whole):
            return True
        return here - total in edges or here + total in edges if total else edges[here] > 1
