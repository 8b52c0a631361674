"""What a file says in words or places that the reader has no entry for is used, or asked about."""

from datetime import date

import pytest

from service.finance.statements.comparison import Comparison
from tests.files import test_balance_files as balances
from tests.files.reading import MARCH, breaks, paid, problems, read
from tests.files.samples import as_xlsx

D = "02/03/2026"
SIGNED = ["Date", "Details", "Amount"]
HEADING = ["Mã KH", "Họ tên", "Số dư"]
PLAYERS = [["k1", "An", 1_250], ["k2", "Bình", 50]]
OPENED = [("k1", 1_250, "An"), ("k2", 50, "Bình")]


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        (["Pukul"], ["2026-03-02", "20:00"]),
        ([""], ["2026-03-02", "8:00 p.m."]),
        (["Stamp"], ["2026-03-02", "2026-03-02 20:00:00"]),
        ([], ["Mar 2, 2026 at 8:00 PM"]),
        ([], ["2 Maret 2026 pukul 20.00"]),
    ],
)
def test_a_time_moves_its_row_to_the_ledgers_day_wherever_it_stands(headings, cells):
    rows = [["Date", *headings, "Details", "Amount"], [*cells, "A1", 500]]

    assert [line.day for line in read(rows, zone="UTC").lines] == [date(2026, 3, 3)]


@pytest.mark.parametrize("heading", ["Số dư khả dụng", "Running Bal.", "SALDO_AKHIR_MUTASI"])
def test_a_balance_is_followed_however_its_heading_is_qualified(heading):
    rows = [[*SIGNED, heading, "Balance before"], [D, "A1", 500, 1_500, 1_000]]

    assert read([*rows, [D, "B2", -200, 1_300, 1_500]]).reading.balances_checked == 1
    assert problems([*rows, [D, "B2", -200, 900, 1_100]]) == [("balance_differs", "D3")]


def test_a_status_is_read_however_its_heading_is_qualified():
    rows = [[*SIGNED, "Status Pesanan"], [D, "A1", 500, "Diproses"]]

    assert problems(rows) == [("unknown_status", "D2")]


def test_two_statuses_that_disagree_are_asked_about():
    rows = [[*SIGNED, "Status", "Transaction status"], [D, "A1", 500, "Failed", "Success"]]

    assert problems(rows) == [("twin_columns", 1)]
    assert read(rows, status_column="D").lines == []


@pytest.mark.parametrize(
    ("closing", "cause"),
    [
        (["Closing balance 1,400"], "balance_differs"),
        (["Dư cuối kỳ (02/03/2026 23:59): 1,400"], "balance_differs"),
        (["Closing Bal.", "1,5OO"], "not_an_amount"),
    ],
)
def test_a_closing_balance_is_never_left_unchecked_for_how_it_is_written(closing, cause):
    rows = [["Opening balance", "1,000"], closing, SIGNED, [D, "A1", 500]]

    assert [found for found, _ in problems(rows)] == [cause]


@pytest.mark.parametrize("amount", ["200k", "USD 20.00", "200.000 DBT"])
def test_an_unread_amount_stops_the_run_in_any_style(amount):
    rows = [["Date", "Details", "Outflow", "Credit"], [D, "A1", 0, 500], [D, "B2", amount, 0]]

    assert problems(rows) == [("unread_amount", "C3")]


@pytest.mark.parametrize("cells", [("500 Cr.", "200 Db."), ("CR 500", "DB 200")])
def test_a_direction_may_lead_its_amount_or_end_with_a_point(cells):
    lines = read([SIGNED, *([D, "A1", cell] for cell in cells)]).lines

    assert [line.amount for line in lines] == [500, -200]


@pytest.mark.parametrize(("reference", "memo"), [("IBFT", "Phi rut tien"), ("A1", "Phi rút tiền")])
def test_a_small_payout_to_phi_is_no_fee(reference, memo):
    rows = [[*SIGNED, "Reference"], [D, "A1", 5_000, reference], [D, memo, -200, reference]]

    assert breaks(Comparison(read(rows), [paid("A1", 5_000)], MARCH))


@pytest.mark.parametrize(
    "note",
    [
        "BẢNG SỐ DƯ - nghìn đồng",
        "Đơn vị tính: nghìn đồng - Ngày 31/12/2026",
        "Đơn vị tính: 10.000 đồng",
        "(Dinyatakan dalam ribuan, kecuali dinyatakan lain)",
        "VND'000",
    ],
)
def test_words_that_may_name_a_unit_are_asked_about(note):
    rows = [[note], HEADING, *PLAYERS]

    assert balances.problems(rows) == [("unclear_unit", 1)]
    assert balances.read(rows, unit="ones") == OPENED
    assert balances.read(rows, unit="thousands")[0][1] == 1_250_000


@pytest.mark.parametrize(
    "note", ["Đơn vị: Công ty Đồng Tâm", "Bằng chữ: Một nghìn ba trăm đồng", "Cược 5 nghìn đồng"]
)
def test_a_name_or_an_amount_in_words_is_no_unit(note):
    assert balances.read([[note], HEADING, *PLAYERS]) == OPENED


def test_a_unit_that_a_format_may_have_applied_is_asked_about():
    data = as_xlsx([["Mã KH", "Số dư (nghìn đồng)"], ["k1", 1_250_000]], formats={"B2": "#,##0,"})

    assert balances.problems(data) == [("unclear_unit", 1)]


def test_the_columns_may_be_numbered_below_their_units_and_from_any_number():
    assert balances.read([HEADING, ["", "", "(đồng)"], ["(1)", "(2)", "(3)"], *PLAYERS]) == OPENED
    assert balances.read([HEADING, [], ["A", "B", 1], *PLAYERS]) == OPENED
    assert balances.problems([HEADING, [2, 3, 4], *PLAYERS]) == [("unclear_numbering", 2)]


@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize("label", ["TC", "Nhóm A"])
def test_a_row_unlike_the_players_is_asked_about_wherever_it_stands(label, place):
    rows = [HEADING, *PLAYERS[:place], [label, "", 100], *PLAYERS[place:]]

    assert balances.problems(rows) == [("total_or_player", f"A{place + 2}")]
    assert len(balances.read(rows, total="1400")) == 3


def test_a_player_with_no_id_and_an_amount_in_words_is_a_bad_row():
    rows = [HEADING, PLAYERS[0], ["", "Cường", "hai trăm nghìn"], PLAYERS[1]]

    assert balances.problems(rows) == [("not_an_amount", "C3")]


@pytest.mark.parametrize(
    "footer",
    [
        [[], ["", "", "Jakarta, 31 Desember 2026"]],
        [["Jumlah", "", 1_300], ["Dibuat oleh", "", "NIP. 19850202"]],
    ],
)
def test_a_footer_may_have_digits_where_the_amounts_are(footer):
    assert balances.read([HEADING, *PLAYERS, *footer]) == OPENED
