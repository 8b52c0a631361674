"""What a replay must remember of the log behind it, kept on disk so that memory stays bounded."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from service.settings import SetupError
from service.store.projections import BALANCES, PLAYERS, ROLLUPS, Projection
from service.store.rows import Row

_SCHEMA = """
    pragma journal_mode = off;
    pragma cache_size = -32000;
    create table versions (seq integer primary key, round, record);
    create index versions_by_round on versions (round);
    create table owed (table_id, seq, entry, unique (table_id, seq));
    create table entries (entry integer primary key, table_id, round, undoes, record);
    create index entries_by_round on entries (table_id, round) where round is not null;
    create index entries_by_undoes on entries (undoes) where undoes is not null;
    create table transfers (id primary key) without rowid;
"""


class Scratch:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._run = database.execute
        database.executescript(_SCHEMA)
        for projection in (BALANCES, PLAYERS, *ROLLUPS):
            columns = ", ".join(projection.key + projection.values)
            self._run(f"create table {projection.name} ({columns})")

    # The appends that settled or corrected the rounds of the table in hand.

    def add_version(self, seq: int, number: int, record: bytes) -> None:
        self._run("insert into versions values (?, ?, ?)", (seq, number, record))

    def latest_version(self, number: int) -> int:
        [(seq,)] = self._run("select max(seq) from versions where round = ?", (number,))
        return int(seq)

    def version(self, seq: int) -> bytes:
        [(record,)] = self._run("select record from versions where seq = ?", (seq,))
        return bytes(record)

    def forget_versions(self) -> None:
        self._run("delete from versions")

    # The entries that tables' rulings call for, until the journal shows them.

    def owe(self, table_id: str, seq: int | None, entry: bytes) -> None:
        self._run("insert into owed values (?, ?, ?)", (table_id, seq, entry))

    def take_owed(self, table_id: str | None) -> bytes | None:
        """The table's earliest."""
        sql = "select rowid, entry from owed where table_id = ? order by seq limit 1"
        row = self._run(sql, (table_id,)).fetchone()
        if row is None:
            return None
        self._run("delete from owed where rowid = ?", row[:1])
        return bytes(row[1])

    def still_owed(self) -> Iterator[tuple[str, int]]:
        return self._run("select table_id, min(seq) from owed group by table_id")

    # The journal so far.

    def add_entry(
        self,
        entry: int,
        table_id: str | None,
        number: int | None,
        undoes: int | None,
        record: bytes,
    ) -> None:
        row = (entry, table_id, number, undoes, record)
        self._run("insert into entries values (?, ?, ?, ?, ?)", row)

    def entry(self, number: int) -> tuple[bytes, int | None] | None:
        """An entry's record, and the entry that undid it."""
        sql = """
            select record, (select entry from entries where undoes = e.entry)
            from entries e where entry = ?
        """
        found: tuple[bytes, int | None] | None = self._run(sql, (number,)).fetchone()
        return found

    def last_of_round(self, table_id: str | None, number: int | None) -> bytes | None:
        sql = """
            select record from entries where table_id = ? and round = ? order by entry desc limit 1
        """
        row = self._run(sql, (table_id, number)).fetchone()
        return row[0] if row else None

    def claim_transfer(self, transfer_id: str) -> bool:
        """False if the id is taken."""
        return self._run("insert or ignore into transfers values (?)", (transfer_id,)).rowcount == 1

    # Projections, which the journal makes in one order and PostgreSQL keeps in another.

    def add_rows(self, projection: Projection, rows: Iterable[Row]) -> None:
        marks = ", ".join("?" for _ in projection.key + projection.values)
        self._database.executemany(f"insert into {projection.name} values ({marks})", rows)

    def sorted_rows(self, projection: Projection) -> Iterator[Row]:
        """SQLite compares text by its bytes, as the "C" collation does."""
        return self._run(f"select * from {projection.name} order by {', '.join(projection.key)}")


@contextmanager
def scratch_file() -> Iterator[Scratch]:
    """With no name, SQLite makes a private file that is gone however the process ends."""
    try:
        with closing(sqlite3.connect("")) as database:
            yield Scratch(database)
    except sqlite3.OperationalError as error:
        raise SetupError(
            f"cannot keep a temporary file ({error}); set TMPDIR to a folder with more room"
        ) from error
