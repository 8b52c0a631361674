"""The words that statements use, in Vietnamese, Malay, Indonesian and English."""

import re

from service.finance.reading.cells import Cell, phrase_of
from service.finance.reading.headings import Vocabulary

VOCABULARY = Vocabulary(
    {
        "date": "ngày giao dịch, ngày gd, thời gian giao dịch, thời gian gd, ngày giờ giao dịch, "
        "transaction date, trans date, txn date, tnx date, tarikh transaksi, tarikh urus niaga, "
        "thời gian thanh toán, ngày thanh toán, payment date, paid at, completed date, ngày, "
        "date, tarikh, thời gian, ngày giờ, date time, datetime, transaction time, timestamp, "
        "created, created at, created date, created date iso, thời gian tạo, ngày tạo, "
        "entry date, tanggal transaksi, tgl transaksi, waktu transaksi, tanggal, tgl, "
        "tanggal dan waktu, tanggal waktu, tanggal jam, tarikh masa, date and time, post date, "
        "tanggal posting, tarikh masuk, ngày hạch toán, posting date, booking date, "
        "accounting date, ngày hiệu lực, value date, effective date, tarikh nilai, "
        "tanggal efektif, tanggal valuta, time, at, day, masa, waktu, jam, giờ, giờ giao dịch, "
        "giờ gd, masa transaksi",
        "zone": "time zone, timezone, múi giờ, zon masa, zon waktu, zona waktu",
        "reference": "mã gd merchant, merchant reference, reference, reference no, "
        "reference number, reference id, ref, ref no, số tham chiếu, mã tham chiếu, tham chiếu, "
        "rujukan, no rujukan, nombor rujukan, referensi, no referensi, nomor referensi, no ref, "
        "kode referensi, payment reference, recipient reference, rujukan penerima, "
        "nomor transaksi, kode transaksi, id pesanan, no pesanan, nomor pesanan, source id, "
        "external id, mã giao dịch, mã gd, số giao dịch, số gd, số bút toán, bút toán, "
        "transaction id, transaction no, transaction reference, trans id, txn id, id transaksi, "
        "no transaksi, số ct, số chứng từ, doc no, mã gd zalopay, mã đơn hàng, order id, "
        "payment id, balance transaction id, id",
        "memo": "nội dung, nội dung giao dịch, nội dung chi tiết, nội dung chuyển khoản, "
        "nội dung thanh toán, diễn giải, mô tả, chi tiết giao dịch, chi tiết, description, "
        "transaction description, transactions in detail, transaction details, details, memo, "
        "narrative, narration, particulars, keterangan, butiran, butiran transaksi, "
        "butir urusniaga, perihal, huraian, lời nhắn, ghi chú, content, message, note, notes, "
        "remarks, remark, catatan, uraian, uraian transaksi, keterangan transaksi, deskripsi, "
        "rincian transaksi, berita, mô tả giao dịch, nội dung gd, label, transaction",
        "amount": "gross, gross amount, số tiền giao dịch, số tiền gd, transaction amount, "
        "jumlah transaksi, jumlah urusniaga, amaun transaksi, amount, số tiền, amaun, jumlah, "
        "số tiền thanh toán, giá trị giao dịch, số tiền phát sinh, nominal, nominal transaksi, "
        "mutasi, nilai transaksi, jumlah kotor, amaun kasar, payment received, amount paid",
        "debit": "số tiền ghi nợ, ghi nợ, phát sinh nợ, ps nợ, nợ tktt, debit, debit amount, "
        "debits, tiền ra, số tiền rút, số tiền chi, money out, paid out, withdrawal, withdrawals, "
        "withdrawal amount, wang keluar, pengeluaran, amaun debit, nợ, chi, dr, keluar, "
        "số tiền rút ra, rút ra, rút, số tiền ra, số tiền nợ, phát sinh giảm, debet, "
        "mutasi debet, mutasi debit, jumlah debit, jumlah debet, uang keluar, dana keluar, "
        "penarikan, db",
        "credit": "số tiền ghi có, ghi có, phát sinh có, ps có, có tktt, credit, credit amount, "
        "credits, kredit, tiền vào, số tiền gửi, số tiền thu, money in, paid in, deposit, "
        "deposits, deposit amount, wang masuk, amaun kredit, có, thu, cr, masuk, số tiền gửi vào, "
        "gửi vào, số tiền vào, số tiền có, phát sinh tăng, mutasi kredit, jumlah kredit, "
        "uang masuk, dana masuk, pemasukan, setoran",
        "direction": "debit or credit, credit or debit, debit credit, credit debit, debit kredit, "
        "dr cr, cr dr, d c, nợ có, ghi nợ ghi có, thu chi, direction, in out, thay đổi, db cr, "
        "cr db, d k, debet kredit, masuk keluar",
        "balance": "số dư, running balance, balance, baki, saldo, số dư tk, số dư tài khoản, "
        "số dư sau giao dịch, số dư sau gd, số dư sau, số dư cuối, số dư lũy kế, balance after, "
        "closing balance, ending balance, statement balance, account balance, ledger balance, "
        "baki penyata, baki akhir, saldo akhir, wallet balance, số dư ví, lũy kế, new balance, "
        "baki dompet",
        "fee": "fee, fees, total fees, fee amount, transaction fee, phí, phí giao dịch, phí gd, "
        "phí dịch vụ, số tiền phí, caj, yuran, fi, biaya, biaya admin, biaya transaksi, mdr",
        "net": "net, net amount, nett, nett amount, thực nhận, số tiền thực nhận, amaun bersih, "
        "jumlah bersih, neto",
        "refund": "số tiền hoàn trả, số tiền hoàn, số tiền đã hoàn, hoàn tiền, amount refunded, "
        "refunded amount, refund amount, refund, refunded, bayaran balik, pengembalian dana",
        "status": "trạng thái gd, trạng thái giao dịch, trạng thái, tình trạng, "
        "transaction status, payment status, status transaksi, status pembayaran, status, state, "
        "kết quả",
        "kind": "line type, reporting category, type, transaction type, loại giao dịch, loại gd, "
        "loại, jenis, jenis transaksi, tipe, tipe transaksi",
        "currency": "currency, loại tiền, tiền tệ, đơn vị tiền tệ, mata wang, mata uang, valuta, "
        "ccy",
    },
    money=("amount", "debit", "credit"),
    keys=("date", "reference", "memo"),
    id="reference",
    options="--date-column, --reference-column, --amount-column",
)

