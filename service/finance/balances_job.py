"""Checking a file of opening balances against the ledger, and queueing its rows.

This runs in the worker. The server posts the rows: see `opening_queue.py`.
"""

import hashlib
from itertools import count

import msgspec

from domain.ledger.transfers import Opening
from domain.text import fold
from service.finance import memory
from service.finance.jobs import BalancesJob
from service.finance.opening_views import ID_PREFIX, ROWS_IN_A_CHUNK, CheckedFile
from service.finance.reading.player_amounts import PlayerAmounts
from service.finance.reading.player_columns import players_and
from service.finance.reading.shown import PlayerRow
from service.finance.reading.table import ROWS_SHOWN
from service.finance.remarks import Remark, remark
from service.projections.records import decode_account, decode_entry
from service.store.connection import Connection
from service.store.papers import opening_files

BALANCES = players_and(
    "balance",
    "opening balance, số dư đầu kỳ, số dư đầu, số dư ban đầu, baki awal, baki permulaan, "
    "baki pembukaan, saldo awal, balance, số dư, baki, saldo, wallet balance, số dư ví, "
    "current balance, số dư hiện tại, baki semasa, saldo saat ini, sisa saldo, closing balance, "
    "số dư cuối kỳ, số dư cuối, baki akhir, saldo akhir, wallet, amount, số tiền, amaun, jumlah, "
    "nominal",
)

_PLAYERS_AT_ONCE = 10_000


async def check_balances(connection: Connection, job: BalancesJob, data: bytes) -> CheckedFile:
    query = job.query
    with memory.capped_for(data):
        file = PlayerAmounts(
            data,
            BALANCES,
            query.currency,
            job.decimals,
            query,
            query.total,
            allow_lookalikes=query.allow_lookalikes,
        )
    to_open = await _not_yet_opened(connection, file, query.currency)
    if not query.allow_lookalikes:
        await _check_lookalikes(connection, file, to_open)
    file.table.check()
    checked = CheckedFile(
        id=await _id_of(connection, file.rows, query.currency),
        currency=query.currency,
        decimals=job.decimals,
        count=len(file.rows),
        total=file.sum,
        amount=sum(abs(row.amount) for row in file.rows),
        already=len(file.rows) - len(to_open),
        debts=sum(row.amount < 0 for row in file.rows),
        columns=file.table.heading.by_role(),
        reading=file.reading,
        sample=file.table.sample(),
        first_rows=file.rows[:ROWS_SHOWN],
        passed_over=file.passed_over.listed,
    )
    if to_open and not query.dry_run:
        about = (query.name, hashlib.sha256(data).hexdigest(), job.key_id, job.key_name)
        sums = (checked.count, checked.total, checked.amount)
        starts = range(0, len(to_open), ROWS_IN_A_CHUNK)
        await opening_files.add(
            connection,
            (checked.id, query.currency, *sums, *about, checked.already),
            (msgspec.json.encode(to_open[at : at + ROWS_IN_A_CHUNK]) for at in starts),
        )
    return checked


async def _not_yet_opened(
    connection: Connection, file: PlayerAmounts, currency: str
) -> list[PlayerRow]:
    """An account that was opened with this very balance is no problem: it is done."""
    rows = {row.player: row for row in file.rows}
    players = list(rows)
    for at in range(0, len(players), _PLAYERS_AT_ONCE):
        some = players[at : at + _PLAYERS_AT_ONCE]
        for player, first, undone, state in await opening_files.pasts(connection, some, currency):
            problem: Remark | None = None
            if first is not None:
                row, transfer = rows[player], decode_entry(first).transfer
                if isinstance(transfer, Opening) and transfer.amount == row.amount and not undone:
                    del rows[player]
                    continue
                problem = remark("has_history", player=player, currency=currency)
            elif state and decode_account(state).closed:
                problem = remark("account_closed", player=player)
            if problem:
                file.table.problems.add(file.table.heading.at(problem, rows[player].row, "player"))
    return list(rows.values())


async def _check_lookalikes(
    connection: Connection, file: PlayerAmounts, rows: list[PlayerRow]
) -> None:
    """`kh01` would split the money of a player whom the ledger knows as `KH01`."""
    for at in range(0, len(rows), _PLAYERS_AT_ONCE):
        some = rows[at : at + _PLAYERS_AT_ONCE]
        known = await opening_files.folding_to(connection, [fold(row.player) for row in some])
        others = {player.casefold(): player for player in known}
        for row in some:
            if row.player not in known and (other := others.get(row.player.casefold())):
                why = remark("known_lookalike", player=row.player, other=other)
                file.table.problems.add(file.table.heading.at(why, row.row, "player"))


async def _id_of(connection: Connection, rows: list[PlayerRow], currency: str) -> str:
    """The same balances have the same id in any file, until that id is rejected."""
    balances = msgspec.json.encode((currency, sorted((row.player, row.amount) for row in rows)))
    first = f"{ID_PREFIX}{hashlib.sha256(balances).hexdigest()[:24]}"
    ids = (first if number == 1 else f"{first}.{number}" for number in count(1))
    file_id = next(ids)
    while (known := await opening_files.one(connection, file_id)) and known["is_rejected"]:
        file_id = next(ids)
    return file_id
