"""Finance's files: opening balances, and statements to reconcile."""

from collections.abc import AsyncIterator
from functools import partial
from operator import attrgetter
from typing import Any

import msgspec
from litestar import Request, Response, delete, get, post
from litestar.di import NamedDependency
from litestar.openapi import ResponseSpec
from litestar.params import FromPath, JSONBody

from domain.ledger.money import Ordinal
from domain.text import Id
from service.api.calls import Call, Requires
from service.api.spreadsheets.download import Download, download
from service.api.spreadsheets.sheet import Kind, Row, Sheet
from service.finance import opening, reconciling
from service.finance.breaks import Item, Reconciliation
from service.finance.jobs import (
    MAX_FILE_BYTES,
    MAX_UPLOAD_S,
    BalancesQuery,
    StatementQuery,
)
from service.finance.opening_views import CheckedFile, OpeningFileView
from service.finance.reconciling import ItemsQuery, LayoutsQuery, RunsQuery
from service.finance.remarks import BadFile
from service.finance.settling import BreakNote
from service.finance.statements.layouts import Layout
from service.queries.paging import Page, PageQuery
from service.queries.ranges import every_page
from service.web.problems import MEDIA_TYPE, problem_for
from service.web.uploads import Upload

FILE = Upload(MAX_FILE_BYTES, MAX_UPLOAD_S)

_OPENS = [Requires("move the house's money")]
_READS = [Requires("read files")]
_RECONCILES = [Requires("reconcile")]
_ITEM_COLUMNS: dict[str, Kind] = {
    "kind": "text",
    "reference": "text",
    "row": "count",
    "day": "day",
    "file_amount": "money",
    "ledger_amount": "money",
    "entry": "count",
    **dict.fromkeys(("transfer", "player", "memo", "why", "status", "note", "noted_by"), "text"),
    **dict.fromkeys(("number", "pair"), "count"),
}


def _with_its_rows(request: Request[Any, Any, Any], refused: BadFile) -> Response[Any]:
    problem = problem_for(request, refused)
    body = msgspec.to_builtins(problem) | {"rows": refused.problems, "unlisted": refused.unlisted}
    return Response(msgspec.json.encode(body), status_code=problem.status, media_type=MEDIA_TYPE)


@post(
    "/v1/opening-files",
    guards=_OPENS,
    status_code=200,
    upload=FILE,
    exception_handlers={BadFile: _with_its_rows},
    responses={202: ResponseSpec(CheckedFile, description="The file awaits approval.")},
)
async def post_opening_file(
    request: Request[Any, Any, Any],
    call: NamedDependency[Call],
    params: NamedDependency[BalancesQuery],
) -> Response[CheckedFile]:
    """Open the balances in a CSV, xlsx or xls file, which is the body.

    Nothing is stored unless every row is good: `bad_file` lists the first 1,000 problems in
    `rows`, and counts the rest in `unlisted`. It is safe to send again.
    """
    async with FILE.receive(request) as path:
        checked = await opening.open_balances(call.ledger, call.caller, path, params)
    waits = checked.file is not None and checked.file.status == "awaiting_approval"
    return Response(checked, status_code=202 if waits else 200)


@get("/v1/opening-files", guards=_READS)
async def list_opening_files(
    call: NamedDependency[Call], params: NamedDependency[PageQuery]
) -> Page[OpeningFileView]:
    """Files of opening balances, newest first."""
    return await opening.files(call.database, params)


@get("/v1/opening-files/{file:str}", guards=_READS)
async def get_opening_file(call: NamedDependency[Call], file: FromPath[Id]) -> OpeningFileView:
    """How far a file of opening balances has been posted."""
    return await opening.file(call.database, file)


