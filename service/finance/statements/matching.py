"""Pairing a statement's rows with the ledger's payments. There is no I/O here."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from datetime import date
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from service.finance.reading.cells import has_digit, phrase_of
from service.finance.remarks import remark
from service.finance.statements import words
from service.finance.statements.lines import Aside, Line
from service.finance.statements.payments import Payment, Period, spellings_of
from service.finance.statements.references import References, key_of

Side = TypeVar("Side", Line, Payment)

# A memo's word could be a name. So the row must be this many times smaller than its payment, too.
_FEE_BY_MEMO = 5
_PHI = re.compile(r"(?i)\bphi\b")


class Pair(NamedTuple):
    """One side has just one. `amount` is the ledger's, and the rows' may differ from it."""

    lines: list[Line]
    payments: list[Payment]
    amount: int


class Matching:
    """The surest pairs are made first. What is left over stays in `lines` and `payments`."""

    def __init__(self, lines: list[Line], payments: list[Payment], period: Period) -> None:
        self._period, self._all_lines = period, lines
        spellings, self.clashes = spellings_of(payments)
        references = References(spellings)
        self.keys = {line.row: references.named_by(line) for line in lines}
        # A row's own reference is surer than a word of its memo.
        self.lines = {x.row: x for x in sorted(lines, key=lambda x: not self.is_exact(x))}
        standing = [p for p in payments if not p.is_reversed]
        self.payments = {p.entry: p for p in standing if p.keys[0] not in self.clashes}
        self.clashing = [p for p in standing if p.keys[0] in self.clashes]
        self._reversed = {key: p for p in payments if p.is_reversed for key in p.keys}
        self.pairs: list[Pair] = []
        self.aside: list[Aside] = []

        self._pair_refunds()
        self._pair(lambda each: (each.amount, self._day_of(each)))
        self.elsewhere = [p for p in self.payments.values() if not period.has(p.seen_on)]
        for payment in self.elsewhere:
            del self.payments[payment.entry]
        self._pair(lambda each: each.amount)
        self._pair_reversals()
        self._pair_groups()
        self._set_fees_aside()
        self._pair_groups()
        self._pair(lambda each: abs(each.amount))
        self._pair(lambda each: each.amount < 0)
        self._pair(lambda each: None)

    def is_exact(self, line: Line) -> bool:
        return bool(line.reference) and self.keys[line.row][:1] == [key_of(line.reference)]

    def reversal_named_by(self, line: Line) -> Payment | None:
        return next(filter(None, map(self._reversed.get, self.keys[line.row])), None)

    def _day_of(self, each: Line | Payment) -> date | None:
        is_elsewhere = isinstance(each, Payment) and not self._period.has(each.seen_on)
        return each.seen_on if isinstance(each, Payment) and is_elsewhere else each.day

    def _pair(self, likeness: Callable[[Line | Payment], Hashable]) -> None:
        """Each row takes the first free payment that it names, and that is like it."""
        if not (self.lines and self.payments):
            return
        named = {key for row in self.lines for key in self.keys[row]}
        waiting: dict[Hashable, list[Payment]] = defaultdict(list)
        for payment in reversed(self.payments.values()):
            for key in named.intersection(payment.keys):
                waiting[key, likeness(payment)].append(payment)
        for line in list(self.lines.values()):
            for key in self.keys[line.row]:
                stack = waiting.get((key, likeness(line)))
                while stack and stack[-1].entry not in self.payments:
                    stack.pop()
                if stack:
                    self._settle([line], [stack.pop()])
                    break

    def _pair_groups(self) -> None:
        """One row for all the payments that it names, or one payment for all that name it."""
        lines = _Index((key, x) for x in self.lines.values() for key in self.keys[x.row])
        payments = _Index((key, p) for p in self.payments.values() for key in p.keys)
        for line in list(self.lines.values()):
            named, amount = payments.under(self.keys[line.row])
            if amount == line.amount and named and all(p.entry in self.payments for p in named):
                self._settle([line], named)
        for payment in list(self.payments.values()):
            naming, amount = lines.under(payment.keys)
            if amount == payment.amount and all(x.row in self.lines for x in naming):
                self._settle(naming, [payment])

    def _pair_refunds(self) -> None:
        """The ledger has a refund as a withdrawal or a reversal, beside the deposit."""
        refunded = [line for line in self.lines.values() if line.refund]
        groups: dict[str, list[Payment]] = defaultdict(list)
        for payment in self.payments.values() if refunded else ():
            groups[payment.keys[0]].append(payment)
        for line in refunded:
            group = next((groups.pop(key) for key in self.keys[line.row] if key in groups), [])
            if group:
                self._settle([line], group)
            elif not line.amount:
                self._set_aside(line, "refunded")

    def _pair_reversals(self) -> None:
        """A row that takes a payment back matches its reversal, and then so does the payment.

        The payment must be in the file too, unless it belongs to an earlier statement.
        """
        rows: dict[tuple[int, int], tuple[Line, Payment]] = {}
        for line in self.lines.values():
            if (payment := self.reversal_named_by(line)) and not line.is_assumed:
                rows.setdefault((payment.entry, line.amount), (line, payment))
        for (entry, amount), (back, payment) in rows.items():
            first = [rows[entry, -amount][0]] if (entry, -amount) in rows else []
            is_earlier = payment.seen_on or payment.day < self._period.first
            if amount == -payment.amount and (first or is_earlier):
                for line in (back, *first):
                    self.pairs.append(Pair([self.lines.pop(line.row)], [], line.amount))

    def _set_fees_aside(self) -> None:
        """A fee says that it is one, matches nothing, and shares a larger payment's reference."""
        fees = {x.row: x for x in self.lines.values() if x.amount < 0 and says_fee(x)}
        sizes: dict[str, set[int]] = defaultdict(set)
        for line in self._all_lines if fees else ():
            for key in () if line.row in fees else self._shared_by(line):
                sizes[key].add(abs(line.amount))
        for line in (x for x in fees.values() if x.is_fee or not _names_phi(x)):
            least = -line.amount * (1 if line.is_fee else _FEE_BY_MEMO)
            # A reference that many payments have, such as a branch's code, names none of them.
            found = (sizes[key] for key in self._shared_by(line))
            if any(len(each) == 1 and max(each) >= max(least, 1 - line.amount) for each in found):
                self._set_aside(line, "provider_fee")

    def _shared_by(self, line: Line) -> list[str]:
        own = key_of(line.reference)
        return [*self.keys[line.row], *([own] if has_digit(own.strip("0")) else [])]

    def _settle(self, lines: list[Line], payments: list[Payment]) -> None:
        amount = 0
        for line in lines:
            del self.lines[line.row]
        for payment in payments:
            amount += self.payments.pop(payment.entry).amount
        self.pairs.append(Pair(lines, payments, amount))

    def _set_aside(self, line: Line, cause: str) -> None:
        self.aside.append(Aside(remark(cause).at(line.row), self.lines.pop(line.row)))


def says_fee(line: Line) -> bool:
    return line.is_fee or bool(words.FEE.search(phrase_of(line.memo)))


def _names_phi(line: Line) -> bool:
    """In a memo that has its accents, `Phi` is a name, and `Phí` is a fee."""
    return not (line.memo.isascii() or words.FEE.search(phrase_of(_PHI.sub("", line.memo))))


class _Index(Generic[Side]):
    def __init__(self, keyed: Iterable[tuple[str, Side]]) -> None:
        self._by_key: dict[str, list[Side]] = defaultdict(list)
        for key, each in keyed:
            self._by_key[key].append(each)
        # A thousand payouts may share the reference of their batch.
        self._under: Callable[[tuple[str, ...]], tuple[list[Side], int]] = cache(self._gather)

    def under(self, keys: Iterable[str]) -> tuple[list[Side], int]:
        """All that have one of these keys, and their sum."""
        return self._under(tuple(key for key in keys if key in self._by_key))

    def _gather(self, keys: tuple[str, ...]) -> tuple[list[Side], int]:
        found = list({id(each): each for key in keys for each in self._by_key[key]}.values())
        return found, sum(each.amount for each in found)
