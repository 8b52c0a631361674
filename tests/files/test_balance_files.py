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
from tests.files.samples import as_csv, as_xls, as_xlsx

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
    assert problems([*CLEAN[:-1], TOTAL]) == [("totals_row_differs", "C4")]
    assert read([*CLEAN, ["total", "", 5]], "1,200,005")[-1] == ("total", 5, None)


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
