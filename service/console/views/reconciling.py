"""Reconciling a statement, and settling its breaks."""

from datetime import timedelta
from pathlib import Path

from litestar import get, post, route

from domain.ledger.money import Ordinal
from domain.refusal import Failure, Refusal
from domain.text import Id
from service.api.parameters import Parameter
from service.console.actions.form import Form
from service.console.languages import N_
from service.console.pages import HtmlResponse, redirect
from service.console.templating import url
from service.console.views.downloads import download_asked
from service.console.views.filters import days_asked, paging
from service.console.views.uploads import (
    currency_fields,
    file_page,
    has_columns,
    options_asked,
    take_file,
)
from service.console.visits import Visit
from service.finance import reconciling
from service.finance.breaks import KINDS, Item, Kind, Status
from service.finance.jobs import Previewing, StatementQuery
from service.finance.reconciling import ItemsQuery, RunsQuery
from service.finance.settling import MAX_PARTNERS, BreakNote
from service.web.problems import problem_for

_WORDINGS = {
    "already_matched": N_("This break is already matched. Open it again first."),
    "not_a_pair": N_(
        "Choose a break from the other side. Its entry must not have been reversed, or matched in "
        "another statement."
    ),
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
        layouts=await reconciling.layouts(visit.database),
        a_day=timedelta(days=1),
        **await currency_fields(visit),
    )


@post("/reconcile")
async def upload(visit: Visit) -> HtmlResponse:
    """A file with a new layout is sent twice: to be shown as it is read, and to be confirmed."""
    visit.caller.require("reconcile")

    async def work(path: Path) -> HtmlResponse:
        given = days_asked(visit).dates() | {"provider": visit.needs("provider", Id)}
        query = options_asked(visit, StatementQuery, **given)
        preview: Previewing = "always" if has_columns(visit) else "if new"
        if visit.request.query_params.get("step") == "confirm":
            preview = "never"
        run = await reconciling.reconcile_or_preview(
            visit.ledger, visit.caller, path, query, preview
        )
        if isinstance(run, int):
            return redirect(url("/reconciliation", id=run))
        return file_page(visit, "files/layout.html", preview=run, roles=StatementQuery.roles())

    return await take_file(visit, StatementQuery.roles(), work)


@post("/forget-layout")
async def forget_layout(visit: Visit) -> HtmlResponse:
    visit.caller.require("reconcile")
    layout = Parameter("layout", Id).one((await visit.form()).get("layout", ""))
    await reconciling.forget_layout(visit.database, layout)
    return redirect(url("/reconcile"))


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
        back=_list_asked(visit),
    )


@route("/break", http_method=["GET", "POST"])
async def settle(visit: Visit) -> HtmlResponse:
    visit.caller.require("reconcile")
    run = await reconciling.reconciliation(visit.database, visit.needs("run", Ordinal))
    [item] = await reconciling.breaks(visit.database, run.id, [visit.needs("n", Ordinal)])
    form, refusal = await Form.of(visit), None
    back = url("/reconciliation", id=run.id, **_list_asked(visit))
    if visit.request.method == "POST":
        try:
            await reconciling.add_note(visit.database, visit.caller, run.id, _note(form, item))
            return redirect(back)
        except Failure as error:
            refusal = error
    return file_page(
        visit,
        "files/break.html",
        status=problem_for(visit.request, refusal).status if refusal else 200,
        run=run,
        item=item,
        partners=await _partners(visit, run.id, item),
        fields=form.fields or {"note": item.note or ""},
        back=back,
        refusal=refusal,
        wordings=_WORDINGS,
    )


def _list_asked(visit: Visit) -> dict[str, str | None]:
    """The filters and the page of a run's list, to come back to after settling a break."""
    return {
        name: visit.request.query_params.get(name) or None for name in ("kind", "status", "cursor")
    }


def _note(form: Form, item: Item) -> BreakNote:
    note = form.note("note") if form.text("note") else None
    ticked = [name.removeprefix("pair-") for name in form.fields if name.startswith("pair-")]
    numbers = [*ticked, *form.text("other").replace(",", " ").replace("#", " ").split()]
    # Enter does what the form's fields ask for.
    match form.text("status") or ("matched" if numbers else "explained"):
        case "open":
            return BreakNote(item.number, "open")
        case "matched":
            are_numbers = all(n.isdecimal() and len(n) < 10 and int(n) for n in numbers)
            if not (are_numbers and 0 < len(numbers) <= MAX_PARTNERS):
                raise Refusal("not_a_pair", "choose a break from the other side", field="pair")
            return BreakNote(item.number, "matched", list(map(int, numbers)), note)
        case _:
            return BreakNote(item.number, "explained", note=form.note("note"))


async def _partners(visit: Visit, run: int, item: Item) -> list[Item]:
    """The open breaks that it could be matched with, those with the nearest amounts first."""
    if item.status == "matched":
        return []
    kinds = [k for k in KINDS if k != item.kind or not k.startswith("only_in")]
    query = ItemsQuery(kind=kinds, status="open", limit=MAX_PARTNERS)
    found = (await reconciling.items(visit.database, run, query)).items
    if item.suggestion and item.suggestion not in (each.number for each in found):
        found += await reconciling.breaks(visit.database, run, [item.suggestion])
    found = [x for x in found if x.status == "open" and x.number != item.number]
    found = [x for x in found if item.side is None or x.side != item.side]
    return sorted(
        found, key=lambda x: (x.number != item.suggestion, abs(x.difference + item.difference))
    )


HANDLERS = (runs, upload, forget_layout, result, settle)
