"""Running a reconciliation, and reading its result."""

from functools import partial
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from domain.ledger.money import MAX_AMOUNT, Ordinal
from domain.text import Id
from service.access.roles import Caller
from service.currencies import decimals
from service.finance import settling
from service.finance.breaks import KINDS, Item, Kind, Preview, Reconciliation, Result, Status
from service.finance.jobs import Previewing, StatementJob, StatementQuery, run_job
from service.finance.providers import distinct, spellings
from service.finance.settling import BreakNote
from service.finance.statements.layouts import Layout
from service.queries.paging import Page, PageQuery, Query, not_found, page
from service.queries.ranges import Format
from service.store.connection import Connection, Database, Record
from service.store.papers import layouts as stored_layouts
from service.store.papers import payments
from service.store.papers import reconciliations as stored
from service.wiring import Ledger

MAX_PROVIDERS_LISTED = 100

_Position = Annotated[int, Meta(ge=0, lt=2**31)]


class RunsQuery(PageQuery, kw_only=True):
    provider: Id | None = None


class LayoutsQuery(Query, kw_only=True):
    provider: Id | None = None


class ItemsQuery(PageQuery, kw_only=True):
    kind: list[Kind] = []
    status: Status | None = None
    format: Format = "json"


async def reconcile(
    ledger: Ledger, caller: Caller, file: Path, query: StatementQuery
) -> Reconciliation:
    run = await run_job(_job(ledger, caller, file, query, "never"), int)
    return await reconciliation(ledger.database, run)


async def reconcile_or_preview(
    ledger: Ledger, caller: Caller, file: Path, query: StatementQuery, preview: Previewing
) -> int | Preview:
    """The id of the run, if it was stored."""
    found: int | Preview = await run_job(_job(ledger, caller, file, query, preview), int | Preview)
    return found


async def reconciliation(database: Database, run: int) -> Reconciliation:
    async def read(connection: Connection) -> Reconciliation:
        if (row := await stored.run(connection, run)) is None:
            raise not_found(f"reconciliation {run}")
        return (await _views(connection, [row]))[0]

    return await database.run(read)


async def reconciliations(database: Database, query: RunsQuery) -> Page[Reconciliation]:
    before = query.position(Ordinal) or MAX_AMOUNT

    async def read(connection: Connection) -> list[Reconciliation]:
        names = None
        if query.provider:
            names = spellings(query.provider, await stored.providers(connection))
        return await _views(
            connection, await stored.runs(connection, names, before, query.limit + 1)
        )

    return page(await database.run(read), query.limit, lambda run: run.id)


async def providers(database: Database) -> list[str]:
    return distinct(await database.run(payments.providers))[:MAX_PROVIDERS_LISTED]


async def items(database: Database, run: int, query: ItemsQuery) -> Page[Item]:
    status, after = query.status, query.position(_Position) or 0
    kinds = [kind for kind in query.kind or KINDS if not (status and kind == "passed_over")]

    async def read(connection: Connection) -> list[Item]:
        noted = (await settling.noted_items(connection, [run]))[run]
        only = [n for n, each in noted.items() if each.status == status]
        but = [n for n, each in noted.items() if status and each.status != status]
        rows = await stored.items(
            connection,
            run,
            kinds,
            after,
            query.limit + 1,
            only=None if status in (None, "open") else only,
            but=but,
        )
        return settling.as_they_stand(rows, noted)

    return page(await database.run(read), query.limit, lambda item: item.number)


async def breaks(database: Database, run: int, numbers: list[int]) -> list[Item]:
    return await database.run(partial(settling.breaks, run=run, numbers=numbers))


async def add_note(database: Database, caller: Caller, run: int, note: BreakNote) -> list[Item]:
    return await database.run(partial(settling.add_note, run=run, note=note, name=caller.name))


async def layouts(database: Database, provider: str | None = None) -> list[Layout]:
    every = list(map(Layout.stored, await database.run(stored_layouts.every)))
    return [each for each in every if not provider or spellings(provider, [each.provider])]


async def forget_layout(database: Database, layout: str) -> Layout:
    for row in await database.run(partial(stored_layouts.forget, ids=[layout])):
        return Layout.stored(row)
    raise not_found(f"layout {layout}")


def _job(
    ledger: Ledger, caller: Caller, file: Path, query: StatementQuery, preview: Previewing
) -> StatementJob:
    query.check()
    return StatementJob(
        database_url=ledger.database.url,
        path=str(file),
        decimals=decimals(query.currency),
        key_id=caller.key_id,
        key_name=caller.name,
        query=query,
        zone=ledger.zone.key,
        preview=preview,
    )


async def _views(connection: Connection, rows: list[Record]) -> list[Reconciliation]:
    noted = await settling.noted_items(connection, [row["id"] for row in rows])
    return [_view(row, noted[row["id"]]) for row in rows]


def _view(row: Record, noted: dict[int, Item]) -> Reconciliation:
    result = msgspec.json.decode(row["result"], type=Result)
    settled = [item for item in noted.values() if item.status != "open"]
    return Reconciliation(
        **msgspec.structs.asdict(result),
        **{name: row[name] for name in ("id", "provider", "sha256", "run_by", "run_at")},
        open=sum(result.counts.values()) - result.counts["passed_over"] - len(settled),
        explained=sum(item.difference for item in settled),
    )
