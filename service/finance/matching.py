"""Comparing a statement's rows with the ledger's payments. There is no I/O here."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from datetime import date
from typing import NamedTuple

from msgspec import Struct

from domain.text import MAX_NOTE_LENGTH
from service.finance.breaks import Item, Kind
from service.finance.reading.cells import phrase_of
from service.finance.references import References
from service.finance.remarks import Remark, printable, remark
from service.finance.statement_file import Line, StatementFile

_FEE_WORD = re.compile(r"\b(phi|thue|fees?|vat|tax|sst|caj|cukai)\b")


class Payment(Struct, gc=False):
    """A deposit, or a paid withdrawal, whose amount is below zero."""

    entry: int
    id: str
    player: str
    reference: str | None
    amount: int
    day: date
    is_reversed: bool = False
    # The day on which another statement had it.
    seen_on: date | None = None
    # What a row may name it by.
    keys: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        own = self.id.casefold()
        self.keys = (self.reference.casefold(), own) if self.reference else (own,)


class Period(NamedTuple):
    """Both days are included."""

    first: date
    last: date

    def has(self, day: date | None) -> bool:
        return day is None or self.first <= day <= self.last


class Comparison(Struct):
    matched: int = 0
    file_total: int = 0
    ledger_total: int = 0
    items: list[Item] = []
    # For each entry that was matched, the day that the statement gives it.
    seen: dict[int, date] = {}


def compare(statement: StatementFile, payments: list[Payment], period: Period) -> Comparison:
    """Give it what lies around the period too. A pair counts if either side is in the period."""
    return _Matcher(statement.lines, payments, period).run(statement)


class _Matcher:
    def __init__(self, lines: list[Line], payments: list[Payment], period: Period) -> None:
        self._period = period
        self._result = Comparison()
        references = References(key for payment in payments for key in payment.keys)
        self._keys = {line.row: references.named_by(line) for line in lines}
        self._all_lines = lines
        # Those that are still unpaired. A row's own reference is surer than a word of its memo.
        self._lines = {x.row: x for x in sorted(lines, key=lambda x: not self._is_exact(x))}
        self._payments = {p.entry: p for p in payments if not p.is_reversed}
        self._reversed = {key: p for p in payments if p.is_reversed for key in p.keys}
        self._paired: dict[int, Line] = {}
        self._standing = list(self._payments.values())

    def run(self, statement: StatementFile) -> Comparison:
        self._result.items += [_passed_over(*each) for each in statement.passed_over]
        self._pair_refunds()
        self._pair(lambda each: (each.amount, self._day_of(each)))
        elsewhere = [p for p in self._payments.values() if self._was_matched_elsewhere(p)]
        for payment in elsewhere:
            del self._payments[payment.entry]
        self._pair(lambda each: each.amount)
        self._pair_reversals()
        self._pass_over_fees(statement.has_bare_fees)
        self._pair(lambda each: abs(each.amount))
        self._pair(lambda each: each.amount < 0)
        self._pair(lambda each: None)
        self._report_the_rest(elsewhere)
        self._result.items.sort(
            key=lambda i: (i.kind == "passed_over", not i.row, i.row or i.entry)
        )
        for number, item in enumerate(self._result.items, 1):
            item.number = number
        _suggest(self._result.items)
        return self._result

    def _is_exact(self, line: Line) -> bool:
        return self._keys[line.row] == [line.reference.casefold()]

    def _was_matched_elsewhere(self, payment: Payment) -> bool:
        return not (self._period.has(payment.day) or self._period.has(payment.seen_on))

    def _day_of(self, each: Line | Payment) -> date | None:
        if isinstance(each, Payment) and each.seen_on and self._was_matched_elsewhere(each):
            return each.seen_on
        return each.day

    def _pair(self, likeness: Callable[[Line | Payment], Hashable]) -> None:
        """Each row takes the first free payment that it names, and that is like it."""
        named = {key for row in self._lines for key in self._keys[row]}
        waiting: dict[Hashable, list[Payment]] = defaultdict(list)
        for payment in reversed(self._payments.values()):
            for key in named.intersection(payment.keys):
                waiting[key, likeness(payment)].append(payment)
        for line in list(self._lines.values()):
            for key in self._keys[line.row]:
                stack = waiting.get((key, likeness(line)))
                while stack and stack[-1].entry not in self._payments:
                    stack.pop()
                if stack:
                    self._settle(line, [stack.pop()])
                    break

    def _pair_refunds(self) -> None:
        """The ledger has a refund as a withdrawal or a reversal, beside the deposit."""
        refunded = [line for line in self._lines.values() if line.refund]
        groups: dict[str, list[Payment]] = defaultdict(list)
        for payment in self._payments.values() if refunded else ():
            groups[payment.keys[0]].append(payment)
        for line in refunded:
            group = next((groups.pop(key) for key in self._keys[line.row] if key in groups), [])
            if group:
                self._settle(line, group)
            elif not line.amount:
                self._pass_over(line, remark("refunded"))

    def _pair_reversals(self) -> None:
        """A row that takes a payment back matches its reversal, and then so does the payment."""
        for sign in (-1, 1):
            for line in list(self._lines.values()):
                payment = self._reversal_named_by(line)
                if payment is None or line.amount != sign * payment.amount:
                    continue
                earlier = self._paired.get(payment.entry)
                if earlier is None if sign < 0 else earlier and earlier.amount == -line.amount:
                    self._paired[payment.entry] = self._lines.pop(line.row)
                    self._count(line, line.amount, self._period.has(line.day))

    def _reversal_named_by(self, line: Line) -> Payment | None:
        return next(filter(None, map(self._reversed.get, self._keys[line.row])), None)

    def _pass_over_fees(self, bare_fees: bool) -> None:
        """A fee is a smaller debit under the reference of another row."""
        debits = [line for line in self._lines.values() if line.amount < 0]
        largest: dict[str, int] = defaultdict(int)
        for line in self._all_lines if debits else ():
            if key := self._group_of(line):
                largest[key] = max(largest[key], abs(line.amount))
        for line in debits:
            says_fee = bare_fees or _FEE_WORD.search(phrase_of(line.memo))
            if says_fee and -line.amount < largest[self._group_of(line)]:
                self._pass_over(line, remark("provider_fee"))

    def _group_of(self, line: Line) -> str:
        return next(iter(self._keys[line.row]), line.reference.casefold())

    def _settle(self, line: Line, payments: list[Payment]) -> None:
        del self._lines[line.row]
        for payment in payments:
            del self._payments[payment.entry]
            self._paired[payment.entry] = line
        amount = sum(payment.amount for payment in payments)
        counts = self._period.has(line.day) or self._period.has(payments[0].day)
        if amount == line.amount or not counts:
            self._count(line, amount, counts)
            for payment in payments if counts else ():
                self._result.seen[payment.entry] = line.day or payment.day
        else:
            why = "other_direction" if amount * line.amount < 0 else None
            why = "partly_refunded" if line.refund else why
            self._report("amount_differs", line, payments[0], (why and remark(why)) or None, amount)

    def _count(self, line: Line, amount: int, counts: bool) -> None:
        if counts:
            self._result.matched += 1
            self._result.file_total += line.amount
            self._result.ledger_total += amount
        else:
            self._result.items.append(_passed_over(remark("other_day").at(line.row), line))

    def _pass_over(self, line: Line, why: Remark) -> None:
        del self._lines[line.row]
        self._result.items.append(_passed_over(why.at(line.row), line))

    def _report_the_rest(self, elsewhere: list[Payment]) -> None:
        if not (self._lines or self._payments):
            return
        paired = (p for p in self._standing if p.entry in self._paired)
        taken = {(key, p.amount < 0): p for p in (*elsewhere, *paired) for key in p.keys}
        first_rows: dict[tuple[str, int], int] = {}
        for line in sorted(self._lines.values(), key=lambda line: line.row):
            first = first_rows.setdefault((line.reference.casefold(), line.amount), line.row)
            if not self._period.has(line.day):
                self._pass_over(line, remark("other_day"))
            elif payment := next(self._repeated_by(line, taken), None):
                other = self._paired.get(payment.entry)
                why = remark("repeats_row", row=other.row) if other else None
                why = why or remark("matched_before", day=payment.seen_on)
                self._report("duplicates", line, payment, why, None)
            elif line.reference and first != line.row:
                self._report("duplicates", line, None, remark("repeats_row", row=first), None)
            else:
                undone = self._reversal_named_by(line)
                why = remark("was_reversed", entry=undone.entry) if undone else None
                self._report("only_in_file", line, None, why, None)
        for payment in self._payments.values():
            if self._period.has(payment.day) and self._period.has(payment.seen_on):
                twin = taken.get((payment.keys[0], payment.amount < 0))
                why = remark("repeats_entry", entry=twin.entry) if twin else None
                kind: Kind = "duplicates" if twin else "only_in_ledger"
                self._report(kind, None, payment, why, payment.amount)

    def _repeated_by(self, line: Line, taken: dict[tuple[str, bool], Payment]) -> Iterator[Payment]:
        for key in self._keys[line.row]:
            payment = taken.get((key, line.amount < 0))
            if payment and (self._is_exact(line) or payment.amount == line.amount):
                yield payment

    def _report(
        self,
        kind: Kind,
        line: Line | None,
        payment: Payment | None,
        why: Remark | None,
        ledger_amount: int | None,
    ) -> None:
        item = _item(kind, line, why)
        if payment:
            item.reference = payment.reference or payment.id
            item.entry, item.transfer, item.player = payment.entry, payment.id, payment.player
            item.day = item.day or payment.day
        item.ledger_amount = ledger_amount
        self._result.items.append(item)
        self._result.file_total += item.file_amount or 0
        self._result.ledger_total += ledger_amount or 0


def _passed_over(why: Remark, line: Line | None) -> Item:
    item = _item("passed_over", line, why)
    item.row = why.row
    return item


def _item(kind: Kind, line: Line | None, why: Remark | None) -> Item:
    item = Item(kind)
    if line:
        item.row, item.day = line.row, line.day
        item.file_amount = line.amount if line.amount or line.refund else None
        item.memo = printable(line.memo[:MAX_NOTE_LENGTH]) or None
        item.reference = printable(line.reference[:MAX_NOTE_LENGTH]) or item.memo
    if why:
        item.explain(why)
    return item


def _suggest(items: list[Item]) -> None:
    """Equal amounts prove nothing, so the two stay breaks. Those of one day are paired first."""
    for by_day in (True, False):
        waiting: dict[Hashable, deque[Item]] = defaultdict(deque)
        for item in items:
            if item.kind == "only_in_ledger" and not item.suggestion:
                waiting[item.ledger_amount, by_day and item.day].append(item)
        for item in items:
            is_free = item.kind == "only_in_file" and not item.suggestion
            if is_free and (others := waiting.get((item.file_amount, by_day and item.day))):
                other = others.popleft()
                item.suggestion, other.suggestion = other.number, item.number
                other.explain(remark("same_amount_in_row", row=item.row))
                if item.cause is None:
                    item.explain(remark("same_amount", entry=other.entry))
