"""Adjusting, reversing and rescuing: a form, a preview of its effect, and a confirmation.

The preview carries the very request that was tried, with its `id` or `seq`. So what is confirmed
is what was shown, and confirming twice does it once.
"""

import secrets
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import msgspec
from litestar import route
from msgspec import Raw, Struct

from domain.ledger.money import Ordinal
from domain.ledger.postings import Posting
from domain.ledger.transfers import Adjustment, Reversal
from domain.refusal import Malformed, Refusal
from domain.text import Id, read_note
from service.api.problems import problem_for
from service.console.formats import read_amount
from service.console.languages import LOCALES
from service.console.pages import Page, language_of, redirect
from service.console.templating import url
from service.console.views.filters import currency_asked
from service.console.views.tables import table_asked
from service.console.visits import Visit
from service.contract.decoding import decode
from service.contract.replies import PostingView
from service.queries import journal
from service.queries.balances import BalanceQuery
from service.writing.request import Post
from service.writing.rescue import plan_rescue
from service.writing.transfers import post_transfer

Fields = dict[str, str]

_transfers: msgspec.json.Decoder[Adjustment | Reversal] = msgspec.json.Decoder(
    Adjustment | Reversal
)


class Preview(Struct):
    request: str
    postings: Sequence[Posting | PostingView]
    events: Sequence[str] = ()


@route("/adjust", http_method=["GET", "POST"])
async def adjust(visit: Visit) -> Page:
    visit.caller.require("adjust or reverse")
    player, (currency, _) = visit.needs("player", Id), await currency_asked(visit)
    balance = await visit.ledger.balances.balance(player, BalanceQuery(currency=currency))

    async def preview(fields: Fields) -> Preview:
        locale = LOCALES[language_of(visit.request)]
        amount = read_amount(fields.get("amount", "").strip(), currency, locale)
        return await _try_transfer(
            visit,
            type="adjustment",
            player=player,
            currency=currency,
            amount=-amount if fields.get("direction") == "take" else amount,
            reason=_reason(fields),
        )

    return await _act(visit, "adjust", preview, _post_transfer, currency=currency, balance=balance)


@route("/reverse", http_method=["GET", "POST"])
async def reverse(visit: Visit) -> Page:
    visit.caller.require("adjust or reverse")
    entry = await journal.entry(visit.database, visit.caller, visit.needs("entry", Ordinal))

    async def preview(fields: Fields) -> Preview:
        reason = _reason(fields)
        return await _try_transfer(visit, type="reversal", entry=entry.entry, reason=reason)

    return await _act(
        visit, "reverse", preview, _post_transfer, currency=entry.currency, entry=entry
    )


@route("/rescue", http_method=["GET", "POST"])
async def rescue(visit: Visit) -> Page:
    visit.caller.require("rescue tables")
    table = await table_asked(visit)

    async def preview(fields: Fields) -> Preview:
        keep_open = fields.get("then") == "keep_open"
        plan = await plan_rescue(
            visit.database,
            visit.ledger.writer,
            visit.caller,
            table.table,
            _reason(fields),
            keep_open=keep_open,
        )
        request = msgspec.json.encode(plan.events).decode()
        return Preview(request, plan.postings, [event.type for event in plan.events])

    async def confirm(visit: Visit, request: bytes) -> str:
        await visit.ledger.writer.post(Post(visit.caller, table.table, Raw(request), False))
        return url("/table", id=table.table)

    return await _act(visit, "rescue", preview, confirm, currency=table.currency, table=table)


async def _act(
    visit: Visit,
    name: str,
    preview: Callable[[Fields], Awaitable[Preview]],
    confirm: Callable[[Visit, bytes], Awaitable[str]],
    **context: Any,
) -> Page:
    fields = await visit.form() if visit.request.method == "POST" else {}
    step, request = fields.pop("step", None), fields.pop("request", "")
    effect, problem = None, None
    try:
        if step == "confirm":
            return redirect(await confirm(visit, request.encode()))
        if step == "preview":
            effect = await preview(fields)
    except Refusal as refusal:
        problem = problem_for(visit.request, refusal)
        if step == "confirm" and problem.status >= 500:
            # It may have gone through. Only the same request is safe to offer again.
            effect = Preview(request, [])
    return visit.page(
        f"actions/{name}.html",
        status=problem.status if problem else 200,
        fields=fields,
        effect=effect,
        problem=problem,
        **context,
    )


def _reason(fields: Fields) -> str:
    try:
        return read_note(fields.get("reason", "").strip())
    except Malformed as error:
        raise Refusal("invalid_request", str(error), field="reason") from None


async def _try_transfer(visit: Visit, **fields: object) -> Preview:
    request = msgspec.json.encode({"id": f"console-{secrets.token_hex(12)}", **fields})
    transfer = decode(_transfers, request)
    reply = await post_transfer(visit.ledger.teller, visit.caller, transfer, dry_run=True)
    return Preview(request.decode(), reply.postings)


async def _post_transfer(visit: Visit, request: bytes) -> str:
    reply = await post_transfer(visit.ledger.teller, visit.caller, decode(_transfers, request))
    return url("/entry", n=reply.entry)


HANDLERS = (adjust, reverse, rescue)