# These are matched against `phrase_of` a cell, which has no accents or capitals.
_OF_A_PAYMENT = r"((gd|giao dich|thanh toan|transaction|payment|transaksi|pembayaran) )?"
PAID = re.compile(
    rf"{_OF_A_PAYMENT}((da )?(thanh cong|hoan thanh|hoan tat)|da thanh toan|da doi soat"
    r"|success|successful|succeeded|completed?|paid|settled|settlement|posted|captured?|available"
    r"|cleared|ok|berjaya|selesai|(sudah |telah )?dibayar|berhasil|sukses|lunas)"
)
UNPAID = re.compile(
    rf"{_OF_A_PAYMENT}(that bai|khong thanh cong|(da |bi )?(huy|tu choi)|het han|loi"
    r"|(cho|chua) thanh toan|(cho|dang) xu ly|dang cho|fail|failed|failure|unsuccessful|unpaid"
    r"|pending|expired?|cancel|cancell?ed|declined|deny|denied|rejected|void|voided|gagal"
    r"|tidak (berjaya|berhasil)|batal|dibatalkan|ditolak|tamat tempoh|belum (dibayar|selesai)"
    r"|ke?a?daluw?arsa|tertunda|menunggu( pembayaran)?)"
)
REFUNDED = re.compile(r".*\b(hoan tien|hoan tra|da hoan|refund|dikembalikan).*")
FEE = re.compile(r"\b(phi|thue|fees?|charges?|vat|tax|sst|caj|cukai|yuran|biaya|pajak|ppn)\b")
# These prove nothing. They are only a reason to ask, where nothing shows a row's direction.
MAY_GO_OUT = re.compile(
    r"\b(rut|hoan tien|withdraw[a-z]*|payouts?|disburse[a-z]*|refund[a-z]*|chargeback|debit|debet"
    r"|db|tarik|penarikan|pengeluaran|keluar)(?![a-z])"
)
STATUS = re.compile(r"\b(status|trang thai|tinh trang)\b")
BALANCE = re.compile(r"\b(so du|balance|bal|baki|saldo)\b")
# Figures in a statement's titles that its rows do not lead to.
NO_BALANCE = re.compile(
    rf"{FEE.pattern}|\b(limit|rate|interest|min(imum)?|hold|held|blocked|pending|overdraft|average"
    r"|available|han muc|t[iy] gia|lai|toi thieu|phong toa|kha dung|kurs|bunga|plafon|blokir|had)\b"
)
BALANCE_AFTER = re.compile(
    r"^(?!.*\b(truoc|dau|before|open|begin|start|prev|old|awal|sebelum|mula|id\b|impact|change"
    rf"|bien dong|thay doi|mutasi saldo)).*{BALANCE.pattern}"
)
NAMES_ID = re.compile(r"\b(id|no|number|code|account|acct|ma|so (tk|tai khoan)|stk|nomor|kode)\b")
ROW_NUMBER = re.compile(r"(stt|tt|so tt|so thu tu|no|no urut|nomor|bil|row|line|seq)( no)?")
_IN = (
    "credit, cr, c, k, kredit, có, ghi có, thu, in, masuk, deposit, nạp, nạp tiền, tiền vào, "
    "nhận tiền, money in, incoming, top up, topup, setoran, uang masuk, dana masuk, wang masuk"
)
_OUT = (
    "debit, debet, dr, db, d, nợ, ghi nợ, chi, out, keluar, withdrawal, withdraw, rút, rút tiền, "
    "tiền ra, money out, outgoing, payout, disbursement, pengeluaran, penarikan, tarik tunai, "
    "uang keluar, dana keluar, wang keluar, fee, vat, tax"
)
SIGN_OF = {
    phrase_of(word): sign for sign, all_ in ((1, _IN), (-1, _OUT)) for word in all_.split(",")
}


def sign_of(cell: Cell) -> int | None:
    return SIGN_OF.get(phrase_of(cell)) or {"+": 1, "-": -1}.get(str(cell))
