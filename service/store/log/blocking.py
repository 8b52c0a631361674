"""The database, for a replay that runs in a thread and must look something up as it goes."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from service.store.connection import Connection, Record

T = TypeVar("T")


class Blocking:
    """Make it in the connection's event loop, and use it in any other thread."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._loop = asyncio.get_running_loop()

    def wait(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def fetch(self, sql: str, *values: object) -> list[Record]:
        return self.wait(self.connection.fetch(sql, *values))
