"""Reading back all that is derived from the log, for `verify` to compare."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from operator import attrgetter
from typing import Any, NamedTuple

from domain.ledger.accounts import ACCOUNTS
from service.store import rows as r
from service.store.connection import Connection, Record
from service.store.rows import DAY_SUMS, Values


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
ROLLUPS_HEAD = Projection("rollups_head", (), ("entry",))
WAITING = Projection.of(r.WaitingRow)
CLOCK_CORRECTIONS = Projection.of(r.ClockCorrectionRow)
PLAYER_DAYS = Projection("player_days", ("player", "currency", "day", "game"), DAY_SUMS)
PLAYER_COUNTS = Projection(
    "player_counts", ("player", "currency", "day", "game", "kind", "name"), ("count",)
)
FEE_DAYS = Projection("fee_days", ("currency", "day", "game", "bps"), ("fees",))
ACCOUNT_DAYS = Projection("account_days", ("currency", "day"), tuple(ACCOUNTS))

# Each of these is named as its field of `MoneyRows` is, and only a clock correction changes a row.
# Those of the first group are kept in the journal's order, and those of the second are not.
BY_ENTRY = (
    Projection.of(r.PolicyRow),
    Projection.of(r.PaymentRow),
    Projection.of(r.ReviewRow),
    CLOCK_CORRECTIONS,
)
BY_PLAYER = (
    Projection.of(r.BalanceRow),
    Projection.of(r.PlayerTransferRow),
    Projection.of(r.AccountRow),
    Projection.of(r.MovedAloneRow),
    # An upgrade could not know which entry made these rows.
    Projection.of(r.PlayerRow, without=("entry",)),
    Projection.of(r.PlayerWordRow, without=("entry",)),
)
ROLLUPS = (PLAYER_DAYS, PLAYER_COUNTS, FEE_DAYS, ACCOUNT_DAYS)
REBUILT = (
    *(TABLES, TABLE_PLAYERS, SNAPSHOTS, ROUNDS, POT_MOVES),
    *(WAITING, *BY_ENTRY, *BY_PLAYER, *ROLLUPS),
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
_SETTLED = {
    **dict.fromkeys(
        BY_PLAYER, "(entry <= $1 or entry > coalesce((select max(entry) from entries), 0))"
    ),
    **dict.fromkeys(ROLLUPS, "day < $1"),
}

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


async def rolled_up_time(connection: Connection) -> datetime | None:
    sql = "select recorded_at from entries join rollups_head using (entry)"
    time: datetime | None = await connection.fetchval(sql)
    return time


async def still_moving(connection: Connection, day: date) -> StoredRows:
    """What the next entry may change: the heads, the waits, and the rollups from `day` on."""
    whole = (HEAD, ROLLUPS_HEAD, WAITING, CLOCK_CORRECTIONS)
    stored: StoredRows = {each: await connection.fetch(each.select) for each in whole}
    for rollup in ROLLUPS:
        stored[rollup] = await connection.fetch(f"{rollup.select} where day >= $1", day)
    return stored


async def settled(
    connection: Connection,
    projection: Projection,
    bound: int | date,
    after: tuple[Any, ...],
    limit: int,
) -> list[Record]:
    """A page, in order of key, of the rows through an entry or of the rollups before a day."""
    key = ", ".join(projection.key)
    where = _SETTLED[projection]
    if after:
        where += f" and ({key}) > ({', '.join(f'${n + 3}' for n in range(len(after)))})"
    sql = f"{projection.select} where {where} order by {key} limit $2"
    return await connection.fetch(sql, bound, limit, *after)
