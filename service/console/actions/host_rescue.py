"""Rescuing all the tables of a game server that has died."""

from collections import Counter
from typing import Any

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
from service.store.log.streams import END
from service.store.reads import table_search

TABLES_SHOWN = 100
# The preview names every table.
MAX_FORM_BYTES = 4 * 2**20

_WORDINGS = {
    "invalid_request": N_("Check the time. Write a whole number of seconds, such as 600."),
    "no_tables": N_("No open table of that server has been silent for so long. Check its name."),
}


class _Previewed(msgspec.Struct):
    asked: HostRescue
    tables: list[str]


_decoder, _previews = msgspec.json.Decoder(HostRescue), msgspec.json.Decoder(_Previewed)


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
        request = msgspec.json.encode(_Previewed(asked, [table.table for table in plan.tables]))
        summary = _summary(plan)
        await visit.learn_names(
            p for table in summary["tables"] for p in table.net | table.returned
        )
        return Preview(request.decode(), details=summary)

    async def confirm(visit: Visit, request: bytes) -> str:
        """It counts what is closed, and not what it closed, so a second click says the same."""
        asked, previewed = msgspec.structs.astuple(decode(_previews, request))
        await rescue(asked, dry_run=False)
        rescued = set(previewed) - set(await _open_tables(visit, asked.opened_by))
        return url("/rescue-server", opened_by=asked.opened_by, rescued=len(rescued))

    host, rescued = visit.asked("opened_by", Id), visit.asked("rescued", Holding)

    return await act(
        visit,
        "actions/host_rescue.html",
        preview,
        confirm,
        _WORDINGS,
        usual={"opened_by": host or "", "idle_seconds": USUAL_IDLE_S},
        rescued=rescued,
        left=await _open_tables(visit, host) if host and rescued is not None else [],
        shown=TABLES_SHOWN,
        max_bytes=MAX_FORM_BYTES,
    )


async def _open_tables(visit: Visit, host: str) -> list[str]:
    wanted = table_search.TableFilter(opened_by=host, closed=False)
    return [
        row["table_id"]
        for row in await visit.database.run(lambda c: table_search.tables(c, wanted, END))
    ]


def _summary(plan: HostRescued) -> dict[str, Any]:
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
