"""The scratch of a replay that starts in mid-journal. It copies older entries as needed."""

import sqlite3
from datetime import datetime

from service.store.log import journal
from service.store.log.blocking import Blocking
from service.store.log.compression import unpack
from service.store.log.scan import Position
from service.store.log.scratch import Scratch
from service.store.reads import balances

_ENTRIES = """
    select entry, table_id, round, undoes, ends,
           (select receipt from payments where entry = e.entry), record
    from entries e where entry + 0 <= $1 and {}
"""
_ENDS_OF_TABLE = """
    entry = any(array[
        (select entry from entries where table_id = $2 and round is not null and entry + 0 <= $1
         order by table_id desc, round desc, entry desc limit 1),
        (select entry from entries where table_id = $2 and round is null
         order by table_id, round, entry limit 1),
        (select entry from entries where table_id = $2 and round is null and entry <= $1
         order by table_id desc, round desc, entry desc limit 1)
    ])
"""
# Nearly every id and receipt is new, so these two save asking about each.
_USED_BEFORE = """
    select id from (
        select unnest(array[transfer_id, batch_id]) from entries where entry > $1
        union select transfer_id from refusals where number > $2
    ) added(id), lateral (
        select from entries where transfer_id = id and entry + 0 <= $1
        union all select from entries where batch_id = id and entry + 0 <= $1
        union all select from refusals where transfer_id = id and number + 0 <= $2
        limit 1
    ) earlier
"""
_RECEIPTS_BEFORE = """
    select p.receipt, earlier.entry from payments p, lateral (
        select entry from payments where receipt = p.receipt and entry + 0 <= $1 offset 0
    ) earlier
    where p.entry > $1
"""
_TRANSFERS = """
    entry = any(array(
        select entry from player_transfers
        where player = $2 and currency = $3 and entry > $4 and entry <= $1
    ))
"""


class ResumedScratch(Scratch):
    def __init__(self, file: sqlite3.Connection, database: Blocking, after: Position) -> None:
        super().__init__(file)
        self._ledger = database
        self._after = after.entry
        self._used_before = {id_ for (id_,) in database.fetch(_USED_BEFORE, *after)}
        self._receipts_before: dict[str, list[int]] = {}
        for receipt, entry in database.fetch(_RECEIPTS_BEFORE, after.entry):
            self._receipts_before.setdefault(receipt, []).append(entry)

    def entry(self, number: int) -> bytes | None:
        if number <= self._after:
            self._copy("entry = $2", number)
        return super().entry(number)

    def ending(self, number: int) -> bytes | None:
        self._copy("ends = $2", number)
        return super().ending(number)

    def first_under(self, command_id: str) -> bytes | None:
        if numbers := self._copy("(transfer_id = $2 or batch_id = $2)", command_id):
            return super().entry(min(numbers))
        return super().first_under(command_id)

    def undone_by(self, number: int) -> int | None:
        self._copy("undoes = $2", number)
        return super().undone_by(number)

    def standing_deposit(self, receipt: str) -> int | None:
        if numbers := self._receipts_before.get(receipt):
            self._copy("(entry = any($2) or undoes = any($2))", numbers)
        return super().standing_deposit(receipt)

    def of_round(self, table_id: str, number: int, before: int) -> list[bytes]:
        self._copy("table_id = $2 and round = $3", table_id, number)
        return super().of_round(table_id, number, before)

    def table_ends(self, table_id: str, before: int) -> tuple[int, list[bytes]]:
        self._copy(_ENDS_OF_TABLE, table_id)
        return super().table_ends(table_id, before)

    def claim(self, command_id: str, entry: int | None) -> bool:
        return command_id not in self._used_before and super().claim(command_id, entry)

    def total_before(self, player: str, currency: str, start: datetime) -> tuple[int, int]:
        entry, total = super().total_before(player, currency, start)
        if entry:
            return entry, total
        connection, wait = self._ledger.connection, self._ledger.wait
        entry = min(wait(journal.entry_before(connection, start)), self._after)
        [row] = wait(balances.balances(connection, [(player, currency, entry)]))
        return entry, balances.total_of(row)

    def transfers_after(self, player: str, currency: str, entry: int) -> list[bytes]:
        earlier = sorted(self._copy(_TRANSFERS, player, currency, entry))
        records = [record for number in earlier if (record := Scratch.entry(self, number))]
        return records + super().transfers_after(player, currency, entry)

    def _copy(self, where: str, *values: object) -> list[int]:
        """Returns the numbers of the entries."""
        rows = self._ledger.fetch(_ENTRIES.format(where), self._after, *values)
        for *columns, frame in rows:
            sql = "insert or ignore into entries values (?, ?, ?, ?, ?, ?, null, ?)"
            self._run(sql, (*columns, unpack(frame)))
        return [row["entry"] for row in rows]
