"""The first page: where the money is, and what is happening now."""

from datetime import UTC, date, datetime
from typing import Any

from service.console.charts import Bar, Scale
from service.console.pages import HtmlResponse, redirect
from service.console.views.filters import currency_asked, today
from service.console.visits import Visit
from service.localdb.backup.status import lacks_backup
from service.queries import balances, journal, tables, transfers
from service.queries.balances import BalanceQuery
from service.queries.journal import EntriesQuery, EntryView
from service.queries.ranges import ONE_DAY, start_of
from service.queries.reports import days as day_reports
from service.queries.reports.days import FeesQuery, FeesReport
from service.queries.tables import TablesQuery, TableView
from service.store.log import tail

CHART_DAYS = 14
TABLES_SHOWN = 6
SETTLEMENTS_SHOWN = 8


async def overview(visit: Visit) -> HtmlResponse:
    database, caller = visit.database, visit.caller
    if not caller.may("read tables"):
        return redirect("/players")
    currency, currencies = await currency_asked(visit)
    shown: dict[str, Any] = {"books": None, "checkpoint": None, "settlements": [], "queues": {}}
    if caller.may("read the journal"):
        shown["checkpoint"] = await journal.checkpoint(database)
        latest = EntriesQuery(
            currency=currency, movement="won", order="newest_first", limit=SETTLEMENTS_SHOWN
        )
        shown["settlements"] = settled = (await journal.entries(database, caller, latest)).items
        await visit.learn_names_in(settled)
    if caller.may("read reports"):
        shown["queues"] = await transfers.queues(database)
        shown["books"] = await balances.trial_balance(database, BalanceQuery(currency=currency))
        first = today(visit) - (CHART_DAYS - 1) * ONE_DAY
        wanted = FeesQuery(currency=currency, from_=first, to=today(visit) + ONE_DAY, limit=1_000)
        shown["fees"] = by_day = fees_by_day(await day_reports.fees(database, wanted))
        fees, zone = {"account": "fees", "movement": "fees"}, visit.ledger.zone
        shown["bars"] = [
            Bar(start_of(day, zone), amount, fees | {"first": day, "last": day})
            for day, amount in by_day.items()
        ]
        shown["scale"] = Scale(by_day.values())
    live = await _live_tables(visit, currency, shown["settlements"])
    await visit.learn_names(seat.player for table in live for seat in table.seats)
    return visit.page(
        "overview.html",
        currency=currency,
        currencies=currencies,
        tables=live,
        now=datetime.now(UTC),
        lacks_backup=lacks_backup(visit.ledger.settings) and await database.run(tail.has_money),
        **shown,
    )


def fees_by_day(report: FeesReport) -> dict[date, int]:
    by_day = {report.from_ + n * ONE_DAY: 0 for n in range((report.to - report.from_).days)}
    for line in report.items:
        by_day[line.day] += line.fees
    return by_day


async def _live_tables(visit: Visit, currency: str, settled: list[EntryView]) -> list[TableView]:
    """Those that have just settled a round come before any other that is open."""
    database, caller = visit.database, visit.caller
    wanted = TablesQuery(status="open", currency=currency, limit=TABLES_SHOWN)
    others = (await tables.list_tables(database, caller, wanted)).items
    live: list[TableView] = []
    for table_id in dict.fromkeys([*(e.table for e in settled), *(t.table for t in others)]):
        if table_id is not None and len(live) < TABLES_SHOWN:
            table = await tables.table_view(database, caller, table_id)
            if table.status == "open":
                live.append(table)
    return sorted(live, key=lambda table: table.table)
