"""Ledgers with a past: entries at chosen times, booked as the service books them."""

from datetime import datetime
from itertools import count

from domain.ledger.entries import Entry, transfer_entry
from domain.ledger.postings import Posting
from domain.ledger.transfers import Adjustment, Deposit
from service.projections.books import Books
from service.store import journal
from service.store.migrate import adopt_zone
from service.store.rows import MoneyRows
from service.store.writes import write_money
from tests.rig import TRIGGERS_OFF

_numbers = count(1)


def write_past(database, entries, zone="Asia/Ho_Chi_Minh"):
    async def write(connection):
        await adopt_zone(connection, zone)
        books, rows = Books(await journal.head(connection)), MoneyRows()
        for entry in entries:
            books.enter(entry, entry.recorded_at, rows)
        await write_money(connection, rows, books.head)

    database.run(write)
    return database


def deposit(when, player, amount, **fields):
    transfer = Deposit(f"past-{next(_numbers)}", player, amount, **fields)
    return transfer_entry(transfer, datetime.fromisoformat(when), "cashier")


def adjustment(when, player, amount, reason):
    transfer = Adjustment(f"past-{next(_numbers)}", player, amount=amount, reason=reason)
    return transfer_entry(transfer, datetime.fromisoformat(when), "finance")


def buy_in(when, player, amount):
    postings = [
        Posting("wallet", -amount, "buy_in", player),
        Posting("stack", amount, "buy_in", player),
    ]
    return Entry(0, datetime.fromisoformat(when), "VND", "join", "game", postings, "t", game="chan")


def win(when, winner, loser, amount, game="chan", bps=500):
    fee = amount * bps // 10_000
    postings = [
        Posting("stack", amount, "win", winner),
        Posting("stack", -amount, "loss", loser),
        Posting("stack", -fee, "fee", winner),
        Posting("fees", fee, "fee"),
    ]
    moment = datetime.fromisoformat(when)
    return Entry(0, moment, "VND", "round_result", "game", postings, "t", game=game, fee_bps=bps)


def fall_silent(database, table, minutes):
    """Only the database's owner can do this, and it saves the wait."""
    database.sql(
        "begin",
        *TRIGGERS_OFF,
        f"update appends set recorded_at = now() - interval '{minutes} minutes'"
        f" where table_id = '{table}'",
        "commit",
    )
