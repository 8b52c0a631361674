"""The workers of one instance. Each takes a number, and owns the tables that hash to it."""

import asyncio
import fcntl
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from zlib import crc32

from service.routing.owner import Owner
from service.routing.peer import RECONNECT_S, Peer
from service.writing.writer import Writer


class Workers:
    def __init__(self, count: int, folder: Path) -> None:
        """Their sockets go in `folder`, which no other user may be able to open."""
        self._count = count
        self._folder = folder
        self._peers: dict[int, Peer] = {}
        # Set in the worker that has the first number, for work that one is enough for.
        self.is_first = asyncio.Event()

    def owner_of(self, table_id: str) -> Peer | None:
        """None for this worker."""
        return self._peers.get(crc32(table_id.encode()) % self._count)

    @asynccontextmanager
    async def running(self, writer: Writer) -> AsyncIterator[None]:
        owner = Owner(writer)
        with ExitStack() as stack:
            task = asyncio.create_task(self._join(owner, stack))
            try:
                yield
            finally:
                task.cancel()
                await owner.close()

    async def _join(self, owner: Owner, stack: ExitStack) -> None:
        # A restart begins a new worker before it ends the old one, whose number it then takes.
        while (own := self._take_number(stack)) is None:  # noqa: ASYNC110
            await asyncio.sleep(RECONNECT_S)
        if own == 0:
            self.is_first.set()
        stack.callback((await asyncio.start_unix_server(owner.serve, self._address(own))).close)
        self._peers = {n: Peer(self._address(n)) for n in range(self._count) if n != own}
        await asyncio.gather(*(peer.stay_connected() for peer in self._peers.values()))

    def _take_number(self, stack: ExitStack) -> int | None:
        for number in range(self._count):
            file = (self._folder / f"{number}.lock").open("w")
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                file.close()
            else:
                stack.enter_context(file)
                return number
        return None

    def _address(self, number: int) -> Path:
        return self._folder / f"{number}.socket"
