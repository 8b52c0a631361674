"""Writing a batch: one statement for its play and one for its money, however many rows.

They are two because one statement cannot write both to tables that Citus has spread and to
tables that it has not.
"""

from collections.abc import Collection
from functools import cache
from itertools import count
from typing import Any, NamedTuple

from service.store.connections import Connection
from service.store.rows import DAY_SUMS, Head, MoneyRows, PlayRows, Row


class _Write(NamedTuple):
    """`sql` reads its rows from `{rows}`, which has these columns."""

    columns: str
    sql: str


def _insert(table: str, columns: str, on_conflict: str = "") -> _Write:
    names = ", ".join(column.split()[0] for column in columns.split(","))
    return _Write(columns, f"insert into {table} ({names}) select * from {{rows}} {on_conflict}")


def _add(table: str, key: str, sums: Collection[str]) -> _Write:
    added = ", ".join(f"{name} = {table}.{name} + excluded.{name}" for name in sums)
    columns = ", ".join([key, *(f"{name} bigint" for name in sums)])
    return _insert(table, columns, f"on conflict on constraint {table}_pkey do update set {added}")


_APPENDS = _insert(
    "appends",
    "table_id text, seq bigint, next_seq bigint, recorded_at timestamptz, hash bytea, record bytea",
)
_SNAPSHOTS = _insert(
    "snapshots", "table_id text, next_seq bigint, lowest_stack bigint, pot bigint, state bytea"
)
_ROUNDS = _insert(
    "rounds", "table_id text, round bigint, seq bigint, first_seq bigint, append_seq bigint"
)
_POT_MOVES = _insert("pot_moves", "table_id text, seq bigint, move bytea")
_TABLES = _insert(
    "tables",
    "table_id text, game text, stake bigint, currency text, score_only boolean, opened_by text,"
    " opened_at timestamptz, closed boolean",
    "on conflict (table_id) do update set closed = excluded.closed",
)
_TABLE_PLAYERS = _insert(
    "table_players",
    "table_id text, player text, banked numeric",
    "on conflict (table_id, player) do update set banked ="
    " coalesce(table_players.banked + excluded.banked, table_players.banked, excluded.banked)",
)
_ENTRIES = _Write(
    "entry bigint, recorded_at timestamptz, round bigint, undoes bigint, wallet bigint,"
    " stack bigint, pot bigint, fees bigint, cashier bigint, adjustments bigint, currency text,"
    " table_id text, transfer_id text, flags text, hash bytea, record bytea",
    """insert into entries (entry, recorded_at, round, undoes, wallet, stack, pot, fees, cashier,
                            adjustments, currency, table_id, transfer_id, flags, hash, record)
       select entry, recorded_at, round, undoes, wallet, stack, pot, fees, cashier, adjustments,
              currency, table_id, transfer_id, string_to_array(flags, ','), hash, record
       from {rows}""",
)
_REFUSALS = _insert(
    "refusals", "number bigint, after_entry bigint, transfer_id text, hash bytea, record bytea"
)
_PLAYERS = _insert("players", "player text, currency text")
_BALANCES = _insert(
    "balances", "entry bigint, wallet bigint, in_play bigint, currency text, player text"
)
_PLAYER_DAYS = _add("player_days", "currency text, player text, day date, game text", DAY_SUMS)
_PLAYER_COUNTS = _add(
    "player_counts",
    "currency text, player text, day date, game text, kind text, name text",
    ["count"],
)
_FEE_DAYS = _add("fee_days", "currency text, day date, game text, bps integer", ["fees"])
_HEAD = _Write(
    "entry bigint, refusals bigint, hash bytea, recorded_at timestamptz",
    """update journal_head
       set entry = r.entry, refusals = r.refusals, hash = r.hash, recorded_at = r.recorded_at
       from {rows}""",
)


async def write_play(connection: Connection, rows: PlayRows) -> None:
    """An append whose `seq` is taken fails the whole statement, so no stream can fork."""
    await _write(
        connection,
        {
            # In one order everywhere, so that two instances wait for each other and never deadlock.
            _APPENDS: sorted(rows.appends),
            _SNAPSHOTS: rows.snapshots,
            _ROUNDS: rows.rounds,
            _POT_MOVES: rows.pot_moves,
            _TABLES: rows.tables.values(),
            _TABLE_PLAYERS: [(*key, net) for key, net in rows.table_players.items()],
        },
    )


async def write_money(connection: Connection, rows: MoneyRows, head: Head) -> None:
    """The caller holds the lock on the journal's head."""
    await _write(
        connection,
        {
            _HEAD: [(head.entry, head.refusals, head.hash, head.recorded_at)],
            _ENTRIES: rows.entries,
            _REFUSALS: rows.refusals,
            _PLAYERS: rows.players,
            _BALANCES: rows.balances,
            _PLAYER_DAYS: [(*key, *sums) for key, sums in rows.player_days.items()],
            _PLAYER_COUNTS: [(*key, n) for key, n in rows.player_counts.items()],
            _FEE_DAYS: [(*key, fees) for key, fees in rows.fee_days.items()],
        },
    )


async def _write(connection: Connection, batch: dict[_Write, Collection[Row]]) -> None:
    writes = tuple(write for write, rows in batch.items() if rows)
    columns: list[tuple[Any, ...]] = []
    for write in writes:
        columns += zip(*batch[write], strict=True)
    if writes:
        await connection.execute(_statement(writes), *columns)


@cache
def _statement(writes: tuple[_Write, ...]) -> str:
    """Each column travels as one array. The first write is the main query, which runs first."""
    number = count(1)
    parts = []
    for write in writes:
        columns = [column.split() for column in write.columns.split(",")]
        arrays = ", ".join(f"${next(number)}::{kind}[]" for _, kind in columns)
        names = ", ".join(name for name, _ in columns)
        parts.append(write.sql.format(rows=f"unnest({arrays}) as r({names})"))
    main, *others = parts
    beside = ", ".join(f"write_{n} as ({sql})" for n, sql in enumerate(others))
    return f"with {beside} {main}" if others else main
