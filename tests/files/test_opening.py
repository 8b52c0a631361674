"""Opening balances in a real ledger, by command and by API."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.client import ok, refused, unique
from tests.files.samples import as_csv
from tests.finance.reading import own_currency
from tests.rig import run_command, wait_until

HEADING = ["Player", "Balance", "Name"]


def send(client, rows, **query):
    return client.post("/v1/opening-files", content=as_csv([HEADING, *rows]), params=query)


def opened(client):
    return -client.read("/v1/reports/trial-balance")["accounts"]["opening"]


@pytest.fixture
def finance(shared):
    return shared.client("finance")


def test_the_command_opens_a_file_once(shared, finance, tmp_path):
    an, binh, chi, file = unique("007"), unique("bình"), unique("chi"), tmp_path / "old.csv"
    file.write_bytes(as_csv([HEADING, [an, "1.250", "Văn An"], [binh, "0", ""], [chi, "-50", ""]]))

    def run(*more):
        return run_command("open-balances", file, "--url", shared.url, *more, key=finance.key)

    assert "would open 3 balances" in run("--dry-run").stdout
    refused(finance.get(f"/v1/players/{an}/balance"), 404, "not_found")
    first, again = run("--total", "1,200"), run()

    assert (first.returncode, again.returncode) == (0, 0)
    assert "Opened 3 balances; 0 already there." in first.stdout
    assert "Opened 0 balances; 3 already there." in again.stdout
    assert [finance.balance(player)["wallet"] for player in (an, binh, chi)] == [1_250, 0, -50]
    assert finance.read(f"/v1/players/{an}")["name"] == "Văn An"


def test_every_bad_row_is_listed_and_nothing_is_stored(shared, finance):
    good, funded, closed = unique("good"), unique("funded"), unique("closed")
    shared.api.deposit(funded, 5)
    shared.api.deposit(known := unique("kh"), 5)
    ok(finance.control("open", player=closed))
    ok(finance.control("close", player=closed, reason="left"))
    rows = [
        [good, 1],
        [funded, 5],
        [good, 2],
        [closed, 0],
        [unique("x"), "1.5"],
        [known.upper(), 1],
    ]

    problem = refused(send(finance, rows), 422, "bad_file")

    assert [(row["cell"], row["cause"]) for row in problem["rows"]] == [
        *(("A3", "has_history"), ("A4", "player_twice")),
        *(("A5", "account_closed"), ("B6", "too_precise"), ("A7", "known_lookalike")),
    ]
    refused(send(finance, rows[:1], currency="VDN"), 422, "unknown_currency")
    refused(finance.get(f"/v1/players/{good}/balance"), 404, "not_found")


def test_whoever_approves_a_file_is_told_which_rows_were_refused(shared, finance):
    coin, late = own_currency(shared.api), unique("late")
    ok(shared.api.control("policy", policy={"approval_over": {coin: 5}}))
    file = send(finance, [[unique("an"), 9], [late, 9]], currency=coin).json()["id"]
    shared.api.deposit(late, 5, currency=coin)

    [said] = ok(shared.client("finance", "lan").control("approve", transfer=file))["refused"]

    assert said.startswith(f"Row 3: {late} already has money or history in {coin}.")


def test_one_approval_opens_a_file_and_a_crash_loses_none_of_it(serve, database):
    service = serve(database)
    maker, checker = service.client("finance", "mai"), service.client("finance", "lan")
    ok(service.api.control("policy", policy={"approval_over": {"VND": 1_000}}))
    rows = [[f"p{n}", 10, f"Name {n}"] for n in range(500)]

    rejected = send(maker, rows).json()["id"]
    ok(checker.control("reject", transfer=rejected, reason="too early"))
    waiting = send(maker, rows)
    file, path = waiting.json()["id"], f"/v1/opening-files/{waiting.json()['id']}"
    assert (waiting.status_code, file) == (202, f"{rejected}.2")
    assert send(maker, rows[::-1]).json()["id"] == file
    refused(maker.control("approve", transfer=file), 403, "forbidden")
    assert opened(maker) == 0
    service.api.deposit("p499", 5)

    # With this, the first chunk is posted, and cannot be marked as done.
    database.sql("alter table opening_files add constraint stall check (opened = 0)")
    with ThreadPoolExecutor(1) as thread:
        thread.submit(checker.control, "approve", transfer=file)
        wait_until(lambda: opened(maker))
        service.process.kill()
    database.sql("alter table opening_files drop constraint stall")
    maker = serve(database).client("finance", "mai")
    wait_until(lambda: maker.read(path)["status"] == "posted")

    done = maker.read(path)
    assert (done["opened"], opened(maker)) == (499, 4_990)
    assert [(row["row"], row["cause"]) for row in done["refused"]] == [(501, "refused_later")]
    assert [maker.read(f"/v1/players/p{n}")["name"] for n in (0, 499)] == ["Name 0", None]
    assert [f["status"] for f in maker.every("/v1/opening-files", limit=1)] == [
        "posted",
        "rejected",
    ]
    wait_until(lambda: not database.sql("select from opening_chunks"))
    assert database.command("verify").returncode == 0
