"""Reads of the projections give what a plain look at every entry gives."""

from collections import Counter, defaultdict
from datetime import UTC, date, datetime, timedelta
from functools import partial
from random import Random
from zoneinfo import ZoneInfo

import pytest
from msgspec.structs import astuple, replace

from domain.ledger.accounts import ACCOUNTS
from domain.ledger.entries import Tally
from service.access.roles import Caller
from service.audit.comparison import compare_background
from service.audit.links import AuditError
from service.operations.clock_correction import correct_clock
from service.projections.background import runner
from service.projections.background.posting_groups import POSTING_GROUPS
from service.projections.records import decode_entry
from service.queries import (
    entry_search,
    journal,
    player_rounds,
    player_statement,
    stats,
    totals,
)
from service.queries.journal import EntriesQuery
from service.queries.player_rounds import PlayedQuery
from service.queries.player_statement import StatementQuery
from service.queries.reports import days
from service.queries.reports.days import DailyQuery
from service.queries.stats import LeaderboardQuery
from service.settings import Settings
from service.store.connection import Database
from service.store.log import journal as stored
from service.store.log.journal import EntryFilter
from service.store.reads import entry_search as stored_search
from service.store.reads.entry_search import BLOCK
from service.store.rows import MOVEMENTS
from tests.bench import year
from tests.finance import past

DAYS = 70
ZONE = ZoneInfo(Settings().zone)
FINANCE, DASHBOARD = Caller(1, "finance", "finance"), Caller(2, "screen", "dashboard")
PLAYER = "an000000"
CHOICES = {
    "currency": ["VND", year.RARE_CURRENCY],
    "game": ["chan", "capsa"],
    "fee_bps": [500, year.RARE_BPS, 77],
    "key": [1, 2, 3],
    "movement": MOVEMENTS,
    "account": list(ACCOUNTS),
    "side": ["debit", "credit"],
    "table": [year.LONG_TABLE, year.table_id(9)],
    "player": [PLAYER, "chi618033"],
}


@pytest.fixture(scope="module")
def ledger(postgres):
    database = postgres.database()
    database.run(partial(year.fill, events=45_000, days=DAYS))
    return database


@pytest.fixture(scope="module")
def everything(ledger):
    rows = ledger.run(lambda connection: stored.entries(connection, EntryFilter(), None))
    assert len(rows) > 4 * BLOCK
    return [decode_entry(row.record) for row in rows]


@pytest.fixture
async def opened():
    """`opened(ledger)` reads it as the service does."""
    databases = []
    yield lambda ledger: databases.append(Database(ledger.url)) or databases[-1]
    for database in databases:
        database.close()


@pytest.fixture
def impatient(monkeypatch):
    """So that these few blocks are a long way to look."""
    monkeypatch.setattr(stored_search, "LOOK_AHEAD", 50)
    monkeypatch.setattr(entry_search, "SHORT_READ", 40)


async def all_of(read, query):
    found = []
    while True:
        page = await read(query)
        found += page.items
        if page.next is None:
            return found
        assert len(page.items) == query.limit
        query = replace(query, cursor=page.next)


def filters(count, entries):
    rng = Random(0)
    for _ in range(count):
        given = {n: rng.choice(CHOICES[n]) for n in rng.sample(list(CHOICES), rng.randint(1, 3))}
        ends = sorted(rng.choice([BLOCK, 3 * BLOCK, rng.randrange(len(entries))]) for _ in "ab")
        after, through = ends if rng.random() < 0.4 else (0, None)
        order = rng.choice(["oldest_first", "newest_first"])
        yield EntriesQuery(**given, after=after, through=through, order=order, limit=150)


def plainly(query, entries, in_full=True):
    for entry in entries[query.after : query.through]:
        if query.table in (None, entry.table) and query.takes(entry, in_full):
            yield entry


def test_the_made_up_past_is_a_sound_ledger(ledger):
    assert ledger.command("verify").returncode == 0


@pytest.mark.parametrize(
    ("table", "change"),
    [
        ("player_months", "wins = wins + 1"),
        ("active_players", "players = 0"),
        ("collusion_days", "items = '{\"items\":[]}'"),
    ],
)
def test_a_doctored_summary_is_named(ledger, table, change):
    doctored, [(after,)] = ledger.copy(), ledger.sql("select entry - 500 from journal_head")
    last = f"day = (select max(day) from {table})"
    doctored.sql(f"update {table} set {change} where {last}")
    with pytest.raises(AuditError, match=f"^{table}, .*rebuild"):
        doctored.run(partial(compare_background, after=1 if "months" in table else after))
    ledger.run(partial(compare_background, after=after))


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize("caller", [FINANCE, DASHBOARD], ids=["all indexed", "half indexed"])
async def test_every_mix_of_filters_finds_its_entries(ledger, everything, opened, caller):
    if caller is DASHBOARD:
        ledger = ledger.copy()
        ledger.sql("update projections set version = 0 where name = 'posting_groups'")
        while not ledger.sql(
            "select from projections where name = 'posting_groups' and entry = 2500"
        ):
            await runner.advance(opened(ledger).run, [POSTING_GROUPS], 2_500)
    read, found_some = partial(journal.entries, opened(ledger), caller), 0
    for query in filters(70, everything):
        expected = [entry.entry for entry in plainly(query, everything, caller is FINANCE)]
        found = [view.entry for view in await all_of(read, query)]
        assert found == sorted(expected, reverse=query.newest_first), query
        found_some += bool(found)
    assert found_some > 20


