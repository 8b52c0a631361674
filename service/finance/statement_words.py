"""The words that statements use, in Vietnamese, Malay and English."""

import re
from collections.abc import Collection

from service.finance.reading.cells import phrase_of
from service.finance.reading.headings import Vocabulary

MONEY = ("amount", "debit", "credit")


def _suffices(roles: Collection[str]) -> bool:
    return any(r in roles for r in MONEY) and any(r in roles for r in ("reference", "memo", "date"))


VOCABULARY = Vocabulary(
    {
        "date": "ngày giao dịch, ngày gd, thời gian giao dịch, thời gian gd, ngày giờ giao dịch, "
        "transaction date, trans date, txn date, tnx date, tarikh transaksi, tarikh urus niaga, "
        "thời gian thanh toán, ngày thanh toán, payment date, paid at, ngày, date, tarikh, "
        "thời gian, ngày giờ, date time, datetime, transaction time, timestamp, created, "
        "created at, created date, created date iso, thời gian tạo, ngày tạo, entry date, "
        "tarikh masuk, ngày hạch toán, posting date, booking date, accounting date, "
        "ngày hiệu lực, value date, effective date, tarikh nilai, time, at, day, masa",
        "reference": "mã gd merchant, merchant reference, reference, reference no, "
        "reference number, reference id, ref, ref no, số tham chiếu, mã tham chiếu, tham chiếu, "
        "rujukan, no rujukan, nombor rujukan, source id, external id, mã giao dịch, mã gd, "
        "số giao dịch, số gd, số bút toán, bút toán, transaction id, transaction no, "
        "transaction reference, trans id, txn id, id transaksi, no transaksi, số ct, số chứng từ, "
        "doc no, mã gd zalopay, mã đơn hàng, order id, payment id, balance transaction id, id",
        "memo": "nội dung, nội dung giao dịch, nội dung chi tiết, nội dung chuyển khoản, "
        "nội dung thanh toán, diễn giải, mô tả, chi tiết giao dịch, chi tiết, description, "
        "transaction description, transactions in detail, transaction details, details, memo, "
        "narrative, narration, particulars, keterangan, butiran, butiran transaksi, "
        "butir urusniaga, perihal, huraian, lời nhắn, ghi chú, content, message, note, notes, "
        "remarks, remark, catatan",
        "amount": "gross, gross amount, số tiền giao dịch, số tiền gd, transaction amount, "
        "jumlah transaksi, jumlah urusniaga, amaun transaksi, amount, số tiền, amaun, jumlah, "
        "số tiền thanh toán, giá trị giao dịch",
        "debit": "số tiền ghi nợ, ghi nợ, phát sinh nợ, ps nợ, nợ tktt, debit, debit amount, "
        "debits, tiền ra, số tiền rút, số tiền chi, money out, paid out, withdrawal, withdrawals, "
        "withdrawal amount, wang keluar, pengeluaran, amaun debit, nợ, chi, dr, keluar",
        "credit": "số tiền ghi có, ghi có, phát sinh có, ps có, có tktt, credit, credit amount, "
        "credits, kredit, tiền vào, số tiền gửi, số tiền thu, money in, paid in, deposit, "
        "deposits, deposit amount, wang masuk, amaun kredit, có, thu, cr, masuk",
        "direction": "debit or credit, credit or debit, debit credit, credit debit, debit kredit, "
        "dr cr, cr dr, d c, nợ có, ghi nợ ghi có, thu chi, direction, in out, thay đổi",
        "refund": "số tiền hoàn trả, số tiền hoàn, số tiền đã hoàn, hoàn tiền, amount refunded, "
        "refunded amount, refund amount, refund, refunded, bayaran balik",
        "status": "trạng thái gd, trạng thái giao dịch, trạng thái, tình trạng, "
        "transaction status, payment status, status transaksi, status",
        "kind": "line type, reporting category, type, transaction type, loại giao dịch, loại gd, "
        "loại, jenis, jenis transaksi",
        "currency": "currency, loại tiền, tiền tệ, đơn vị tiền tệ, mata wang, ccy",
    },
    suffices=_suffices,
    options="--date-column, --reference-column, --amount-column",
    ids=("reference",),
)

# These are matched against `phrase_of` a cell, which has no accents or capitals.
PAID = re.compile(
    r"((gd|giao dich|thanh toan) )?(thanh cong|hoan thanh|hoan tat)|da thanh toan|da doi soat"
    r"|success|successful|succeeded|completed?|paid|settled|posted|captured|available|ok"
    r"|berjaya|selesai|dibayar"
)
# Quick to rule out, where nearly every row is a payment.
SUMMARY_WORD = re.compile(r"(?i)balance|baki|s\S+ d|t\Sng|total|jumlah")
TOTALS = ("total", "grand total", "tong", "tong cong", "tong so", "jumlah")
REFUNDED = re.compile(r".*\b(hoan tien|hoan tra|da hoan|refund).*")
FEE = re.compile(
    r"(\w+ ){0,2}(fees?|vat|tax|sst)( reversal)?|((thu )?phi|thue|caj|cukai|yuran)( \w+){0,2}"
)
_IN = "credit, cr, c, kredit, có, ghi có, thu, in, masuk, deposit, nạp, nạp tiền, tiền vào"
_OUT = "debit, dr, d, nợ, ghi nợ, chi, out, keluar, withdrawal, rút, rút tiền, tiền ra, pengeluaran"
SIGN_OF = {
    phrase_of(word): sign for sign, all_ in ((1, _IN), (-1, _OUT)) for word in all_.split(",")
}
