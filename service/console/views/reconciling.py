"""Reconciling a statement, and settling its breaks."""

from datetime import timedelta
from pathlib import Path

from litestar import get, post, route

from domain.ledger.money import Ordinal
from domain.refusal import Refusal
from domain.text import Id
from service.console.actions.form import Form
from service.console.languages import N_
from service.console.pages import HtmlResponse, redirect
from service.console.templating import url
from service.console.views.downloads import download_asked
from service.console.views.filters import days_asked, paging
from service.console.views.uploads import currency_fields, file_page, options_asked, take_file
from service.console.visits import Visit
from service.finance import reconciling
from service.finance.breaks import Item, Kind, Status
from service.finance.jobs import StatementQuery
from service.finance.reconciling import BreakNote, ItemsQuery, RunsQuery
from service.web.problems import problem_for

PARTNERS_OFFERED = 200

_WORDINGS = {
    "already_matched": N_("This break is already matched. Open it again first."),
    "not_a_pair": N_("Choose a break from the other side."),
    "note_needed": N_("The amounts differ. Say why in the note."),
}


@get("/reconcile")
async def runs(visit: Visit) -> HtmlResponse:
    visit.caller.require("read files")
    listed = await reconciling.reconciliations(visit.database, RunsQuery(**paging(visit)))
    return file_page(
        visit,
        "files/reconcile.html",
        listed=listed,
        providers=await reconciling.providers(visit.database),
        roles=StatementQuery.roles(),
        a_day=timedelta(days=1),
        **await currency_fields(visit),
    )


@post("/reconcile")
async def upload(visit: Visit) -> HtmlResponse:
    visit.caller.require("reconcile")

    async def work(path: Path) -> HtmlResponse:
        given = days_asked(visit).dates() | {"provider": visit.needs("provider", Id)}
        query = options_asked(visit, StatementQuery, **given)
        run = await reconciling.reconcile(visit.ledger, visit.caller, path, query)
        return redirect(url("/reconciliation", id=run.id))

    return await take_file(visit, work)


@get("/reconciliation")
async def result(visit: Visit) -> HtmlResponse:
    visit.caller.require("read files")
    run = await reconciling.reconciliation(visit.database, visit.needs("id", Ordinal))
    kind, status = visit.asked("kind", Kind), visit.asked("status", Status)
    path = f"/v1/reconciliations/{run.id}/items"
    if download := download_asked(visit, path, kind=kind, status=status):
        return download
    query = ItemsQuery(kind=[kind] if kind else [], status=status, **paging(visit))
    return file_page(
        visit,
        "files/reconciliation.html",
        run=run,
        last_day=run.to - timedelta(days=1),
        listed=await reconciling.items(visit.database, run.id, query),
        kind=kind,
        chosen_status=status,
    )


@route("/break", http_method=["GET", "POST"])
async def settle(visit: Visit) -> HtmlResponse:
    visit.caller.require("reconcile")
    run = await reconciling.reconciliation(visit.database, visit.needs("run", Ordinal))
    item = await reconciling.item(visit.database, run.id, visit.needs("n", Ordinal))
    form, refusal = await Form.of(visit), None
    if visit.request.method == "POST":
        try:
            await reconciling.add_note(visit.database, visit.caller, run.id, _note(form, item))
            return redirect(url("/reconciliation", id=run.id))
        except Refusal as error:
            refusal = error
    return file_page(
        visit,
        "files/break.html",
        status=problem_for(visit.request, refusal).status if refusal else 200,
        run=run,
        item=item,
        partners=await _partners(visit, run.id, item),
        fields=form.fields,
        refusal=refusal,
        wordings=_WORDINGS,
    )


def _note(form: Form, item: Item) -> BreakNote:
    match form.text("status"):
        case "open":
            return BreakNote(item.number, "open")
        case "matched":
            pair = form.text("other") or form.text("pair")
            if not (pair.isdecimal() and len(pair) < 10 and int(pair)):
                raise Refusal("not_a_pair", "choose a break from the other side", field="pair")
            note = form.note("note") if form.text("note") else None
            return BreakNote(item.number, "matched", int(pair), note)
        case _:
            return BreakNote(item.number, "explained", note=form.note("note"))


async def _partners(visit: Visit, run: int, item: Item) -> list[Item]:
    """The open breaks of the other side, with the nearest amounts first."""
    if item.side is None or item.status == "matched":
        return []
    other: Kind = "only_in_ledger" if item.side == "file" else "only_in_file"
    query = ItemsQuery(kind=[other, "duplicates"], status="open", limit=PARTNERS_OFFERED)
    found = (await reconciling.items(visit.database, run, query)).items
    if item.suggestion and item.suggestion not in (each.number for each in found):
        found.append(await reconciling.item(visit.database, run, item.suggestion))
    found = [each for each in found if each.side != item.side and each.status == "open"]
    return sorted(found, key=lambda x: (x.number != item.suggestion, abs(x.amount - item.amount)))


HANDLERS = (runs, upload, result, settle)
