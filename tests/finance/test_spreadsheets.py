import io
from datetime import UTC, datetime
from urllib.parse import quote, unquote
from zipfile import BadZipFile, ZipFile

import openpyxl
import pytest

from domain.ledger.money import MAX_AMOUNT
from service.api.spreadsheets import xlsx_file
from service.api.spreadsheets.sheet import Sheet
from service.store.connection import Unavailable
from tests.api.scenes import Table, win
from tests.client import ok, refused, unique
from tests.finance.reading import download, own_currency, xlsx_rows


def statement_of(player):
    return f"/v1/players/{quote(player, safe='')}/statement"


def cells_of(api, path, extension, **query):
    rows = download(api, path, extension, **query)
    values = [{name: getattr(cell, "value", cell) for name, cell in row.items()} for row in rows]
    return [{name: "" if v is None else str(v) for name, v in row.items()} for row in values]


@pytest.mark.parametrize("name", ["Nguyễn Thị Ánh", 'a,"b" <c> & d', "007", "a-b=c", "🀄"])
def test_names_and_notes_come_back_as_they_were_posted(api, name):
    currency = own_currency(api)
    api.deposit(name, 5, currency=currency, reason=name)
    _, row, _ = download(api, statement_of(name), "csv", currency=currency)
    assert (row["player"], row["note"]) == (name, name)
    _, row, _ = download(api, statement_of(name), "xlsx", currency=currency)
    assert (row["player"].value, row["note"].value) == (name, name)


@pytest.mark.parametrize(
    "name, in_csv",
    [(name, f"'{name}") for name in ("=1+1", "+84", "-1", "@an", "＝1", "'=1+1")]
    + [("an;=1+1", "an;'=1+1")],
)
def test_a_name_that_looks_like_a_formula_stays_text(api, name, in_csv):
    currency = own_currency(api)
    api.deposit(name, 5, currency=currency)
    for path in ("/v1/entries", "/v1/reports/daily", statement_of(name)):
        assert download(api, path, "csv", currency=currency)[0]["player"] == in_csv
        cell = download(api, path, "xlsx", currency=currency)[0]["player"]
        assert (cell.value, cell.data_type) == (name, "s")


def test_csv_keeps_commas_and_quotes_within_their_cells(api):
    currency, reasons = own_currency(api), ["one, two", '"one" two', "one"]
    for reason in reasons:
        api.deposit("an", 5, currency=currency, reason=reason)
    rows = download(api, "/v1/entries", "csv", currency=currency)
    assert [row["note"] for row in rows if row["player"]] == reasons


def test_text_that_xml_cannot_hold_is_escaped_as_excel_does(api):
    player = unique("an")
    api.deposit(player, 5, reason="\uffff _x0041_")
    content = api.get(statement_of(player), params={"format": "xlsx"}).content
    assert len(xlsx_rows(content)) == 3
    assert b"_xFFFF_ _x005F_x0041_" in ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")


def test_amounts_are_numbers_with_the_decimals_of_their_own_currency(api):
    player = unique("an")
    for currency in ("VND", "MYR", "KWD", "CHIPS"):
        api.deposit(player, 50, currency=api.declare(currency) if currency == "CHIPS" else currency)
    rows = download(api, "/v1/entries", "csv", player=player)
    assert [row["amount"] for row in rows[1::2]] == ["-50", "-0.50", "-0.050", "-50"]
    cells = [row["amount"] for row in download(api, "/v1/entries", "xlsx", player=player)[::2]]
    assert [(cell.value, cell.number_format) for cell in cells] == [
        (50, "#,##0"),
        (0.5, "#,##0.00"),
        (0.05, "#,##0.000"),
        (50, "#,##0"),
    ]


