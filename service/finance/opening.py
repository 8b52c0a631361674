"""Taking in a file of opening balances, and saying how far it has got."""

import asyncio
import secrets
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec

from domain.ledger.transfers import OpeningFile
from domain.refusal import Failure
from service.access.roles import Caller
from service.currencies import decimals
from service.finance import opening_queue
from service.finance.jobs import MAX_WORK_S, BalancesJob, BalancesQuery, run_job
from service.finance.opening_views import ID_PREFIX, CheckedFile, OpeningFileView
from service.finance.remarks import MAX_LISTED, Remark
from service.finance.wording import wording_of
from service.queries.paging import Key, Moment, Page, PageQuery, not_found, page
from service.store.connection import Database, Record
from service.store.papers import opening_files
from service.wiring import Ledger

# An approval's reply must come before its sender gives up. The posting goes on after it.
APPROVAL_WAITS_S = 8
ASK_EVERY_S = 0.05


async def open_balances(
    ledger: Ledger, caller: Caller, path: Path, query: BalancesQuery
) -> CheckedFile:
    currency = query.currency
    # First, so that an unknown currency is refused before anything is read or stored.
    await _needs_approval(ledger, caller, currency, 0)
    job = BalancesJob(
        database_url=ledger.database.url,
        path=str(path),
        decimals=decimals(currency),
        key_id=caller.key_id,
        key_name=caller.name,
        query=query,
    )
    checked: CheckedFile = await run_job(job, CheckedFile)
    if query.dry_run:
        checked.needs_approval = await _needs_approval(ledger, caller, currency, checked.amount)
    elif row := await ledger.database.run(partial(opening_files.one, file_id=checked.id)):
        checked.needs_approval = await opening_queue.enter(ledger, row) == "awaiting_approval"
        checked.file = await _posted(ledger, checked.id, MAX_WORK_S if query.wait else 0)
    return checked


async def after_approval(ledger: Ledger, transfer: str) -> OpeningFileView | None:
    """So that the next read shows a file's balances, unless there are very many."""
    if transfer.startswith(ID_PREFIX):
        with suppress(Failure):
            return await _posted(ledger, transfer, APPROVAL_WAITS_S)
    return None


async def file(database: Database, file_id: str) -> OpeningFileView:
    if (row := await database.run(partial(opening_files.one, file_id=file_id))) is None:
        raise not_found(f"file {file_id}")
    view = _view(row)
    if view.status in ("posting", "posted") and view.opened < view.count:
        read = partial(opening_files.refusals, file_id=file_id, limit=MAX_LISTED)
        view.refused = [_in_words(record, view.currency) for record in await database.run(read)]
    return view


async def files(database: Database, query: PageQuery) -> Page[OpeningFileView]:
    before = query.position(tuple[Moment, Key])
    rows = await database.run(partial(opening_files.latest, before=before, limit=query.limit + 1))
    return page(list(map(_view, rows)), query.limit, lambda view: (view.uploaded_at, view.id))


async def _needs_approval(ledger: Ledger, caller: Caller, currency: str, amount: int) -> bool:
    trial = OpeningFile(f"trial-{secrets.token_hex(12)}", 1, amount, currency)
    reply = await ledger.writer.post_command(caller, trial, dry_run=True)
    return reply.status == "awaiting_approval"


async def _posted(ledger: Ledger, file_id: str, patience_s: float) -> OpeningFileView:
    opening_queue.wake()
    deadline = asyncio.get_running_loop().time() + patience_s
    while (view := await file(ledger.database, file_id)).status == "posting":
        if asyncio.get_running_loop().time() >= deadline or ledger.stopping.is_set():
            break
        await asyncio.sleep(ASK_EVERY_S)
    return view


def _in_words(record: bytes, currency: str) -> Remark:
    """A row is stored with the code of its refusal."""
    found = msgspec.json.decode(record, type=Remark)
    values = found.values | {"currency": currency}
    return Remark(found.cause, wording_of(found.cause, values) % values, values, found.row)


def _view(row: Record) -> OpeningFileView:
    fields = OpeningFileView.__struct_fields__
    stored = {name: value for name, value in row.items() if name in fields}
    return OpeningFileView(**stored, status=opening_queue.status_of(row))
