"""Add up each account's credits by day, for the general ledger"""

from collections import Counter, defaultdict
from datetime import date
from zoneinfo import ZoneInfo

from asyncpg import Connection
from msgspec import Struct
from msgspec.json import Decoder
from zstandard import ZstdDecompressor

__depends__ = ["0007_names"]

PAGE = 20_000

# Debits need no column: they follow from these, and from the totals that each entry carries.
_TABLE = """
    create table account_days (
        currency text collate "C" not null,
        day date not null,
        wallet numeric not null,
        stack numeric not null,
        pot numeric not null,
        fees numeric not null,
        cashier numeric not null,
        adjustments numeric not null,
        held numeric not null,
        promotions numeric not null,
        opening numeric not null,
        primary key (currency, day)
    ) with (fillfactor = 10)
"""
_ACCOUNTS = "wallet stack pot fees cashier adjustments held promotions opening"
_ENTRIES = "select currency, recorded_at, record from entries where entry > $1 and entry <= $2"


class _Posting(Struct, gc=False):
    account: str
    amount: int


class _Entry(Struct, gc=False):
    postings: list[_Posting]


async def apply(connection: Connection) -> None:
    await connection.execute(_TABLE)
    decode, decompress = Decoder(_Entry).decode, ZstdDecompressor().decompress
    days: defaultdict[tuple[str, date], Counter[str]] = defaultdict(Counter)
    for last, zone in await connection.fetch("select entry, zone from journal_head for update"):
        tz = ZoneInfo(zone)
        for after in range(0, last, PAGE):
            for currency, time, stored in await connection.fetch(_ENTRIES, after, after + PAGE):
                sums = days[currency, time.astimezone(tz).date()]
                record = stored if stored.startswith(b"{") else decompress(stored)
                for posting in decode(record).postings:
                    sums[posting.account] += max(posting.amount, 0)
    rows = [(*key, *(sums[name] for name in _ACCOUNTS.split())) for key, sums in days.items()]
    await connection.copy_records_to_table("account_days", records=rows)


async def rollback(connection: Connection) -> None:
    await connection.execute("drop table account_days")