def test_an_amount_that_excel_would_round_is_exact_text(api):
    player, currency = unique("an"), own_currency(api)
    api.deposit(player, 10**15 - 1, currency=currency)
    api.deposit(player, MAX_AMOUNT - 10**15 + 1, currency=currency)
    rows = download(api, statement_of(player), "xlsx", currency=currency)
    assert [row["balance"].value for row in rows[1:-1]] == [10**15 - 1, str(MAX_AMOUNT)]


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_every_download_says_what_its_json_says(api, extension):
    currency, an, binh = own_currency(api), unique("an"), unique("binh")
    table = unique("table")
    for player in (an, binh):
        api.deposit(player, 16_000, currency=currency)
    seats = [{"type": "join", "player": player} for player in (an, binh)]
    events = [{"type": "open", "game": "chan", "stake": 1_000, "currency": currency}, *seats]
    ok(api.events(table, [{"seq": n, **e} for n, e in enumerate(events + win(an), 1)]))

    def columns(path, *names):
        rows = cells_of(api, path, extension, currency=currency)
        return [[row[name] for name in names] for row in rows if row[names[-1]]]

    def listed(items, *names):
        assert items
        return [
            [str(item[name]) for name in names] for item in items if item[names[-1]] is not None
        ]

    for path, names in {
        statement_of(an): ("entry", "account", "reason", "amount", "balance", "wallet", "in_play"),
        "/v1/reports/fees": ("game", "bps", "fees"),
        "/v1/reports/exceptions": ("kind", "entry", "table", "round", "amount"),
    }.items():
        assert columns(path, *names) == listed(api.every(path, currency=currency), *names)
    journal = [e | p for e in api.every("/v1/entries", currency=currency) for p in e["postings"]]
    names = ("entry", "type", "account", "amount", "reason", "hash")
    assert columns("/v1/entries", *names) == listed(journal, *names)
    daily = api.read("/v1/reports/daily", currency=currency)
    lines = [*daily["items"], daily["total"]]
    assert columns("/v1/reports/daily", *daily["total"]) == listed(lines, *daily["total"])
    trial = api.read("/v1/reports/trial-balance", currency=currency)["accounts"] | {"total": 0}
    assert dict(columns("/v1/reports/trial-balance", "account", "balance")) == {
        account: str(total) for account, total in trial.items()
    }


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_a_download_carries_the_balances_players_and_totals_that_its_page_shows(api, extension):
    currency, an, binh, table = own_currency(api), unique("an"), unique("binh"), unique("table")
    for player in (an, binh):
        api.deposit(player, 16_000, currency=currency)
    events = [{"type": "open", "game": "chan", "stake": 1_000, "currency": currency}]
    events += [*({"type": "join", "player": player} for player in (an, binh)), *win(an)]
    events[-1] = events[-1] | {"expect": {an: 7, binh: -8}}
    ok(api.events(table, [{"seq": n, **e} for n, e in enumerate([*events, {"type": "close"}], 1)]))

    def rows(path, names, **query):
        found = cells_of(api, path, extension, currency=currency, **query)
        return [tuple(row[name] for name in names.split()) for row in found]

    assert rows("/v1/reports/fees", "scope fees total") == [
        ("line", "800", ""),
        ("total", "", "800"),
    ]
    quiet = rows(statement_of(an), "scope balance", from_="2999-01-01", to="2999-02-01")
    assert quiet == [("opening", "31200"), ("closing", "31200")]
    [*_, (closed,)] = rows(statement_of(an), "recorded_at", to="2026-01-01")
    [(last_day,)] = rows("/v1/reports/daily", "last_day", from_="2025-12-01", to="2026-01-01")
    assert closed[:10] == last_day[:10] == "2025-12-31"

    [settled] = api.every("/v1/entries", table=table, movement="won")
    reversal = {"id": unique("undo"), "type": "reversal", "entry": settled["entry"], "reason": "x"}
    undo = str(ok(api.post("/v1/transfers", json=reversal))["entry"])
    names = "kind player amount net expected undone_by"
    assert set(
        rows("/v1/reports/exceptions", names, kind=["mismatch", "shortfall", "reversal"])
    ) == {
        ("mismatch", an, "15200", "15200", "7", undo),
        ("mismatch", binh, "-16000", "-16000", "-8", undo),
        ("shortfall", binh, "4000", "-16000", "", undo),
        ("shortfall", an, "", "15200", "", undo),
        ("reversal", an, "-15200", "-15200", "", ""),
        ("reversal", binh, "16000", "16000", "", ""),
    }
    *lines, total = rows("/v1/entries", "type counted", account="cashier", total=True)
    assert [line for line in lines if line[1]] == [("deposit", "-16000")] * 2
    assert total == ("total", "-32000")


