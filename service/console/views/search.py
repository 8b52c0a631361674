"""One box for players by any word of an id or a name, tables by id, and entries."""

import re
from contextlib import suppress

from litestar import get

from domain.refusal import Refusal
from domain.text import alphabetical
from service.console.pages import HtmlResponse
from service.console.views.filters import currency_asked, players_found
from service.console.visits import Visit
from service.contract.decoding import checked_id
from service.queries import balances, journal, tables
from service.queries.balances import Balance, BalancesQuery
from service.queries.journal import EntriesQuery, EntryView
from service.queries.player_tables import scorers_matching, seated_players
from service.queries.tables import TablesQuery, TableSummary

SHOWN = 10
SEATED_SCANNED = 200

_NUMBER = re.compile(r"#?([0-9]{1,15})")


@get("/search")
async def search(visit: Visit) -> HtmlResponse:
    typed = visit.asked("q", str) or ""
    start = None
    # What could be no id matches nothing.
    with suppress(Refusal):
        start = checked_id(typed.strip() or typed, "q")
    entries = await _entries(visit, start) if start else []
    await visit.learn_names_in(entries)
    return visit.page(
        "search.html",
        typed=typed,
        start=start,
        shown=SHOWN,
        players=await _players(visit, start) if start else [],
        scorers=await _scorers(visit, start) if start else [],
        tables=await _tables(visit, start) if start else [],
        entries=entries,
    )


async def _players(visit: Visit, start: str) -> list[Balance]:
    """Each with their balance in every currency in which they have money, or else in the usual."""
    if not visit.caller.may("read balances"):
        return []
    players = await players_found(visit, start, SHOWN)
    await visit.learn_names(players)
    usual, currencies = await currency_asked(visit)
    theirs: dict[str, list[Balance]] = {player: [] for player in players}
    for currency in sorted(currencies, key=lambda each: each != usual) if players else ():
        query = BalancesQuery(currency=currency, player=players)
        for balance in (await balances.many_balances(visit.database, query)).items:
            theirs[balance.player].append(balance)
    return [b for each in theirs.values() for b in [b for b in each if b.total] or each[:1]]


async def _scorers(visit: Visit, start: str) -> list[str]:
    """Those who have sat at a table and have no wallet."""
    if not (visit.caller.may("read balances") and visit.caller.may("read tables")):
        return []
    seated = await seated_players(visit.database, start, SEATED_SCANNED)
    seated += (await scorers_matching(visit.database, start))[:SEATED_SCANNED]
    if not seated:
        return []
    funded = await balances.many_balances(
        visit.database, BalancesQuery(player=seated, limit=len(seated))
    )
    unfunded = set(seated) - {balance.player for balance in funded.items}
    return sorted(unfunded, key=alphabetical)[:SHOWN]


async def _tables(visit: Visit, start: str) -> list[TableSummary]:
    if not visit.caller.may("read tables"):
        return []
    query = TablesQuery(prefix=start, limit=SHOWN)
    return (await tables.list_tables(visit.database, visit.caller, query)).items


async def _entries(visit: Visit, text: str) -> list[EntryView]:
    """By number, or by the id of the transfer that made it."""
    if not visit.caller.may("read the journal"):
        return []
    queries = [EntriesQuery(transfer=text)]
    if (digits := _NUMBER.fullmatch(text)) and (number := int(digits[1])):
        queries.append(EntriesQuery(after=number - 1, through=number))
    pages = [await journal.entries(visit.database, visit.caller, query) for query in queries]
    return [entry for page in pages for entry in page.items]
