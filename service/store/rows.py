"""The rows that a commit writes, each a tuple in the order of its statement in `writes`."""

from collections import defaultdict
from collections.abc import Callable
from datetime import date, datetime
from typing import Any

from msgspec import Struct, field

# The columns of `player_days` that are sums: first the money, then the stats.
MOVEMENTS = ("deposits", "withdrawals", "won", "lost", "pot", "fees", "adjustments")
DAY_SUMS = (*MOVEMENTS, "rounds", "wins", "points", "net")
EVERYONE = ""
NO_GAME = ""
# Past every range of days. Its rows hold the stats alone.
ALL_TIME = date(9999, 1, 1)

Row = tuple[Any, ...]


class Head(Struct, gc=False):
    """The end of the journal's chain."""

    entry: int
    refusals: int
    hash: bytes
    recorded_at: datetime
    zone: str
    rebuilds: int


class PlayRows(Struct, gc=False):
    appends: list[Row] = []
    snapshots: list[Row] = []
    rounds: list[Row] = []
    pot_moves: list[Row] = []
    # By key, because one statement may not touch a row twice.
    tables: dict[str, Row] = {}
    table_players: dict[tuple[str, str], int | None] = {}

    @property
    def event_count(self) -> int:
        return sum([append[2] - append[1] for append in self.appends])

    def add(self, other: "PlayRows") -> None:
        """Take in the rows of another table."""
        self.appends += other.appends
        self.snapshots += other.snapshots
        self.rounds += other.rounds
        self.pot_moves += other.pot_moves
        self.tables |= other.tables
        self.table_players |= other.table_players


def _sums(nothing: Callable[[], object]) -> Any:
    return field(default_factory=lambda: defaultdict(nothing))


class MoneyRows(Struct, gc=False):
    entries: list[Row] = []
    refusals: list[Row] = []
    players: list[Row] = []
    balances: list[Row] = []
    # What to add, by key.
    player_days: dict[tuple[str, str, date, str], list[int]] = _sums(([0] * len(DAY_SUMS)).copy)
    player_counts: dict[tuple[str, str, date, str, str, str], int] = _sums(int)
    fee_days: dict[tuple[str, date, str, int], int] = _sums(int)
