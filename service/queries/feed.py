"""Following the journal. One poller reads each new entry once, however many readers wait for it.

Nothing is queued for a reader: it has only a position. One that falls behind what the poller keeps
reads from the database until it has caught up.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

import structlog

from domain.ledger.entries import Entry
from service.batcher import yield_to_writes
from service.projections.records import decode_entry
from service.store.connection import Database, Unavailable
from service.store.log import journal
from service.store.log.journal import EntryFilter, StoredEntry

# A NOTIFY with each commit would make commits wait for each other, so this asks instead.
POLL_S = 0.2
RETRY_S = 1
RUN_LENGTH = 500
KEPT_RUNS = 16

log = structlog.get_logger()

# Takes an entry and its hash. Gives the currency by which readers may ask for it, and its text.
Encode = Callable[[Entry, bytes], tuple[str | None, bytes]]


class Run:
    """The entries of one poll, each encoded once for all the readers who may see the same."""

    def __init__(self, rows: list[StoredEntry]) -> None:
        self.after = rows[0].entry - 1
        self.through = rows[-1].entry
        self._rows = rows
        self._encoded: dict[Encode, list[tuple[str | None, bytes]]] = {}
        self._whole: dict[tuple[Encode, str | None], bytes] = {}

    def since(
        self, after: int, currency: str | None, encode: Encode, limit: int
    ) -> tuple[bytes, int]:
        """Up to `limit` entries, and the position after them."""
        through = min(self.through, after + limit)
        if (after, through) != (self.after, self.through):
            return self._joined(after, through, currency, encode), through
        if (encode, currency) not in self._whole:
            self._whole[encode, currency] = self._joined(after, through, currency, encode)
        return self._whole[encode, currency], through

    def _joined(self, after: int, through: int, currency: str | None, encode: Encode) -> bytes:
        if encode not in self._encoded:
            self._encoded[encode] = [_encoded(row, encode) for row in self._rows]
        wanted = self._encoded[encode][after - self.after : through - self.after]
        return _in_currency(wanted, currency)


def _in_currency(encoded: list[tuple[str | None, bytes]], currency: str | None) -> bytes:
    return b"".join([text for of, text in encoded if currency in (None, of)])


def _encoded(row: StoredEntry, encode: Encode) -> tuple[str | None, bytes]:
    return encode(decode_entry(row.record), row.hash)


class Feed:
    def __init__(self, database: Database, stopping: asyncio.Event) -> None:
        self._database = database
        self._stopping = stopping
        self._runs: deque[Run] = deque(maxlen=KEPT_RUNS)
        # The last entry that the poller has seen, and the database's generation when it did.
        self._head = 0
        self._generation: int | None = None
        self._news = asyncio.Event()
        self._readers = 0
        self._poller: asyncio.Task[None] | None = None
        # One at a time, so that many late readers leave connections for other reads.
        self._catching_up = asyncio.Lock()

    @contextmanager
    def following(self) -> Iterator[None]:
        """The journal is polled only while someone follows it."""
        self._readers += 1
        if self._poller is None or self._poller.done():
            self._generation = None
            self._poller = asyncio.create_task(self._poll())
        try:
            yield
        finally:
            self._readers -= 1

    async def read(
        self,
        after: int,
        currency: str | None,
        encode: Encode,
        limit: Callable[[], int],
        wait_s: float,
    ) -> tuple[bytes, int]:
        """The next entries, or none if none come in time, and the position after them.

        `limit` says how many at most. It is asked after any wait, since it may have changed.
        """
        if after >= self._head:
            with suppress(TimeoutError):
                async with asyncio.timeout(wait_s):
                    await self._news.wait()
        if after >= self._head:
            return b"", after
        for run in reversed(self._runs):
            if run.after <= after:
                return run.since(after, currency, encode, limit())
        try:
            async with asyncio.timeout(wait_s):
                await self._catching_up.acquire()
        except TimeoutError:
            return b"", after
        try:
            return await self._catch_up(after, currency, encode, limit())
        except Unavailable:
            await asyncio.sleep(wait_s)
            return b"", after
        finally:
            self._catching_up.release()

    async def _catch_up(
        self, after: int, currency: str | None, encode: Encode, limit: int
    ) -> tuple[bytes, int]:
        await yield_to_writes()
        through = self._head
        rows = await self._fetch(
            EntryFilter(after=after, through=through, currency=currency), limit
        )
        position = rows[-1].entry if len(rows) == limit else max(after, through)
        return _in_currency([_encoded(row, encode) for row in rows], currency), position

    async def _poll(self) -> None:
        while self._readers and not self._stopping.is_set():
            try:
                pause_s = POLL_S if await self._look() < RUN_LENGTH else 0
            except Exception as error:
                # If the poller died, its readers would go on hearing heartbeats and nothing else.
                if not isinstance(error, Unavailable):
                    log.exception("unexpected error")
                pause_s = RETRY_S
            await asyncio.sleep(pause_s)
        self._wake()

    async def _look(self) -> int:
        if self._generation != self._database.generation:
            # After a failover, what was kept may not be what the journal now holds.
            generation = self._database.generation
            head = await self._database.run(journal.head)
            self._runs.clear()
            self._head, self._generation = head.entry, generation
            self._wake()
        rows = await self._fetch(EntryFilter(after=self._head), RUN_LENGTH)
        if rows:
            self._runs.append(Run(rows))
            self._head = rows[-1].entry
            self._wake()
        return len(rows)

    async def _fetch(self, wanted: EntryFilter, limit: int) -> list[StoredEntry]:
        return await self._database.run(partial(journal.entries, wanted=wanted, limit=limit))

    def _wake(self) -> None:
        self._news.set()
        self._news.clear()
