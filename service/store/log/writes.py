"""Storing a batch. If what it was decided on has changed, it fails whole with a `Conflict`."""

from datetime import datetime

from msgspec.structs import astuple

from service.store import rows as r
from service.store.bulk_insert import Write, Writes, execute, insert, insert_rows
from service.store.connection import Conflict, Connection
from service.store.log import appends, streams
from service.store.rows import Head, MoneyRows, PlayRows, Values

_FIRST_STANDS = "on conflict do nothing"

_APPENDS = insert_rows(r.AppendRow)
# By the field of `PlayRows` that holds their rows.
_PLAY = {
    "snapshots": insert_rows(r.SnapshotRow),
    "rounds": insert_rows(r.RoundRow),
    "pot_moves": insert_rows(r.PotMoveRow),
}
_TABLES = insert_rows(r.TableRow, "on conflict (table_id) do update set closed = excluded.closed")
_TABLE_PLAYERS = insert(
    "table_players",
    "table_id text, player text, banked numeric",
    "on conflict (table_id, player) do update set banked ="
    " coalesce(table_players.banked + excluded.banked, table_players.banked, excluded.banked)",
)
# The database may have been restored to a time before the append that this one follows.
_CHAIN_ENDS = Write(
    "table_id text, hash hash",
    f"from {{rows}} where r.hash is distinct from {appends.of_last('hash', 'r.table_id')}",
    checks="a table",
)

# By the field of `MoneyRows` that holds their rows.
_MONEY = {
    "entries": insert_rows(r.EntryRow),
    "refusals": insert_rows(r.RefusalRow),
    "balances": insert_rows(r.BalanceRow),
    "fund_balances": insert_rows(r.FundBalanceRow),
    "players": insert_rows(r.PlayerRow, _FIRST_STANDS),
    "player_words": insert_rows(r.PlayerWordRow, _FIRST_STANDS),
    "player_transfers": insert_rows(r.PlayerTransferRow),
    "accounts": insert_rows(r.AccountRow),
    "moved_alone": insert_rows(r.MovedAloneRow),
    "policies": insert_rows(r.PolicyRow),
    "payments": insert_rows(r.PaymentRow),
    "gifts": insert_rows(r.GiftRow),
    "reviews": insert_rows(r.ReviewRow),
    "currencies": insert_rows(r.CurrencyRow, _FIRST_STANDS),
    "clock_corrections": insert_rows(r.ClockCorrectionRow),
    "provisional_refusals": insert_rows(r.ProvisionalRefusalRow, _FIRST_STANDS),
    # After a restore, a row may be left from a history that has gone.
    "recent_batches": insert_rows(
        r.RecentBatchRow, "on conflict (length) do update set changes = excluded.changes"
    ),
}
_WAITING = insert_rows(r.WaitingRow)
_ENDED_WAITS = Write("entry bigint", "delete from waiting w using {rows} where w.entry = r.entry")
_REDATED_PAYMENTS = Write(
    "entry bigint, at timestamptz",
    "update payments p set at = r.at from {rows} where p.entry = r.entry",
)
_REDATED_WAITS = Write(
    "entry bigint, at timestamptz",
    "update waiting w set recorded_at = r.at from {rows} where w.entry = r.entry",
)
# An instance that is further behind than so many entries empties its cache.
_OLD_BATCHES = Write(
    "length bigint", "delete from recent_batches b using {rows} where b.length < r.length - 2000"
)

_HEAD_COLUMNS = "entry bigint, refusals bigint, hash hash, recorded_at timestamptz"
_MOVE_HEAD = """
    update journal_head h
    set entry = r.entry, refusals = r.refusals, hash = r.hash, recorded_at = r.recorded_at
    from {rows}
"""
_HEAD = Write(_HEAD_COLUMNS, _MOVE_HEAD)
# It also fails if the writer has stalled since it read the time, or the clock has moved.
_HEAD_IF_UNMOVED = Write(
    f"{_HEAD_COLUMNS}, expected hash, rebuild_count bigint, now timestamptz",
    "where not exists (select from written)",
    checks="the journal",
    written=f"""{_MOVE_HEAD}
        where (h.hash, h.rebuild_count) = (r.expected, r.rebuild_count)
        and r.now - clock_timestamp() between '-2 s' and '2 s' returning 1""",
)


