"""Fetching the payments that a statement is compared with. It needs one snapshot."""

import sys
from collections.abc import Iterable
from datetime import date, tzinfo
from itertools import islice

from domain.ledger.transfers import Withdrawal
from service.finance import settling
from service.finance.jobs import StatementQuery
from service.finance.providers import spellings
from service.finance.remarks import BadFile, remark
from service.finance.statements.comparison import Comparison
from service.finance.statements.file import StatementFile
from service.finance.statements.lines import Line
from service.finance.statements.payments import Payment, Period
from service.finance.statements.references import names_in
from service.projections.records import decode_entry
from service.queries.ranges import ONE_DAY, on_the_calendar, start_of
from service.store.connection import Connection, Record
from service.store.papers import payments as stored

_NAMES_AT_ONCE = 50_000


class LedgerSide:
    """`providers` are the spellings that the ledger has for this one."""

    def __init__(
        self,
        connection: Connection,
        query: StatementQuery,
        providers: list[str],
        sha256: str,
        zone: tzinfo,
    ) -> None:
        self._connection, self._query, self._zone = connection, query, zone
        self._scope = stored.Scope(providers, query.currency, sha256)
        self._found: dict[int, Payment] = {}
        self._by_hand: dict[int, date] = {}
        self.pending: list[Payment] = []

    async def compare(self, statement: StatementFile) -> tuple[Period, Comparison]:
        """With those of the period and the days beside it, and any other that a row names."""
        connection, query, lines = self._connection, self._query, statement.lines
        self._by_hand = await settling.days_matched_by_hand(connection, query.provider)
        self.pending = await self._pending()
        # The ledger may have booked a payment that failed, on a day with no other.
        days = {x.day for x in (*lines, *(each.line for each in statement.aside)) if x and x.day}
        if not days and not (query.from_ and query.to):
            await self._add_named_by(lines)
            days = {payment.day for payment in self._found.values()}
        period = _period(query, days, statement)
        start = start_of(period.first - ONE_DAY, self._zone)
        end = start_of(period.last + 2 * ONE_DAY, self._zone)
        async for row in stored.between(connection, self._scope, start, end):
            self._add(row)
        entries = [entry for entry, day in self._by_hand.items() if period.has(day)]
        for row in await stored.numbered(connection, self._scope, entries):
            self._add(row)
        found, known = (
            Comparison(statement, self._in_order(), period, self.pending),
            len(self._found),
        )
        strays = {item.row for item in found.items if item.kind != "passed_over"}
        strays |= {each.why.row for each in found.aside if each.why.cause == "provider_fee"}
        await self._add_named_by(line for line in lines if line.row in strays)
        if len(self._found) > known:
            del found
            found = Comparison(statement, self._in_order(), period, self.pending)
        return period, found

    def _in_order(self) -> list[Payment]:
        return [self._found[entry] for entry in sorted(self._found)]

    async def _add_named_by(self, lines: Iterable[Line]) -> None:
        names = (name for line in lines for name in names_in(line) if name)
        while self._scope.providers and (some := set(islice(names, _NAMES_AT_ONCE))):
            for row in await stored.named(self._connection, self._scope, list(some)):
                self._add(row)

    def _add(self, row: Record) -> None:
        entry, id_, player, reference, amount, at, is_reversed, seen_on = row
        day, seen_on = at.astimezone(self._zone).date(), seen_on or self._by_hand.get(entry)
        self._found[entry] = Payment(
            entry, id_, sys.intern(player), reference, amount, day, is_reversed, seen_on
        )

    async def _pending(self) -> list[Payment]:
        query = self._query
        entries = map(decode_entry, await stored.waiting(self._connection, query.currency))
        return [
            Payment(entry.entry, w.id, w.player, w.reference, -w.amount, entry.recorded_at.date())
            for entry in entries
            if isinstance(w := entry.transfer, Withdrawal)
            and spellings(query.provider, [w.provider or ""])
        ]


def _period(query: StatementQuery, days: set[date], statement: StatementFile) -> Period:
    first = query.from_ and on_the_calendar(query.from_)
    last = query.to and on_the_calendar(query.to)
    if last and last != first:
        last -= ONE_DAY
    if not (days or (first and last)):
        reasons = {each.why.cause: each.why for each in reversed(statement.aside)}
        found = (
            [remark("no_days")] if statement.lines else [remark("no_payments"), *reasons.values()]
        )
        raise BadFile(found, sample=statement.table.sample())
    first = first or min(*days, last or date.max)
    return Period(first, last or max(*days, first))
