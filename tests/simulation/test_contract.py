"""The store in memory behaves as PostgreSQL does."""

import asyncio
from datetime import UTC, datetime, timedelta
from functools import partial
from random import Random

import pytest
from msgspec.structs import replace

from service.store.connection import Conflict, Database
from service.store.log import journal, streams
from service.store.log.store import PostgresStore
from service.store.rows import AppendRow, MoneyRows, PlayRows, TableRow
from tests.audit.history import compact, verify
from tests.simulation import faults
from tests.simulation.database import Commit, MemoryDatabase
from tests.simulation.queries import ORDERED, TWINS
from tests.simulation.run import simulate
from tests.simulation.store import MemoryStore, Network

now = partial(datetime.now, UTC)


@pytest.fixture
async def postgres_store(database):
    database.sql("update journal_head set rebuild_count = 0")
    served = Database(database.url)
    yield PostgresStore(served)
    served.close()


@pytest.fixture(params=["memory", "postgres", "postgres, by the statements for Citus"])
def store(request, postgres):
    if request.param == "memory":
        return MemoryStore(MemoryDatabase(now), Network(Random(0)))
    store = request.getfixturevalue("postgres_store")
    store.is_citus = "Citus" in request.param
    return store


def play(table_id, seq, **chain_ends):
    rows = PlayRows([AppendRow(table_id, seq, seq + 1, now(), bytes([seq]) * 32, b"{}")])
    rows.add_table(TableRow(table_id, "chan", 1, "VND", True, "host", now(), False))
    return replace(rows, chain_ends=chain_ends)


async def stored(store, table_id):
    span = streams.Span(table_id, 1, 1, streams.END)
    [table] = await store.read(lambda read: read(streams.spans, [span]))
    return len(table.appends) if table else 0


def adding(rows):
    """A batch that takes the lock, and moves the head on."""

    async def decide(read):
        head, _, _ = await read(journal.lock_head, None)
        await asyncio.sleep(0.01)
        return Commit(rows, MoneyRows(), replace(head, refusals=head.refusals + 1))

    return decide


def decided(commit):
    return lambda read: asyncio.sleep(0, commit)


async def test_a_commit_conflicts_whole_unless_its_tables_end_as_it_says(store):
    await store.commit_play(play("a", 1))
    first, other = bytes([1]) * 32, bytes(32)
    taken_seq = play("b", 1)
    taken_seq.add(play("a", 1))

    for rows in (taken_seq, play("b", 1, a=other), play("b", 1, a=None), play("b", 1, c=first)):
        with pytest.raises(Conflict):
            await store.commit_play(rows)
        with pytest.raises(Conflict):
            await store.commit_locked(adding(rows))

    assert (await stored(store, "b"), (await store.read(lambda r: r(journal.head))).length) == (
        0,
        0,
    )
    await store.commit_play(PlayRows(chain_ends={"a": first, "b": None}))
    await store.commit_locked(adding(play("a", 2, a=first, c=None)))
    assert (await stored(store, "a"), await stored(store, "c")) == (2, 0)


async def test_the_lock_lets_one_batch_decide_at_a_time(store):
    batches = await asyncio.gather(*(store.commit_locked(adding(PlayRows())) for _ in range(3)))

    assert sorted(batch.head.refusals for batch in batches) == [1, 2, 3]


async def test_a_commit_with_no_lock_needs_the_same_head_and_the_right_time(store):
    head = await store.read(lambda read: read(journal.head))
    commit = decided(Commit(play("a", 1), MoneyRows(), replace(head, hash=bytes([1]) * 32)))

    for expected, time in ((bytes([2]) * 32, now()), (head.hash, now() - timedelta(seconds=3))):
        with pytest.raises(Conflict):
            await store.commit_unlocked(commit, expected, time)

    assert await stored(store, "a") == 0
    await store.commit_unlocked(commit, head.hash, now())
    assert await stored(store, "a") == 1


async def test_postgres_gives_every_answer_that_a_simulated_run_got(postgres_store, database):
    store, trace = postgres_store, await asyncio.to_thread(_trace_of_every_query)

    for query, args, expected in trace:
        if query is Commit:
            assert await _conflicts(store, *args) == expected
        elif query is faults.compact:
            assert not (await asyncio.to_thread(compact, database)).damage
        else:
            answer = await store.read(lambda read, query=query, args=args: read(query, *args))
            assert _plain(query, answer) == _plain(query, expected), (query.__name__, args)

    assert verify(database).differences == []


def _trace_of_every_query():
    but_a_restore = [fault for fault in faults.FAULTS if fault != faults.restore_an_older_database]
    for seed in range(20):
        world = simulate(seed, 1_500, but_a_restore, trace := [])
        asked = {query for query, _, _ in trace}
        if len(world.instances) > 1 and asked == {Commit, faults.compact, *TWINS}:
            return trace
    raise AssertionError(f"no run asks for {TWINS.keys() - asked}")


async def _conflicts(store, commit, expected_hash):
    try:
        if commit.head is None:
            await store.commit_play(commit.play)
        elif expected_hash is None:
            await store.commit_locked(decided(commit))
        else:
            await store.commit_unlocked(decided(commit), expected_hash, now())
    except Conflict:
        return True
    return False


def _plain(query, answer):
    if query in (journal.status, journal.lock_head):
        return answer[::2]  # without the time
    if hasattr(answer, "keys"):
        return dict(answer.items())
    if not isinstance(answer, list):
        return answer
    rows = [row if isinstance(row, bytes | None) else tuple(row) for row in answer]
    return rows if query in ORDERED else sorted(rows, key=lambda row: str(list(map(str, row))))
