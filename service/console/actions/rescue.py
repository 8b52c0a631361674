"""Rescuing one table. Its events have no id, so the form holds the `seq` that it was opened at."""

from functools import partial

import msgspec
from litestar import route
from msgspec import Raw

from domain.refusal import Refusal
from service.console.actions.flow import Preview, act
from service.console.actions.form import Form
from service.console.pages import HtmlResponse
from service.console.templating import url
from service.console.views.tables import last_event_at, table_asked
from service.console.visits import Visit
from service.operations.rescue import plan_rescue

_MOVED_ON = "the table has moved on; look at it again"


@route("/rescue", http_method=["GET", "POST"])
async def rescue(visit: Visit) -> HtmlResponse:
    visit.caller.require("rescue tables")
    table = await table_asked(visit)

    async def preview(form: Form) -> Preview:
        keep_open = form.text("then") == "keep_open"
        if keep_open and table.status == "open" and not table.phase:
            raise Refusal("no_round", "the round has ended, so there is nothing to void")
        plan = await plan_rescue(
            visit.database,
            visit.ledger.writer,
            visit.caller,
            table.table,
            form.note(),
            keep_open=keep_open,
        )
        if {str(table.next_seq), str(plan.events[0].seq)} != {form.text("seq")}:
            raise Refusal("seq_conflict", _MOVED_ON)
        request = msgspec.json.encode(plan.events).decode()
        return Preview(request, plan.postings, [event.type for event in plan.events])

    async def confirm(visit: Visit, request: bytes) -> str:
        post = partial(visit.ledger.writer.post_table, visit.caller, table.table, Raw(request))
        tried = await post(dry_run=True)
        if tried.duplicates and tried.next_seq > table.next_seq:
            # The host has settled the round itself, with the very event that this would post.
            raise Refusal("seq_conflict", _MOVED_ON)
        await post()
        return url("/table", id=table.table)

    return await act(
        visit,
        "actions/rescue.html",
        preview,
        confirm,
        currency=table.currency,
        table=table,
        last_event_at=await last_event_at(visit, table),
    )
