"""Matching references as banks write them."""

import pytest

from service.finance.statements.comparison import Comparison
from tests.files.reading import MARCH, breaks, compared, paid, read, row


@pytest.mark.parametrize(
    ("memo", "matches"),
    [
        *(
            (memo, True)
            for memo in ("NAP7001", "ck nap 7001", "MB.11.NAP-70 01.CT", "NAP7001-1412")
        ),
        *((memo, False) for memo in ("NAP70011", "NAP 70011", "XNAP7001", "NAP700", "7001")),
    ],
)
def test_punctuation_and_spaces_inside_a_reference_are_ignored(memo, matches):
    assert compared([row("", 5, memo=memo)], [paid("NAP-7001", 5)]).matched == matches


def test_a_number_after_a_reference_is_not_taken_into_it():
    found = compared([row("", 5, memo="NAP7001 1 lan")], [paid("NAP70011", 5), paid("NAP7001", 5)])

    assert breaks(found) == {"only_in_ledger": ["NAP70011"]}


def test_every_cell_is_searched_but_amounts_balances_dates_and_the_rows_number():
    heading = ["STT", "Date", "Settled on", "Amount", "Balance", "In USD", "Memo", "Payer", "Code"]
    rows = [heading, [1, "02/03/2026", "03/03/2026", 500, 900, "19.50", "NAP", "7001", "X-9"]]

    def matches(reference):
        return Comparison(read(rows), [paid(reference, 500)], MARCH).matched == 1

    assert all(map(matches, ["x9", "7001"]))
    assert not any(map(matches, ["1", "02032026", "03032026", "500", "900", "1950", "NAP7001"]))


def test_references_that_become_equal_are_a_break():
    found = compared([row("A-1", 5), row("A1", 7)], [paid("A-1", 5), paid("A1", 7)])

    assert (found.matched, breaks(found)) == (0, {"duplicates": ["A-1", "A1", "A-1", "A1"]})
    assert {item.cause for item in found.items} == {"equal_references"}


def test_one_row_may_match_several_payments_and_several_rows_one():
    rows = [row("", 12, memo="A1 B2"), row("C3", 4), row("", 5, memo="rest of c3"), row("LOT", -3)]
    ledger = [paid("A1", 5), paid("B2", 7), paid("C3", 9), paid("LOT", -1), paid("LOT", -2)]

    found = compared(rows, ledger)

    assert (found.matched, found.items, len(found.seen)) == (4, [], 5)


def test_a_group_that_does_not_add_up_is_a_break():
    found = compared([row("", 13, memo="A1 B2")], [paid("A1", 5), paid("B2", 7)])

    assert breaks(found) == {"amount_differs": ["A1"], "only_in_ledger": ["B2"]}


def test_a_memo_may_be_wrapped_before_or_after_its_amount():
    rows = [row("", "", memo="from Lan NAP"), ["", "", 5, "7001"], row("", -7, memo="RUT70")]

    found = compared([*rows, ["", "", "", "03 to Hoa"]], [paid("NAP7001", 5), paid("RUT7003", -7)])

    assert (found.matched, breaks(found)) == (2, {})
