"""Running a reconciliation, reading its result, and settling its breaks by hand."""

from functools import partial
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from domain.ledger.money import MAX_AMOUNT, Ordinal
from domain.refusal import Malformed, Refusal
from domain.text import Id, Note, read_note
from service.access.roles import Caller
from service.currencies import decimals
from service.finance.breaks import KINDS, Item, Kind, Reconciliation, Result, Status
from service.finance.jobs import StatementJob, StatementQuery, run_job
from service.finance.providers import distinct, spellings
from service.queries.paging import Page, PageQuery, not_found, page
from service.queries.ranges import Format
from service.store.connection import Connection, Database, Record
from service.store.papers import reconciliations as stored
from service.wiring import Ledger

MAX_PROVIDERS_LISTED = 100

_Position = Annotated[int, Meta(ge=0, lt=2**31)]


class RunsQuery(PageQuery, kw_only=True):
    provider: Id | None = None


class ItemsQuery(PageQuery, kw_only=True):
    kind: list[Kind] = []
    status: Status | None = None
    format: Format = "json"


class BreakNote(Struct, forbid_unknown_fields=True):
    """`matched` needs a `pair`, `explained` needs a `note`, and `open` takes either back."""

    item: Ordinal
    status: Status
    pair: Annotated[Ordinal, Meta(description="The break on the other side.")] | None = None
    note: Note | None = None

    def __post_init__(self) -> None:
        if self.note is not None:
            self.note = read_note(self.note, "note")
        if (self.status == "matched") != (self.pair is not None):
            raise Malformed("pair", "give `pair` with the status `matched`, and with no other")
        if self.status == "explained" and self.note is None:
            raise Malformed("note", "an explanation needs a `note`")


async def reconcile(
    ledger: Ledger, caller: Caller, file: Path, query: StatementQuery
) -> Reconciliation:
    query.check()
    job = StatementJob(
        database_url=ledger.database.url,
        path=str(file),
        decimals=decimals(query.currency),
        key_id=caller.key_id,
        key_name=caller.name,
        query=query,
        zone=ledger.zone.key,
    )
    return await reconciliation(ledger.database, await run_job(job, int))


async def reconciliation(database: Database, run: int) -> Reconciliation:
    if (row := await database.run(partial(stored.run, run_id=run))) is None:
        raise not_found(f"reconciliation {run}")
    return _run_view(row)


async def reconciliations(database: Database, query: RunsQuery) -> Page[Reconciliation]:
    before = query.position(Ordinal) or MAX_AMOUNT
    names = None
    if query.provider:
        known = await database.run(partial(stored.providers, table="reconciliations"))
        names = spellings(query.provider, known)
    rows = await database.run(
        partial(stored.runs, providers=names, before=before, limit=query.limit + 1)
    )
    return page(list(map(_run_view, rows)), query.limit, lambda run: run.id)


async def providers(database: Database) -> list[str]:
    known = await database.run(partial(stored.providers, table="payments"))
    return distinct(known)[:MAX_PROVIDERS_LISTED]


async def items(database: Database, run: int, query: ItemsQuery) -> Page[Item]:
    kinds, after = list(query.kind or KINDS), query.position(_Position) or 0
    read = partial(stored.items, run_id=run, kinds=kinds, status=query.status, after=after)
    rows = await database.run(partial(read, limit=query.limit + 1))
    return page(list(map(_item_view, rows)), query.limit, lambda item: item.number)


async def item(database: Database, run: int, number: int) -> Item:
    return _item_view(await database.run(partial(_break, run=run, number=number)))


async def add_note(database: Database, caller: Caller, run: int, note: BreakNote) -> list[Item]:
    """Returns the breaks as they now stand. The same note again changes nothing."""
    numbers = [number for number in (note.item, note.pair) if number]

    async def write(connection: Connection) -> list[Item]:
        add = partial(stored.add_note, connection, note=note.note, noted_by=caller.name)
        async with connection.transaction():
            await stored.lock_notes(connection)
            rows = [await _break(connection, run, number) for number in numbers]
            now = list(map(_item_view, rows))
            if (now[0].status, now[0].pair, now[0].note) == (note.status, note.pair, note.note):
                return now
            _check(note, now)
            own = rows[0]["fingerprint"]
            other = rows[1]["fingerprint"] if note.pair else rows[0]["pair"]
            await add(own, note.status, other if note.pair else None)
            if other:
                await add(other, note.status, own if note.pair else None)
            return [_item_view(await _break(connection, run, number)) for number in numbers]

    return await database.run(write)


def _check(note: BreakNote, breaks: list[Item]) -> None:
    if note.status != "open" and any(each.status == "matched" for each in breaks):
        raise Refusal("already_matched", "this break is already matched; open it again first")
    if note.status == "matched":
        if {each.side for each in breaks} != {"file", "ledger"}:
            detail = (
                "a match needs one row that is only in the file, and one entry that is only in "
                "the ledger"
            )
            raise Refusal("not_a_pair", f"{detail}; choose two such breaks", field="pair")
        amounts = {each.amount for each in breaks}
        if len(amounts) > 1 and note.note is None:
            raise Refusal("note_needed", "the amounts differ; say why in a `note`", field="note")


async def _break(connection: Connection, run: int, number: int) -> Record:
    row = await stored.item(connection, run, number)
    if row is None or row["fingerprint"] is None:
        raise not_found(f"break {number} in reconciliation {run}", "check both numbers")
    return row


def _run_view(row: Record) -> Reconciliation:
    result = msgspec.json.decode(row["result"], type=Result)
    breaks = sum(result.counts.values()) - result.counts["passed_over"]
    return Reconciliation(
        **msgspec.structs.asdict(result),
        **{name: row[name] for name in ("id", "provider", "sha256", "run_by", "run_at")},
        open=breaks - row["settled"],
    )


def _item_view(row: Record) -> Item:
    item = msgspec.json.decode(row["record"], type=Item)
    if row["fingerprint"] is not None:
        item.status, item.pair = row["status"] or "open", row["pair_number"]
        item.note, item.noted_by = row["note"], row["noted_by"]
    return item
