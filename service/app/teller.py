"""The money lane. A batch locks the journal's head, so entries commit in order, with no holes."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, Protocol, TypeVar

from domain.refusal import Refusal
from service.app import metrics
from service.app.batch import Batch
from service.app.lane import Lane
from service.fold.books import Books
from service.store import journal
from service.store.connections import Conflict, Connection
from service.store.database import Database, one_snapshot
from service.store.writes import write_money, write_play

R_co = TypeVar("R_co", covariant=True)

MAX_CACHED_HOLDINGS = 200_000


class MoneyJob(Protocol[R_co]):
    # Wants a batch to itself.
    alone: bool
    transfer_id: str | None

    def accounts(self) -> Iterable[tuple[str | None, str]]:
        """What the job will need, so that one query can fetch it for the whole batch."""

    async def book(self, batch: Batch) -> R_co:
        """A job that raises a refusal has booked no entry."""


class Teller:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._line = database.line()
        self._lane: Lane[MoneyJob[Any], Any] = Lane("money", self._commit)
        # As our last commit left them, and good for as long as nobody else moves the head.
        self._books: Books | None = None

    async def book(self, job: MoneyJob[R_co], *, dry_run: bool) -> R_co:
        if dry_run:
            return await self._database.read(lambda c: self._preview(c, job))
        outcome: R_co = await self._lane.submit(job)
        return outcome

    async def _commit(self, jobs: list[MoneyJob[Any]]) -> list[Any]:
        if len(jobs) > 1 and any(job.alone for job in jobs):
            raise Conflict

        async def commit(connection: Connection) -> list[Any]:
            books, self._books = self._books, None
            async with connection.transaction():
                head, now = await journal.lock_head(connection)
                if books is None or books.head != head or len(books.holdings) > MAX_CACHED_HOLDINGS:
                    books = Books(head)
                batch = Batch(connection, books, now, self._line.generation)
                outcomes = await _book_all(batch, jobs)
                await write_play(connection, batch.play)
                await write_money(connection, batch.money, books.head)
            self._books = books
            _count(batch)
            return outcomes

        return await self._line.run(commit)

    async def _preview(self, connection: Connection, job: MoneyJob[R_co]) -> R_co:
        async with one_snapshot(connection):
            books = Books(await journal.head(connection))
            batch = Batch(connection, books, datetime.now(UTC), self._database.generation)
            await _load_for(batch, [job])
            return await job.book(batch)


async def _load_for(batch: Batch, jobs: list[MoneyJob[Any]]) -> None:
    await batch.load([account for job in jobs for account in job.accounts()])
    await batch.load_transfers([job.transfer_id for job in jobs if job.transfer_id is not None])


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
