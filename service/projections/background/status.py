"""How far each background projection has got, and how far it could."""

from datetime import date
from typing import NamedTuple
from zoneinfo import ZoneInfo

from service.projections.background.catalogue import ALL, PROJECTIONS
from service.projections.background.periods import start_of
from service.projections.background.projection import Projection, Summary
from service.settings import SetupError
from service.store import background
from service.store.background import Progress
from service.store.connection import Connection
from service.store.log import journal


class Status(NamedTuple):
    progress: dict[str, Progress]
    zone: ZoneInfo
    # The journal's last entry, its day, and the last entry before that day.
    last: int
    last_day: date
    finished: int

    def is_outdated(self, projection: Projection | Summary) -> bool:
        return self.progress[projection.name].version < projection.version

    def is_newer(self, projection: Projection | Summary) -> bool:
        """Whether an instance of a later release has taken it over."""
        return self.progress[projection.name].version > projection.version

    def reached(self, projection: Projection | Summary) -> int:
        """The last entry that a reader may take it to count."""
        stored = self.progress[projection.name]
        return stored.entry if stored.version == projection.version else 0

    def behind(self, projection: Projection | Summary) -> int:
        """How many more entries it can take now. A summary waits for all that it may read."""
        if self.is_newer(projection):
            return 0
        due = self.last
        if isinstance(projection, Summary):
            due = self.finished if min(map(self.reached, PROJECTIONS)) >= self.finished else 0
        return max(due - self.reached(projection), 0)


async def read_status(connection: Connection) -> Status:
    """Progress is read first, so that whatever changes the rest afterwards also outdates it."""
    progress = await background.progress(connection)
    if missing := [each.name for each in ALL if each.name not in progress]:
        raise SetupError(f"the progress of {missing[0]} is missing; run `chan-ledger rebuild`")
    head = await journal.head(connection)
    zone = ZoneInfo(head.zone)
    last_day = head.recorded_at.astimezone(zone).date()
    finished = await journal.entry_before(connection, start_of(last_day, zone))
    return Status(progress, zone, head.entry, last_day, finished)
