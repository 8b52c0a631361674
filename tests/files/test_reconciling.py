"""Reconciling against a real ledger, by command and by API."""

import csv
import io
import json
import zipfile
from datetime import timedelta
from functools import partial
from hashlib import sha256

import pytest

from tests.client import ok, refused, unique
from tests.files.given import Bank
from tests.files.samples import FIRST, Paid, as_csv, as_xlsx, momo, payments, plain, with_breaks
from tests.rig import run_command

HEADING = ["Date", "Reference", "Amount"]


@pytest.fixture
def bank(shared):
    return Bank(shared)


def test_the_command_prints_the_breaks_and_its_status_says_what_it_found(shared, bank, tmp_path):
    real, file = payments(8), tmp_path / "sao kê.xlsx"
    shown, planted = with_breaks(real)
    entries = bank.post(real)

    def reconcile(data, *more):
        file.write_bytes(data)
        arguments = ("--provider", bank.provider.upper(), "--url", shared.url, *more)
        return run_command("reconcile", file, *arguments, key=bank.finance.key)

    broken = reconcile(as_xlsx(momo(shown)), "--json")
    result = json.loads(broken.stdout)
    assert (broken.returncode, result["matched"], result["name"]) == (1, 6, file.name)
    assert {kind: [item["reference"] for item in result[kind]] for kind in planted} == planted
    [differs] = result["amount_differs"]
    assert (differs["row"], differs["entry"]) == (9, entries[1])
    assert (differs["file_amount"], differs["ledger_amount"]) == (51_000, 50_000)
    assert result["ledger_total"] == sum(p.amount for p in real)
    assert result["sha256"] == sha256(file.read_bytes()).hexdigest()
    assert [item["cause"] for item in result["passed_over"]] == ["not_paid"]
    assert [(each["cause"], each["amount"]) for each in result["set_aside"]] == [
        ("not_paid", -50_000)
    ]

    clean = reconcile(plain(*real))
    assert (clean.returncode, "8 matched, and 0 to look into" in clean.stdout) == (0, True)
    assert clean.stdout.splitlines()[1:4] == [
        "Columns: date A “Date”, reference B “Reference”, amount C “Amount”.",
        "Unit: VND.",
        "Date order: day-first. Time zone: Asia/Ho_Chi_Minh.",
    ]

    unread = reconcile(as_csv([HEADING, ["02/03/2026", "A", "x"], ["?", "B", 5]]))
    assert (unread.returncode, unread.stdout) == (2, "")
    assert "cell C2" in unread.stderr and "cell A3" in unread.stderr


def test_only_standing_payments_of_the_provider_currency_and_days_are_expected(shared, bank):
    def post(kind, reference, **more):
        fields = {"player": bank.player, "amount": 5, "provider": bank.provider}
        fields |= {"reference": reference, "at": FIRST.isoformat(), **more}
        return ok(shared.api.transfer(kind, **fields))

    post("deposit", "KEPT", amount=50)
    post("deposit", "ELSEWHERE", provider=unique("other"))
    post("deposit", "RINGGIT", currency="MYR")
    post("deposit", "NEXT-DAY", at=(FIRST + timedelta(1)).isoformat())
    post("withdrawal", "WAITING", pending=True)
    ok(shared.api.transfer("confirm", transfer=post("withdrawal", "PAID", pending=True)["id"]))
    ok(shared.api.transfer("reversal", entry=post("deposit", "UNDONE")["entry"], reason="typo"))

    run = bank.reconcile(as_csv([HEADING]), **{"from": "2026-03-02", "to": "2026-03-03"})

    assert [(i["reference"], i["ledger_amount"]) for i in bank.items(run)] == [
        *(("KEPT", 50), ("PAID", -5))
    ]


def test_letter_case_means_nothing_beyond_ascii_too(bank):
    bank.provider = unique("Đông Á")
    bank.post([Paid("NẠP-0012", 5, FIRST - timedelta(9))])
    bank.provider = bank.provider.lower()

    run = bank.reconcile(plain(Paid("nạp 0012", 5, FIRST)))

    assert (run["matched"], run["open"]) == (1, 0)
    listed = bank.finance.every("/v1/reconciliations", provider=bank.provider.upper())
    assert [each["id"] for each in listed] == [run["id"]]


def test_statements_of_two_days_share_a_payment_once(bank):
    late, own, days_late = (Paid(name, 5, FIRST) for name in ("LATE", "OWN", "DAYS-LATE-1"))
    before, long_before = FIRST - timedelta(hours=1), FIRST - timedelta(9)
    bank.post([late, own, days_late])

    first = bank.reconcile(plain(late._replace(at=before), days_late._replace(at=long_before)))
    second = bank.reconcile(plain(own))
    third = bank.reconcile(plain(own._replace(at=FIRST + timedelta(1))))

    assert [(run["matched"], run["open"]) for run in (first, second)] == [(2, 0), (1, 0)]
    assert [item["cause"] for item in bank.items(third)] == ["matched_before"]


