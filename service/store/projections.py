"""Reading back what commits derive from the log, for `verify` to compare."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from service.store import rows as r
from service.store.connection import Connection, Record
from service.store.rows import Values


class Projection(NamedTuple):
    """Its rows are read as `key` and then `values`, and `key` is its primary key."""

    name: str
    key: tuple[str, ...]
    values: tuple[str, ...] = ()

    @classmethod
    def of(cls, kind: type[r.Row], without: tuple[str, ...] = ()) -> "Projection":
        names = tuple(name for name in kind.__struct_fields__ if name not in without)
        return cls(kind.table, names[: kind.key_width], names[kind.key_width :])

    @property
    def select(self) -> str:
        columns = ", ".join(_READ_AS.get(name, name) for name in self.key + self.values)
        return f"select {columns} from {self.name} t"

    def values_of(self, rows: Iterable[r.Row]) -> list[Values]:
        return list(map(attrgetter(*self.key, *self.values), rows))


_READ_AS = {"flags": "array_to_string(flags, ',')"}

# The columns that stand beside the log's own records.
APPENDS = Projection.of(r.AppendRow, without=("hash", "record"))
ENTRIES = Projection.of(r.EntryRow, without=("hash", "record"))
REFUSALS = Projection.of(r.RefusalRow, without=("hash", "record"))

TABLES = Projection.of(r.TableRow)
TABLE_PLAYERS = Projection("table_players", ("table_id", "player"), ("banked",))
SNAPSHOTS = Projection.of(r.SnapshotRow)
ROUNDS = Projection.of(r.RoundRow)
POT_MOVES = Projection.of(r.PotMoveRow)

HEAD = Projection("journal_head", (), ("entry", "refusals", "hash", "recorded_at"))
WAITING = Projection.of(r.WaitingRow)
CLOCK_CORRECTIONS = Projection.of(r.ClockCorrectionRow)
PLAYER_WORDS = Projection.of(r.PlayerWordRow, without=("entry",))

# Each of these is named as its field of `MoneyRows` is, and only a clock correction changes a row.
# Those of the first group are kept in the journal's order, and those of the second are not.
BY_ENTRY = (
    Projection.of(r.PolicyRow),
    Projection.of(r.PaymentRow),
    Projection.of(r.GiftRow),
    Projection.of(r.ReviewRow),
    CLOCK_CORRECTIONS,
)
BY_PLAYER = (
    Projection.of(r.BalanceRow),
    Projection.of(r.FundBalanceRow),
    Projection.of(r.PlayerTransferRow),
    Projection.of(r.AccountRow),
    Projection.of(r.MovedAloneRow),
    # An upgrade could not know which entry made these rows.
    Projection.of(r.PlayerRow, without=("entry",)),
    PLAYER_WORDS,
)
REBUILT = (
    *(TABLES, TABLE_PLAYERS, SNAPSHOTS, ROUNDS, POT_MOVES),
    *(WAITING, *BY_ENTRY, *BY_PLAYER),
)

_OF_EVENTS = (
    "table_id between $1 and $3 and (table_id, {0}) >= ($1, $2) and (table_id, {0}) < ($3, $4)"
)
_OF_PLAY = {
    ROUNDS: _OF_EVENTS.format("seq"),
    POT_MOVES: _OF_EVENTS.format("seq"),
    SNAPSHOTS: "(table_id, next_seq) > ($1, $2) and (table_id, next_seq) <= ($3, $4)",
}

# What later entries wrote is left out. A row that is ahead of every entry is not.
_SETTLED = "(entry <= $1 or entry > coalesce((select max(entry) from entries), 0))"

StoredRows = dict[Projection, Sequence[Record | Values]]


async def of_play(
    connection: Connection, start: tuple[str, int], end: tuple[str, int]
) -> StoredRows:
    """The rows of the events from one (table, seq) up to another, and of the tables they finish."""
    stored: StoredRows = {
        projection: await connection.fetch(f"{projection.select} where {where}", *start, *end)
        for projection, where in _OF_PLAY.items()
    }
    for projection in (TABLES, TABLE_PLAYERS):
        sql = f"{projection.select} where table_id >= $1 and table_id < $2"
        stored[projection] = await connection.fetch(sql, start[0], end[0])
    return stored


async def numbered(
    connection: Connection, projection: Projection, first: int, last: int
) -> list[Record]:
    sql = f"{projection.select} where {projection.key[0]} between $1 and $2"
    return await connection.fetch(sql, first, last)


async def still_moving(connection: Connection) -> StoredRows:
    """What the next entry may change."""
    return {
        each: await connection.fetch(each.select) for each in (HEAD, WAITING, CLOCK_CORRECTIONS)
    }


async def settled(
    connection: Connection,
    projection: Projection,
    entries: tuple[int, int],
    after: tuple[Any, ...],
    limit: int,
) -> list[Record]:
    """A page, in order of key, of the rows after one entry, if not 0, and through another."""
    key = ", ".join(projection.key)
    first, bound = entries
    where = f"{_SETTLED} and entry > {first:d}" if first else _SETTLED
    if after:
        where += f" and ({key}) > ({', '.join(f'${n + 3}' for n in range(len(after)))})"
    sql = f"{projection.select} where {where} order by {key} limit $2"
    return await connection.fetch(sql, bound, limit, *after)
