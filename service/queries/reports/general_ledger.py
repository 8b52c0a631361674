"""The general ledger: each account's balances at both ends of some days, and its turnover."""

from typing import Annotated

from msgspec import Meta, Struct

from domain.ledger.accounts import ACCOUNTS, Account, owed
from service.projections.background.rollups import DAYS
from service.projections.background.runner import read_current
from service.queries.reports.days import DayRange, Report, days_of, heading
from service.store.connection import Connection, Database
from service.store.log import journal
from service.store.reads import reports


class AccountLine(Struct, gc=False):
    """`opening + credit - debit` is `closing`."""

    account: Account
    opening: int
    debit: int
    credit: int
    closing: int


class Ends(Struct, gc=False):
    opening: int
    closing: int


class GeneralLedger(Report, kw_only=True):
    items: list[AccountLine]
    debit: Annotated[int, Meta(description="Of all accounts. It equals `credit`.")]
    credit: int
    owed: Annotated[
        Ends, Meta(description="To players: wallets above zero, stacks, pots and held money.")
    ]
    debts: Annotated[Ends, Meta(description="Wallets below zero. `wallet` is net of them.")]


async def general_ledger(database: Database, query: DayRange) -> GeneralLedger:
    async def read(connection: Connection) -> GeneralLedger:
        zone, days = await days_of(connection, query, only_today=False)
        before = await journal.totals(connection, days.currency, days.after)
        since = await journal.totals(connection, days.currency, days.through)
        credited = await reports.credited(connection, days)
        items = [
            AccountLine(a, before[a], before[a] + credited[a] - since[a], credited[a], since[a])
            for a in ACCOUNTS
        ]
        return GeneralLedger(
            **heading(zone, days),
            items=items,
            debit=sum(line.debit for line in items),
            credit=sum(line.credit for line in items),
            owed=Ends(owed(before), owed(since)),
            debts=Ends(before["debt"], since["debt"]),
        )

    return await read_current(database, [DAYS], read)