async def test_a_total_is_the_sum_of_what_its_filter_counts(ledger, everything, opened):
    database = opened(ledger)
    for query in filters(70, everything):
        expected = Counter()
        for entry in plainly(query, everything):
            expected[entry.currency] += sum(p.amount for p in entry.postings if query.counts(p))
        assert Counter(await totals.totals(database, query, ZONE)) == expected, query


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize("order", ["oldest_first", "newest_first"])
async def test_a_filtered_statement_is_those_lines_of_the_whole(ledger, opened, order):
    read = partial(player_statement.statement, opened(ledger), FINANCE, "chi618033")
    whole = await all_of(read, StatementQuery(order=order, limit=1_000))
    table = next(line.table for line in whole if line.table)
    for given in ({"movement": "deposits"}, {"game": "capsa"}, {"table": table}):
        query = StatementQuery(order=order, limit=7, **given)
        assert await all_of(read, query) == list(filter(query.takes, whole)) != []


async def test_a_long_tables_rounds_are_found_up_to_any_time(
    ledger, everything, opened, monkeypatch
):
    monkeypatch.setattr(player_rounds, "MAX_READS", 3)
    ended = [entry for entry in everything if entry.table == year.LONG_TABLE and entry.tallies]
    for entry in ended[::19]:
        query = PlayedQuery(to=entry.recorded_at + timedelta(seconds=1), limit=3)
        page = await player_rounds.rounds_of(opened(ledger), PLAYER, query)
        assert entry.round in [played.result.round for played in page.items]


def plain_board(entries, query, zone=ZONE):
    sums = defaultdict(Counter)
    for entry in entries:
        day = entry.recorded_at.astimezone(zone).date()
        is_within = (query.from_ or date.min) <= day < (query.to or date.max)
        if is_within and entry.currency == query.currency and query.game in (None, entry.game):
            for t in entry.tallies:
                sums[t.player].update(rounds=t.rounds, wins=t.wins, points=t.points, net=t.net)
    lines = [(p, s["rounds"], s["wins"], s["points"], s["net"]) for p, s in sums.items()]
    sign = 1 if query.order == "asc" else -1
    return sorted((x for x in lines if x[1] or x[4]), key=lambda x: (sign * x[4], x[0]))


async def check_boards(database, entries, zone):
    rng, start = Random(1), entries[0].recorded_at.date()
    for _ in range(25):
        ends = sorted(start + timedelta(days=rng.randint(-5, DAYS + 5)) for _ in "ab")
        from_, to = (None if rng.random() < 0.2 else end for end in ends)
        game = rng.choice([None, "capsa"])
        query = LeaderboardQuery(
            from_=from_, to=to, game=game, order=rng.choice(["asc", "desc"]), limit=1_000
        )
        board = await stats.leaderboard(database, query)
        assert list(map(astuple, board.items)) == plain_board(entries, query, zone), query


async def test_a_leaderboard_of_any_days_stays_right_when_a_rebuild_moves_midnight(
    ledger, everything, opened
):
    moved = ledger.copy()
    await check_boards(opened(moved), everything, ZONE)
    assert len(moved.sql("select distinct day from player_months")) >= 2
    assert moved.command("rebuild", zone="America/Lima").returncode == 0
    moved.run(runner.catch_up)
    await check_boards(opened(moved), everything, ZoneInfo("America/Lima"))


async def test_a_leaderboard_stays_right_when_the_clock_is_corrected(database, opened):
    now = datetime.now(UTC)
    times = [(now + timedelta(days=n)).isoformat() for n in (-40, 20, 90)]
    won = [Tally("an", 1, 1, 1, 0, [], [])]
    rounds = [replace(past.win(when, "an", "an", 10, bps=0), tallies=won) for when in times]
    funds = [past.deposit(times[0], "an", 10), past.buy_in(times[0], "an", 10)]
    read = partial(stats.leaderboard, opened(past.write_past(database, funds + rounds)))
    query = LeaderboardQuery(to=(now + timedelta(days=40)).date())
    assert [line.rounds for line in (await read(query)).items] == [2]
    database.run(runner.catch_up)
    assert database.sql("table player_months")
    database.run(partial(correct_clock, reason="It ran ahead"))
    assert [line.rounds for line in (await read(query)).items] == [3]


async def test_a_daily_report_keeps_its_day_when_midnight_passes_between_pages(database, opened):
    today = datetime.now(UTC)
    past.write_past(database, [past.deposit(today.isoformat(), name, 5) for name in ("a", "b")])
    first = await days.daily(opened(database), DailyQuery(limit=1))
    database.sql("update journal_head set recorded_at = recorded_at + interval '1 day'")
    second = await days.daily(opened(database), DailyQuery(cursor=first.next))
    assert (second.from_, second.to, second.items[0].deposits) == (first.from_, first.to, 5)
