"""The one place where a running ledger is wired together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from zoneinfo import ZoneInfo

import structlog

from service import logs, metrics
from service.access.keys import Keyring
from service.batcher import Batcher
from service.projections.background import follower
from service.queries.balances import BalanceReader
from service.queries.feed import Feed
from service.routing.router import Router
from service.routing.workers import Workers
from service.settings import Settings
from service.stopping import stop
from service.store.connection import Database, Unavailable
from service.store.log.store import PostgresStore
from service.writing.clock import Clock
from service.writing.room import RoomState
from service.writing.writer import Writer

CHECK_EVERY_S = 1
CHECK_AGAIN_S = 0.25

log = structlog.get_logger()


class Ledger:
    def __init__(self, url: str, settings: Settings, workers: Workers | None = None) -> None:
        self.settings = settings
        self.database = Database(url)
        self.keyring = Keyring(self.database)
        store, clock = PostgresStore(self.database), Clock()
        self.room = RoomState(store, clock)
        self.writer = Writer(store, clock, self.room, settings.cached_tables)
        self._workers = workers
        # Where the API posts tables' events.
        self.tables = Router(self.writer, workers) if workers else self.writer
        self.balances = BalanceReader(self.database)
        self._checks: Batcher[None, bool] = Batcher("checks", self._check)
        # Set when the server begins to shut down, so that feeds end.
        self.stopping = asyncio.Event()
        self.feed = Feed(self.database, self.stopping)

    @property
    def zone(self) -> ZoneInfo:
        return self.room.zone or ZoneInfo(self.settings.zone)

    async def is_ready(self) -> bool:
        return not self.database.is_down and await self._checks.submit(None)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        watch = asyncio.create_task(self.watch())
        following = asyncio.create_task(self._follow())
        try:
            async with self._workers.running(self.writer) if self._workers else nullcontext():
                yield
        finally:
            watch.cancel()
            await stop(following)
            await follower.finish(self.database)
            self.database.close()
            logs.flush()

    async def watch(self) -> None:
        while True:
            is_up = await self._checks.submit(None)
            await asyncio.sleep(CHECK_EVERY_S if is_up else CHECK_AGAIN_S)

    async def _follow(self) -> None:
        # Each worker would start a child, and all but one would work in vain.
        if self._workers:
            await self._workers.is_first.wait()
        await follower.follow(self.database)

    async def _check(self, askers: list[None]) -> list[bool]:
        try:
            await self.database.check()
            await self.room.refresh()
            is_up = True
        except Exception as error:
            # If the watch died, nothing would ever notice that the database is back.
            if not isinstance(error, Unavailable):
                log.warning("database unavailable", cause=repr(error))
            is_up = False
        metrics.DATABASE_UP.set(is_up)
        return [is_up] * len(askers)
