"""The sums by day follow the journal. No reader can tell, and no entry counts twice."""

import asyncio
from datetime import date

import asyncpg
import pytest

from service.audit import restore
from service.projections.background import runner as rollups
from service.queries import stats
from service.queries.reports import days
from service.queries.reports.days import DailyQuery
from service.queries.reports.general_ledger import general_ledger
from service.queries.stats import LeaderboardQuery, StatsQuery
from service.store.connection import Database
from service.store.log.restore import writers_shut_out
from service.store.reads.posting_groups import BLOCK
from tests.api.scenes import Table, win
from tests.audit.history import ZONE, unwatched, verify
from tests.finance import past
from tests.rig import wait_until

FIRST_DAY = "2026-03-01"


def behind(database):
    return database.sql("select j.entry - r.entry from journal_head j, rollups_head r")[0][0]


def with_deposits(database, count):
    """None of them is rolled up."""
    moment = f"{FIRST_DAY}T12:00:00+07:00"
    past.write_past(database, [past.deposit(moment, f"p{n % 7}", 10) for n in range(count)])
    assert behind(database) == count
    return database


@pytest.fixture
async def readers(database):
    """Of three instances."""
    opened = [Database(database.url) for _ in range(3)]
    yield opened
    for each in opened:
        each.close()


async def deposited(reader):
    report = await days.daily(reader, DailyQuery(day=date.fromisoformat(FIRST_DAY)))
    assert report.total.closing == sum(row.deposits for row in report.items)
    return report.total.deposits


async def test_readers_that_catch_up_together_count_each_entry_once(database, readers, monkeypatch):
    monkeypatch.setattr(rollups, "MAX_ENTRIES", 30)
    with_deposits(database, 200)
    assert verify(database).checkpoint.entry == 200
    assert await asyncio.gather(*map(deposited, readers * 2)) == [2_000] * 6
    assert behind(database) == 0
    assert verify(database).checkpoint.entry == 200


async def test_a_report_ties_though_entries_come_after_it_has_caught_up(
    database, readers, monkeypatch
):
    with_deposits(database, 20)
    await rollups.catch_up_rollups(readers[0])
    database.sql("update rollups_head set entry = 0")
    for rollup in ("player_days", "account_days"):
        database.sql(f"delete from {rollup}")
    monkeypatch.setattr(rollups, "MAX_ENTRIES", 5)

    async def as_if_there_were_five(reader):
        await reader.run(lambda connection: rollups._add_some(connection, 5))

    monkeypatch.setattr(rollups, "catch_up_rollups", as_if_there_were_five)
    assert await deposited(readers[0]) == 50
    ledger = await general_ledger(readers[0], days.DayRange())
    assert (ledger.through, ledger.debit, ledger.credit) == (5, 50, 50)


async def test_every_read_of_rollups_shows_the_latest_write(fresh, readers):
    table, reader = Table(fresh.api), readers[0]

    async def rounds_in_stats():
        return (await stats.player_stats(reader, table.an, StatsQuery())).rounds

    async def rounds_on_the_leaderboard():
        return (await stats.leaderboard(reader, LeaderboardQuery())).items[0].rounds

    async def rounds_by_fees():
        return (await days.fees(reader, days.FeesQuery())).total // 100

    reads = [rounds_in_stats, rounds_on_the_leaderboard, rounds_by_fees] * 2
    for played, read in enumerate(reads, 1):
        table.post(*win(table.an, ["xuong"]))
        assert await read() == played


def test_a_service_catches_up_and_groups_postings_with_no_read(database, serve):
    with_deposits(database, BLOCK + 1)
    service = serve(database)
    marked = "select only_transfers from posting_groups where n = 0 order by 1"
    wait_until(lambda: [row[0] for row in database.sql(marked)] == [False, True])
    assert behind(database) == 0
    service.api.deposit("an", 1)
    service.stop()
    assert behind(database) == 0


async def test_reports_go_on_during_a_rebuild_that_follows_a_crash(database, readers, monkeypatch):
    with_deposits(database, 3)
    seen, clear = [], restore.clear_projections

    async def clear_and_report(connection, zone):
        await clear(connection, zone)
        seen.append(await deposited(readers[0]))

    monkeypatch.setattr(restore, "clear_projections", clear_and_report)
    connection = await asyncpg.connect(database.url)
    await restore.rebuild(connection, ZONE, unwatched)
    await connection.close()
    assert seen == [30]


async def test_reports_go_on_during_a_rebuild_that_follows_a_write(fresh, readers):
    fresh.api.deposit("an", 5)
    connection = await asyncpg.connect(fresh.database.url)
    async with writers_shut_out(connection):
        assert (await days.daily(readers[0], DailyQuery(from_=days.FIRST_DAY))).total.deposits == 5
    await connection.close()
