"""The page of each action in the catalogue."""

from functools import partial
from typing import Any
from urllib.parse import parse_qsl

import msgspec
from litestar import route
from litestar.handlers import HTTPRouteHandler

from domain.ledger.controls import Approve, Control, OpenAccount, PlayerControl, Review, SetPolicy
from domain.ledger.entries import NO_CURRENCY
from domain.ledger.money import Ordinal
from domain.ledger.transfers import Reversal, Transfer
from domain.text import Id
from service.console.actions.catalogue import ACTIONS, Action
from service.console.actions.flow import Preview, act
from service.console.actions.form import Form
from service.console.languages import N_
from service.console.pages import HtmlResponse
from service.console.templating import url
from service.console.views.filters import currency_asked
from service.console.views.journal import reviews_seen
from service.console.views.queues import learn_players_of
from service.console.visits import Visit
from service.contract.decoding import decode
from service.finance.opening import after_approval
from service.queries import accounts, balances, journal, transfers
from service.queries.accounts import AccountQuery
from service.queries.balances import Balance, BalanceQuery, BalancesQuery

_commands: msgspec.json.Decoder[Transfer | Control] = msgspec.json.Decoder(Transfer | Control)

_OWN_TRANSFER = {"forbidden": N_("Your key's name posted this. Ask a colleague to approve it.")}


async def try_command(visit: Visit, form: Form, **fields: object) -> Preview:
    request = msgspec.json.encode({"id": form.id, **fields})
    command = decode(_commands, request)
    reply = await visit.ledger.writer.post_command(visit.caller, command, dry_run=True)
    awaits = reply.status == "awaiting_approval"
    return Preview(request.decode(), reply.postings or reply.proposed, command, awaits, reply.parts)


async def confirm_command(visit: Visit, request: bytes, **back: str | None) -> str:
    """It goes on to where the effect is seen: the `queue`, the player or the entry."""
    command = decode(_commands, request)
    reply = await visit.ledger.writer.post_command(visit.caller, command)
    if isinstance(command, Approve) and await after_approval(visit.ledger, command.transfer):
        return url("/opening-file", id=command.transfer)
    currency = getattr(command, "currency", back.get("currency"))
    if isinstance(command, SetPolicy):
        return url("/policy", posted=reply.entry)
    if queue := back.get("queue"):
        filters = dict(parse_qsl(visit.request.query_params.get("back", "")))
        if "back" not in visit.request.query_params and isinstance(command, Review) and currency:
            filters = {"status": "open", "currency": currency}
        return url(queue, **filters | {"posted": reply.entry})
    if isinstance(command, PlayerControl) or not visit.caller.may("read the journal"):
        player = getattr(command, "player", None)
        return url("/player", id=player, currency=currency, posted=reply.entry)
    return url("/entry", n=reply.entry)


async def _run(visit: Visit, action: Action) -> HtmlResponse:
    visit.caller.require(action.right)
    named, shown = await _subject(visit, action)
    currency, command = shown["currency"], action.command
    if "currency" in command.__struct_fields__:
        named["currency"] = currency

    async def preview(form: Form) -> Preview:
        typed = form.read(action.inputs, currency)
        effect = await try_command(visit, form, type=command.__struct_config__.tag, **named | typed)
        if command is Approve:
            effect.postings, effect.parts = shown["transfer"].proposed, shown["transfer"].parts
        if command is OpenAccount:
            shown["accounts"][:] = await account_of(visit, typed["player"], typed["currency"])
        return effect

    return await act(
        visit,
        "actions/command.html",
        preview,
        partial(confirm_command, queue=action.queue, currency=currency),
        _OWN_TRANSFER if command is Approve else None,
        initial={"currency": currency, **visit.request.query_params},
        action=action,
        is_moot=_is_moot(visit, action, shown),
        **shown,
    )


async def _subject(visit: Visit, action: Action) -> tuple[dict[str, Any], dict[str, Any]]:
    """The command's fields that the address gives, and what the page shows of them."""
    database, caller = visit.database, visit.caller
    currency, _ = await currency_asked(visit)
    if action.subject == "entry":
        entry = await journal.entry(database, caller, visit.needs("entry", Ordinal))
        await visit.learn_names_in([entry])
        if entry.currency != NO_CURRENCY:
            currency = entry.currency
        reviews = await reviews_seen(visit, entry.entry)
        is_of_batch = entry.batch and action.command is Reversal
        named = {"transfer": entry.batch} if is_of_batch else {"entry": entry.entry}
        return named, {"currency": currency, "entry": entry, "reviews": reviews}
    if action.subject == "transfer":
        transfer = await transfers.transfer(database, visit.needs("transfer", Id))
        shown = {"currency": transfer.currency or currency, "transfer": transfer}
        await learn_players_of(visit, [transfer])
        return {"transfer": transfer.id}, shown
    query = BalanceQuery(currency=currency)
    if action.command is OpenAccount:
        found = await account_of(visit, visit.asked("player", Id), currency)
        return {}, {"currency": currency, "accounts": found}
    if action.subject == "house":
        return {}, {"currency": currency, "books": await balances.trial_balance(database, query)}
    balance = await visit.ledger.balances.balance(visit.needs("player", Id), query)
    await visit.learn_names([balance.player])
    account = await accounts.account(database, balance.player, AccountQuery(limit=1))
    return {"player": balance.player}, {
        "currency": currency,
        "balance": balance,
        "account": account,
    }


async def account_of(visit: Visit, player: str | None, currency: str) -> list[Balance]:
    """The player's balance, if they have an account."""
    if player is None:
        return []
    await visit.learn_names([player])
    query = BalancesQuery(currency=currency, player=[player])
    return (await balances.many_balances(visit.database, query)).items


def _is_moot(visit: Visit, action: Action, shown: dict[str, Any]) -> bool:
    """Whether its subject is past this action, so that the page offers no form."""
    if action.subject == "transfer":
        waits = "pending" if action.queue == "/withdrawals" else "awaiting_approval"
        return bool(shown["transfer"].status != waits)
    if action.command is Reversal:
        state = visit.states[shown["entry"].entry]
        return bool(state.undone_by or state.to_be_undone_by)
    return False


def _handler(name: str) -> HTTPRouteHandler:
    async def page(visit: Visit) -> HtmlResponse:
        return await _run(visit, ACTIONS[name])

    return route(f"/{name}", http_method=["GET", "POST"], name=f"action-{name}")(page)


HANDLERS = tuple(map(_handler, ACTIONS))
