"""Reading statements, and finding exactly the breaks that were planted in them."""

from datetime import date, timedelta

import pytest

from service.finance.remarks import BadFile
from service.finance.statements.comparison import Comparison
from service.finance.statements.payments import Period
from tests.files.reading import DAY, HEADING, MARCH, breaks, compared, paid, problems, read, row
from tests.files.samples import (
    LAYOUTS,
    Paid,
    as_csv,
    as_xls,
    as_xlsx,
    payments,
    stripe,
    with_breaks,
)

FORMS = {
    "csv": as_csv,
    "semicolons and a mark": lambda rows: as_csv(rows, ";", "utf-8-sig", "\r\n"),
    "tabs in UTF-16": lambda rows: as_csv(rows, "\t", "utf-16", "\r\n"),
    "xlsx": as_xlsx,
    "xls": as_xls,
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_exactly_the_planted_breaks_are_found(layout, form):
    real = [*payments(11), Paid("FT99", -130, payments(11)[-1].at)]
    shown, planted = with_breaks(real)
    statement = read(FORMS[form](list(layout(shown))), LAYOUTS[layout])

    found = Comparison(statement, [paid(p.reference, p.amount, p.at.date()) for p in real], MARCH)

    # Where the reference is in the memo, a stray row is known by the whole memo.
    assert "stray77" in breaks(found)["only_in_file"][0].lower().replace(" ", "")
    assert len(breaks(found)["only_in_file"]) == 1
    assert breaks(found) | {"only_in_file": ["STRAY77"]} == planted
    assert found.matched == 10
    assert found.file_total == sum(p.amount for p in shown)
    assert found.ledger_total == sum(p.amount for p in real)
    assert {line.day for line in statement.lines} <= {DAY, None}


def amounts(cells, currency="VND", **options):
    rows = [HEADING, *(row(f"R{n}", cell) for n, cell in enumerate(cells))]
    return [line.amount for line in read(rows, currency, **options).lines]


@pytest.mark.parametrize(
    ("currency", "cells", "expected"),
    [
        ("VND", ["1.250", "-50.000"], [1_250, -50_000]),
        ("VND", ["1,250", "1,250,000.00", "7 VND"], [1_250, 1_250_000, 7]),
        ("VND", ["1.250.000 ₫", "(2.000)", "−3.000đ"], [1_250_000, -2_000, -3_000]),
        ("VND", ["1\u00a0250\u00a0000", "1.25E+06", "１２"], [1_250_000, 1_250_000, 12]),
        ("VND", ["50.000", "1250.000"], [50, 1_250]),
        ("MYR", ["1,250.00+", ".30-", "RM 5", "2.00 DR"], [125_000, -30, 500, -200]),
        ("MYR", ["1.250", "12,50"], [125_000, 1_250]),
        ("MYR", ["1,250", "0.30000000000000004"], [125_000, 30]),
        ("KWD", ["1.250", "3.5"], [1_250, 3_500]),
    ],
)
def test_amounts_are_settled_from_the_column_and_the_currency(currency, cells, expected):
    assert amounts(cells, currency) == expected


@pytest.mark.parametrize(
    ("currency", "cells", "cause"),
    [
        ("MYR", ["7", "1.250"], "unclear_amount"),
        ("KWD", ["7", "1,250"], "unclear_amount"),
        ("VND", ["1,250,000", "50.000"], "unclear_amount"),
        ("VND", ["1,250,000", "1.250.000", "2,000,000"], "other_mark"),
        ("VND", ["7", "12.5"], "too_precise"),
        ("VND", ["7", "RM 12"], "not_an_amount"),
        ("VND", ["7", "1,25,000"], "not_an_amount"),
        ("VND", ["7", "#DIV/0!"], "not_an_amount"),
        ("VND", ["7", "NaN"], "not_an_amount"),
        ("VND", ["7", ""], "amount_missing"),
        ("VND", ["7", "9" * 17], "amount_too_large"),
    ],
)
def test_an_amount_in_doubt_is_refused_by_its_cell(currency, cells, cause):
    rows = [HEADING, *(row(f"R{n}", cell) for n, cell in enumerate(cells))]

    assert problems(rows, currency) == [(cause, "C3")]


def test_the_message_names_the_option_that_settles_it():
    with pytest.raises(BadFile, match=r"Row 2, cell C2: In “1\.250”.*--decimal-mark"):
        amounts(["1.250"], "MYR")

    assert amounts(["1.250"], "MYR", decimal_mark="point") == [125]
    assert amounts(["1.250"], "MYR", decimal_mark="comma") == [125_000]
    assert amounts(["1.250"], "MYR", usual={"decimal_mark": "comma"}) == [125_000]
    assert amounts(["1,250.50"], "MYR", usual={"decimal_mark": "comma"}) == [125_050]


def test_a_thousand_that_a_spreadsheet_took_for_decimals_is_refused():
    data = as_xlsx([HEADING, row("R1", "1.250.000"), row("R2", 50.0)])

    assert problems(data) == [("unclear_amount", "C3")]


def days(cells, currency="VND", **options):
    rows = [HEADING, *([cell, f"R{n}", 5, ""] for n, cell in enumerate(cells))]
    return [line.day for line in read(rows, currency, **options).lines]


@pytest.mark.parametrize(
    "written",
    [
        *("02/03/2026", "2.3.26", "02-03-2026 23:59:59", "11:30 PM 02/03/2026", "2026/03/02"),
        *("2 Mac 2026", "Mar 2, 2026", "02-MAR-26", "2 tháng 3, 2026", "20260302", "46083"),
        *("2026-03-01T17:00:00Z", "2026-03-01 12:00:00-0500", "2026-03-03T00:30:00+08:00"),
        *("1772384400", "1772384400000"),
    ],
)
def test_a_date_is_read_as_the_ledgers_day(written):
    assert days([written]) == [DAY]


def test_the_order_of_day_and_month_comes_from_the_column_and_is_never_guessed():
    assert days(["03/02/2026", "03/13/2026"])[0] == DAY
    assert days(["02/03/2026", "13/03/2026"], "USD")[0] == DAY
    assert days(["03/02/2026"], "USD", date_order="month-first") == [DAY]
    assert days(["02/03"], near=date(2025, 12, 20)) == [DAY]
    assert problems([HEADING, ["02/03/2026", "R", 5]], "USD") == [("unclear_date", "A2")]
    assert problems([HEADING, ["13/03/2026", "R", 5], ["03/13/2026", "S", 5]]) == [
        ("not_a_date", "A3")
    ]


def test_stripes_times_are_utc_unless_a_zone_is_given():
    rows = list(stripe(payments(1)))

    assert read(rows, "MYR").lines[0].day == DAY
    assert read(rows, "MYR", zone="Asia/Ho_Chi_Minh").lines[0].day == DAY - timedelta(1)


def test_a_heading_in_two_rows_takes_its_roles_from_the_lower():
    rows = [["Ngày", "Số tiền", "", "Nội dung"], ["", "Nợ", "Có", ""]]

    lines = read([*rows, ["02/03/2026", "5", "", "a"], *rows, ["02/03/2026", "", "7", "b"]]).lines

    assert [(line.row, line.amount) for line in lines] == [(3, -5), (6, 7)]


def test_columns_are_named_by_heading_or_letter_and_remembered_ones_may_be_gone():
    rows = [["Bila", "Kod", "Nilai"], ["02/03/2026", "R1", "5"]]
    named = {"date_column": "bila", "reference_column": "B", "amount_column": "NILAI"}

    assert problems(rows) == [("no_heading", None)]
    assert problems(rows, amount_column="Harga") == [("no_column", None)]
    assert read(rows, **named).lines == read(rows, usual=named).lines
    assert read(rows, **named).lines[0].reference == "R1"
    assert read([HEADING, row("R1", 5)], usual={"amount_column": "Nilai"}).lines[0].amount == 5
    assert read([HEADING, row("R1", 5)], debit_column="Amount").lines[0].amount == -5


@pytest.mark.parametrize("separator", ",;\t")
def test_letters_name_the_columns_with_or_without_headings(separator):
    rows, named = [["02/03/2026", "Lan, An", "-5"]], {"date_column": "$A", "amount_column": "c"}

    for above, heading in (
        ([], "C"),
        ([["Opening balance", "", 9], ["Bila", "", "Nilai"]], "Nilai"),
    ):
        statement = read(as_csv(above + rows, separator), **named)
        assert [line.amount for line in statement.lines] == [-5]
        assert statement.table.heading.by_role()["amount"] == heading


def test_debits_are_money_out_whether_or_not_the_bank_signs_them():
    def read_debits(*debits):
        rows = [["Date", "Debit", "Credit"], *(["02/03/2026", each, "-"] for each in debits)]
        return [line.amount for line in read(rows).lines]

    assert read_debits("5", "7") == read_debits("-5", "-7") == [-5, -7]
    assert read_debits("5", "-5") == [-5, 5]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("2026-03-02,R1,1,250,000,x\n", ("extra_cells", 2)),
        ('2026-03-02,R1,5,"open\n2026-03-02,R2,7,x\n', ("bad_quotes", 2)),
        ("yesterday,R1,5,x\n", ("not_a_date", "A2")),
        ("2026-03-02,1.23457E+11,5,x\n", ("damaged_id", "B2")),
        ("2026-03-02,R1,5,x\nAmount,Date,Reference\n7,2026-03-02,R2\n", ("second_table", 3)),
    ],
)
def test_no_row_with_money_is_dropped_in_silence(text, found):
    assert problems(as_csv([HEADING]) + text.encode()) == [found]


