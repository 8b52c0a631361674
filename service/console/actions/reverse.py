"""Reversing an entry."""

from litestar import route

from domain.ledger.money import Ordinal
from service.console.actions.flow import Preview, act
from service.console.actions.form import Form
from service.console.actions.transfers import confirm_transfer, try_transfer
from service.console.pages import Page
from service.console.visits import Visit
from service.queries import journal


@route("/reverse", http_method=["GET", "POST"])
async def reverse(visit: Visit) -> Page:
    visit.caller.require("adjust or reverse")
    entry = await journal.entry(visit.database, visit.caller, visit.needs("entry", Ordinal))

    async def preview(form: Form) -> Preview:
        reason = form.note()
        return await try_transfer(visit, form, type="reversal", entry=entry.entry, reason=reason)

    shown = {"currency": entry.currency, "entry": entry}
    return await act(visit, "actions/reverse.html", preview, confirm_transfer, None, **shown)
