"""The funds, and the form that sends money into and out of them."""

from functools import partial

from litestar import get, route

from service.console.actions.catalogue import REASON
from service.console.actions.commands import account_of, confirm_command, try_command
from service.console.actions.flow import Preview, act
from service.console.actions.form import Form
from service.console.actions.inputs import Input
from service.console.languages import N_
from service.console.pages import HtmlResponse
from service.console.views.filters import currency_asked, paging
from service.console.visits import Visit
from service.queries.funds import FundsQuery, funds
from service.queries.policy import policy

_ONE_OR_THE_OTHER = N_(
    "On each side, choose a fund or type a player, but not both. The two sides must differ."
)


@get("/funds")
async def balances(visit: Visit) -> HtmlResponse:
    visit.caller.require("read balances")
    listed = await funds(visit.database, FundsQuery(**paging(visit)))
    terms = (await policy(visit.database)).funds if visit.caller.may("read the policy") else {}
    return visit.page("funds.html", listed=listed, terms=terms)


@route("/send", http_method=["GET", "POST"])
async def send(visit: Visit) -> HtmlResponse:
    visit.caller.require("post transfers")
    now, (currency, in_use) = await policy(visit.database), await currency_asked(visit)
    places = {"": N_("A player's wallet")} | {name: name for name in sorted(now.funds)}
    inputs = (
        Input("from_fund", N_("Paid by"), "choice", False, options=places),
        Input("from_player", N_("The player who pays"), "id", False),
        Input("to_fund", N_("Paid to"), "choice", False, options=places),
        Input("to_player", N_("The player who is paid"), "id", False),
        Input("amount", N_("Amount"), "amount"),
        REASON,
    )

    strangers: list[str] = []

    async def preview(form: Form) -> Preview:
        typed = form.read(inputs, currency)
        for side in ("from", "to"):
            typed[side] = {kind: typed.pop(f"{side}_{kind}") for kind in ("player", "fund")}
        effect = await try_command(visit, form, type="send", currency=currency, **typed)
        if (payee := typed["to"]["player"]) and not await account_of(visit, payee, currency):
            strangers.append(payee)
        return effect

    return await act(
        visit,
        "actions/send.html",
        preview,
        partial(confirm_command, queue="/funds"),
        {"invalid_request": _ONE_OR_THE_OTHER},
        initial=dict(visit.request.query_params.items()),
        inputs=inputs,
        strangers=strangers,
        currency=currency,
        currencies=sorted({*in_use, *now.coins}),
    )


HANDLERS = (balances, send)
