"""Add up each account's credits by day, for the general ledger"""

from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.json import Decoder

from domain.ledger.postings import Posting
from service.projections.background.rollups import add_credits
from service.store import rollups
from service.store.connection import Connection
from service.store.log.compression import unpack
from service.store.rows import Rollups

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
_ENTRIES = "select currency, recorded_at, record from entries where entry > $1 and entry <= $2"


class _Entry(Struct, gc=False):
    postings: list[Posting]


async def apply(connection: Connection) -> None:
    await connection.execute(_TABLE)
    decode = Decoder(_Entry).decode
    for last, zone in await connection.fetch("select entry, zone from journal_head for update"):
        for after in range(0, last, PAGE):
            rows, tz = Rollups(), ZoneInfo(zone)
            for currency, time, frame in await connection.fetch(_ENTRIES, after, after + PAGE):
                postings = decode(unpack(frame)).postings
                add_credits(postings, currency, time.astimezone(tz).date(), rows)
            await rollups.write(connection, rows)


async def rollback(connection: Connection) -> None:
    await connection.execute("drop table account_days")
