"""Reconciling one statement, from its bytes to the stored run. This runs in the worker."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from uuid import UUID
from zoneinfo import ZoneInfo

from msgspec.json import encode

from domain.text import fold
from service.currencies import ISO_DECIMALS
from service.finance import memory
from service.finance.breaks import KINDS, Item, Preview, Result, SetAside
from service.finance.jobs import StatementJob, StatementQuery
from service.finance.providers import distinct, spellings
from service.finance.reading.table import ROWS_SHOWN
from service.finance.remarks import Remark, remark
from service.finance.statements.comparison import Comparison, item_of
from service.finance.statements.file import StatementFile
from service.finance.statements.layouts import Layout, Layouts, to_remember
from service.finance.statements.ledger_side import LedgerSide
from service.queries.ranges import ONE_DAY
from service.store.connection import Connection, one_snapshot
from service.store.papers import layouts, payments, reconciliations


async def reconcile(connection: Connection, job: StatementJob, data: bytes) -> int | Preview:
    """Returns the run's id, unless it is only to be shown."""
    query, zone, sha256 = job.query, ZoneInfo(job.zone), hashlib.sha256(data).hexdigest()
    known = Layouts(query.provider, list(map(Layout.stored, await layouts.every(connection))))
    usual = Layouts(query.provider, []) if query.forget_layout else known
    with memory.capped_for(data):
        statement = StatementFile(
            data, query.currency, job.decimals, zone, query, usual.options_for, query.from_
        )
    async with one_snapshot(connection):
        providers = await payments.providers(connection)
        side = LedgerSide(connection, query, spellings(query.provider, providers), sha256, zone)
        period, found = await side.compare(statement)
    statement.ask_direction(found.doubtful_lines())
    heading, counts = statement.table.heading, Counter(item.kind for item in found.items)
    result = Result(
        query.name,
        query.currency,
        job.decimals,
        period.first,
        period.last + ONE_DAY,
        heading.by_role(),
        found.matched,
        found.file_total,
        found.ledger_total,
        {kind: counts[kind] for kind in KINDS},
        reading=statement.reading,
        layout=known.id_for(heading.labels),
        set_aside=_set_aside(found, job),
        fees=sum(line.fee for line in statement.lines),
        hints=[*_on_provider(query.provider, providers, side), *_on_direction(statement)],
    )
    if job.preview == "always" or (job.preview == "if new" and not usual.fitting(heading.labels)):
        first = [item_of("only_in_file", line) for line in statement.lines[:ROWS_SHOWN]]
        return Preview(result, statement.table.sample(), first)
    options = encode(to_remember(statement.options))
    async with connection.transaction():
        if result.layout:
            replaced = [each.id for each in known.fitting(heading.labels)]
            await layouts.forget(connection, [each for each in replaced if each != result.layout])
            labels = encode([heading.label(at) for at in range(len(heading.labels))])
            await layouts.save(
                connection, result.layout, query.provider, labels, options, job.key_name
            )
        about = (query.provider, sha256, job.key_name, options, encode(result))
        return await reconciliations.add_run(
            connection, *about, _stored(found.items, query), found.seen
        )


def _set_aside(found: Comparison, job: StatementJob) -> list[SetAside]:
    sums: dict[tuple[str, str], SetAside] = {}
    for each in found.aside:
        own = each.line and (each.line.amount or each.line.refund)
        if own or each.foreign:
            currency, amount = each.foreign or (
                job.query.currency,
                each.line.amount if each.line else 0,
            )
            decimals = ISO_DECIMALS[currency] if each.foreign else job.decimals
            empty = SetAside(each.why.cause, currency, decimals, 0, 0)
            total = sums.setdefault((empty.cause, currency), empty)
            total.count += 1
            total.amount += amount
    return list(sums.values())


def _on_provider(provider: str, known: list[str], side: LedgerSide) -> Iterator[Remark]:
    if not (spellings(provider, known) or side.pending):
        yield remark("new_provider", value=provider)
        names = {fold(name): name for name in distinct(known)}
        for near in get_close_matches(fold(provider), names, n=1, cutoff=0.4):
            yield remark("near_provider", provider=names[near])


def _on_direction(statement: StatementFile) -> Iterator[Remark]:
    ways = Counter(line.amount > 0 for line in statement.lines if line.is_assumed)
    for is_in, count in ways.items():
        yield remark("taken_as_in" if is_in else "taken_as_out", count=f"{count:,}")


def _stored(
    items: list[Item], query: StatementQuery
) -> Iterator[tuple[int, str, UUID | None, bytes]]:
    """A fingerprint leaves out the row's number, so that a note holds in a longer statement.

    Stored notes are found by it, so what goes into it must never change.
    """
    scope, seen = (query.provider.lower(), query.currency), Counter[bytes]()
    for item in items:
        fingerprint = None
        if item.kind != "passed_over":
            of_file = (item.day, item.reference, item.memo, item.file_amount)
            digest = hashlib.sha256(encode((*scope, item.kind, *of_file, item.entry))).digest()
            seen[digest] += 1
            fingerprint = UUID(bytes=hashlib.sha256(b"%b%d" % (digest, seen[digest])).digest()[:16])
        yield item.number, item.kind, fingerprint, encode(item)
