"""The entries behind a player's net, or behind their place in one table's standings."""

from litestar import get
from litestar.types import ASGIApp
from msgspec.structs import replace

from domain.text import Id
from service.api.spreadsheets.download import download
from service.api.spreadsheets.layouts import nets_sheet
from service.console.pages import HtmlResponse
from service.console.views.downloads import FileFormat, call_of, download_asked
from service.console.views.filters import Days, currency_asked, days_asked, paging
from service.console.visits import Visit
from service.queries import stats, tables
from service.queries.nets import NetsQuery, nets_of
from service.queries.stats import StatsQuery


@get("/net")
async def net(visit: Visit) -> HtmlResponse:
    database, (player, days, query) = visit.database, await _asked(visit)
    chosen = {"player": player, "currency": query.currency, "table": query.table}
    if file := download_asked(visit, "/net/file", **chosen, **days._asdict()):
        return file
    if query.table:
        table = await tables.table_view(database, visit.caller, query.table)
        total = table.standings.get(player, 0)
    else:
        period = StatsQuery(currency=query.currency, **days.dates())
        total = (await stats.player_stats(database, player, period)).net
    await visit.learn_names([player])
    listed = await nets_of(database, player, replace(query, **paging(visit)))
    await visit.learn_states(line.entry for line in listed.items)
    return visit.page("net.html", player=player, query=query, days=days, total=total, listed=listed)


@get("/net/file")
async def net_file(visit: Visit) -> ASGIApp:
    call, (player, days, query) = call_of(visit), await _asked(visit)
    sheet, extension = nets_sheet(call, player, query), visit.needs("format", FileFormat)
    return download(call, sheet, extension, player, query.table, days.first, to=days.until)


async def _asked(visit: Visit) -> tuple[str, Days, NetsQuery]:
    """Standings have no days."""
    visit.caller.require("read the journal")
    table, (currency, _) = visit.asked("table", Id), await currency_asked(visit)
    days = Days(None, None) if table else days_asked(visit)
    query = NetsQuery(currency=currency, table=table, **days.moments(visit.ledger.zone))
    return visit.needs("player", Id), days, query


HANDLERS = (net, net_file)
