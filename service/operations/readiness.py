"""Why a ledger whose database answers, or does not, cannot take writes."""

from math import inf
from time import monotonic

from service.batcher import Batcher
from service.localdb.backup.status import backup_status
from service.settings import Settings
from service.store import health
from service.store.connection import Database, ManagedConnection
from service.store.connection.session import PROMPT_S

# Anyone may ask, so the database is asked no more often than this.
_GOOD_FOR_S = 0.5


class Obstacles:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._settings = settings
        # It borrows a session for a moment, so the pool need not grow for it.
        self._connection = ManagedConnection(database, "auto")
        self._batcher: Batcher[None, str | None] = Batcher("readiness", self._ask)
        self._found: str | None = None
        self._good_until = -inf

    def in_backup(self) -> str | None:
        status = backup_status(self._settings)
        return (
            f"the backup cannot be written: {status.trouble}" if status and status.trouble else None
        )

    async def in_database(self) -> str | None:
        return await self._batcher.submit(None)

    async def _ask(self, askers: list[None]) -> list[str | None]:
        if monotonic() > self._good_until:
            self._found = await self._connection.run(health.obstacle, PROMPT_S)
            self._good_until = monotonic() + _GOOD_FOR_S
        return [self._found] * len(askers)
