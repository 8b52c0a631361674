"""A result is clean only if the file proves it: no row with money leaves on a guess."""

import re
from datetime import date, datetime, time

import pytest

from service.finance.remarks import BadFile
from service.finance.statements.comparison import Comparison
from tests.files.reading import DAY, MARCH, breaks, paid, problems, read
from tests.files.samples import as_csv, as_xlsx, with_formulas

D = "02/03/2026"
SIDES = ["Date", "Details", "Debit", "Credit"]
SIGNED = ["Date", "Details", "Amount", "Balance"]
ROWS = [[D, "A1", 500, 1_500], [D, "B2", -200, 1_300], [D, "C3", 70, 1_370]]
UNSIGNED = [[day, memo, abs(amount), balance] for day, memo, amount, balance in ROWS]


def amounts(*arguments, **options):
    return {line.memo: line.amount for line in read(*arguments, **options).lines}


def aside(found):
    return [(i.row, i.cause, i.file_amount) for i in found.items if i.kind == "passed_over"]


@pytest.mark.parametrize(
    ("rows", "found"),
    [
        ([[D, "B2", "2OO", ""]], ("not_an_amount", "C3")),
        ([[D, "Trang 5 chuyen tien", "2OO", ""]], ("not_an_amount", "C3")),
        ([["", "B2", "#REF!", ""]], ("not_an_amount", "C3")),
        ([[D, "B2", "-", "-"]], ("amount_missing", "C3")),
        ([[D, "B2", "", ""], [D, "C3", "", 5]], ("amount_missing", "C3")),
        ([[D, "B2", "", 0, 200]], ("unread_amount", "E3")),
        ([["", "", "", "", "200"]], ("unread_amount", "E3")),
        ([["Total", "", "", 500], [D, "B2", "", "", 200]], ("unread_amount", "E4")),
        ([["Total", "", "#REF!", 500]], ("not_an_amount", "C3")),
        ([["Total", "", 200, 500]], ("sum_differs", "C3")),
        ([["Tổng ghi có: 700"]], ("sum_differs", "A3")),
    ],
)
def test_a_row_that_may_hide_money_stops_the_run_at_its_cell(rows, found):
    assert problems([[*SIDES, "Lodged"], [D, "A1", "", 500], *rows]) == [found]


def test_money_above_the_headings_or_in_another_sheet_stops_the_run():
    assert problems([ROWS[0], SIGNED, *ROWS[1:]]) == [("row_above_heading", 1)]
    assert problems(as_xlsx([SIGNED, ROWS[0]], ROWS[1:])) == [("several_sheets", None)]


@pytest.mark.parametrize("value", ["", "0"])
def test_a_formula_that_was_never_calculated_stops_the_run(value):
    rows = [SIDES, [D, "A1", "", 500], [D, "B2", "=100*2", 0]]

    assert problems(with_formulas(rows, value)) == [("uncalculated", "C3")]
    assert amounts(with_formulas(rows, "200")) == {"A1": 500, "B2": -200}


@pytest.mark.parametrize(
    "row",
    [
        *(
            [D, memo, "", 500]
            for memo in ("Thanh cong", "Cong nap tien", "Tống Công", "Tổng công ty", "Tong")
        ),
        *([day, "So du cuoi ky tra lai", "", 500] for day in (D, "")),
        ["", "Cong nap tien", "", 500],
        ["", "Thành công", "", 500],
        ["", "", "", 500],
    ],
)
def test_a_total_is_labelled_as_one_and_nothing_else_is(row):
    assert len(read([SIDES, [D, "A1", "", 500], row]).lines) == 2


def test_subtotals_and_totals_are_checked_wherever_they_stand():
    rows = [
        ["Total debit", "Total credit"],
        [200, 570],
        SIDES,
        *([D, "A1", "", 500], [D, "B2", 200, ""], ["", "Cộng ngày 02/03", 200, 500]),
        *([D, "C3", "", 70], ["", "Subtotal", 0, 70], ["Jumlah Kredit", ":", 570, 2]),
    ]

    assert read(rows).reading.totals_checked == 7
    assert problems(rows[:-3] + rows[-1:]) == [("sum_differs", "B2"), ("sum_differs", "C7")]


@pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
def test_a_missing_row_stops_the_run_where_the_balances_part(step):
    rows = [*ROWS, [D, "D4", 5, 1_375], [D, "E5", 9, 1_384]]
    ends = [["Opening balance: 1,000"], ["Closing balance", 1_384]]

    assert read([*ends, SIGNED, *rows[::step]]).reading.balances_checked == 6
    for lost, cell in ((0, ("D4", "D7")), (2, ("D6", "D5")), (4, ("B2", "B2"))):
        kept = (rows[:lost] + rows[lost + 1 :])[::step]
        assert problems([*ends, SIGNED, *kept]) == [("balance_differs", cell[step < 0])]


def test_days_may_go_one_way_and_a_days_rows_the_other():
    rows = [["03/03/2026", "D4", 5, 1_375], ["03/03/2026", "E5", 9, 1_384], *ROWS]

    assert read([SIGNED, *rows]).reading.balances_checked == 4


def test_a_balance_may_be_after_the_fee_and_stays_as_it_was_after_a_failure():
    rows = [[*SIGNED, "Fee", "Status"], [*ROWS[0], 0, "ok"], [D, "B2", 90, 1_585, 5, "ok"]]

    assert len(read([*rows, [D, "C3", 7, 1_585, 0, "failed"]]).lines) == 2
    assert problems([*rows, [D, "C3", 7, 1_592, 0, "failed"]]) == [("balance_differs", "D4")]


@pytest.mark.parametrize(
    "rows",
    [
        [["Saldo awal", 1_000], SIGNED, *UNSIGNED],
        [SIGNED, *UNSIGNED[::-1], ["", "Số dư đầu kỳ", "", 1_000]],
        [["Baki awal", 1_000, "Baki akhir", 1_370], *(row[:3] for row in [SIGNED, *UNSIGNED])],
        [
            *(SIGNED[:3], [D, "Opening balance", 1_000]),
            *(*(row[:3] for row in UNSIGNED), [D, "Closing balance", 1_370]),
        ],
        [*(row[:3] for row in [SIGNED, *UNSIGNED]), ["Total debits", "", 200]],
        [[*SIGNED[:3], ""], *([*r[:3], "DB" if r[2] == 200 else "CR"] for r in UNSIGNED)],
        [SIGNED[:3], [D, "A1", "500 CR"], [D, "B2", "200 DB"], [D, "C3", "70 CR"]],
    ],
)
def test_the_file_settles_which_way_the_money_went(rows):
    lines = read(rows).lines

    assert {x.memo: x.amount for x in lines} == {"A1": 500, "B2": -200, "C3": 70}
    assert not any(line.is_assumed for line in lines)


def test_balances_that_fit_two_ways_settle_nothing():
    rows = [["Opening balance", 0, "Closing balance", 9], SIGNED[:3]]

    found = problems([*rows, [D, "A1", 5], [D, "B2", 5], [D, "C3", 9]])

    assert found == [("no_direction", "C3"), ("no_direction", "C4")]


def doubted(rows, ledger, pending=(), **options):
    found = Comparison(read(rows, **options), ledger, MARCH, pending)
    return [line.memo for line in found.doubtful_lines()]


def test_a_direction_that_nothing_shows_is_asked_for_unless_the_ledger_agrees():
    rows = [SIGNED[:3], [D, "A1", 5], [D, "B2", 7]]

    assert doubted(rows, [paid("A1", 5), paid("B2", 7)]) == []
    assert doubted(rows, [paid("A1", 5), paid("B2", -7)]) == ["B2"]
    assert doubted(rows, [paid("A1", 5), paid("other", -7)]) == ["B2"]
    assert doubted(rows, [paid("A1", 5)], [paid("B2", -7)]) == ["B2"]
    assert doubted(rows, [paid("A1", 5)], usual={"debit_column": "C"}) == ["A1"]
    assert problems([*rows, [D, "Hoàn tiền A1", 5]]) == [("no_direction", "C4")]


def test_a_status_under_an_unknown_heading_still_counts():
    rows = [[*SIGNED[:3], "Hasil"], [D, "A1", 5, "Berhasil"], [D, "B2", 7, "Gagal"]]
    assert len(read([*rows, [D, "C3", "", "Gagal"]]).aside) == 2

    found = Comparison(read(rows), [paid("A1", 5), paid("B2", 7)], MARCH)

    assert (breaks(found), aside(found)) == ({"only_in_ledger": ["B2"]}, [(3, "not_paid", 7)])


