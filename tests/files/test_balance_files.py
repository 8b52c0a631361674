"""Reading files of opening balances, and the forms that any file may come in."""

import io
import unicodedata
import zipfile

import pytest

from service.finance.balances_job import BALANCES
from service.finance.reading import finding
from service.finance.reading.options import BalanceOptions
from service.finance.reading.player_amounts import PlayerAmounts
from service.finance.remarks import BadFile
from tests.files.samples import as_csv, as_xls, as_xlsx, with_formulas

HEADING = ["Mã người chơi", "Họ tên", "Số dư"]
ROWS = [["007", "Nguyễn Thị Hương", "1.250.000"], ["bình", "", "0"], ["tong", "Tống", "-50.000"]]
READ = [("007", 1_250_000, "Nguyễn Thị Hương"), ("bình", 0, None), ("tong", -50_000, "Tống")]
TOTAL = ["Tổng cộng", "", "1.200.000"]
CLEAN = [HEADING, *ROWS]


def read(data, total=None, allow_lookalikes=False, **options):
    data = data if isinstance(data, bytes) else as_csv(data)
    file = PlayerAmounts(
        data,
        BALANCES,
        "VND",
        0,
        BalanceOptions(**options),
        total,
        allow_lookalikes=allow_lookalikes,
    )
    file.table.check()
    return [(row.player, row.amount, row.name) for row in file.rows]


def problems(*arguments, **options):
    with pytest.raises(BadFile) as caught:
        read(*arguments, **options)
    return [(each.cause, each.cell or each.row) for each in caught.value.problems]


