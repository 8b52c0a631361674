"""Tables as files, and statements laid out as each kind of provider lays them out."""

import csv
import io
import re
import zipfile
from datetime import UTC, datetime, timedelta
from itertools import accumulate, islice
from typing import NamedTuple
from zoneinfo import ZoneInfo

import openpyxl
import xlwt

ZONE = ZoneInfo("Asia/Ho_Chi_Minh")
FIRST = datetime(2026, 3, 2, 0, 20, tzinfo=ZONE)


def as_csv(rows, separator=",", encoding="utf-8", line_end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(*sheets, formats=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
        for cell, number_format in (formats or {}).items():
            sheet[cell].number_format = number_format
    book.save(file := io.BytesIO())
    return file.getvalue()


def with_formulas(rows, value):
    """As a program that does not calculate saves them, with this value for each."""
    source, file = zipfile.ZipFile(io.BytesIO(as_xlsx(rows))), io.BytesIO()
    with zipfile.ZipFile(file, "w") as target:
        for name in source.namelist():
            xml = source.read(name).decode()
            target.writestr(name, re.sub(r"</f><v( ?/|></v)>", f"</f><v>{value}</v>", xml))
    return file.getvalue()


def as_xls(rows, number_format="General"):
    book = xlwt.Workbook()
    sheet, style = book.add_sheet("Sheet"), xlwt.easyxf(num_format_str=number_format)
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell, style)
    book.save(file := io.BytesIO())
    return file.getvalue()


class Paid(NamedTuple):
    reference: str
    amount: int
    at: datetime


def plain(*paid):
    rows = ([f"{p.at:%d/%m/%Y}", p.reference, p.amount] for p in paid)
    return as_csv([["Date", "Reference", "Amount"], *rows])


def payments(count, prefix="FT", every=timedelta(minutes=95)):
    """Every fourth is a withdrawal."""
    return [
        Paid(f"{prefix}{n + 1:05}", (n + 1) * (-7_000 if n % 4 == 3 else 25_000), FIRST + n * every)
        for n in range(count)
    ]


def with_breaks(paid):
    """The statement's side of five or more payments, and the break that each change makes."""
    differs, missing, twice = paid[1], paid[2], paid[4]
    stray = Paid("STRAY77", 333_000, paid[3].at)
    shown = [p._replace(amount=p.amount + 1_000) if p is differs else p for p in paid]
    shown = sorted([p for p in shown if p is not missing] + [stray, twice], key=lambda p: p.at)
    planted = {
        "amount_differs": [differs.reference],
        "only_in_file": [stray.reference],
        "only_in_ledger": [missing.reference],
        "duplicates": [twice.reference],
    }
    return shown, planted


def _sides(paid, write="{:,}".format):
    return [write(-paid.amount), ""] if paid.amount < 0 else ["", write(paid.amount)]


def _sums(paid, write="{:,}".format):
    return [write(sum(abs(p.amount) for p in paid if (p.amount > 0) == up)) for up in (False, True)]


def _balances(paid, opening=9_000_000):
    return accumulate((p.amount for p in paid), initial=opening)


def _with_balances(paid, write="{:,}".format):
    return zip(paid, map(write, islice(_balances(paid), 1, None)), strict=True)


def vietcombank(paid):
    yield from (["SAO KÊ TÀI KHOẢN"], ["Số tài khoản:", "0071000123456"], [])
    yield ["Số dư đầu kỳ/ Opening balance:", "", "", "9,000,000"]
    yield [
        *("STT\nNo.", "Ngày1/\nTNX Date/ Số CT/ Doc No", "Số tiền ghi nợ/\nDebit"),
        *(
            "Số tiền ghi có/\nCredit",
            "Số dư/\nBalance",
            "Nội dung chi tiết/\nTransactions in detail",
        ),
    ]
    for n, (p, balance) in enumerate(_with_balances(paid), 1):
        yield [n, f"{p.at:%d/%m/%Y}\n{p.reference}", *_sides(p), balance, "MBVCB.Chuyen tien"]
    yield ["Tổng số", "", *_sums(paid), "", ""]


def techcombank(paid):
    """Each heading is spread over two cells, and an amount is in the second of its two."""
    headings = [
        *("Ngày giao dịch\nTransaction Date", "Diễn giải\nDetails", "Số bút toán\nTransaction No"),
        *("Nợ TKTT\nDebit", "Có TKTT\nCredit", "Số dư (2)\nBalance"),
    ]
    heading = [cell for each in headings for cell in (each, "")]
    yield from [["SỔ PHỤ KIÊM PHIẾU BÁO NỢ/CÓ"], *([[]] * 32), heading]
    yield ["Số dư đầu kỳ/ Opening balance", *[""] * 9, "9,000,000"]
    for n, (p, balance) in enumerate(_with_balances(paid), 1):
        debit, credit = _sides(p)
        when = f"{p.at:%d/%m/%Y}"
        yield [when, "", "Chuyển tiền", "", p.reference, "", "", debit, "", credit, balance]
        if n % 5 == 0:
            yield from (["Phiếu này được in từ hệ thống", *[""] * 7, f"Trang {n // 5}/9"], heading)
    yield ["Số dư cuối kỳ/ Ending balance", *[""] * 9, balance]


def mb(paid):
    yield ["Ngày giao dịch", "Ngày hạch toán", "Phát sinh nợ", "Phát sinh có", "Số dư", "Nội dung"]
    for n, (p, balance) in enumerate(_with_balances(paid, "{:,}.00".format)):
        sides = [side or "0.00" for side in _sides(p, ("{:,}.00", "{:,} VND")[n % 2].format)]
        memo = f"CUSTOMER NGUYEN VAN A nap tien {p.reference.lower()}. TU: MB"
        yield [f"{p.at:%d/%m/%Y %H:%M:%S}", f"{p.at:%d/%m/%Y}", *sides, balance, memo]
    yield ["Tổng", "", *_sums(paid), "", ""]


def momo(paid):
    yield ["Thời gian", "Mã giao dịch", "Số Tiền", "Trạng Thái GD"]
    for p in reversed(paid):
        amount = f"{p.amount:+,}".replace(",", ".")
        yield [f"{p.at:%d/%m/%Y %H:%M:%S}", p.reference, amount, "Thành công"]
    yield [f"{paid[0].at:%d/%m/%Y %H:%M:%S}", "FAILED1", "-50.000", "Không thành công"]


def zalopay(paid):
    yield [
        *("Thời gian", "Mã GD ZaloPay", "Mã GD Merchant", "Trạng thái GD"),
        *("Số tiền giao dịch (VNĐ)", "Số tiền hoàn trả"),
    ]
    for n, p in enumerate(paid):
        yield [f"{p.at:%d-%m-%Y %H:%M:%S}", f"26030{n:07}", p.reference, "Thành công", p.amount, 0]
    yield [f"{paid[0].at:%d-%m-%Y %H:%M:%S}", "26031", "BACK1", "Đã hoàn tiền", 80_000, 80_000]


def maybank(paid):
    yield ["Tarikh / Date", "Description", "Amount", "Balance"]
    yield [f"{paid[0].at:%d/%m/%y}", "BEGINNING BALANCE", "", "90,000.00"]
    for p, balance in _with_balances(paid, lambda sen: f"{sen / 100:,.2f}"):
        amount = f"{abs(p.amount) / 100:,.2f}".lstrip("0") + "+-"[p.amount < 0]
        yield [f"{p.at:%d/%m/%y}", f"TRANSFER FR A/C {p.reference} *", amount, balance]
    yield ["", "TOTAL CREDIT :", _sums(paid, lambda total: f"{total / 100:,.2f}")[1], ""]


def stripe(paid):
    yield ["source_id", "created", "gross", "fee", "net"]
    for p in paid:
        amounts = (f"{amount / 100:.2f}" for amount in (p.amount, 130, p.amount - 130))
        yield [p.reference, f"{p.at.astimezone(UTC):%Y-%m-%d %H:%M:%S}", *amounts]


def xendit(paid):
    yield ["Created Date", "Reference", "Line Type", "Amount", "Debit or Credit"]
    for p in paid:
        start, side = [f"{p.at:%d %b %Y %H:%M:%S}", p.reference], ("CREDIT", "DEBIT")[p.amount < 0]
        yield [*start, "TRANSACTION", f"{abs(p.amount) / 100:.2f}", side]
        yield from ([*start, "FEE", "1.20", "DEBIT"], [*start, "VAT", "0.10", "DEBIT"])


def _rupiah(sen):
    return f"{sen / 100:,.2f}".translate(str.maketrans(",.", ".,"))


def bca(paid):
    """The direction has a column with no heading, and the file's figures are under its rows."""
    yield ["Tanggal", "Keterangan", "Cabang", "Jumlah", "", "Saldo"]
    for p, balance in _with_balances(paid, lambda sen: f"{sen / 100:.2f}"):
        memo, side = (
            f"TRSF E-BANKING {p.reference[:4]} {p.reference[4:]}",
            "DB" if p.amount < 0 else "CR",
        )
        yield [f"'{p.at:%d/%m/%Y}", memo, "'0000", f"{abs(p.amount) / 100:.2f}", side, balance]
    debits, credits_ = _sums(paid, lambda sen: f"{sen / 100:,.2f}")
    yield from (
        ["Saldo Awal : 90,000.00"],
        ["Mutasi Debet", ":", debits, 2],
        [f"Mutasi Kredit : {credits_}"],
    )
    yield ["Saldo Akhir", "=", balance]


def mandiri(paid):
    """Newest first, with no signs. Only the balances show which way the money went."""
    yield from (["Saldo Awal", "Rp 90.000,00"], ["Tanggal", "Jam", "Uraian", "Nominal", "Saldo"])
    for p, balance in reversed(list(_with_balances(paid, _rupiah))):
        when = [f"{p.at.day} Maret 2026", f"{p.at:%H.%M} WIB"]
        yield [*when, "Transfer BI Fast", _rupiah(abs(p.amount)), balance]
        yield ["", "", p.reference, "", ""]


# With the currency of each.
LAYOUTS = {
    **dict.fromkeys((vietcombank, techcombank, mb, momo, zalopay), "VND"),
    **dict.fromkeys((maybank, stripe, xendit), "MYR"),
    **dict.fromkeys((bca, mandiri), "IDR"),
}
