"""Wrong clocks, by libfaketime: the database's, the instance's, and both."""

import io
import json
import os
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from unittest.mock import patch
from zoneinfo import ZoneInfo

import pytest

from domain.ledger.controls import CorrectClock
from domain.ledger.transfers import Deposit
from service.audit import exports, reader
from service.audit.links import AuditError, Checkpoint
from service.audit.restore import import_, rebuild
from service.audit.verify import verify_database
from service.localdb import installation
from service.operations.operator import operating
from tests.api.scenes import Table, win
from tests.client import ok, refused
from tests.nodes import Node
from tests.rig import Postgres, run_command, wait_until

YEAR = timedelta(days=365)
ZONE = ZoneInfo("Asia/Ho_Chi_Minh")


class FakeClock:
    """The wall clock of the processes that are started under it."""

    def __init__(self, file):
        found = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
        if found is None:
            pytest.skip("libfaketime is not installed")
        self._file = file
        self._variables = {
            "LD_PRELOAD": str(found),
            "FAKETIME_TIMESTAMP_FILE": str(file),
            "FAKETIME_NO_CACHE": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "FAKETIME_DISABLE_SHM": "1",
            "NO_FAKE_STAT": "1",
        }
        self.set()

    def set(self, ahead=timedelta()):
        written = self._file.with_suffix(".new")
        written.write_text(f"{ahead.total_seconds():+.0f}\n")
        written.replace(self._file)

    @contextmanager
    def starting(self):
        # PostgreSQL is not given this process's environment.
        for_postgres = installation._environment() | self._variables
        with (
            patch.dict(os.environ, self._variables),
            patch.object(installation, "_environment", lambda: for_postgres),
        ):
            yield


@pytest.fixture(scope="module")
def server():
    """Its `clock` is its own."""
    with Node() as node:
        node.clock = FakeClock(node.folder / "clock")
        with node.clock.starting():
            node.start()
        node.databases = Postgres(node.url)
        yield node


@pytest.fixture
def database(server):
    yield server.databases.database()
    server.clock.set()


@pytest.fixture
def own_clock(tmp_path):
    return FakeClock(tmp_path / "clock")


def is_ready(api):
    return api.get("/readyz").status_code == 200


def assert_no_money_moves(service, cause):
    api = service.api
    assert cause in refused(deposit(api), 503, "clock_wrong")["detail"]
    assert cause in refused(api.get("/readyz"), 503, "clock_wrong")["detail"]
    assert "chan_ledger_clock_ok 0" in api.get("/metrics").text
    wait_until(lambda: cause in service.log)
    [*_, line] = [json.loads(line) for line in service.log.splitlines() if cause in line]
    assert (line["event"], line["level"]) == ("clock is wrong", "error")


def deposit(api, player="an", amount=1, **fields):
    return api.transfer("deposit", player=player, amount=amount, **fields)


def test_nothing_is_booked_under_a_wrong_clock(server, database, own_clock, serve):
    with own_clock.starting():
        service = serve(database)
    api, table = service.api, Table(service.api)

    for clocks, ahead, cause in [
        ([server.clock], YEAR, "differs from this instance's by +31,5"),
        ([server.clock], -YEAR, "differs from this instance's by -31,5"),
        ([own_clock], YEAR, "has jumped by +31,5"),
        ([own_clock, server.clock], 2 * YEAR, "has jumped by +63,0"),
    ]:
        # With this, the next write takes no lock, and does not read the database's clock first.
        ok(deposit(api))
        for clock in clocks:
            clock.set(ahead)
        assert_no_money_moves(service, cause)
        for clock in reversed(clocks):
            clock.set()
        wait_until(lambda: is_ready(api))
        assert "chan_ledger_clock_ok 1" in api.get("/metrics").text

    table.post(*win(table.an))
    assert api.balance("an", as_of=datetime.now(UTC).isoformat())["wallet"] == 4
    assert table.totals() == [119_000, 80_000]


def day_of(moment):
    return moment.astimezone(ZONE).date()


def figures(api, table, start):
    """What the reads make of two days from `start`."""
    days = {"from_": day_of(start), "to": day_of(start) + timedelta(days=2)}
    report = api.read("/v1/reports/daily", **days)["total"]
    stats = api.read(f"/v1/players/{table.an}/stats", **days)
    lines = {x["account"]: x for x in api.read("/v1/reports/general-ledger", **days)["items"]}
    assert (lines["cashier"]["debit"], lines["fees"]["debit"]) == (report["deposits"], 0)
    return {
        "deposits": report["deposits"],
        "opening": report["opening"],
        "fees": api.read("/v1/reports/fees", **days)["total"],
        "wins": stats["wins"],
        "statement": len(api.every("/v1/players/an/statement", **days)),
        "entries": len(api.every("/v1/entries", **days)),
    }


