"""Paying an uploaded list of bonuses or prizes."""

from pathlib import Path

from litestar import get, post

from service.console.pages import HtmlResponse, redirect
from service.console.templating import url
from service.console.views.uploads import currency_fields, file_page, options_asked, take_file
from service.console.visits import Visit
from service.finance.jobs import PayListQuery
from service.finance.pay_list import pay
from service.queries.policy import policy


@get("/pay-list")
async def form(visit: Visit) -> HtmlResponse:
    visit.caller.require("move the house's money")
    funds = sorted((await policy(visit.database)).funds)
    return file_page(visit, "pay_list.html", funds=funds, **await currency_fields(visit))


@post("/pay-list")
async def upload(visit: Visit) -> HtmlResponse:
    """The file is sent twice: to be checked, and then to be confirmed."""
    visit.caller.require("move the house's money")
    roles = PayListQuery.roles()

    async def work(path: Path) -> HtmlResponse:
        is_confirmed = visit.request.query_params.get("step") == "confirm"
        query = options_asked(visit, PayListQuery)
        paid = await pay(visit.ledger, visit.caller, path, query, dry_run=not is_confirmed)
        if is_confirmed:
            return redirect(url("/journal", transfer=paid.batch))
        await visit.learn_names(row.player for row in paid.listed.rows)
        return file_page(visit, "pay_list_checked.html", paid=paid, query=query, roles=roles)

    return await take_file(visit, roles, work)


HANDLERS = (form, upload)
