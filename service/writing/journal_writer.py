"""Committing the jobs that move money: prefetch, decide, commit, a batch at a time.

Every batch moves the journal's one head, so entries commit in order. Beside other instances, a
batch locks the head first. An instance that is alone uses optimistic locking: its one statement
fails if another has added an entry.
"""

from datetime import UTC, datetime, timedelta
from math import inf
from operator import attrgetter
from time import monotonic

from domain.ledger.needs import Needs
from service import currencies, metrics
from service.batcher import Batcher
from service.projections.inline.journal_chain import Journal
from service.store.connection import Connection, Database, one_snapshot
from service.store.log import journal as stored
from service.store.log.writes import write_both, write_both_if_unmoved
from service.store.rows import Head
from service.writing.batch import Batch, Job
from service.writing.catch_up import announce, catch_up
from service.writing.prefetch import open_journal, prefetch
from service.writing.restrictions import log_restrictions
from service.writing.room import RoomState

MAX_CACHED_WALLETS = 200_000
# How long to go on locking after another instance has written.
LOCK_FOR_S = 10
CLOCK_GOOD_FOR = timedelta(seconds=1)


class JournalWriter:
    def __init__(self, database: Database, room: RoomState) -> None:
        self._database = database
        self._room = room
        self._connection = database.connection()
        self.batcher: Batcher[Job, None] = Batcher(
            "money", self._commit, attrgetter("weight"), gathers=True
        )
        # As the last commit left it. None after a batch that failed.
        self._journal: Journal | None = None
        self._last_hash: bytes | None = None
        self._locking_until = -inf
        # By the wall clock, so that a jump either way ends optimistic locking at once.
        self._optimistic_from: datetime | None = None
        self._database_clock_ahead = timedelta()

    async def dry_run(self, job: Job) -> None:
        async def decide(connection: Connection) -> None:
            async with one_snapshot(connection):
                journal = await open_journal(connection, await stored.head(connection))
                await _decide(connection, journal, datetime.now(UTC), [job])

        await self._database.run(decide)

    async def _commit(self, jobs: list[Job]) -> list[None]:
        journal, self._journal = self._journal, None
        if journal is not None and len(journal.books.wallets) > MAX_CACHED_WALLETS:
            journal = None
        now, since = datetime.now(UTC), self._optimistic_from
        if journal is not None and since is not None and since <= now < since + CLOCK_GOOD_FOR:
            cached, now = journal, now + self._database_clock_ahead
            batch = await self._connection.run(lambda c: self._optimistically(c, cached, jobs, now))
        else:
            batch = await self._connection.run(lambda c: self._under_lock(c, journal, jobs))
        self._keep(batch)
        return [None] * len(jobs)

    async def _optimistically(
        self, connection: Connection, journal: Journal, jobs: list[Job], now: datetime
    ) -> Batch:
        """One round trip in place of four."""
        expected = journal.head.hash
        batch = await _decide(connection, journal, now, jobs)
        await write_both_if_unmoved(
            connection, batch.play, batch.money, journal.head, expected, now
        )
        return batch

    async def _under_lock(
        self, connection: Connection, journal: Journal | None, jobs: list[Job]
    ) -> Batch:
        async with connection.transaction():
            asked = datetime.now(UTC)
            head, now, missed = await stored.lock_head(
                connection, journal.head if journal else None
            )
            self._room.clock.check(asked, now, head.recorded_at)
            self._note_lock(head, asked, now - min(max(now, asked), datetime.now(UTC)))
            if journal is None or not catch_up(journal, missed, head):
                journal = await open_journal(connection, head)
            before = head.hash
            batch = await _decide(connection, journal, now, jobs)
            announce(journal, before, batch.money)
            await write_both(
                connection, batch.play, batch.money, journal.head, is_citus=self._room.is_citus
            )
        return batch

    def _note_lock(self, head: Head, asked: datetime, database_clock_ahead: timedelta) -> None:
        now = monotonic()
        if self._last_hash not in (None, head.hash):
            self._locking_until = now + LOCK_FOR_S
        may_skip_lock = now > self._locking_until and not self._room.is_citus
        self._optimistic_from = asked if may_skip_lock else None
        self._database_clock_ahead = database_clock_ahead

    def _keep(self, batch: Batch) -> None:
        money = batch.money
        batch.books.forget_history()
        self._journal, self._last_hash = batch.journal, batch.journal.head.hash
        self._room.clock.note_entry(batch.journal.head.recorded_at)
        if money.policies or any(row.sets_status for row in money.accounts):
            self._room.expire()
        if money.policies or money.currencies:
            currencies.learn(batch.books.policy.coins | batch.books.decimals)
        if money.accounts:
            log_restrictions(money)
        metrics.EVENTS.inc(batch.play.event_count)
        metrics.ENTRIES.inc(len(money.entries))
        for flags in [row.flags for row in money.entries if row.flags]:
            for flag in flags.split(","):
                metrics.FLAGS.labels(flag).inc()


async def _decide(
    connection: Connection, journal: Journal, now: datetime, jobs: list[Job]
) -> Batch:
    def ask(needs: Needs) -> None:
        for job in jobs:
            job.add_needs(needs)

    await prefetch(connection, journal, now, ask)
    batch = Batch(journal, now)
    for job in jobs:
        job.book(batch)
    return batch
