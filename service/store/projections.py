"""Reading back all that is derived from the log, for `verify` to compare."""

from datetime import date, datetime
from typing import Any, NamedTuple

from service.store.connection import Connection, Record
from service.store.journal import ACCOUNTS
from service.store.rows import DAY_SUMS


class Projection(NamedTuple):
    """Its rows are read as `key` and then `values`, and `key` is its primary key."""

    name: str
    key: tuple[str, ...]
    values: tuple[str, ...] = ()

    @property
    def select(self) -> str:
        return f"select {', '.join(self.key + self.values)} from {self.name} t"


# The columns that stand beside the log's own records.
APPENDS = Projection("appends", ("table_id", "seq"), ("next_seq", "recorded_at"))
ENTRIES = Projection(
    "entries",
    ("entry",),
    (
        *("recorded_at", "round", "undoes", *ACCOUNTS),
        *("currency", "game", "table_id", "transfer_id", "flags"),
    ),
)
REFUSALS = Projection("refusals", ("number",), ("after_entry", "transfer_id"))

TABLES = Projection(
    "tables",
    ("table_id",),
    ("game", "stake", "currency", "score_only", "opened_by", "opened_at", "closed"),
)
TABLE_PLAYERS = Projection("table_players", ("table_id", "player"), ("banked",))
SNAPSHOTS = Projection("snapshots", ("table_id", "next_seq"), ("state",))
ROUNDS = Projection(
    "rounds", ("table_id", "round", "seq"), ("first_seq", "append_seq", "lowest_stack", "pot")
)
POT_MOVES = Projection("pot_moves", ("table_id", "seq"), ("move",))

HEAD = Projection("journal_head", (), ("entry", "refusals", "hash", "recorded_at"))
BALANCES = Projection("balances", ("player", "currency", "entry"), ("wallet", "in_play"))
PLAYERS = Projection("players", ("player", "currency"))
PLAYER_DAYS = Projection("player_days", ("player", "currency", "day", "game"), DAY_SUMS)
PLAYER_COUNTS = Projection(
    "player_counts", ("player", "currency", "day", "game", "kind", "name"), ("count",)
)
FEE_DAYS = Projection("fee_days", ("currency", "day", "game", "bps"), ("fees",))

ROLLUPS = (PLAYER_DAYS, PLAYER_COUNTS, FEE_DAYS)
REBUILT = (TABLES, TABLE_PLAYERS, SNAPSHOTS, ROUNDS, POT_MOVES, BALANCES, PLAYERS, *ROLLUPS)

_OF_EVENTS = (
    "table_id between $1 and $3 and (table_id, {0}) >= ($1, $2) and (table_id, {0}) < ($3, $4)"
)
_OF_PLAY = {
    APPENDS: _OF_EVENTS.format("seq"),
    ROUNDS: _OF_EVENTS.format("seq"),
    POT_MOVES: _OF_EVENTS.format("seq"),
    SNAPSHOTS: "(table_id, next_seq) > ($1, $2) and (table_id, next_seq) <= ($3, $4)",
}

# What later entries wrote is left out. A balance that is ahead of every entry is not.
_SETTLED = {
    BALANCES: "(entry <= $1 or entry > coalesce((select max(entry) from entries), 0))",
    PLAYERS: """coalesce((select min(entry) from balances
                          where player = t.player and currency = t.currency), 0) <= $1""",
    **dict.fromkeys(ROLLUPS, "day < $1"),
}

Stored = dict[Projection, list[Record]]


async def of_play(connection: Connection, start: tuple[str, int], end: tuple[str, int]) -> Stored:
    """The rows of the events from one (table, seq) up to another, and of the tables they finish."""
    stored = {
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


async def last_entry_time(connection: Connection) -> datetime | None:
    time: datetime | None = await connection.fetchval("select max(recorded_at) from entries")
    return time


async def still_moving(connection: Connection, day: date) -> Stored:
    """The rows that the next entry may change: the head, and the rollups from `day` on."""
    stored = {HEAD: await connection.fetch(HEAD.select)}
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
