"""What a replay must remember of the log behind it, kept on disk so that memory stays bounded."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from typing import NamedTuple

from service.settings import SetupError
from service.store.projections import BY_PLAYER, Projection
from service.store.rows import Values

_SCHEMA = """
    pragma page_size = 16384;
    pragma journal_mode = off;
    pragma cache_size = -32000;
    create table expected_entries (table_id, seq, line, needs_history, record);
    -- Only an entry that a table made has a `line`.
    create table entries (
        entry integer primary key, table_id, round, undoes, ends, receipt, line, record
    );
    create index entries_from_tables on entries (table_id) where line is not null;
    create index entries_by_round on entries (table_id, round) where table_id is not null;
    create index entries_by_undoes on entries (undoes) where undoes is not null;
    create index entries_by_ends on entries (ends) where ends is not null;
    create index entries_by_receipt on entries (receipt) where receipt is not null;
    create table commands (id primary key, entry) without rowid;
    -- For limits: a wallet's total as each quarter of an hour left it, and its transfers.
    create table wallet_totals (
        player, currency, quarter, entry, total, primary key (player, currency, quarter)
    ) without rowid;
    create table wallet_transfers (
        player, currency, entry, primary key (player, currency, entry)
    ) without rowid;
"""
# Every zone's days start on one.
QUARTER = timedelta(minutes=15)
_TOTALS_SAVED_TOGETHER = 20_000
_SAVED_TOGETHER = 1_000
_OF_TABLE = "table_id = ? and entry < ?"


class ExpectedEntry(NamedTuple):
    """An entry that a table's ruling calls for."""

    table_id: str
    seq: int | None
    # Of its append in an export, or else 0.
    line: int
    # Whether the journal adds to it from the table's earlier entries.
    needs_history: bool
    record: bytes


