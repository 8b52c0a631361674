"""Filling the books from the database."""

from collections.abc import Callable
from datetime import datetime, time, timedelta
from typing import get_args

from domain.ledger.books import Books, TableHistory
from domain.ledger.controls import Period
from domain.ledger.limits import Usage, first_day
from domain.ledger.needs import Needs
from domain.ledger.players import PlayerAccount
from domain.ledger.policy import Policy
from domain.ledger.wallet import Wallet
from service.currencies import ISO_DECIMALS
from service.projections.inline.journal_chain import Journal
from service.projections.inline.stream import Stream
from service.projections.records import decode_account, decode_entry, decode_policy, decode_refusal
from service.store.log import facts, streams
from service.store.log import journal as stored
from service.store.log.store import Read
from service.store.log.streams import END, Span
from service.store.reads import balances, currencies, funds, players
from service.store.rows import Head

APPROVAL_WINDOW = timedelta(hours=24)
PERIODS: tuple[Period, ...] = get_args(Period)


async def open_journal(read: Read, head: Head) -> Journal:
    """With the room's terms in its books, and nothing else yet."""
    terms = await read(currencies.terms)
    fixed = dict(zip(terms["currencies"], terms["decimals"], strict=True))
    policy = decode_policy(terms["policy"]) if terms["policy"] else Policy()
    books = Books(policy, ISO_DECIMALS | fixed, terms["settled"])
    books.real_currencies = ISO_DECIMALS.keys()
    return Journal(head, books, set(fixed))


async def prefetch(
    read: Read, journal: Journal, now: datetime, ask: Callable[[Needs], None]
) -> None:
    """Fetch whatever `ask` adds to the needs, until it adds nothing."""
    while True:
        ask(needs := Needs(journal.books))
        if not needs:
            return
        for name, fetch in _FETCHERS.items():
            if getattr(needs, name):
                await fetch(read, journal, needs, now)
        if not needs.may_name_others():
            return


async def _totals(read: Read, journal: Journal, needs: Needs, now: datetime) -> None:
    journal.books.totals.update(await read(stored.totals_of, needs.totals, journal.head.entry))


async def _wallets(read: Read, journal: Journal, needs: Needs, now: datetime) -> None:
    wanted = [(player, currency, journal.head.entry) for player, currency in needs.wallets]
    for row in await read(balances.balances, wanted):
        player, currency, _, balance, in_play, held, debt, _ = row
        wallet = Wallet() if balance is None else Wallet(balance, in_play, held, debt, is_new=False)
        journal.books.wallets[player, currency] = wallet


async def _accounts(read: Read, journal: Journal, needs: Needs, now: datetime) -> None:
    for player, exists, state in await read(players.accounts, needs.accounts):
        plain = PlayerAccount() if exists else None
        journal.books.accounts[player] = decode_account(state) if state else plain


async def _funds(read: Read, journal: Journal, needs: Needs, now: datetime) -> None:
    journal.books.funds.update({fund: {} for fund in needs.funds})
    for fund, currency, balance in await read(funds.balances, needs.funds, journal.head.entry):
        journal.books.funds[fund][currency] = balance


async def _commands(read: Read, journal: Journal, needs: Needs, now: datetime) -> None:
    journal.books.commands.update(dict.fromkeys(needs.commands))
    for record, is_refusal in await read(facts.commands, needs.commands):
        first = decode_refusal(record) if is_refusal else decode_entry(record)
        journal.books.commands.update(dict.fromkeys(first.new_ids, first))


async def _entries(read: Read, journal: Journal, needs: Needs, now: datetime) -> None:
    books = journal.books
    books.entries.update(dict.fromkeys(needs.entries))
    for record, ending, undone_by in await read(facts.entries, needs.entries):
        entry = decode_entry(record)
        books.entries[entry.entry], books.undone_by[entry.entry] = entry, undone_by
        books.ended_by[entry.entry] = decode_entry(ending) if ending else None


async def _tables(read: Read, journal: Journal, needs: Needs, now: datetime) -> None:
    for table_id, last_round, ends in await read(facts.tables, needs.tables):
        history = journal.books.tables[table_id] = TableHistory(last_round)
        for record in ends:
            history.evolve(decode_entry(record))


async def _rounds(read: Read, journal: Journal, needs: Needs, now: datetime) -> None:
    tables = journal.books.tables
    for table_id, number in needs.rounds:
        tables[table_id].rounds[number] = []
    for entry in map(decode_entry, await read(facts.rounds, needs.rounds)):
        tables[entry.table or ""].evolve(entry)


async def _receipts(read: Read, journal: Journal, needs: Needs, now: datetime) -> None:
    journal.books.receipts.update(dict.fromkeys(needs.receipts))
    for receipt, entry in await read(facts.receipts, needs.receipts):
        journal.books.receipts[receipt] = entry


async def _moved(read: Read, journal: Journal, needs: Needs, now: datetime) -> None:
    after = await read(stored.entry_before, now - APPROVAL_WINDOW)
    for name, currency, amount in await read(facts.moved_alone, needs.moved_alone, after):
        journal.books.moved_alone[name, currency] = int(amount)


async def _usage(read: Read, journal: Journal, needs: Needs, now: datetime) -> None:
    usage, today = journal.books.usage, now.astimezone(journal.zone).date()
    starts = {}
    for period in PERIODS:
        start = datetime.combine(first_day(period, today), time(), journal.zone)
        starts[period] = await read(stored.entry_before, start)
    wanted = [(*key, after) for key in needs.usage for after in starts.values()]
    rows = iter(await read(balances.balances, wanted))
    for key in needs.usage:
        totals = [balances.total_of(next(rows)) for _ in PERIODS]
        usage[key] = {p: Usage(starts[p], total) for p, total in zip(PERIODS, totals, strict=True)}
    earliest = min(starts.values())
    for player, currency, record in await read(facts.transfers_of, needs.usage, earliest):
        entry = decode_entry(record)
        for of_period in usage[player, currency].values():
            if entry.entry > of_period.after:
                of_period.evolve(entry, player)


async def _folded(read: Read, journal: Journal, needs: Needs, now: datetime) -> None:
    taken = await read(players.folded_ids, needs.folded_ids)
    journal.books.folded_ids.update({folded: folded in taken for folded in needs.folded_ids})


async def _holdings(read: Read, journal: Journal, needs: Needs, now: datetime) -> None:
    books = journal.books
    for player in needs.holdings:
        books.currencies_of[player], books.shares_a_pot[player] = set(), False
    for player, currency in await read(players.wallets_of, needs.holdings):
        books.currencies_of[player].add(currency)
    if tables := sorted(
        {row["table_id"] for row in await read(players.open_tables_of, needs.holdings)}
    ):
        found = await read(streams.spans, [Span(table_id, 1, END, END) for table_id in tables])
        for table_id, log in zip(tables, found, strict=True):
            pot = Stream.at_end_of(table_id, log).table.pot if log else {}
            books.shares_a_pot.update(dict.fromkeys(needs.holdings & pot.keys(), True))


_FETCHERS = {
    "totals": _totals,
    "wallets": _wallets,
    "accounts": _accounts,
    "funds": _funds,
    "commands": _commands,
    "entries": _entries,
    "tables": _tables,
    "rounds": _rounds,
    "receipts": _receipts,
    "moved_alone": _moved,
    "usage": _usage,
    "folded_ids": _folded,
    "holdings": _holdings,
}