def test_a_providers_columns_are_remembered_and_a_file_with_no_dates_takes_its_payments(bank):
    bank.post([Paid("A", 5, FIRST), Paid("B", 7, FIRST)])
    data = as_csv([["Kod", "Nilai"], ["A", 5]])

    first = bank.reconcile(data, reference_column="kod", amount_column="B")
    second = bank.reconcile(data)

    assert first["columns"] == second["columns"] == {"reference": "Kod", "amount": "Nilai"}
    assert (second["from"], second["to"], second["open"]) == ("2026-03-02", "2026-03-03", 1)
    listed = bank.finance.every("/v1/reconciliations", provider=bank.provider, limit=1)
    assert [run["id"] for run in listed] == [second["id"], first["id"]]


def test_a_layout_holds_only_for_its_headings_and_can_be_forgotten(bank):
    bank.post([Paid("IN", 5, FIRST), Paid("OUT", -7, FIRST)])
    payouts = as_csv([["Reference", "Amount", "Payee"], ["OUT", 7, "An"]])
    deposits = as_csv([["Reference", "Amount", "Payer"], ["IN", 5, "An"]])

    assert bank.reconcile(payouts, debit_column="Amount")["file_total"] == -7
    assert bank.reconcile(deposits)["file_total"] == 5
    again = bank.reconcile(payouts)
    assert again["reading"]["remembered"] == {"debit_column": "Amount"}
    alike = deposits.replace(b"Payer", b"Payee")
    assert refused(bank.send(alike), 422, "bad_file")["rows"][0]["cause"] == "no_direction"

    ok(bank.finance.delete(f"/v1/statement-layouts/{again['layout']}"))
    [left] = bank.finance.read("/v1/statement-layouts", provider=bank.provider)["items"]
    assert left["headings"] == ["Reference", "Amount", "Payer"]


def test_a_pending_withdrawal_and_a_mistyped_provider_are_hinted_at(shared, bank):
    bank.post([Paid("IN", 9, FIRST)])
    fields = {"player": bank.player, "amount": 7, "provider": bank.provider, "reference": "W-1"}
    waiting = ok(shared.api.transfer("withdrawal", pending=True, **fields))["id"]
    data, right = plain(Paid("IN", 9, FIRST), Paid("W1", -7, FIRST)), bank.provider

    [item] = bank.items(bank.reconcile(data))
    bank.provider = right[:-1]
    hints = bank.reconcile(data)["hints"]

    assert (item["cause"], item["values"]) == ("still_pending", {"transfer": waiting})
    assert [hint["values"] for hint in hints] == [{"value": right[:-1]}, {"provider": right}]


def test_breaks_are_settled_by_hand_and_stay_so_in_a_longer_statement(bank):
    typo, other, stray = Paid("A", 5, FIRST), Paid("B", 7, FIRST), Paid("=1+1", -3, FIRST)
    bank.post([typo, other])
    rows = [typo._replace(reference="A2"), stray]
    run = bank.reconcile(plain(*rows))
    path = f"/v1/reconciliations/{run['id']}"

    note = partial(bank.note, run)

    refused(note(1, "matched", pair=2), 422, "not_a_pair")
    refused(note(1, "matched", pair=4), 422, "note_needed")
    refused(note(2, "explained"), 400, "invalid_request")
    refused(note(9, "open"), 404, "not_found")
    assert ok(note(1, "matched", pair=3)) == ok(note(1, "matched", pair=3))
    refused(note(2, "matched", pair=3, note="x"), 422, "already_matched")
    ok(note(2, "explained", note="SMS fee"))

    longer = bank.reconcile(plain(other, *rows))
    assert [(i["status"], i["pair"], i["note"]) for i in bank.items(longer)] == [
        *(("matched", 3, None), ("explained", None, "SMS fee"), ("matched", 1, None))
    ]
    assert (longer["open"], bank.finance.read(path)["open"]) == (0, 1)
    text = bank.finance.get(f"{path}/items?format=csv").content.decode("utf-8-sig")
    _, explained, *_, total = csv.DictReader(io.StringIO(text))
    assert (explained["reference"], explained["noted_by"]) == ("'=1+1", "finance")
    assert (total["file_amount"], total["ledger_amount"]) == ("2", "12")

    ok(note(3, "open"))
    assert [item["number"] for item in bank.items(run, status="open")] == [1, 3, 4]


@pytest.mark.parametrize("row", [6_000, 1_048_576])
def test_a_workbook_that_would_fill_the_memory_is_refused_and_the_service_goes_on(bank, row):
    """Its two far corners are a few bytes in the file, and gigabytes once it is opened."""
    packed = io.BytesIO()
    far = b'<row r="%d"><c r="XFD%d"><v>1</v></c></row></sheetData>' % (row, row)
    source = zipfile.ZipFile(io.BytesIO(as_xlsx([HEADING])))
    with zipfile.ZipFile(packed, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"</sheetData>", far))

    problem = refused(bank.send(packed.getvalue()), 422, "bad_file")

    assert [each["cause"] for each in problem["rows"]] == ["too_large"]
    refused(bank.send(b"x", zone="Hanoi"), 400, "invalid_request")


def test_a_file_in_which_no_row_counts_says_why(bank):
    data = as_csv([[*HEADING, "Status"], ["02/03/2026", "A", 5, "Xong"]])

    problem = refused(bank.send(data), 422, "bad_file")

    assert "Row 2, cell D2: It is not known whether the status “Xong”" in problem["detail"]
    assert bank.reconcile(data, paid_status="xong")["file_total"] == 5
