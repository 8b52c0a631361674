"""Following the journal. One poller reads each new entry once, however many readers wait for it.

Nothing is queued for a reader: it has only a position. One that falls behind what the poller keeps
reads from the database until it has caught up.
"""

import asyncio
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import product, starmap
from operator import itemgetter
from typing import NamedTuple

import structlog

from domain.ledger.entries import Entry
from service.pacing import yield_to_writes
from service.projections.records import decode_entry
from service.queries.entry_search import first_found
from service.queries.journal import EntriesQuery, EntryView
from service.store.connection import Database, Unavailable
from service.store.log import journal
from service.store.log.journal import EntryFilter, StoredEntry

# A NOTIFY with each commit would make commits wait for each other, so this asks instead.
POLL_S = 0.2
RETRY_S = 1
RUN_LENGTH = 500
KEPT_RUNS = 16

log = structlog.get_logger()


class Topic(NamedTuple):
    """The entries that a reader wants. None is any."""

    currency: str | None = None
    player: str | None = None


# Takes an entry and its hash. Gives the topics by which readers may ask for it, and its text.
Encode = Callable[[Entry, bytes], tuple[Iterable[Topic], bytes]]


def topics_of(view: EntryView) -> Iterator[Topic]:
    """As in `/v1/entries`, a hidden control matches no filter."""
    players = {None, getattr(view.control, "player", None), *(p.player for p in view.postings)}
    return starmap(Topic, product({None, None if view.hidden else view.currency}, players))


class Run:
    """Entries in order, each encoded once for all the readers who may see the same."""

    def __init__(self, rows: list[StoredEntry], after: int, through: int) -> None:
        self.after, self.through = after, through
        self._rows = rows
        self._encoded: dict[Encode, dict[Topic, list[tuple[int, bytes]]]] = {}
        self._whole: dict[tuple[Encode, Topic], bytes] = {}

    def since(self, after: int, topic: Topic, encode: Encode, limit: int) -> tuple[bytes, int]:
        """Up to `limit` entries, and the position after them."""
        of_topic = self._by_topic(encode).get(topic, [])
        start = bisect_right(of_topic, after, key=itemgetter(0))
        if start == 0 and 0 < len(of_topic) <= limit:
            if (encode, topic) not in self._whole:
                self._whole[encode, topic] = _joined(of_topic)
            return self._whole[encode, topic], self.through
        wanted = of_topic[start : start + limit]
        return _joined(wanted), wanted[-1][0] if start + limit < len(of_topic) else self.through

    def _by_topic(self, encode: Encode) -> dict[Topic, list[tuple[int, bytes]]]:
        if encode not in self._encoded:
            by_topic = defaultdict(list)
            for row in self._rows:
                topics, text = encode(decode_entry(row.record), row.hash)
                for topic in topics:
                    by_topic[topic].append((row.entry, text))
            self._encoded[encode] = by_topic
        return self._encoded[encode]


def _joined(encoded: list[tuple[int, bytes]]) -> bytes:
    return b"".join([text for _, text in encoded])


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
        topic: Topic,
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
                return run.since(after, topic, encode, limit())
        try:
            async with asyncio.timeout(wait_s):
                await self._catching_up.acquire()
        except TimeoutError:
            return b"", after
        try:
            return await self._catch_up(after, topic, encode, limit())
        except Unavailable:
            await asyncio.sleep(wait_s)
            return b"", after
        finally:
            self._catching_up.release()

    async def _catch_up(
        self, after: int, topic: Topic, encode: Encode, limit: int
    ) -> tuple[bytes, int]:
        await yield_to_writes()
        through = self._head
        # Controls are found too, and then left out for a reader who may not see them.
        search = EntriesQuery(**topic._asdict()).search(after, through)

        async def fetch(numbers: list[int]) -> list[StoredEntry]:
            return await self._database.run(lambda c: journal.numbered(c, numbers, False))

        rows = await first_found(self._database, search, fetch, limit)
        reached = rows[-1].entry if len(rows) > limit else max(after, through)
        return Run(rows, after, reached).since(after, topic, encode, limit)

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
        read = partial(journal.entries, wanted=EntryFilter(after=self._head), limit=RUN_LENGTH)
        rows = await self._database.run(read)
        if rows:
            self._runs.append(Run(rows, self._head, rows[-1].entry))
            self._head = rows[-1].entry
            self._wake()
        return len(rows)

    def _wake(self) -> None:
        self._news.set()
        self._news.clear()
