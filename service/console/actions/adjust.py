"""Adjusting a wallet."""

from litestar import route

from domain.text import Id
from service.console.actions.flow import Preview, act
from service.console.actions.form import Form
from service.console.actions.transfers import confirm_transfer, try_transfer
from service.console.pages import Page
from service.console.views.filters import currency_asked
from service.console.visits import Visit
from service.queries.balances import BalanceQuery


@route("/adjust", http_method=["GET", "POST"])
async def adjust(visit: Visit) -> Page:
    visit.caller.require("adjust or reverse")
    player, (currency, _) = visit.needs("player", Id), await currency_asked(visit)
    balance = await visit.ledger.balances.balance(player, BalanceQuery(currency=currency))

    async def preview(form: Form) -> Preview:
        amount = form.amount(currency)
        return await try_transfer(
            visit,
            form,
            type="adjustment",
            player=player,
            currency=currency,
            amount=-amount if form.text("direction") == "take" else amount,
            reason=form.note(),
        )

    return await act(
        visit, "actions/adjust.html", preview, confirm_transfer, currency=currency, balance=balance
    )
