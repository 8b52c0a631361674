"""Writing a batch. However many rows it has, each column travels as one array."""

from collections.abc import Callable, Collection
from datetime import datetime
from functools import cache
from itertools import count
from operator import call
from typing import NamedTuple

import asyncpg
import msgspec

from service.store.connection import Connection
from service.store.packing import pack
from service.store.rows import DAY_SUMS, Head, MoneyRows, PlayRows, Row

_encode = msgspec.json.Encoder().encode


class _Write(NamedTuple):
    """`sql` reads its rows from `{rows}`, which has these columns. `packed` is a log's record."""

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
    "table_id text, seq bigint, next_seq bigint, recorded_at timestamptz, hash bytea,"
    " record packed",
)
_SNAPSHOTS = _insert("snapshots", "table_id text, next_seq bigint, state bytea")
_ROUNDS = _insert(
    "rounds",
    "table_id text, round bigint, seq bigint, first_seq bigint, append_seq bigint,"
    " lowest_stack bigint, pot bigint",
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
    " game text, table_id text, transfer_id text, flags text, hash bytea, record packed",
    """insert into entries (entry, recorded_at, round, undoes, wallet, stack, pot, fees, cashier,
                            adjustments, currency, game, table_id, transfer_id, flags, hash, record)
       select entry, recorded_at, round, undoes, wallet, stack, pot, fees, cashier, adjustments,
              currency, game, table_id, transfer_id, string_to_array(flags, ','), hash, record
       from {rows}""",
)
_REFUSALS = _insert(
    "refusals", "number bigint, after_entry bigint, transfer_id text, hash bytea, record packed"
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
_HEAD_COLUMNS = "entry bigint, refusals bigint, hash bytea, recorded_at timestamptz"
_MOVE_HEAD = """
    update journal_head h
    set entry = r.entry, refusals = r.refusals, recorded_at = r.recorded_at, hash = {hash}
    from {{rows}}
"""
_HEAD = _Write(_HEAD_COLUMNS, _MOVE_HEAD.format(hash="r.hash"))
# The hash may not be null, so a head that is not as expected fails the whole statement. So does a
# writer that has stalled since it read the time.
_HEAD_IF_UNMOVED = _Write(
    f"{_HEAD_COLUMNS}, expected bytea, rebuilds bigint, now timestamptz",
    _MOVE_HEAD.format(
        hash="""case when (h.hash, h.rebuilds) = (r.expected, r.rebuilds)
                      and r.now - clock_timestamp() between '-2 s' and '2 s' then r.hash end"""
    ),
)

_Batch = dict[_Write, Collection[Row]]
_Sender = Callable[[Row], object]


async def write_play(connection: Connection, rows: PlayRows) -> None:
    """An append whose `seq` is taken fails the whole statement, so no stream can fork."""
    await _write(connection, _play(rows))


async def write_money(connection: Connection, rows: MoneyRows, head: Head) -> None:
    """The caller holds the lock on the journal's head."""
    await _write(connection, {_HEAD: [_end_of(head)], **_money(rows)})


async def write_both_if_unmoved(
    connection: Connection,
    play: PlayRows,
    money: MoneyRows,
    head: Head,
    expected: bytes,
    now: datetime,
) -> bool:
    """One statement, stored only if the head's hash is still `expected`.

    Not for Citus, where one statement cannot write both to spread tables and to the others.
    Its parts run in no set order, so a table that has moved on may trip any constraint at all.
    """
    swap = (*_end_of(head), expected, head.rebuilds, now)
    try:
        await _write(connection, {_HEAD_IF_UNMOVED: [swap], **_play(play), **_money(money)})
    except asyncpg.IntegrityConstraintViolationError:
        return False
    return True


def _end_of(head: Head) -> Row:
    return head.entry, head.refusals, head.hash, head.recorded_at


def _play(rows: PlayRows) -> _Batch:
    return {
        # In one order everywhere, so that two instances wait for each other and never deadlock.
        _APPENDS: sorted(rows.appends),
        _SNAPSHOTS: rows.snapshots,
        _ROUNDS: rows.rounds,
        _POT_MOVES: rows.pot_moves,
        _TABLES: rows.tables.values(),
        _TABLE_PLAYERS: [(*key, net) for key, net in rows.table_players.items()],
    }


def _money(rows: MoneyRows) -> _Batch:
    return {
        _ENTRIES: rows.entries,
        _REFUSALS: rows.refusals,
        _PLAYERS: rows.players,
        _BALANCES: rows.balances,
        _PLAYER_DAYS: [(*key, *sums) for key, sums in rows.player_days.items()],
        _PLAYER_COUNTS: [(*key, n) for key, n in rows.player_counts.items()],
        _FEE_DAYS: [(*key, fees) for key, fees in rows.fee_days.items()],
    }


async def _write(connection: Connection, batch: _Batch) -> None:
    writes = tuple([write for write, rows in batch.items() if rows])
    if not writes:
        return
    statement, senders = _statement(writes)
    columns = [column for write in writes for column in zip(*batch[write], strict=True)]
    await connection.execute(statement, *map(call, senders, columns))


@cache
def _statement(writes: tuple[_Write, ...]) -> tuple[str, list[_Sender]]:
    """The first write is the main query, which in practice runs first."""
    number = count(1)
    parts = []
    senders: list[_Sender] = []
    for write in writes:
        names, kinds = zip(*map(str.split, write.columns.split(",")), strict=True)
        sources, sent = zip(*[_column(f"${next(number)}", kind) for kind in kinds], strict=True)
        # In a select list they run in step. In a from list, each would first fill a buffer.
        rows = f"(select {', '.join(sources)}) as r({', '.join(names)})"
        parts.append(write.sql.format(rows=rows))
        senders += sent
    main, *others = parts
    beside = ", ".join(f"write_{n} as ({sql})" for n, sql in enumerate(others))
    return f"with {beside} {main}" if others else main, senders


def _column(parameter: str, kind: str) -> tuple[str, _Sender]:
    """How the statement reads a column, and what makes the parameter from its values.

    All but bytes go as JSON: given a list, asyncpg asks of each element, in Python, whether it
    is itself an array.
    """
    if kind in ("bytea", "packed"):
        return f"unnest({parameter}::bytea[])", tuple if kind == "bytea" else _packed
    if kind == "text":
        return f"json_array_elements_text({parameter}::json)", _json
    # But for its brackets, a JSON list of numbers, booleans or times is an array's text.
    return f"unnest(('{{' || btrim({parameter}::text, '[]') || '}}')::{kind}[])", _json


def _json(values: Row) -> str:
    return _encode(values).decode()


def _packed(records: Row) -> list[bytes]:
    return list(map(pack, records))
