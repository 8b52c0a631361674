"""The background projections follow the journal. No reader can tell, and no entry counts twice."""

import asyncio
from datetime import date
from types import SimpleNamespace

import asyncpg
import pytest
from msgspec.structs import replace

from domain.refusal import TemporaryFailure
from service.audit import restore
from service.projections.background import follower, runner
from service.projections.background.catalogue import PROJECTIONS, SUMMARIES
from service.projections.background.rollups import DAYS
from service.projections.background.status import read_status
from service.queries import stats
from service.queries.reports import days
from service.queries.reports.days import DailyQuery
from service.queries.reports.general_ledger import general_ledger
from service.queries.stats import LeaderboardQuery, StatsQuery
from service.settings import Settings
from service.store.connection import Conflict, Database, Unavailable
from service.store.log import journal
from service.store.log.restore import writers_shut_out
from service.wiring import Ledger
from tests.api.scenes import Table, win
from tests.audit.history import ZONE, unwatched, verify
from tests.finance import past
from tests.rig import wait_until

FIRST_DAY = "2026-03-01"


def behind(database):
    return database.sql(
        "select j.entry - p.entry from journal_head j, projections p where name = 'days'"
    )[0][0]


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


def test_the_views_keep_ids_that_look_like_the_syntax_of_an_array(fresh):
    players = ["NULL", "null", 'a"b', "a\\", "\\u0041", "{a,b}", "[a]", "]", "a, 'b'", "Tuấn 🀄"]
    for player in players:
        fresh.api.deposit(player, 5)

    fresh.database.run(runner.catch_up)

    shown = fresh.database.sql("select player from reporting.postings order by entry, line")
    assert [player for (player,) in shown] == [each for p in players for each in (p, None)]


async def test_readers_that_catch_up_together_count_each_entry_once(database, readers, monkeypatch):
    monkeypatch.setattr(runner, "SHORT_PAGE", 30)
    with_deposits(database, 200)
    assert verify(database).checkpoint.entry == 200
    assert await asyncio.gather(*map(deposited, readers * 2)) == [2_000] * 6
    assert behind(database) == 0
    assert verify(database).checkpoint.entry == 200


async def test_a_report_ties_though_entries_come_after_it_has_caught_up(
    database, readers, monkeypatch
):
    with_deposits(database, 20)
    await runner.advance(readers[0].run, [DAYS], 5)

    async def when_there_were_five(connection):
        return replace(await journal.head(connection), entry=5)

    monkeypatch.setattr(runner, "journal", SimpleNamespace(head=when_there_were_five))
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


async def test_a_step_from_progress_that_has_moved_since_stores_nothing(database, readers):
    stale = await readers[0].run(read_status)
    with_deposits(database, 20)
    await runner.advance(readers[1].run, [DAYS], 5)
    with pytest.raises(Conflict):
        await readers[0].run(lambda connection: runner._add_page(connection, [DAYS], stale, 20))
    assert await deposited(readers[0]) == 200


async def test_a_new_version_is_made_again_and_an_old_instance_leaves_it_alone(database, readers):
    with_deposits(database, 20)
    assert await deposited(readers[0]) == 200
    twice = DAYS._replace(version=2, project=lambda *given: [DAYS.project(*given) for _ in "ab"])
    sql = "select sum(deposits) from player_days where player = ''"
    assert await runner.read_current(readers[1], [twice], lambda c: c.fetchval(sql)) == 400
    database.run(runner.catch_up)
    with pytest.raises(TemporaryFailure, match="being made again"):
        await deposited(readers[0])
    assert database.sql(sql)[0][0] == 400


async def test_a_read_far_ahead_of_its_projection_says_how_far_that_has_got(
    database, readers, monkeypatch
):
    monkeypatch.setattr(runner, "MAX_AWAITED", 10)
    with_deposits(database, 20)
    await runner.advance(readers[0].run, [DAYS], 5)
    with pytest.raises(TemporaryFailure, match="reached entry 5 of 20"):
        await deposited(readers[0])


@pytest.mark.parametrize("count", [5, runner.SHORT_PAGE + 1], ids=["itself", "in a child"])
def test_a_service_catches_up_with_no_read(database, serve, count):
    service = serve(with_deposits(database, count))
    done = f"select from projections where entry = {count}"
    wait_until(lambda: len(database.sql(done)) == len(PROJECTIONS))
    service.api.deposit("an", 1)
    service.stop()
    assert behind(database) == 0
    assert "projections failed" not in service.log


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


def test_only_what_is_far_behind_the_rest_gives_way_to_writes(database):
    far = follower.FAR_BEHIND
    database.sql(f"update projections set entry = {far + 1} where name = 'days'")
    database.sql("update projections set entry = 1 where name = 'standings'")

    status = database.run(read_status)

    assert [each.name for each in follower.following(status)] == ["days", "standings"]
    assert follower.filling(status) == [*PROJECTIONS[2:], *SUMMARIES]


async def test_a_ledger_stops_though_a_failed_rollback_hides_the_cancellation(
    database, monkeypatch
):
    in_a_step = asyncio.Event()

    async def advance(*arguments):
        if not in_a_step.is_set():
            in_a_step.set()
            try:
                await asyncio.Event().wait()
            finally:
                raise Unavailable

    monkeypatch.setattr(follower, "advance", advance)
    async with asyncio.timeout(30), Ledger(database.url, Settings()).running():
        await in_a_step.wait()

    assert "Ledger._follow" not in [task.get_coro().__qualname__ for task in asyncio.all_tasks()]
