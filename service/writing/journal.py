"""The money lane. Each batch moves the journal's one head, so entries commit in order.

A batch locks the head, and then books. But while no other instance is moving money, it books on the
head as we left it, and the database stores it only if the head is still there.
"""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from math import inf
from time import monotonic
from typing import Any, Protocol, TypeVar

from domain.refusal import Refusal
from service import metrics
from service.batcher import Batcher
from service.projections.books import Books
from service.store import journal
from service.store.connection import Conflict, Connection, Database, one_snapshot
from service.store.writes import write_both_if_unmoved, write_money, write_play
from service.writing.batch import Batch

R_co = TypeVar("R_co", covariant=True)

MAX_CACHED_HOLDINGS = 200_000
RIVAL_REMEMBERED_S = 10
CLOCK_GOOD_FOR_S = 1


class MoneyJob(Protocol[R_co]):
    # Wants a batch to itself.
    alone: bool
    # How many transfers, entries and events it leaves for the batch to book or fold.
    weight: int
    transfer_ids: Sequence[str]

    def accounts(self) -> Iterable[tuple[str | None, str]]:
        """What the job will need, so that one query can fetch it for the whole batch."""

    async def book(self, batch: Batch) -> R_co:
        """A job that raises a refusal has booked no entry."""


class JournalWriter:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._line = database.connection()
        self._lane: Batcher[MoneyJob[Any], Any] = Batcher(
            "money", self._commit, lambda job: job.weight
        )
        # As our last commit left them, and good for as long as nobody else moves the head.
        self._books: Books | None = None
        self._rival_seen = -inf
        self._unrivalled_until = -inf
        # Entries are timed by the database's clock, which every instance shares.
        self._clock_behind = timedelta()

    async def book(self, job: MoneyJob[R_co], *, dry_run: bool) -> R_co:
        if dry_run:
            return await self._database.read(lambda c: self._preview(c, job))
        outcome: R_co = await self._lane.submit(job)
        return outcome

    async def _commit(self, jobs: list[MoneyJob[Any]]) -> list[Any]:
        if len(jobs) > 1 and any(job.alone for job in jobs):
            raise Conflict

        return await self._line.run(lambda connection: self._commit_on(connection, jobs))

    async def _commit_on(self, connection: Connection, jobs: list[MoneyJob[Any]]) -> list[Any]:
        books, self._books = self._books, None
        if books is not None and len(books.holdings) > MAX_CACHED_HOLDINGS:
            books = None
        if books is not None and monotonic() < self._unrivalled_until:
            if (outcomes := await self._commit_if_unmoved(connection, jobs, books)) is not None:
                return outcomes
            books, self._rival_seen = None, monotonic()
        return await self._commit_under_lock(connection, jobs, books)

    async def _commit_under_lock(
        self, connection: Connection, jobs: list[MoneyJob[Any]], books: Books | None
    ) -> list[Any]:
        async with connection.transaction():
            asked = datetime.now(UTC)
            head, now, is_citus = await journal.lock_head(connection)
            self._clock_behind = now - min(max(now, asked), datetime.now(UTC))
            locked_at = monotonic()
            if books is not None and books.head != head:
                books, self._rival_seen = None, locked_at
            batch = Batch(connection, books or Books(head), now, self._line.generation)
            outcomes = await _book_all(batch, jobs)
            await write_play(connection, batch.play)
            await write_money(connection, batch.money, batch.books.head)
        is_unrivalled = locked_at - self._rival_seen > RIVAL_REMEMBERED_S and not is_citus
        self._unrivalled_until = locked_at + CLOCK_GOOD_FOR_S * is_unrivalled
        self._keep(batch)
        return outcomes

    async def _commit_if_unmoved(
        self, connection: Connection, jobs: list[MoneyJob[Any]], books: Books
    ) -> list[Any] | None:
        """One round trip in place of five, so the next batch is folded while this is stored."""
        expected, now = books.head.hash, datetime.now(UTC) + self._clock_behind
        batch = Batch(connection, books, now, self._line.generation)
        outcomes = await _book_all(batch, jobs)
        if not await write_both_if_unmoved(
            connection, batch.play, batch.money, books.head, expected, now
        ):
            return None
        self._keep(batch)
        return outcomes

    def _keep(self, batch: Batch) -> None:
        self._books = batch.books
        _count(batch)

    async def _preview(self, connection: Connection, job: MoneyJob[R_co]) -> R_co:
        async with one_snapshot(connection):
            books = Books(await journal.head(connection))
            batch = Batch(connection, books, datetime.now(UTC), self._database.generation)
            await _load_for(batch, [job])
            return await job.book(batch)


async def _load_for(batch: Batch, jobs: list[MoneyJob[Any]]) -> None:
    await batch.load([account for job in jobs for account in job.accounts()])
    await batch.load_transfers([transfer_id for job in jobs for transfer_id in job.transfer_ids])


async def _book_all(batch: Batch, jobs: list[MoneyJob[Any]]) -> list[Any]:
    await _load_for(batch, jobs)
    outcomes = []
    for job in jobs:
        try:
            outcomes.append(await job.book(batch))
        except Refusal as refusal:
            outcomes.append(refusal)
    return outcomes


def _count(batch: Batch) -> None:
    metrics.EVENTS.inc(batch.play.event_count)
    metrics.ENTRIES.inc(len(batch.entries))
    for entry in batch.entries.values():
        for flag in entry.flags:
            metrics.FLAGS.labels(flag).inc()