class Scratch:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._unsaved_entries: list[Values] = []
        self._unsaved_totals: dict[tuple[str, str, int], tuple[int, int]] = {}
        database.executescript(_SCHEMA)
        for projection in BY_PLAYER:
            columns = ", ".join(projection.key + projection.values)
            self._run(f"create table {projection.name} ({columns})")

    # What the play calls for, and what the journal has. Both are read in order of table.

    def add_expected_entries(self, entries: Iterable[ExpectedEntry]) -> None:
        self._database.executemany("insert into expected_entries values (?, ?, ?, ?, ?)", entries)

    def expected_entries(self) -> Iterator[ExpectedEntry]:
        return map(ExpectedEntry._make, self._run("select * from expected_entries order by rowid"))

    def table_entries(self) -> Iterator[tuple[str | None, int, int, bytes]]:
        return self._run(
            "select table_id, entry, line, record from entries where line is not null "
            "order by table_id, entry"
        )

    # The journal so far.

    def add_entry(self, row: Values) -> None:
        self._unsaved_entries.append(row)
        if len(self._unsaved_entries) >= _SAVED_TOGETHER:
            self._save_entries()

    def entry(self, number: int) -> bytes | None:
        return self._record("entry = ?", number)

    def newest_first(self, after: int) -> Iterator[bytes]:
        sql = "select record from entries where entry > ? order by entry desc"
        return (record for (record,) in self._run(sql, (after,)))

    def ending(self, number: int) -> bytes | None:
        return self._record("ends = ?", number)

    def first_under(self, command_id: str) -> bytes | None:
        return self._record("entry = (select entry from commands where id = ?)", command_id)

    def undone_by(self, number: int) -> int | None:
        return self._number("undoes = ?", number)

    def standing_deposit(self, receipt: str) -> int | None:
        return self._number(
            "receipt = ? and not exists (select 1 from entries where undoes = e.entry)", receipt
        )

    def of_round(self, table_id: str, number: int, before: int) -> list[bytes]:
        sql = f"select record from entries where {_OF_TABLE} and round = ? order by entry"
        return [record for (record,) in self._run(sql, (table_id, before, number))]

    def table_ends(self, table_id: str, before: int) -> tuple[int, list[bytes]]:
        """The table's last round, and its first and last entries that belong to no round."""
        sql = f"select max(round) from entries where {_OF_TABLE}"
        [(last,)] = self._run(sql, (table_id, before))
        where = f"{_OF_TABLE} and round is null order by entry"
        ends = [self._record(order, table_id, before) for order in (where, f"{where} desc")]
        return last or 0, [record for record in ends if record]

    def claim(self, command_id: str, entry: int | None) -> bool:
        """False if the id is taken."""
        sql = "insert or ignore into commands values (?, ?)"
        return self._run(sql, (command_id, entry)).rowcount == 1

    # What limits look back on.

    def add_totals(
        self, entry: int, at: datetime, currency: str, totals: Mapping[str, int], is_transfer: bool
    ) -> None:
        quarter, unsaved = _quarter_of(at), self._unsaved_totals
        for player, total in totals.items():
            unsaved[player, currency, quarter] = entry, total
            if is_transfer:
                sql = "insert into wallet_transfers values (?, ?, ?)"
                self._database.execute(sql, (player, currency, entry))
        if len(unsaved) >= _TOTALS_SAVED_TOGETHER:
            self._save_totals()

    def total_before(self, player: str, currency: str, start: datetime) -> tuple[int, int]:
        """The wallet's last entry before then, and all that the player had after it."""
        self._save_totals()
        sql = """
            select entry, total from wallet_totals where player = ? and currency = ? and quarter < ?
            order by quarter desc limit 1
        """
        return self._run(sql, (player, currency, _quarter_of(start))).fetchone() or (0, 0)

    def transfers_after(self, player: str, currency: str, entry: int) -> list[bytes]:
        sql = """
            select record from wallet_transfers t cross join entries using (entry)
            where player = ? and currency = ? and t.entry > ? order by t.entry
        """
        return [record for (record,) in self._run(sql, (player, currency, entry))]

    def redate_totals(self, now: datetime) -> None:
        """Whatever was dated later counts now."""
        self._save_totals()
        sql = """
            insert or replace into wallet_totals
            select player, currency, ?1, max(entry), total from wallet_totals where quarter >= ?1
            group by player, currency
        """
        self._run(sql, (_quarter_of(now),))
        self._run("delete from wallet_totals where quarter > ?", (_quarter_of(now),))

    def _save_totals(self) -> None:
        rows = sorted((*key, *last) for key, last in self._unsaved_totals.items())
        self._unsaved_totals.clear()
        sql = "insert or replace into wallet_totals values (?, ?, ?, ?, ?)"
        self._database.executemany(sql, rows)

    def _run(self, sql: str, values: Values = ()) -> sqlite3.Cursor:
        if self._unsaved_entries:
            self._save_entries()
        return self._database.execute(sql, values)

    def _save_entries(self) -> None:
        rows, self._unsaved_entries = self._unsaved_entries, []
        self._database.executemany("insert into entries values (?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def _record(self, where: str, *values: object) -> bytes | None:
        row = self._run(f"select record from entries where {where} limit 1", values).fetchone()
        return row[0] if row else None

    def _number(self, where: str, value: object) -> int | None:
        row = self._run(f"select entry from entries e where {where}", (value,)).fetchone()
        return row[0] if row else None

    # Projections, which the journal makes in one order and PostgreSQL keeps in another.

    def add_rows(self, projection: Projection, rows: Iterable[Values]) -> None:
        marks = ", ".join("?" for _ in projection.key + projection.values)
        self._database.executemany(f"insert into {projection.name} values ({marks})", rows)

    def sorted_rows(self, projection: Projection) -> Iterator[Values]:
        """SQLite compares text by its bytes, as the "C" collation does."""
        # A player's id and words come again with each of their currencies.
        order = ", ".join(projection.key)
        return self._run(f"select distinct * from {projection.name} order by {order}")


def _quarter_of(time: datetime) -> int:
    return int(time.timestamp() // QUARTER.seconds)


@contextmanager
def scratch_file(make: Callable[[sqlite3.Connection], Scratch] = Scratch) -> Iterator[Scratch]:
    """With no name, SQLite makes a private file that is gone however the process ends."""
    try:
        # A replay in a thread takes turns with the event loop.
        with closing(sqlite3.connect("", check_same_thread=False)) as database:
            yield make(database)
    except sqlite3.OperationalError as error:
        raise SetupError(
            f"cannot keep a temporary file ({error}); set TMPDIR to a folder with more room"
        ) from error
