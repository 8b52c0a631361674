"""The one place where a running ledger is wired together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from zoneinfo import ZoneInfo

import structlog

from service.app import metrics
from service.app.feed import Feed
from service.app.keys import Keyring
from service.app.lane import Lane
from service.app.teller import Teller
from service.app.writer import Writer
from service.settings import Settings
from service.store import balances
from service.store.connections import Record, Unavailable
from service.store.database import Database

CHECK_EVERY_S = 1
CHECK_AGAIN_S = 0.25

log = structlog.get_logger()


class Ledger:
    def __init__(self, url: str, settings: Settings) -> None:
        self.settings = settings
        self.zone = ZoneInfo(settings.zone)
        self.database = Database(url)
        self.keyring = Keyring(self.database)
        self.teller = Teller(self.database)
        self.writer = Writer(self.database, self.teller, settings.cached_tables)
        # Dashboards ask for many balances at once, and one query answers all who wait.
        self.balances = Lane("balances", self._read_balances)
        self._balances_line = self.database.line()
        self._checks: Lane[None, bool] = Lane("checks", self._check)
        # Set when the server begins to shut down, so that feeds end.
        self.stopping = asyncio.Event()
        self.feed = Feed(self.database, self.stopping)

    async def is_ready(self) -> bool:
        return not self.database.is_away and await self._checks.submit(None)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        watch = asyncio.create_task(self._watch())
        try:
            yield
        finally:
            watch.cancel()
            self.database.close()

    async def _watch(self) -> None:
        while True:
            is_up = await self._checks.submit(None)
            await asyncio.sleep(CHECK_EVERY_S if is_up else CHECK_AGAIN_S)

    async def _check(self, askers: list[None]) -> list[bool]:
        try:
            await self.database.check()
            is_up = True
        except Exception as error:
            # If the watch died, nothing would ever notice that the database is back.
            if not isinstance(error, Unavailable):
                log.warning("database unavailable", cause=repr(error))
            is_up = False
        metrics.DATABASE_UP.set(is_up)
        return [is_up] * len(askers)

    async def _read_balances(self, wanted: list[tuple[str, str, int]]) -> list[Record]:
        return await self._balances_line.run(lambda c: balances.balances(c, wanted))