@post(
    "/v1/reconciliations",
    guards=_RECONCILES,
    status_code=200,
    upload=FILE,
    exception_handlers={BadFile: _with_its_rows},
)
async def post_reconciliation(
    request: Request[Any, Any, Any],
    call: NamedDependency[Call],
    params: NamedDependency[StatementQuery],
) -> Reconciliation:
    """Compare a statement with its provider's deposits and paid withdrawals.

    The body is the CSV, xlsx or xls file. `bad_file` lists in `rows` those that cannot be read.
    """
    async with FILE.receive(request) as path:
        return await reconciling.reconcile(call.ledger, call.caller, path, params)


@get("/v1/reconciliations", guards=_READS)
async def list_reconciliations(
    call: NamedDependency[Call], params: NamedDependency[RunsQuery]
) -> Page[Reconciliation]:
    """Reconciliations, newest first."""
    return await reconciling.reconciliations(call.database, params)


@get("/v1/reconciliations/{run:str}", guards=_READS)
async def get_reconciliation(call: NamedDependency[Call], run: FromPath[Ordinal]) -> Reconciliation:
    """One reconciliation's totals."""
    return await reconciling.reconciliation(call.database, run)


@get("/v1/reconciliations/{run:str}/items", guards=_READS)
async def list_reconciliation_items(
    call: NamedDependency[Call], run: FromPath[Ordinal], params: NamedDependency[ItemsQuery]
) -> Page[Item] | Download:
    """Its breaks, and then the rows that it passed over."""
    found = await reconciling.reconciliation(call.database, run)
    if params.format == "json":
        return await reconciling.items(call.database, run, params)
    return download(call, _sheet(call, found, params), params.format, found.provider, found.from_)


@post(
    "/v1/reconciliations/{run:str}/notes",
    guards=_RECONCILES,
    status_code=200,
    examples={"A bank's charge": {"item": 1, "status": "explained", "note": "Monthly SMS fee"}},
)
async def post_break_note(
    call: NamedDependency[Call], run: FromPath[Ordinal], data: JSONBody[BreakNote]
) -> Page[Item]:
    """Match breaks by hand, explain one, or open one again.

    It holds in every reconciliation of this provider that finds the same breaks. A match ends if
    its payment is reversed, or is matched with another row.
    """
    return Page(await reconciling.add_note(call.database, call.caller, run, data), None)


@get("/v1/statement-layouts", guards=_READS)
async def list_statement_layouts(
    call: NamedDependency[Call], params: NamedDependency[LayoutsQuery]
) -> Page[Layout]:
    """The options that are remembered for each provider and set of headings."""
    return Page(await reconciling.layouts(call.database, params.provider), None)


@delete("/v1/statement-layouts/{layout:str}", guards=_RECONCILES, status_code=200)
async def forget_statement_layout(call: NamedDependency[Call], layout: FromPath[Id]) -> Layout:
    """Forget a layout, so that the next file with its headings is read afresh."""
    return await reconciling.forget_layout(call.database, layout)


def _sheet(call: Call, run: Reconciliation, query: ItemsQuery) -> Sheet:
    """The last row has the totals of the whole run, with its matches."""

    async def batches() -> AsyncIterator[list[Row]]:
        values = attrgetter(*_ITEM_COLUMNS)
        async for listed in every_page(partial(reconciling.items, call.database, run.id), query):
            yield [(*values(item), run.currency) for item in listed.items]
        totals = {"kind": "total", "file_amount": run.file_total, "ledger_amount": run.ledger_total}
        totals["why"] = f"With the {run.matched} that matched, and without those passed over."
        yield [(*map(totals.get, _ITEM_COLUMNS), run.currency)]

    return Sheet("Reconciliation", _ITEM_COLUMNS | {"currency": "text"}, batches())


HANDLERS = (
    post_opening_file,
    list_opening_files,
    get_opening_file,
    post_reconciliation,
    list_reconciliations,
    get_reconciliation,
    list_reconciliation_items,
    post_break_note,
    list_statement_layouts,
    forget_statement_layout,
)