FORMS = {
    "clean": as_csv(CLEAN),
    "xlsx": as_xlsx(CLEAN),
    "xls": as_xls(CLEAN),
    "pipes and old line ends": as_csv(CLEAN, "|", line_end="\r"),
    "a mark and a separator line": "\ufeffsep=;\n".encode() + as_csv(CLEAN, ";"),
    "UTF-16, big-endian": "\ufeff".encode("utf-16-be") + as_csv(CLEAN, "\t", "utf-16-be"),
    "accents apart": unicodedata.normalize("NFD", as_csv(CLEAN).decode()).encode(),
    "titles and a total": as_csv([["Số dư người chơi"], ["Ngày", "1/3/2026"], [], *CLEAN, TOTAL]),
    "a total and a footer": as_csv([*CLEAN, ["TOTAL BALANCE:", *TOTAL[1:]], ["Printed by Mai"]]),
    "a total beside a count": as_csv(
        [["STT", *HEADING], *([n, *row] for n, row in enumerate(ROWS)), ["Tổng", 3, *TOTAL[1:]]]
    ),
    "pages": as_csv([HEADING, ROWS[0], [], ["Trang 1/2"], HEADING, *ROWS[1:], ["", "", ""]]),
    "subtotals": as_csv([*CLEAN[:2], ["Total", "", "1.250.000"], *ROWS[1:], TOTAL]),
    "Malay": as_csv([["ID PEMAIN", "NAMA", "BAKI (VND)"], *ROWS]),
    "English, reversed": as_csv([row[::-1] for row in [["user_id", "Player", "balance"], *ROWS]]),
    "off the corner": as_xlsx([[], *(["", "", *row] for row in CLEAN)]),
    "behind a sheet of notes": as_xlsx([["Read me"]], CLEAN),
    "a joiner in a name": as_csv([*CLEAN[:-1], ["tong", "Tống\u200d ", "-50.000"]]),
    "numbered columns": as_csv([HEADING, ["(1)", "(2)", "(3)"], *ROWS]),
    "lettered columns": as_csv([HEADING, ["A", "B", "1"], *ROWS]),
    "numbers that a spreadsheet negated": as_xlsx([HEADING, [-1, -2, -3], *ROWS]),
    "Indonesian": as_csv([["ID Anggota", "Nama Lengkap", "Saldo"], *ROWS]),
    "a unit that is none": as_csv([["Đơn vị: Công ty"], ["Số dư", "1.000 đ"], *CLEAN]),
    "signatures": as_csv(
        [*CLEAN, TOTAL, ["Bằng chữ: hai triệu đồng"], [], ["Lan", "", "Hà Nội, ngày 2 tháng 1"]]
    ),
    "guarded": as_csv([HEADING, ['="007"', *ROWS[0][1:]], *ROWS[1:]]),
    "zeros by format": as_xlsx([HEADING, [7, *ROWS[0][1:]], *ROWS[1:]], formats={"A2": "000"}),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_same_table_gives_the_same_rows(form):
    assert read(FORMS[form]) == READ


def test_every_bad_row_is_listed():
    rows = [["007", "", 5], ["", "An", 5], ["a/b", "", 5], ["c", "", ""], ["d", "", "x"]]

    assert problems([*CLEAN, *rows]) == [
        *(("player_twice", "A5"), ("player_missing", "A6"), ("bad_player", "A7")),
        *(("amount_missing", "C8"), ("not_an_amount", "C9")),
    ]


def test_the_first_thousand_bad_rows_are_listed_in_order_and_the_rest_are_counted():
    rows = [[f"p{n}" if n % 2 else "a/b", "", "x" if n % 2 else 5] for n in range(2_500)]
    with pytest.raises(BadFile, match="2,500 problems in all") as caught:
        read([HEADING, *rows])

    assert [each.row for each in caught.value.problems] == list(range(2, 1_002))
    assert caught.value.unlisted == 1_500


def test_a_total_that_differs_is_refused_whether_it_is_given_or_in_the_file():
    assert read(CLEAN, "1.200.000") == READ
    assert problems(CLEAN, "1200001") == [("total_differs", None)]
    assert problems([*CLEAN[:-1], TOTAL]) == [("sum_differs", "C4")]
    assert read([*CLEAN, ["total", "", 5]], "1,200,005")[-1] == ("total", 5, None)


@pytest.mark.parametrize(
    ("row", "found"),
    [
        (["", "Cong Vinh", 300], ("player_missing", "A4")),
        (["", "Cường", 300], ("player_missing", "A4")),
        (["Tổng số dư", "", 301], ("sum_differs", "C4")),
        (["TOTAL", "", 301], ("totals_row_differs", "C4")),
        (["Tong", "2 người", 301], ("totals_row_differs", "C4")),
        ([2, "Tổng cộng", 301], ("sum_differs", "C4")),
        (["Keseluruhan", "", 301], ("total_or_player", "A4")),
        (["kh01", "", 5], ("lookalike", "A4")),
        (["#REF!", "", 5], ("damaged_id", "A4")),
        (["KH03", "Cường", ""], ("amount_missing", "C4")),
    ],
)
def test_a_row_in_doubt_opens_no_account(row, found):
    assert problems([HEADING, ["KH01", "An", 100], ["KH02", "Bình", 200], row]) == [found]


@pytest.mark.parametrize("name", ["Cong Thanh", "Tong", "Tống Công", "Hoàng Văn Tổng"])
def test_a_name_like_a_total_is_a_players(name):
    assert len(read([HEADING, ["k1", "An", 100], ["k2", "Ly", 200], ["k3", name, 300]])) == 3


def test_the_option_that_a_message_names_opens_the_row():
    rows = [["Player", "Balance", "Bonus"], ["KH01", 0, 500], ["kh01", 200], ["house", 900]]
    advice = {"ignore_columns": "C", "allow_lookalikes": True, "total": "1100"}

    for name in advice:
        with pytest.raises(BadFile, match=f"--{name.replace('_', '-')}"):
            read(rows, **{other: value for other, value in advice.items() if other != name})
    assert [amount for _, amount, _ in read(rows, **advice)] == [0, 200, 900]


@pytest.mark.parametrize(
    ("rows", "amount"),
    [
        ([["Mã KH", "Số dư (triệu đồng)"], ["k1", "1,25"]], 1_250_000),
        ([["ĐVT:", "1.000 đồng"], ["Mã KH", "Số dư"], ["k1", 50]], 50_000),
        ([["Saldo (dalam ribuan)"], ["ID", "Saldo"], ["k1", 50]], 50_000),
        ([["ID", "Balance (VND '000)"], ["k1", 50]], 50_000),
        ([["ID", "Số dư"], ["", "nghìn đồng"], ["k1", 50]], 50_000),
        ([["ID", "Số dư", "Đơn vị"], ["k1", 50, "nghìn đồng"]], 50_000),
        ([["ID", "Số dư"], ["k1", 50], ["Ghi chú: số dư tính bằng triệu"]], 50_000_000),
    ],
)
def test_the_unit_that_a_file_names_is_used(rows, amount):
    assert read(rows) == [("k1", amount, None)]


def test_a_mark_is_in_doubt_where_the_amounts_count_thousands():
    rows = [["Đơn vị tính: nghìn đồng"], ["ID", "Số dư"], ["k1", "1.250"]]

    with pytest.raises(BadFile, match="nghìn đồng"):
        read(rows)
    assert read(rows, decimal_mark="comma") == [("k1", 1_250_000, None)]


@pytest.mark.parametrize(
    ("number_format", "player"),
    [('"KH"0000', "KH0007"), (r"\K\H\-00", "KH-07"), ("00000;@", "00007"), ("#,##0.00", "7")],
)
def test_an_id_is_what_its_format_shows(number_format, player):
    rows = [HEADING, [7.0, "", 5]]

    assert read(as_xlsx(rows, formats={"A2": number_format})) == [(player, 5, None)]
    if player == "7":
        assert read(as_xls(rows, number_format)) == [(player, 5, None)]
    else:
        assert problems(as_xls(rows, number_format)) == [("xls_id_format", "A2")]


def test_a_close_call_between_columns_is_left_to_the_caller():
    rows = [["Player", "Opening balance", "Closing balance"], ["an", 5, 7]]

    assert problems(rows) == [("twin_columns", 1)]
    assert read(rows, balance_column="closing balance") == [("an", 7, None)]


def test_sheets_and_encodings_are_chosen_by_option():
    two = as_xlsx(CLEAN, [HEADING, ["an", "", 5]])
    old = as_csv([["player", "balance"], ["hân", 5]], encoding="cp1258")

    assert problems(two) == [("several_sheets", None)]
    assert problems(two, sheet="x") == [("no_sheet", None)]
    assert read(two, sheet="sheet1") == [("an", 5, None)]
    assert problems(old) == [("wrong_encoding", None)]
    assert read(old, encoding="cp1258") == [("hân", 5, None)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty_file"),
        (as_csv([HEADING]), "empty_file"),
        (as_csv(ROWS), "no_heading"),
        (b"<html><table>", "web_page"),
        (as_xlsx(CLEAN)[:-300], "not_a_table"),
        (as_xlsx(CLEAN)[:200] + as_xlsx(CLEAN)[212:], "not_a_table"),
        (as_xls(CLEAN)[:600], "not_a_table"),
        (with_formulas([HEADING, ["an", "", "=1+1"]], "0"), "uncalculated"),
        (as_csv([["ID", "Balance (USD)"], ["an", 5]]), "file_currency"),
        (as_csv([["ID", "Balance"], [1, 2], [2, 5]]), "unclear_numbering"),
        (as_csv([["ID", "Balance", "Nợ/Có"], ["an", 5, "Nợ"], ["ly", 5, "Có"]]), "second_amount"),
        (b"ID,Balance,Name\nan,1,250", "split_amount"),
        (as_xlsx([HEADING, [12345678901234567, "", 5]]), "damaged_id"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table_of_balances_is_refused(data, cause):
    assert [found for found, _ in problems(data)] == [cause]


def test_a_zip_that_swells_is_refused_before_it_is_unpacked():
    file = io.BytesIO(as_xlsx(CLEAN))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(21_000_000))

    assert problems(file.getvalue()) == [("too_large", None)]


def test_only_filled_rows_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(finding, "MAX_ROWS", 3)

    assert read([*CLEAN, [], []]) == READ
    assert problems([*CLEAN, ["an", "", 5]]) == [("too_many_rows", None)]