def test_misdated_entries_count_at_the_time_of_the_correction(
    server, database, own_clock, serve, postgres, monkeypatch
):
    def set_clocks(ahead=timedelta()):
        server.clock.set(ahead)
        own_clock.set(ahead)

    def start():
        with own_clock.starting():
            return serve(database)

    began, first = datetime.now(UTC), serve(database)
    first.api.deposit("an", 1)
    ok(first.api.control("limit", player="an", kind="deposit", period="month", amount=1_000))
    assert "nothing to correct" in database.command("correct-clock", "--yes").stderr

    # Both clocks are wrong from this instance's start, so it cannot know.
    set_clocks(2 * YEAR)
    misled = start()
    misled.api.deposit("an", 700, provider="bank", reference="no-time")
    misled.api.deposit("binh", 50, provider="bank", reference="timed", at="2020-01-01T00:00:00Z")
    ok(misled.api.transfer("withdrawal", player="binh", amount=5, pending=True))
    ok(misled.api.control("allow", player="an", host="game", amount=5))
    table = Table(misled.api)
    table.post(*win(table.an))
    # Even a correction can be misdated.
    set_clocks(YEAR)
    assert "differs from" in database.command("correct-clock", "--yes").stderr
    with own_clock.starting():
        assert database.command("correct-clock", "--yes").returncode == 0
    wait_until(lambda: is_ready(misled.api))
    misled.api.deposit("an", 200)
    set_clocks()
    api = first.api
    wait_until(lambda: "correct-clock" in api.get("/readyz").text)
    refused(deposit(api), 503, "clock_wrong")
    sealed = api.read("/v1/checkpoint")
    forged = {"id": "x", "type": "correct_clock", "after": 0, "reason": "Why"}
    refused(api.post("/v1/controls", json=forged), 400, "invalid_request")

    declined = run_command("correct-clock", stdin="n\n", database_url=database.url)
    assert declined.returncode == 1 and f"{sealed['entry'] - 2} entries, from" in declined.stdout
    assert api.read("/v1/checkpoint") == sealed
    assert run_command("correct-clock", stdin="y\n", database_url=database.url).returncode == 0

    wait_until(lambda: is_ready(api) and is_ready(misled.api))
    [_, correction] = api.every("/v1/reports/exceptions", kind="clock_corrected")
    corrected_at = datetime.fromisoformat(correction["recorded_at"])
    assert correction["entry"] == sealed["entry"] + 1
    refused(deposit(misled.api, amount=100), 422, "limit_reached")
    later = api.read(f"/v1/entries/{api.deposit('an', 99)['entry']}")["recorded_at"]
    assert began < corrected_at < datetime.fromisoformat(later) < datetime.now(UTC)

    def wallet(client, moment):
        return client.balance("an", as_of=moment.isoformat())["wallet"]

    moments = [corrected_at - timedelta(microseconds=1), corrected_at, began + 3 * YEAR]
    assert [wallet(api, moment) for moment in moments] == [1, 901, 1_000]
    today = figures(api, table, began)
    assert today == {
        "deposits": 201_050,
        "opening": 0,
        "fees": 1_000,
        "wins": 1,
        "statement": 4,
        "entries": sealed["entry"] + 2,
    }
    assert (
        api.read("/v1/checkpoint", as_of=corrected_at.isoformat())["entry"] == sealed["entry"] + 1
    )
    assert api.read("/v1/checkpoint", as_of=moments[0].isoformat())["entry"] == 2
    assert api.get("/v1/reports/collusion", params={"day": str(day_of(began))}).is_success

    def times(ledger):
        sql = "select at from payments union all select recorded_at from waiting order by 1"
        return [time for (time,) in ledger.sql(sql)]

    expected_times = [datetime(2020, 1, 1, tzinfo=UTC), corrected_at, corrected_at]
    assert times(database) == expected_times
    [(state,)] = database.sql("select state from accounts order by entry desc limit 1")
    [[*_, expires_at]] = [each.values() for each in json.loads(state)["allowances"]]
    assert datetime.fromisoformat(expires_at) == corrected_at + timedelta(hours=1)

    # The real clock passes the wrong dates, and they stay empty.
    first.stop()
    misled.stop()
    set_clocks(2 * YEAR + timedelta(days=5))
    api = start().api
    api.deposit("an", 1_000)
    empty = dict.fromkeys(today, 0) | {"opening": 200_050}
    for years in (1, 2):
        assert figures(api, table, began + years * YEAR) == empty
        assert wallet(api, began + years * YEAR + timedelta(days=1)) == 1_000

    # A correction may be on the same page of a replay as its entries, or on a later one.
    for page in (3, 1_000):
        monkeypatch.setattr(reader, "PAGE", page)
        database.run(
            partial(
                verify_database,
                checkpoints=[Checkpoint(sealed["entry"], sealed["hash"])],
                advance=int,
            )
        )
        database.run(partial(rebuild, zone=ZONE.key, advance=int))
        database.run(partial(verify_database, checkpoints=[], advance=int))
    export, copy = io.BytesIO(), postgres.database(migrated=False)
    database.run(partial(exports.export, file=export, advance=int))
    copy.run(partial(import_, lines=enumerate(export.getvalue().decode().splitlines(), 1)))
    assert figures(api, table, began) == today
    assert times(database) == times(copy) == expected_times
    for name in ("player_days", "player_counts", "fee_days", "clock_corrections"):
        assert set(map(tuple, copy.sql(f"table {name}"))) == set(
            map(tuple, database.sql(f"table {name}"))
        )


@pytest.mark.parametrize(("after", "why"), [(0, "one that is sound"), (2, "too few")])
def test_verify_finds_a_correction_that_covers_the_wrong_entries(postgres, after, why):
    async def forge(connection):
        async with operating(connection) as operator:
            now = operator.now
            for number, ahead in enumerate([-YEAR, YEAR, 2 * YEAR]):
                operator.now = now + ahead
                await operator.post(Deposit(f"d{number}", "an", 1))
            operator.now, operator.journal.head.recorded_at = now, now - YEAR
            await operator.post(CorrectClock("c", after, f"It covers {why}"))

    database = postgres.database()
    database.run(forge)
    with pytest.raises(AuditError, match=f"entry 4: .* do not start at {after + 1}"):
        database.run(partial(verify_database, checkpoints=[], advance=int))
