"""What a file leaves unproved stops the run at its cell, and the cure that is named works."""

import pytest

from service.finance.statements.comparison import Comparison
from tests.files import test_balance_files as balances
from tests.files.reading import MARCH, breaks, paid, problems, read
from tests.files.samples import as_xls, as_xlsx

D = "02/03/2026"
SIGNED = ["Date", "Details", "Amount"]
ROWS = [[D, "A1", 5_000], [D, "B2", -2_000], [D, "C3", 700]]
HEADING = ["Mã KH", "Họ tên", "Số dư"]
PLAYERS = [["k1", "An", 1_250], ["k2", "Bình", 50]]


@pytest.mark.parametrize("cells", [["", "B2", ""], [D, "B2", 0], ["", "", ""]])
def test_an_amount_that_slid_into_the_balances_stops_the_run(cells):
    rows = [[*SIGNED, "Balance"], ROWS[0]]

    assert problems([*rows, [*cells, 200]]) == [("stray_amount", "D3")]
    assert len(read([*rows, ["", "Balance", "", 200]]).lines) == 1


@pytest.mark.parametrize(
    "table", [[["Who", "Paid"], ["Hoa", 200]], [["Payouts"], ["RUT-3", "200.000"]]]
)
def test_a_second_table_stops_the_run_whatever_its_headings(table):
    assert problems([SIGNED, ROWS[0], [], *table]) == [("stray_amount", "B5")]


def test_a_footer_is_no_second_table():
    footer = [["Printed by", "Lan"], ["Rows", 3], ["Phone", "0281234567"], ["Branch:", 1234]]

    assert len(read([SIGNED, *ROWS, [], *footer]).lines) == 3


@pytest.mark.parametrize("amount", [2_000, "2k"])
def test_an_unread_column_that_every_row_fills_may_hold_a_rows_only_amount(amount):
    rows = [[D, "A1", 11, 500], [D, "B2", amount, 0]]

    assert problems([["Date", "Details", "Outflow", "Credit"], *rows]) == [("unread_amount", "C3")]
    assert len(read([["Date", "Details", "Journal no", "Credit"], *rows]).lines) == 1


@pytest.mark.parametrize(
    ("rows", "total", "cause"),
    [
        (ROWS[:1], -5_000, "sum_differs"),
        (ROWS, -3_700, "sum_differs"),
        (ROWS[1:2], 2_000, "total_of_one_side"),
        (ROWS, 5_700, "total_of_one_side"),
    ],
)
def test_a_total_must_add_up_with_its_sign_and_both_ways(rows, total, cause):
    assert problems([SIGNED, *rows, [D, "Total", total]]) == [(cause, f"C{len(rows) + 2}")]


@pytest.mark.parametrize("labels", [("Total in", "Total out"), ("Tổng tiền vào", "Tổng tiền ra")])
def test_a_total_of_one_side_passes_once_it_says_so(labels):
    totals = [[labels[0], "", 5_700], [labels[1], "", 2_000]]

    assert read([SIGNED, *ROWS, *totals]).reading.totals_checked == 2


@pytest.mark.parametrize("amount", [5_000, "5,000.00"])
def test_an_amount_that_another_column_repeats_is_no_reference(amount):
    rows = [[*SIGNED, "Quy đổi"], [D, "ck", amount, 5_000], [D, "ck", 900, 7_001]]

    found = Comparison(read(rows), [paid("5000", 5_000), paid("7001", 900)], MARCH)

    assert (found.matched, breaks(found)["only_in_ledger"]) == (1, ["5000"])


@pytest.mark.parametrize(
    "labels",
    [
        ("Balance as of 01/03/2026", "Balance as of 02/03/2026"),
        ("Solde initial", "Solde final"),
        ("Opening balance", "Endbestand"),
    ],
)
@pytest.mark.parametrize("has_column", [False, True])
def test_balances_are_checked_whatever_their_labels(labels, has_column):
    ends = [[labels[0], "1,000"], [f"{labels[1]}: 4,700"], ["Credit limit", "9,000"]]
    shown = zip([SIGNED, *ROWS], ["Balance", 6_000, 4_000, 4_700], strict=True)
    rows = [[*row, balance] if has_column else row for row, balance in shown]

    assert len(read([*ends, *rows]).lines) == 3
    assert problems([*ends, *rows[:-1]]) == [("may_be_balance", "A2")]


