"""What a matching comes to: each row is matched, a break, or set aside. There is no I/O here."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator
from datetime import date
from itertools import accumulate

from domain.text import MAX_NOTE_LENGTH
from service.finance.breaks import Item, Kind
from service.finance.remarks import Remark, printable, remark
from service.finance.statements.file import StatementFile
from service.finance.statements.lines import Aside, Line
from service.finance.statements.matching import Matching, Pair, says_fee
from service.finance.statements.payments import Payment, Period, spellings_of
from service.finance.statements.references import References, key_of


class Comparison:
    """Give it what lies around the period too. A pair counts if either side is in the period.

    `pending` are the withdrawals that await their confirmation. They only explain breaks.
    """

    def __init__(
        self,
        statement: StatementFile,
        payments: list[Payment],
        period: Period,
        pending: Iterable[Payment] = (),
    ) -> None:
        self.matched = self.file_total = self.ledger_total = 0
        self.items: list[Item] = []
        # For each entry that was matched, the day that the statement gives it.
        self.seen: dict[int, date] = {}
        self._period, self._statement, self._pending = period, statement, list(pending)
        self._matching = matching = Matching(statement.lines, payments, period)
        self.aside = statement.aside + matching.aside
        for pair in matching.pairs:
            self._count(pair)
        if matching.lines or matching.payments or matching.clashing:
            self._report_the_rest()
        self.items += map(_passed_over, self.aside)
        self.items.sort(key=lambda i: (i.kind == "passed_over", not i.row, i.row or i.entry))
        for number, item in enumerate(self.items, 1):
            item.number = number
        _suggest(self.items)
        del self._matching

    def doubtful_lines(self) -> Iterator[Line]:
        """Those whose direction was assumed, where there is reason to think it wrong."""
        lines = self._statement.lines
        assumed = {line.row: line for line in lines if line.is_assumed}
        ways = {line.amount > 0 for line in lines if not (line.is_assumed or line.is_fee)}
        missed = {item.amount for item in self.items if item.kind == "only_in_ledger"}
        for item in self.items:
            if item.kind != "passed_over" and (line := assumed.get(item.row or 0)):
                is_opposed = item.cause in ("other_direction", "still_pending") and (
                    item.cause == "other_direction" or line.amount > 0
                )
                goes_both_ways = line.balance is None and (line.amount < 0) in ways
                if is_opposed or (
                    item.side == "file" and (-line.amount in missed or goes_both_ways)
                ):
                    yield line

    def _count(self, pair: Pair) -> None:
        (lines, payments, amount), has = pair, self._period.has
        if not (any(has(x.day) for x in lines) or any(has(p.day) for p in payments)):
            self.aside += [Aside(remark("other_day").at(line.row), line) for line in lines]
        elif len(lines) > 1 or amount == lines[0].amount:
            self.matched += len(lines)
            self.file_total += amount
            self.ledger_total += amount
            for payment in payments:
                self.seen[payment.entry] = lines[0].day or payment.day
        else:
            why = "other_direction" if amount * lines[0].amount < 0 else None
            why = "partly_refunded" if lines[0].refund else why
            self._report(
                "amount_differs", lines[0], payments[0], remark(why) if why else None, amount
            )

    def _report_the_rest(self) -> None:
        matching = self._matching
        rows = {p.entry: lines[0].row for lines, payments, _ in matching.pairs for p in payments}
        paired = (p for pair in matching.pairs for p in pair.payments)
        taken = {(key, p.amount < 0): p for p in (*matching.elsewhere, *paired) for key in p.keys}
        first_rows: dict[tuple[str, int], int] = {}
        hints = _Hints(self._statement.lines, self._pending)
        for line in sorted(matching.lines.values(), key=lambda line: line.row):
            first = first_rows.setdefault((key_of(line.reference), line.amount), line.row)
            if not self._period.has(line.day):
                self.aside.append(Aside(remark("other_day").at(line.row), line))
            elif why := self._clash(matching.keys[line.row]):
                self._report("duplicates", line, None, why, None)
            elif payment := next(self._repeated_by(line, taken), None):
                other = rows.get(payment.entry)
                why = remark("repeats_row", row=other) if other else None
                why = why or remark("matched_before", day=payment.seen_on)
                self._report("duplicates", line, payment, why, None)
            elif line.reference and first != line.row:
                self._report("duplicates", line, None, remark("repeats_row", row=first), None)
            else:
                undone = matching.reversal_named_by(line)
                why = remark("was_reversed", entry=undone.entry) if undone else hints.on(line)
                self._report("only_in_file", line, None, why, None)
        for payment in (*matching.payments.values(), *matching.clashing):
            if self._period.has(payment.seen_on or payment.day):
                twin = taken.get((payment.keys[0], payment.amount < 0))
                why = (
                    remark("repeats_entry", entry=twin.entry) if twin else self._clash(payment.keys)
                )
                kind: Kind = "duplicates" if why else "only_in_ledger"
                self._report(kind, None, payment, why, payment.amount)

    def _clash(self, keys: Iterable[str]) -> Remark | None:
        names = next(filter(None, map(self._matching.clashes.get, keys)), None)
        return remark("equal_references", references=", ".join(sorted(names))) if names else None

    def _repeated_by(self, line: Line, taken: dict[tuple[str, bool], Payment]) -> Iterator[Payment]:
        for key in self._matching.keys[line.row]:
            payment = taken.get((key, line.amount < 0))
            if payment and (self._matching.is_exact(line) or payment.amount == line.amount):
                yield payment

    def _report(
        self,
        kind: Kind,
        line: Line | None,
        payment: Payment | None,
        why: Remark | None,
        ledger_amount: int | None,
    ) -> None:
        item = item_of(kind, line, why)
        if payment:
            item.reference = payment.name
            item.entry, item.transfer, item.player = payment.entry, payment.id, payment.player
            item.day = item.day or payment.day
        item.ledger_amount = ledger_amount
        self.items.append(item)
        self.file_total += item.file_amount or 0
        self.ledger_total += ledger_amount or 0


class _Hints:
    """What may explain a row that is only in the file."""

    def __init__(self, lines: list[Line], pending: list[Payment]) -> None:
        self._by_key = {key: payment for payment in pending for key in payment.keys}
        self._by_amount = {payment.amount: payment for payment in pending}
        self._references = References(spellings_of(pending)[0])
        sums = accumulate((line.amount for line in lines), initial=0)
        self._sums = {x.row for x, above in zip(lines, sums, strict=False) if x.amount == above}

    def on(self, line: Line) -> Remark | None:
        named = map(self._by_key.get, self._references.named_by(line) if self._by_key else ())
        if pending := next(named, None) or self._by_amount.get(line.amount):
            return remark("still_pending", transfer=pending.id)
        if line.row in self._sums and not (line.day or line.reference or line.memo):
            return remark("may_be_total")
        return remark("may_be_fee") if line.amount < 0 and says_fee(line) else None


def _passed_over(aside: Aside) -> Item:
    item = item_of("passed_over", aside.line, aside.why)
    item.row = aside.why.row
    return item


def item_of(kind: Kind, line: Line | None, why: Remark | None = None) -> Item:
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
                if item.cause in (None, "may_be_fee"):
                    item.explain(remark("same_amount", entry=other.entry))
