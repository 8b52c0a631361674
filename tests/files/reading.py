"""Reading and comparing a statement, with no ledger."""

from datetime import date
from itertools import count

import pytest

from service.currencies import decimals
from service.finance.breaks import KINDS
from service.finance.reading.options import StatementOptions
from service.finance.remarks import BadFile
from service.finance.statements.comparison import Comparison
from service.finance.statements.file import StatementFile
from service.finance.statements.payments import Payment, Period
from tests.files.samples import (
    ZONE,
    as_csv,
)

DAY = date(2026, 3, 2)
MARCH = Period(date(2026, 3, 1), date(2026, 3, 31))
HEADING = ["Date", "Reference", "Amount", "Memo"]
_entries = count(1)


def read(data, currency="VND", usual=None, near=None, **options):
    data = data if isinstance(data, bytes) else as_csv(data)
    given, usual = StatementOptions(**options), usual and StatementOptions(**usual)
    return StatementFile(data, currency, decimals(currency), ZONE, given, lambda _: usual, near)


def problems(*arguments, **options):
    with pytest.raises(BadFile) as caught:
        read(*arguments, **options)
    return [(each.cause, each.cell or each.row) for each in caught.value.problems]


def paid(reference, amount, day=DAY, **more):
    entry = next(_entries)
    return Payment(entry, more.pop("id", f"t{entry}x"), "an", reference, amount, day, **more)


def breaks(found):
    listed = {k: [item.reference for item in found.items if item.kind == k] for k in KINDS[:-1]}
    return {kind: references for kind, references in listed.items() if references}


def row(reference, amount, day=DAY, memo=""):
    return [day.isoformat(), reference, amount, memo]


def compared(rows, ledger, period=MARCH):
    return Comparison(read([HEADING, *rows]), ledger, period)
