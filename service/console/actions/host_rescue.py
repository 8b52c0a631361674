"""Rescuing all the tables of a game server that has died."""

from collections import Counter

import msgspec
from litestar import route

from domain.ledger.money import Holding
from domain.refusal import Refusal
from domain.text import Id
from service.console.actions.flow import Preview, act
from service.console.actions.form import Form
from service.console.languages import N_
from service.console.pages import HtmlResponse
from service.console.templating import url
from service.console.visits import Visit
from service.contract.decoding import decode
from service.operations.host_rescue import USUAL_IDLE_S, HostRescue, HostRescued, rescue_host

TABLES_SHOWN = 100

_WORDINGS = {
    "invalid_request": N_("Check the time. Write a whole number of seconds, such as 600."),
    "no_tables": N_("No open table of that server has been silent for so long. Check its name."),
}
_decoder = msgspec.json.Decoder(HostRescue)


@route("/rescue-server", http_method=["GET", "POST"])
async def rescue_server(visit: Visit) -> HtmlResponse:
    visit.caller.require("rescue tables")

    async def rescue(asked: HostRescue, *, dry_run: bool) -> HostRescued:
        writer = visit.ledger.writer
        return await rescue_host(visit.database, writer, visit.caller, asked, dry_run=dry_run)

    async def preview(form: Form) -> Preview:
        seconds = form.text("idle_seconds")
        typed = {
            "opened_by": form.id_in("opened_by"),
            "reason": form.note(),
            "idle_seconds": int(seconds) if seconds.isdecimal() and len(seconds) < 20 else 0,
        }
        asked = decode(_decoder, msgspec.json.encode(typed))
        plan = await rescue(asked, dry_run=True)
        if not plan.tables:
            raise Refusal("no_tables", "no table has been silent for so long", field="opened_by")
        asked.silent_since = plan.silent_since
        return Preview(msgspec.json.encode(asked).decode(), details=_summary(plan))

    async def confirm(visit: Visit, request: bytes) -> str:
        asked = decode(_decoder, request)
        done = await rescue(asked, dry_run=False)
        return url("/rescue-server", opened_by=asked.opened_by, rescued=len(done.tables))

    return await act(
        visit,
        "actions/host_rescue.html",
        preview,
        confirm,
        _WORDINGS,
        usual={"opened_by": visit.asked("opened_by", Id) or "", "idle_seconds": USUAL_IDLE_S},
        rescued=visit.asked("rescued", Holding),
    )


def _summary(plan: HostRescued) -> dict[str, object]:
    returned: Counter[str] = Counter()
    for table in plan.tables:
        returned[table.currency] += sum(table.returned.values())
    return {
        "count": len(plan.tables),
        "rounds": Counter(table.round for table in plan.tables),
        "returned": returned,
        # Those whose round is settled come first, since only there does money change hands.
        "tables": sorted(plan.tables, key=lambda table: table.round != "settled")[:TABLES_SHOWN],
    }
