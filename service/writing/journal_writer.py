"""Committing the jobs that move money: prefetch, decide, commit, a batch at a time.

Every batch moves the journal's one head, so entries commit in order. Beside other instances, a
batch locks the head first. An instance that is alone uses optimistic locking: its one statement
fails if another has added an entry.
"""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta
from functools import partial
from math import inf
from operator import attrgetter

from domain.ledger.needs import Needs
from service import currencies, metrics
from service.batcher import Batcher
from service.pacing import yield_to_writes
from service.projections.inline.journal_chain import Journal
from service.store.log import journal as stored
from service.store.log.store import Read, Store
from service.store.rows import Head
from service.writing.batch import Batch, Job
from service.writing.catch_up import announce, catch_up
from service.writing.clock import Clock
from service.writing.prefetch import open_journal, prefetch
from service.writing.room import RoomState

MAX_CACHED_WALLETS = 200_000
# How long to go on locking after another instance has written.
LOCK_FOR_S = 10
CLOCK_GOOD_FOR = timedelta(seconds=1)


class JournalWriter:
    def __init__(self, store: Store, clock: Clock, room: RoomState) -> None:
        self._store = store
        self._clock = clock
        self._room = room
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
        async def decide(read: Read) -> None:
            journal = await open_journal(read, await read(stored.head))
            await _decide(journal, self._clock.now(), [job], read, yield_to_writes)

        await self._store.read_snapshot(decide)

    async def _commit(self, jobs: list[Job]) -> list[None]:
        journal, self._journal = self._journal, None
        if journal is not None and len(journal.books.wallets) > MAX_CACHED_WALLETS:
            journal = None
        now, since = self._clock.now(), self._optimistic_from
        if journal is not None and since is not None and since <= now < since + CLOCK_GOOD_FOR:
            # One round trip in place of four.
            now += self._database_clock_ahead
            decide = partial(_decide, journal, now, jobs)
            batch = await self._store.commit_unlocked(decide, journal.head.hash, now)
        else:
            batch = await self._store.commit_locked(partial(self._lock_and_decide, journal, jobs))
        self._keep(batch)
        return [None] * len(jobs)

    async def _lock_and_decide(self, journal: Journal | None, jobs: list[Job], read: Read) -> Batch:
        asked = self._clock.now()
        head, now, missed = await read(stored.lock_head, journal.head if journal else None)
        self._room.clock.check(asked, now, head.recorded_at)
        self._note_lock(head, asked, now - min(max(now, asked), self._clock.now()))
        if journal is None or not catch_up(journal, missed, head):
            journal = await open_journal(read, head)
        before = head.hash
        batch = await _decide(journal, now, jobs, read)
        announce(journal, before, batch.money)
        return batch

    def _note_lock(self, head: Head, asked: datetime, database_clock_ahead: timedelta) -> None:
        now = self._clock.steady()
        if self._last_hash not in (None, head.hash):
            self._locking_until = now + LOCK_FOR_S
        may_skip_lock = now > self._locking_until and not self._store.is_citus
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
        metrics.EVENTS.inc(batch.play.event_count)
        metrics.ENTRIES.inc(len(money.entries))
        for flags in [row.flags for row in money.entries if row.flags]:
            for flag in flags.split(","):
                metrics.FLAGS.labels(flag).inc()


async def _decide(
    journal: Journal,
    now: datetime,
    jobs: list[Job],
    read: Read,
    pause: Callable[[], Awaitable[None]] = lambda: asyncio.sleep(0),
) -> Batch:
    def ask(needs: Needs) -> None:
        for job in jobs:
            job.add_needs(needs)

    await prefetch(read, journal, now, ask)
    batch = Batch(journal, now)
    for job in jobs:
        for _ in job.book(batch) or ():
            await pause()
    return batch