def test_every_row_is_matched_reported_or_passed_over_with_a_reason():
    rows = [
        [*HEADING, "Status", "Currency"],
        [*row("R1", 5), "Pending", "VND"],
        [*row("R2", 5), "Paid", "USD"],
        ["", "R3", 5, "Tổng công ty", "Paid", "vnd"],
        ["Total", "", 10],
    ]

    found = Comparison(read(rows), [], MARCH)

    assert [(item.row, item.cause or item.kind) for item in found.items] == [
        *((4, "only_in_file"), (2, "not_paid"), (3, "other_currency"), (5, "summary"))
    ]


@pytest.mark.parametrize(
    "totals",
    [["Tổng", 2, 10, ""], ["2026-03-02", "", 10, "Tổng cộng"], ["", "Total", 10]],
)
def test_a_total_is_no_payment_however_it_is_labelled(totals):
    statement = read([HEADING, row("A", 5), row("B", 5), totals, ["", "", "", "Kế toán"]])

    assert [line.reference for line in statement.lines] == ["A", "B"]


def test_a_type_gives_the_direction_only_where_amounts_have_no_sign():
    def read_amounts(*rows):
        return [line.amount for line in read([["Reference", "Type", "Amount"], *rows]).lines]

    assert read_amounts(["A", "Nạp tiền", 5], ["B", "Rút tiền", 7]) == [5, -7]
    assert read_amounts(["A", "Deposit", -5], ["B", "Withdrawal", 7]) == [-5, 7]


