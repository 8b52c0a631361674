"""The appends that settled or corrected the rounds of the table that is being replayed."""

import sqlite3

# Most tables never ask for one, and end before they have this much.
_IN_MEMORY_BYTES = 4 * 2**20


class RoundVersions:
    def __init__(self) -> None:
        # With no name, SQLite makes a private file that is gone however the process ends.
        self._database = sqlite3.connect("")
        self._database.executescript("""
            pragma journal_mode = off;
            create table versions (seq integer primary key, round, record);
            create index versions_by_round on versions (round);
        """)
        self._unsaved: list[tuple[int, int, bytes]] = []
        self._size = 0

    def add(self, seq: int, number: int, record: bytes) -> None:
        self._unsaved.append((seq, number, record))
        self._size += len(record)
        if self._size > _IN_MEMORY_BYTES:
            self._save()

    def latest_seq(self, number: int) -> int | None:
        self._save()
        sql = "select max(seq) from versions where round = ?"
        [(seq,)] = self._database.execute(sql, (number,))
        return int(seq) if seq else None

    def record(self, seq: int) -> bytes | None:
        self._save()
        found = self._database.execute("select record from versions where seq = ?", (seq,))
        return next((bytes(record) for (record,) in found), None)

    def clear(self) -> None:
        self._unsaved, self._size = [], 0
        self._database.execute("delete from versions")

    def close(self) -> None:
        self._database.close()

    def _save(self) -> None:
        self._database.executemany("insert into versions values (?, ?, ?)", self._unsaved)
        self._unsaved, self._size = [], 0