def test_an_entry_with_no_postings_has_a_row(api):
    table = Table(api, rules={"fees": []})
    first = download(api, "/v1/entries", "csv", table=table.id)[0]
    assert (first["type"], first["amount"], first["flags"]) == ("open", "", "custom_fees")


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_an_empty_range_is_a_file_with_no_rows(api, extension):
    assert download(api, "/v1/entries", extension, currency=own_currency(api)) == []


def test_a_download_keeps_to_what_its_key_may_read(shared, api):
    player, dashboard = unique("an"), shared.client("dashboard")
    api.deposit(player, 5, reason="private")
    assert {row["note"] for row in download(dashboard, "/v1/entries", "csv", player=player)} == {""}
    assert {row["note"] for row in download(dashboard, statement_of(player), "csv")} == {""}
    refused(dashboard.get("/v1/reports/daily", params={"format": "csv"}), 403, "forbidden")


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_an_unknown_player_gets_a_problem_and_not_a_file(api, extension):
    refused(api.get(statement_of(unique("nobody")), params={"format": extension}), 404, "not_found")


def test_a_file_is_named_safely_whoever_it_is_about(api):
    player = 'Ánh"; x=..\\y%0d'
    api.deposit(player, 5)
    reply = api.get(statement_of(player), params={"format": "csv", "day": "2026-03-01"})
    assert unquote(reply.headers["content-disposition"]) == (
        'attachment; filename="statement_Anh-x-y-0d-fd19c6d0_VND_2026-03-01.csv"; '
        "filename*=UTF-8''statement_Ánh-x-y-0d-fd19c6d0_VND_2026-03-01.csv"
    )


def sheet_of(*sizes, then=None):
    async def batches():
        numbers = iter(range(sum(sizes)))
        for size in sizes:
            yield [(next(numbers), "VND", datetime.now(UTC)) for _ in range(size)]
        if then:
            raise then

    return Sheet("Journal", {"entry": "count", "currency": "text", "at": "time"}, batches())


@pytest.mark.parametrize(
    "sizes, sheets", [((3,), 1), ((3, 0), 1), ((2, 2), 2), ((3, 3), 2), ((1, 9, 0, 1), 4)]
)
async def test_rows_that_a_sheet_cannot_hold_go_on_to_the_next(monkeypatch, sizes, sheets):
    monkeypatch.setattr(xlsx_file, "MAX_SHEET_ROWS", 4)
    content = b"".join([chunk async for chunk in xlsx_file.write_xlsx(sheet_of(*sizes), UTC)])
    assert [row["entry"].value for row in xlsx_rows(content)] == list(range(sum(sizes)))
    titles = ["Journal", "Journal 2", "Journal 3", "Journal 4"]
    assert openpyxl.load_workbook(io.BytesIO(content)).sheetnames == titles[:sheets]


async def test_a_workbook_that_was_cut_short_does_not_open():
    sent = b""
    with pytest.raises(Unavailable):
        async for chunk in xlsx_file.write_xlsx(sheet_of(5_000, then=Unavailable()), UTC):
            sent += chunk
    assert sent
    with pytest.raises(BadZipFile):
        xlsx_rows(sent)
