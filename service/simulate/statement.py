"""A bank's statement of the demo's payments, with a break of each kind to find."""

import csv
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from zoneinfo import ZoneInfo

from chan_ledger_client import BlockingLedger

PROVIDER = "vietcombank"
ZONE = "Asia/Ho_Chi_Minh"
PAYMENTS = 24
PLAYERS = ("Khoa", "Ly", "Trí", "Uyên")

_HEADING = (
    "Ngày giao dịch (GMT+7)",
    "Số tham chiếu",
    "Số tiền ghi nợ",
    "Số tiền ghi có",
    "Nội dung",
)


def bank_payments(cashier: BlockingLedger, file: Path, rng: Random) -> None:
    """Posts yesterday's payments, and writes the statement that the bank would send for them."""
    yesterday = datetime.now(ZoneInfo(ZONE)) - timedelta(days=1)
    morning = yesterday.replace(hour=8, minute=0, second=0, microsecond=0)
    rows: list[tuple[datetime, str, int, str]] = []
    for number in range(PAYMENTS):
        player, at = PLAYERS[number % len(PLAYERS)], morning + timedelta(minutes=35 * number)
        reference, pays_out = f"FT{at:%y%j}{rng.randrange(10**6):06}", number % 7 == 6
        amount = rng.randint(1, 4) * 50_000 if pays_out else rng.randint(4, 40) * 50_000
        cashier.transfer(
            {"id": f"bank-{number}", "type": "withdrawal" if pays_out else "deposit"}
            | {"player": player, "amount": amount, "provider": PROVIDER}
            | {"reference": reference, "at": at.isoformat()}
        )
        memo = f"{player} {'rút' if pays_out else 'nạp'} tiền"
        rows.append((at, reference, -amount if pays_out else amount, memo))
    # The cashier mistyped an amount and a reference, and the bank paid one withdrawal twice.
    at, reference, amount, memo = rows[2]
    rows[2] = (at, reference, amount + 90_000, memo)
    at, reference, amount, memo = rows[9]
    rows[9] = (at, f"{reference}7", amount, memo)
    rows.insert(14, rows[13])
    rows.append((rows[-1][0], "", -11_000, "Phí SMS Banking"))
    with file.open("w", encoding="utf-8-sig", newline="") as text:
        writer = csv.writer(text)
        writer.writerows([("SAO KÊ TÀI KHOẢN",), (), _HEADING])
        for at, reference, amount, memo in rows:
            sides = (f"{-amount:,}", "") if amount < 0 else ("", f"{amount:,}")
            writer.writerow((f"{at:%d/%m/%Y %H:%M}", reference, *sides, memo))
