"""Reconciling one statement, from its bytes to the stored run. This runs in the worker."""

import hashlib
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date, tzinfo
from uuid import UUID
from zoneinfo import ZoneInfo

import msgspec

from service.finance import memory
from service.finance.breaks import KINDS, Item, Result
from service.finance.jobs import StatementJob, StatementQuery
from service.finance.matching import Comparison, Payment, Period, compare
from service.finance.providers import spellings
from service.finance.reading.cells import WORD
from service.finance.reading.options import StatementOptions
from service.finance.remarks import BadFile, bad_file, remark
from service.finance.statement_file import Line, StatementFile
from service.queries.ranges import ONE_DAY, on_the_calendar, start_of
from service.store.connection import Connection, Record, one_snapshot
from service.store.papers import reconciliations

_NAMES_AT_ONCE = 20_000
# A shorter word of a memo, such as a year, could be some old payment's id by chance.
_SHORTEST = 5
# These belong to one file. The other options are remembered for the provider's next.
_NOT_REMEMBERED = ("sheet", "encoding")


async def reconcile(connection: Connection, job: StatementJob, data: bytes) -> int:
    """Returns the run's id."""
    query, zone, sha256 = job.query, ZoneInfo(job.zone), hashlib.sha256(data).hexdigest()
    run_as = spellings(
        query.provider, await reconciliations.providers(connection, "reconciliations")
    )
    last = await reconciliations.last_options(connection, run_as)
    usual = msgspec.json.decode(last or b"{}", type=StatementOptions)
    with memory.capped_for(data):
        statement = StatementFile(
            data, query.currency, job.decimals, zone, query, usual, query.from_
        )
    async with one_snapshot(connection):
        names = spellings(query.provider, await reconciliations.providers(connection, "payments"))
        period, found = await _Payments(connection, query, names, sha256, zone).compare(statement)
    return await reconciliations.add_run(
        connection,
        query.provider,
        sha256,
        job.key_name,
        msgspec.json.encode(_remembered(usual, query)),
        msgspec.json.encode(_result(job, statement, period, found)),
        _stored(found.items, query),
        found.seen,
    )


class _Payments:
    def __init__(
        self,
        connection: Connection,
        query: StatementQuery,
        names: list[str],
        sha256: str,
        zone: tzinfo,
    ) -> None:
        self._scope = (connection, names, query.currency, sha256)
        self._query, self._zone = query, zone
        self._found: dict[int, Payment] = {}

    async def compare(self, statement: StatementFile) -> tuple[Period, Comparison]:
        """With those of the period and the days beside it, and any other that a row names."""
        query, lines = self._query, statement.lines
        days = {line.day for line in lines if line.day}
        if not days and not (query.from_ and query.to):
            await self._add_named_by(lines)
            days = {payment.day for payment in self._found.values()}
        period = _period(query, days, statement)
        around = Period(period.first - ONE_DAY, period.last + ONE_DAY)
        start, end = start_of(around.first, self._zone), start_of(around.last + ONE_DAY, self._zone)
        async for row in reconciliations.payments_between(*self._scope, start, end):
            self._add(row)
        found, known = compare(statement, self._in_order(), period), len(self._found)
        strays = {item.row for item in found.items if item.side == "file"}
        await self._add_named_by(line for line in lines if line.row in strays)
        if len(self._found) > known:
            found = compare(statement, self._in_order(), period)
        return period, found

    def _in_order(self) -> list[Payment]:
        return [self._found[entry] for entry in sorted(self._found)]

    async def _add_named_by(self, lines: Iterable[Line]) -> None:
        names = sorted({name for line in lines for name in _names_in(line)})
        for at in range(0, len(names), _NAMES_AT_ONCE):
            some = names[at : at + _NAMES_AT_ONCE]
            for row in await reconciliations.payments_named(*self._scope, some):
                self._add(row)

    def _add(self, row: Record) -> None:
        entry, id_, player, reference, amount, at, is_reversed, seen_on = row
        day = at.astimezone(self._zone).date()
        self._found[entry] = Payment(
            entry, id_, sys.intern(player), reference, amount, day, is_reversed, seen_on
        )


def _names_in(line: Line) -> list[str]:
    text = f"{line.memo}\n{line.more}".lower()
    words = [*WORD.findall(text), *(word.strip(".,;:()#") for word in text.split())]
    return [line.reference.lower(), *(w for w in words if len(w) >= _SHORTEST and not w.isalpha())]


def _period(query: StatementQuery, days: set[date], statement: StatementFile) -> Period:
    first = query.from_ and on_the_calendar(query.from_)
    last = query.to and on_the_calendar(query.to)
    if last and last != first:
        last -= ONE_DAY
    if not (days or (first and last)):
        if statement.lines:
            raise bad_file("no_days")
        reasons = {why.cause: why for why, _ in reversed(statement.passed_over)}
        raise BadFile([remark("no_payments"), *reasons.values()])
    first = first or min(*days, last or date.max)
    return Period(first, last or max(*days, first))


def _remembered(usual: StatementOptions, query: StatementQuery) -> StatementOptions:
    fields = (name for name in usual.__struct_fields__ if name not in _NOT_REMEMBERED)
    given = {name: value for name in fields if (value := getattr(query, name))}
    # A column has one role, so naming it for another ends the old one.
    taken = {f"{r}_column": None for r, name in usual.columns.items() if name in given.values()}
    return msgspec.structs.replace(usual, **taken | given)


def _result(
    job: StatementJob, statement: StatementFile, period: Period, found: Comparison
) -> Result:
    counts = Counter(item.kind for item in found.items)
    return Result(
        job.query.name,
        job.query.currency,
        job.decimals,
        period.first,
        period.last + ONE_DAY,
        statement.columns,
        found.matched,
        found.file_total,
        found.ledger_total,
        {kind: counts[kind] for kind in KINDS},
    )


def _stored(
    items: list[Item], query: StatementQuery
) -> Iterator[tuple[int, str, UUID | None, bytes]]:
    """A fingerprint leaves out the row's number, so that a note holds in a longer statement."""
    scope, seen = (query.provider.lower(), query.currency), Counter[bytes]()
    for item in items:
        fingerprint = None
        if item.kind != "passed_over":
            of_file = (item.day, item.reference, item.memo, item.file_amount)
            facts = msgspec.json.encode((*scope, item.kind, *of_file, item.entry))
            digest = hashlib.sha256(facts).digest()
            seen[digest] += 1
            fingerprint = UUID(bytes=hashlib.sha256(b"%b%d" % (digest, seen[digest])).digest()[:16])
        yield item.number, item.kind, fingerprint, msgspec.json.encode(item)