@pytest.mark.parametrize("step", [1, -1])
def test_a_running_balance_is_known_by_how_it_moves(step):
    def rows(last):
        shown = zip(ROWS, [6_000, 4_000, last], strict=True)
        return [[*SIGNED, "Solde"], *[[*row, balance] for row, balance in shown][::step]]

    assert len(read(rows(4_700)).lines) == 3
    assert problems(rows(4_600)) == [("may_be_balances", "D4" if step > 0 else "D3")]
    assert problems(rows(4_600), balance_column="D")[0][0] == "balance_differs"
    assert len(read(rows(4_600), ignore_columns="D").lines) == 3


def test_a_numbered_total_is_asked_about():
    rows = [HEADING, *PLAYERS, ["Total2", "", 1_400]]

    assert balances.problems(rows) == [("total_or_player", "A4")]
    assert len(balances.read(rows, total="2700")) == 3


def test_the_columns_may_be_numbered_with_a_word():
    assert len(balances.read([HEADING, ["Cột 1", "Cột 2", 3], *PLAYERS])) == 2


def test_a_first_row_like_a_player_is_not_taken_for_headings():
    letters, rest = {"player_column": "A", "balance_column": "B"}, [["binh", 5], ["chi", 7]]

    assert balances.problems([["an", "abc"], *rest], **letters) == [("heading_or_player", "B1")]
    assert len(balances.read([["an", 3], *rest], **letters)) == 3
    assert len(balances.read([["ID", "abc"], *rest], **letters)) == 2
    assert len(balances.read([["Who", "Owed"], *rest], **letters)) == 2


@pytest.mark.parametrize(
    "data",
    [
        lambda rows: as_xlsx(rows, [["Đơn vị tính:", "nghìn đồng"]]),
        lambda rows: as_xlsx(rows, formats={"C2": '#,##0"k"'}),
        lambda rows: as_xlsx(rows, formats={"C3": '#,##0".000"'}),
        lambda rows: as_xls(rows, '#,##0" nghìn"'),
        lambda rows: [["Số tiền đã bỏ 3 số 0"], *rows],
        lambda rows: [*rows, [], ["Multiply each figure by 1,000"]],
    ],
)
def test_a_unit_is_asked_about_wherever_it_is_named(data):
    file = data([HEADING, *PLAYERS])

    assert [cause for cause, _ in balances.problems(file)] == ["unclear_unit"]
    assert balances.read(file, unit="thousands")[0][1] == 1_250_000


@pytest.mark.parametrize("code", ['#,##0" đ"', '#,##0,"k"', "#,##0.000", "[$Rp-421]#,##0"])
def test_a_format_that_leaves_the_unit_alone_is_not_asked_about(code):
    assert balances.read(as_xlsx([HEADING, *PLAYERS], formats={"C2": code}))[0][1] == 1_250


def test_k_is_kredit_only_after_amounts_that_are_written_in_full():
    cells = ["5.000,00 K", "12,50 K", "2.000,00 D"]

    lines = read([SIGNED, *([D, "A1", cell] for cell in cells)], "IDR").lines

    assert [line.amount for line in lines] == [500_000, 1_250, -200_000]
    assert problems([SIGNED, [D, "A1", "12,50 K"]], "IDR") == [("not_an_amount", "C2")]


def test_turnover_is_a_total_and_doanh_is_a_name():
    rows = [["Date", "Details", "Debit", "Credit"], [D, "Doanh nap tien", "", 500]]

    found = read([*rows, ["", "Doanh số phát sinh", 0, 500]])

    assert (len(found.lines), found.reading.totals_checked) == (1, 2)


@pytest.mark.parametrize("note", ["12 Phạm Văn Đồng", "Quỹ 5.000 sang tháng sau"])
def test_other_words_on_another_sheet_are_no_unit(note):
    assert balances.read(as_xlsx([HEADING, *PLAYERS], [[note]]))[0][1] == 1_250