async def write_play(connection: Connection, rows: PlayRows, *, is_citus: bool = False) -> None:
    writes = _play(rows)
    if is_citus and writes.pop(_CHAIN_ENDS):
        # Citus cannot look into its shards from a statement that also writes them.
        ends = await streams.ends(connection, rows.chain_ends)
        hashes = {table_id: end.hash for table_id, end in ends.items()}
        if dict.fromkeys(rows.chain_ends) | hashes != rows.chain_ends:
            raise Conflict
    await execute(connection, writes)


async def write_money(connection: Connection, rows: MoneyRows, head: Head | None = None) -> None:
    """The caller holds the lock on the journal's head."""
    await execute(connection, {_HEAD: [_end_of(head)] if head else [], **_money(rows)})
    redated: Writes = {
        _REDATED_PAYMENTS: rows.redated_payments.items(),
        _REDATED_WAITS: rows.redated_waits.items(),
    }
    await execute(connection, redated)


async def write_both(
    connection: Connection, play: PlayRows, money: MoneyRows, head: Head, *, is_citus: bool
) -> None:
    """The caller holds the lock on the journal's head."""
    if is_citus:
        if refused := play.chain_ends.keys() - {row.table_id for row in play.appends}:
            # On Citus, the money of an earlier try can be seen before its events are.
            ends = await streams.ends(connection, refused)
            next_seqs = dict.fromkeys(refused, 1) | {t: end.next_seq for t, end in ends.items()}
            await streams.await_appends(connection, next_seqs.items())
        # There, one statement cannot write both to distributed tables and to the others.
        await write_play(connection, play, is_citus=True)
        await write_money(connection, money, head)
    else:
        await execute(connection, {_HEAD: [_end_of(head)], **_play(play), **_money(money)})


async def write_both_if_unmoved(
    connection: Connection,
    play: PlayRows,
    money: MoneyRows,
    head: Head,
    expected: bytes,
    now: datetime,
) -> None:
    """Optimistic locking: it fails unless the head's hash is still `expected`. Not for Citus."""
    swap = (*_end_of(head), expected, head.rebuild_count, now)
    await execute(connection, {_HEAD_IF_UNMOVED: [swap], **_play(play), **_money(money)})


def _end_of(head: Head) -> Values:
    return head.entry, head.refusals, head.hash, head.recorded_at


def _play(rows: PlayRows) -> Writes:
    # In one order everywhere, so that two instances wait for each other and never deadlock.
    writes: Writes = {
        _CHAIN_ENDS: rows.chain_ends.items(),
        _APPENDS: sorted(map(astuple, rows.appends)),
    }
    _add_rows(writes, _PLAY, rows)
    if rows.tables or rows.table_players:
        writes[_TABLES] = list(map(astuple, rows.tables.values()))
        writes[_TABLE_PLAYERS] = [(*key, net) for key, net in rows.table_players.items()]
    return writes


def _money(rows: MoneyRows) -> Writes:
    writes: Writes = {_OLD_BATCHES: [(row.length,) for row in rows.recent_batches]}
    _add_rows(writes, _MONEY, rows)
    if rows.waiting or rows.ended_waits:
        writes[_WAITING] = list(map(astuple, rows.waiting.values()))
        writes[_ENDED_WAITS] = [(entry,) for entry in rows.ended_waits]
    return writes


def _add_rows(writes: Writes, by_field: dict[str, Write], rows: PlayRows | MoneyRows) -> None:
    for name, write in by_field.items():
        if listed := getattr(rows, name):
            writes[write] = list(map(astuple, listed))
