"""What the postings that a filter of the journal counts add up to, in each currency."""

from collections import Counter
from datetime import date, datetime, tzinfo
from functools import partial
from time import monotonic
from typing import Any

from msgspec.structs import replace

from domain.ledger.accounts import ACCOUNTS
from service.projections.records import decode_entry
from service.queries import balances
from service.queries.entry_search import candidates, summed
from service.queries.journal import EntriesQuery
from service.queries.ranges import FIRST_DAY, start_of
from service.queries.reports import days as day_reports
from service.queries.reports.days import DailyQuery
from service.store.connection import Connection, Database
from service.store.log import journal as stored_journal
from service.store.reads import balances as stored_balances

PATIENCE_S = 3

# The accounts that players own, each with its column in a player's stored balance.
_OWNED = {account: terms.counts_in for account, terms in ACCOUNTS.items() if terms.counts_in}


async def totals(database: Database, query: EntriesQuery, zone: tzinfo) -> dict[str, int] | None:
    """From balances or rollups where they have it. Other filters are added up from the postings,
    and give None if that takes too long."""
    found = {}
    for currency in [query.currency] if query.currency else await balances.currencies(database):
        total = await _already_summed(database, replace(query, currency=currency), currency, zone)
        if total is None:
            return await _added_up(database, query)
        if total or query.currency:
            found[currency] = total
    return found


async def _already_summed(
    database: Database, query: EntriesQuery, currency: str, zone: tzinfo
) -> int | None:
    given = query.filters() - {"currency"}
    if given <= {"player", "account"}:
        return await database.run(partial(_balance_change, query=query, currency=currency))
    if given != {"movement", "player"} or (days := _whole_days(query, zone)) is None:
        return None
    wanted = DailyQuery(currency=currency, player=query.player, limit=1, **days)
    report = await day_reports.daily(database, wanted)
    return sum(getattr(row, query.movement or "") for row in report.items)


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


async def _added_up(database: Database, query: EntriesQuery) -> dict[str, int] | None:
    deadline = monotonic() + PATIENCE_S
    of_blocks, rest = await summed(database, query.search(*await database.run(query.entry_range)))
    sums = Counter(of_blocks)
    for search in rest:
        async for numbers in candidates(database, search):
            if monotonic() > deadline:
                return None
            read = partial(stored_journal.numbered, numbers=numbers, newest_first=False)
            for entry in (decode_entry(row.record) for row in await database.run(read)):
                sums[entry.currency] += query.counted_in(entry)
    return (
        {query.currency: sums[query.currency]}
        if query.currency
        else {c: n for c, n in sums.items() if n}
    )