def test_a_memo_matches_by_whole_words_in_any_case_and_the_longest_first():
    ledger = [paid("FT1", 5), paid("nap-7", 5), paid("nap-7-b", 5), paid(None, 5, id="Dep9")]
    memos = ["ck FT10", "x.NAP-7-B.y", "MBVCB_dep9", "nap-70"]

    found = compared([row("", 5, memo=memo) for memo in memos], ledger)

    assert breaks(found) == {
        "only_in_file": ["ck FT10", "nap-70"],
        "only_in_ledger": ["FT1", "nap-7"],
    }


def test_equal_amounts_only_suggest_a_match():
    found = compared([row("A", 5), row("B", 6)], [paid("C", 5)])

    assert found.matched == 0
    assert [(item.number, item.suggestion) for item in found.items] == [(1, 3), (2, None), (3, 1)]


def test_money_that_goes_the_wrong_way_is_a_break():
    [item] = compared([row("A", 5)], [paid("A", -5)]).items

    assert (item.kind, item.file_amount, item.ledger_amount) == ("amount_differs", 5, -5)


def test_a_payment_across_midnight_is_matched_from_either_day():
    before, after = DAY - timedelta(1), DAY + timedelta(1)
    rows = [row("A", 5), row("B", 5, after), row("C", 5, after)]
    ledger = [paid("A", 5, before), paid("B", 5), paid("C", 5, after), paid("D", 5, before)]

    found = compared(rows, ledger, Period(DAY, DAY))

    assert (found.matched, found.file_total, breaks(found)) == (2, 10, {})


def test_what_another_statement_had_is_not_missed_and_may_not_come_again():
    before = DAY - timedelta(1)
    ledger = [paid("A", 5, seen_on=before), paid("B", -5, before, seen_on=before)]

    found = compared([row("B", -5)], ledger, Period(DAY, DAY))
    again = compared([row("A", 5)], ledger, Period(DAY, DAY))

    assert (breaks(found), breaks(again)) == ({"duplicates": ["B"]}, {"duplicates": ["A"]})


def test_a_duplicate_may_be_on_either_side():
    found = compared([row("A", -5), row("B", 7), row("b", 7)], [paid("A", -5), paid("a", -5)])

    assert breaks(found) == {"only_in_file": ["B"], "duplicates": ["b", "a"]}


def test_a_reversed_payment_is_expected_only_with_the_row_that_takes_it_back():
    ledger = [paid(reference, 5, is_reversed=True) for reference in "ABC"]

    ledger.append(paid("D", 5, date(2026, 2, 20), is_reversed=True))
    rows = [row("A", 5), row("A", -5), row("B", 5), row("C", -5), row("D", -5)]

    found = compared(rows, ledger)

    assert (found.matched, breaks(found)) == (3, {"only_in_file": ["B", "C"]})


def test_a_refund_on_the_payments_row_must_be_in_the_ledger_too():
    rows = [["Reference", "Amount", "Refund"], ["A", 9, 4], ["B", 9, 4], ["C", 9, 9], ["D", 9, 9]]
    ledger = [paid("A", 9), paid("A", -4), paid("B", 9), paid("C", 9)]

    found = Comparison(read(rows), ledger, MARCH)

    assert (found.matched, breaks(found)) == (1, {"amount_differs": ["B", "C"]})


def test_a_banks_fee_on_a_payment_is_passed_over_and_any_other_debit_is_not():
    rows = [
        row("X1", -900, memo="rut W1"),
        row("X2", -11, memo="Phí W1"),
        row("X3", -7, memo="Phí"),
    ]

    found = compared(rows, [paid("W1", -900)])

    assert [(i.row, i.cause or i.kind) for i in found.items] == [
        *((4, "may_be_fee"), (3, "provider_fee"))
    ]
