"""Ledgers with a past: entries at chosen times, booked as the service books them."""

from collections import defaultdict
from datetime import datetime
from itertools import count

from domain.ledger.books import Books
from domain.ledger.command import Poster
from domain.ledger.context import Context
from domain.ledger.decide import decide
from domain.ledger.entries import Entry
from domain.ledger.postings import Posting
from domain.ledger.transfers import Adjustment, Deposit
from service.currencies import ISO_DECIMALS
from service.projections.inline.journal_chain import Journal
from service.store.log import journal as stored
from service.store.log.writes import write_money
from service.store.migrate import adopt_zone
from service.store.rows import MoneyRows
from tests.rig import TRIGGERS_OFF

_numbers = count(1)


def write_past(database, entries, zone="Asia/Ho_Chi_Minh"):
    async def write(connection):
        await adopt_zone(connection, zone)
        journal, rows = Journal(await stored.head(connection), Books.empty(), set()), MoneyRows()
        journal.books.decimals |= ISO_DECIMALS
        for entry in entries:
            journal.enter(entry, entry.recorded_at, rows)
        await write_money(connection, rows, journal.head)

    database.run(write)
    return database


def transfer_entry(transfer, when, posted_by):
    books = Books.empty()
    books.folded_ids = defaultdict(bool)
    books.wallets[transfer.player, transfer.currency].balance = abs(transfer.amount)
    [entry] = decide(transfer, Context(books, Poster(posted_by, None), when))
    return entry


def deposit(when, player, amount, **fields):
    transfer = Deposit(f"past-{next(_numbers)}", player, amount, **fields)
    return transfer_entry(transfer, datetime.fromisoformat(when), "cashier")


def adjustment(when, player, amount, reason):
    transfer = Adjustment(f"past-{next(_numbers)}", player=player, amount=amount, reason=reason)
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
        f"update appends set appended_at = now() - interval '{minutes} minutes'"
        f" where table_id = '{table}'",
        "commit",
    )
