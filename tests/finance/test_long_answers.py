"""Answers too long for any socket's buffers, and readers who are in no hurry for them."""

from contextlib import ExitStack
from datetime import UTC, datetime
from http.client import IncompleteRead

import pytest

from service.api.spreadsheets.csv_file import CUT_SHORT
from service.api.spreadsheets.download import MAX_DOWNLOADS
from service.queries.reports.days import DailyQuery, daily, whole_daily
from service.settings import Settings
from service.wiring import Ledger
from tests.client import numbered, ok, refused, unique
from tests.finance.past import adjustment, deposit, write_past
from tests.finance.reading import FEED, away, csv_rows, dawdling, following, head_of, revoke, take
from tests.rig import Service, wait_until

JOURNAL_CSV = "/v1/entries?format=csv"
MANY = 20_500
LONG_AGO = "2026-01-01T00:00:00Z"


@pytest.fixture(scope="module")
def ledger(postgres, tmp_path_factory):
    today = datetime.now(UTC).isoformat()
    past = [
        adjustment(LONG_AGO, "an", 1, "first"),
        *(deposit(LONG_AGO, "an", 1, reason="đồng " * 20) for _ in range(MANY)),
        adjustment(LONG_AGO, "an", 2, "last"),
        *(deposit(today, f"p{n:03}", 20_000) for n in range(600)),
    ]
    database = write_past(postgres.database(), past)
    service = Service(database, tmp_path_factory.mktemp("long") / "serve.log")
    yield service
    service.stop()


def test_a_download_is_the_journal_as_it_stood_while_writes_go_on(ledger):
    head = head_of(ledger.api)
    with dawdling(ledger.api, JOURNAL_CSV) as reply:
        ledger.api.deposit(unique("late"), 5)
        rows = csv_rows(reply.read())
    assert [int(row["entry"]) for row in rows[::2]] == list(range(1, head + 1))


async def test_a_daily_report_is_of_one_moment_though_money_moves_between_its_pages(ledger):
    inside, api = Ledger(ledger.database.url, Settings()), ledger.api
    before = await daily(
        inside.database, DailyQuery(from_=datetime.fromisoformat(LONG_AGO).date(), limit=1_000)
    )
    lines = []
    async for report in whole_daily(inside.database, DailyQuery(from_=before.from_)):
        api.deposit("p599", 20_000)
        api.deposit(unique("q"), 1)
        opening = {"type": "open", "game": "chan", "stake": 1_000}
        ok(api.events(unique("table"), numbered([opening, {"type": "join", "player": "p599"}])))
        lines += report.items
    inside.database.close()
    assert (lines, report.total) == (before.items, before.total)


@pytest.mark.parametrize("path", ["entries?", "entries?player=an&", "players/an/statement?"])
@pytest.mark.parametrize("order", ["oldest_first", "newest_first"])
def test_a_rare_movement_is_found_among_many_others_in_one_page(ledger, path, order):
    page = ok(ledger.api.get(f"/v1/{path}movement=adjustments&order={order}"))
    assert ({item["entry"] for item in page["items"]}, page["next"]) == ({1, MANY + 2}, None)


def test_downloads_past_the_limit_are_turned_away_until_a_reader_goes(ledger):
    small = "/v1/reports/fees?format=csv"
    with ExitStack() as readers:
        for _ in range(MAX_DOWNLOADS):
            assert readers.enter_context(dawdling(ledger.api, JOURNAL_CSV)).status == 200
        reply = ledger.api.get(small)
        refused(reply, 503, "overloaded")
        assert reply.headers["retry-after"]
        ledger.api.deposit(unique("an"), 5)
    wait_until(lambda: ledger.api.get(small).status_code == 200)


def check_cut_short(reply):
    with pytest.raises(IncompleteRead) as cut:
        reply.read()
    assert cut.value.partial.endswith(f"\r\n{CUT_SHORT}\r\n".encode())


def test_a_download_that_loses_the_database_does_not_pass_for_whole(ledger):
    with dawdling(ledger.api, JOURNAL_CSV) as reply, away(ledger.database):
        check_cut_short(reply)
    wait_until(lambda: ledger.api.get("/readyz").status_code == 200)


def test_a_download_stops_when_its_key_is_revoked(ledger):
    leaver = ledger.client("finance", "leaver")
    with dawdling(leaver, JOURNAL_CSV) as reply:
        revoke(ledger, "leaver")
        wait_until(lambda: leaver.get("/v1/checkpoint").status_code == 401)
        check_cut_short(reply)


def test_a_slow_reader_holds_up_nobody_and_misses_nothing(ledger):
    api = ledger.api
    with dawdling(api, FEED) as slow, following(api, after=head_of(api)) as quick:
        head = api.deposit(unique("an"), 5)["entry"]
        assert take(quick, 1)[0]["entry"] == head
        seen = take((line.decode().rstrip("\n") for line in slow), head)
    assert [entry["entry"] for entry in seen] == list(range(1, head + 1))


def test_shutdown_ends_feeds_cleanly_and_waits_for_no_reader(ledger, serve):
    service = serve(ledger.database)
    api = service.api
    with dawdling(api, FEED), following(api, after=head_of(api)) as lines:
        service.process.terminate()
        assert take(lines, 1) == []
        assert service.process.wait(60) == 0
    assert '"level":"error"' not in service.log
