"""Carrying balances over from another system."""

from pathlib import Path

from litestar import get, post

from domain.text import Id
from service.console.pages import HtmlResponse, redirect
from service.console.templating import url
from service.console.views.filters import paging
from service.console.views.uploads import currency_fields, file_page, options_asked, take_file
from service.console.visits import Visit
from service.finance import opening
from service.finance.jobs import BalancesQuery
from service.queries.paging import PageQuery


@get("/open-balances")
async def files(visit: Visit) -> HtmlResponse:
    visit.caller.require("read files")
    return file_page(
        visit,
        "files/open_balances.html",
        listed=await opening.files(visit.database, PageQuery(**paging(visit))),
        **await currency_fields(visit),
    )


@post("/open-balances")
async def upload(visit: Visit) -> HtmlResponse:
    """The file is sent twice: to be checked, and then to be confirmed."""
    visit.caller.require("move the house's money")

    async def work(path: Path) -> HtmlResponse:
        is_confirmed = visit.request.query_params.get("step") == "confirm"
        query = options_asked(visit, BalancesQuery, dry_run=not is_confirmed, wait=False)
        checked = await opening.open_balances(visit.ledger, visit.caller, path, query)
        if checked.file:
            return redirect(url("/opening-file", id=checked.id))
        return file_page(visit, "files/checked.html", checked=checked, roles=BalancesQuery.roles())

    return await take_file(visit, BalancesQuery.roles(), work)


@get("/opening-file")
async def file(visit: Visit) -> HtmlResponse:
    visit.caller.require("read files")
    found = await opening.file(visit.database, visit.needs("id", Id))
    return file_page(visit, "files/opening_file.html", file=found)


HANDLERS = (files, upload, file)
