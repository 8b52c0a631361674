"""What the postings that a filter of the journal counts add up to, in each currency."""

from collections import Counter
from datetime import date, datetime, tzinfo
from functools import partial
from time import monotonic
from typing import Any

from msgspec.structs import replace

from domain.ledger.accounts import ACCOUNTS
from service.access.roles import Caller
from service.projections.records import decode_entry
from service.queries import balances
from service.queries.entry_views import sees_in_full
from service.queries.journal import EntriesQuery
from service.queries.ranges import FIRST_DAY, SHORT_READ, every_page, start_of
from service.queries.reports import days as day_reports
from service.queries.reports.days import DailyQuery, FeesQuery
from service.store.connection import Connection, Database
from service.store.log import journal as stored_journal
from service.store.reads import balances as stored_balances

PATIENCE_S = 3

# The accounts that players own, each with its column in a player's stored balance.
_OWNED = {account: terms.counts_in for account, terms in ACCOUNTS.items() if terms.counts_in}


async def totals(
    database: Database, caller: Caller, query: EntriesQuery, zone: tzinfo
) -> dict[str, int] | None:
    """From balances or rollups, as every figure of a report is. Other filters are added up from
    the postings, and give None if that takes too long."""
    found = {}
    for currency in [query.currency] if query.currency else await balances.currencies(database):
        total = await _already_summed(database, replace(query, currency=currency), currency, zone)
        if total is None:
            return await _added_up(database, caller, query)
        if total or query.currency:
            found[currency] = total
    return found


async def _already_summed(
    database: Database, query: EntriesQuery, currency: str, zone: tzinfo
) -> int | None:
    given = query.filters() - {"currency"}
    if given <= {"player", "account"}:
        return await database.run(partial(_balance_change, query=query, currency=currency))
    if (days := _whole_days(query, zone)) is None or query.movement is None:
        return None
    if given <= {"movement", "player"}:
        wanted = DailyQuery(currency=currency, player=query.player, limit=1, **days)
        report = await day_reports.daily(database, wanted)
        rows = report.items if query.player else [report.total]
        return sum(getattr(row, query.movement) for row in rows)
    if query.account == query.movement == "fees" and given <= {
        "account",
        "movement",
        "game",
        "fee_bps",
    }:
        fees = FeesQuery(currency=currency, game=query.game, **days)
        lines = [
            line
            async for page in every_page(partial(day_reports.fees, database), fees)
            for line in page.items
        ]
        return sum(line.fees for line in lines if query.fee_bps in (None, line.bps))
    return None


async def _balance_change(connection: Connection, query: EntriesQuery, currency: str) -> int:
    accounts = [a for a in ACCOUNTS if query.account in (a, None)]
    if query.player or not query.account:
        accounts = [account for account in accounts if account in _OWNED]

    async def balance_at(entry: int) -> int:
        if query.player is None:
            held = await stored_journal.totals(connection, currency, entry)
            return sum(held[account] for account in accounts)
        [row] = await stored_balances.balances(connection, [(query.player, currency, entry)])
        return sum(row[_OWNED[account]] or 0 for account in accounts)

    after, through = await query.entry_range(connection)
    return await balance_at(through) - await balance_at(after)


def _whole_days(query: EntriesQuery, zone: tzinfo) -> dict[str, Any] | None:
    def day_of(moment: datetime | None) -> date | None:
        return moment.astimezone(zone).date() if moment else None

    start, end = query.moments(zone)
    first, until = day_of(start), day_of(end)
    midnights = [day and start_of(day, zone) for day in (first, until)]
    if query.after or query.through is not None or midnights != [start, end]:
        return None
    return {"from_": first or FIRST_DAY, "to": until}


async def _added_up(
    database: Database, caller: Caller, query: EntriesQuery
) -> dict[str, int] | None:
    deadline, in_full = monotonic() + PATIENCE_S, sees_in_full(caller)
    search = query.search(database, *await database.run(query.entry_range), in_full)
    if (of_blocks := await search.totals(deadline)) is None:
        return None
    sums = Counter(of_blocks[0])
    for rest in of_blocks[1]:
        async for chunk in rest.chunks(SHORT_READ):
            for entry in (decode_entry(row.record) for row in chunk.rows):
                sums[entry.currency] += query.counted_in(entry)
            if chunk.reached and monotonic() > deadline:
                return None
    return (
        {query.currency: sums[query.currency]}
        if query.currency
        else {c: n for c, n in sums.items() if n}
    )