def test_a_fee_is_known_only_after_matching_and_never_by_one_word():
    rows = [
        ["Date", "Reference", "Details", "Type", "Amount"],
        [D, "W1", "Phi rút tiền", "", -5_000_000],
        [D, "W1", "Phí chuyển tiền", "", -11_000],
        [D, "W1", "Phi rút tiền", "", -2_000_000],
        [D, "W2", "Phi rút tiền", "Phi rút tiền", -5_000],
        [D, "", "Monthly", "Fee", -9_000],
    ]

    found = Comparison(read(rows), [paid("W1", -5_000_000)], MARCH)

    assert (found.matched, aside(found)) == (1, [(3, "provider_fee", -11_000)])
    assert [item.row for item in found.items if item.kind != "passed_over"] == [4, 5, 6]


@pytest.mark.parametrize(
    "cells",
    [
        ["03/01/2026", "20:00:00", "-05:00"],
        ["03/01/2026", "8:00 PM", "America/New_York"],
        [datetime(2026, 3, 1), time(20), "UTC"],  # noqa: DTZ001
        ["Minggu, 1 Maret 2026", "23.30", "GMT+6"],
        ["2 Mar 2026 23:30 WIB", "23:30", ""],
    ],
)
def test_a_time_and_its_zone_may_have_columns_of_their_own(cells):
    data = as_xlsx([["Date", "Time", "Time zone", "Amount"], [*cells, -5]])

    assert read(data, date_order="month-first").lines[0].day == DAY


@pytest.mark.parametrize(
    ("name", "month"), [("Pebruari", 2), ("Agustus", 8), ("Agt", 8), ("Okt", 10), ("Desember", 12)]
)
def test_indonesian_months_are_read(name, month):
    rows = [["Tanggal", "Debet", "Kredit"], [f"5 {name} 2026", "Rp50.000,-", ""]]

    [line] = read(rows, "IDR").lines

    assert (line.day, line.amount) == (date(2026, month, 5), -5_000_000)


@pytest.mark.parametrize(
    ("rows", "answers"),
    [
        ([[*SIDES[:2], "Lodged", "Credit"], [D, "A1", 5, 0]], {"debit": -5, "credit": 5}),
        ([SIGNED[:3], [D, "Payout", 5]], {"debit": -5, "credit": 5}),
        ([[*SIGNED[:3], "Type"], [D, "A1", 5, "Refund"]], {"debit": -5, "credit": 5}),
        ([[*SIGNED[:3], "Dr/Cr"], [D, "A1", 5, "Z"]], {"debit": -5, "credit": 5}),
        ([[*SIGNED[:3], "Status"], [D, "A1", 5, "Held"]], {"paid": 5, "unpaid": None}),
        (
            [[*SIGNED[:3], "Status"], [D, "A1", 5, ""], [D, "B", 0, "ok"]],
            {"paid": 5, "unpaid": None},
        ),
    ],
)
def test_each_option_that_a_message_advises_does_what_it_says(rows, answers):
    with pytest.raises(BadFile) as caught:
        read(rows)
    [problem] = caught.value.problems
    advised = re.findall(r"--([a-z]+)-([a-z]+)(?: ([A-Z])\b)?", problem.detail)

    found = {}
    for first, second, letter in advised:
        lines = read(rows, **{f"{first}_{second}": letter or problem.values["value"]}).lines
        found[first] = lines[0].amount if lines else None
    assert found == answers


@pytest.mark.parametrize(
    ("rows", "advice", "amount"),
    [
        ([SIGNED, [D, "Rút tiền", 5, 95]], {"opening_balance": "100"}, -5),
        ([SIGNED, [f"{D} 10:00 PST", "A1", 5]], {"zone": "America/Los_Angeles"}, 5),
        ([["Unit: thousands"], ["ĐVT: triệu đồng"], SIGNED, [D, "A1", 5]], {"unit": "ones"}, 5),
        ([["ĐVT: nghìn đồng"], SIGNED, [D, "A1", "1.250"]], {"decimal_mark": "point"}, 1_250),
        ([["Currency", "USD"], SIGNED, ["2026-03-02", "A1", 5]], {"currency": "USD"}, 500),
        ([[*SIGNED, "Currency"], ["2026-03-02", "A1", 5, "", "usd"]], {"currency": "USD"}, 500),
        ([[*SIGNED[:3], "Amount"], [D, "A1", 5, 7]], {"amount_column": "D"}, 7),
        ([[D, "Lan", "An", "Hoa", 5]], {"date_column": "A", "amount_column": "E"}, 5),
    ],
)
def test_the_option_that_a_message_names_gets_the_file_read(rows, advice, amount):
    with pytest.raises(BadFile) as caught:
        read(as_csv(rows))

    assert all(f"--{name.replace('_', '-')}" in caught.value.detail for name in advice)
    assert [line.amount for line in read(rows, **advice).lines] == [amount]
