"""Keeping the background projections up with the journal, while the service runs.

A little work is done on the service's own event loop. For more, it runs this module as a child
process, so that the thread that writes pays nothing and a spare core is used.
"""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Thread
from time import monotonic, process_time

import structlog
import uvloop

from service import metrics
from service.children import begin_as_child, child_process
from service.gc_tuning import tune_gc
from service.projections.background.catalogue import ALL, PROJECTIONS
from service.projections.background.projection import Projection, Summary
from service.projections.background.runner import LONG_PAGE, SHORT_PAGE, advance
from service.projections.background.status import Status, read_status
from service.stopping import stop
from service.store.connection import Conflict, Database, Unavailable

EVERY_S = 0.5
AFTER_A_FAILURE_S = 5
FINISH_S = 2
# For the child, whose one query may add up a busy month.
LONG_DEADLINE_S = 600
# The child ends once it has found little to do so many times in a row.
QUIET_TURNS = 60
# The child's low priority does nothing for its work in PostgreSQL. So while the service uses more
# than this share of a core, filling in the past rests for so many times as long as it works.
BUSY_SHARE, REST = 0.5, 6
# A projection is filling in the past if another is so many entries ahead of it.
FAR_BEHIND = 50_000

Choose = Callable[[Status], list[Projection | Summary]]

log = structlog.get_logger()


async def follow(database: Database) -> None:
    """Until it is cancelled."""
    child: asyncio.Task[None] | None = None
    try:
        while True:
            await asyncio.sleep(EVERY_S)
            try:
                behind = await _behind(database)
                if child and child.done():
                    ended, child = child, None
                    ended.result()
                elif child is None and behind > SHORT_PAGE:
                    log.info("projections catching up", entries=behind)
                    child = asyncio.create_task(_run_child(database.url))
                while child is None and await advance(database.run, ALL, SHORT_PAGE):
                    if await _behind(database) > SHORT_PAGE:
                        break
            except (Conflict, Unavailable):
                pass
            except Exception as error:
                log.warning("projections failed", cause=repr(error))
                await asyncio.sleep(AFTER_A_FAILURE_S)
    finally:
        if child:
            await stop(child)


async def finish(database: Database) -> None:
    """As the service stops, so that the views have its last writes."""
    with suppress(Exception):
        await asyncio.wait_for(advance(database.run, PROJECTIONS, LONG_PAGE), FINISH_S)


async def _behind(database: Database) -> int:
    status = await database.run(read_status)
    for projection in PROJECTIONS:
        metrics.PROJECTION_LAG.labels(projection.name).set(status.last - status.reached(projection))
    return max(map(status.behind, ALL))


async def _run_child(url: str) -> None:
    async with child_process(__name__, asyncio.subprocess.PIPE) as child:
        assert child.stdin and child.stdout
        child.stdin.write(f"{url}\n".encode())
        telling = asyncio.create_task(_tell_how_busy(child.stdin))
        try:
            said = await child.stdout.read()
        finally:
            telling.cancel()
        if await child.wait():
            raise RuntimeError(said[-2_000:].decode(errors="replace"))


async def _tell_how_busy(child: asyncio.StreamWriter) -> None:
    while True:
        began, used = monotonic(), process_time()
        await asyncio.sleep(EVERY_S)
        if not child.is_closing():
            child.write(b"%d" % (process_time() - used > BUSY_SHARE * (monotonic() - began)))


def following(status: Status) -> list[Projection | Summary]:
    """The projections that are furthest on. They must keep up, however busy the service is."""
    lead = max(map(status.reached, PROJECTIONS))
    return [each for each in PROJECTIONS if status.reached(each) + FAR_BEHIND >= lead]


def filling(status: Status) -> list[Projection | Summary]:
    return [each for each in ALL if each not in following(status)]


class _Child:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._is_service_busy = False

    def listen(self) -> None:
        """Its input ends when the service does."""
        while said := os.read(sys.stdin.fileno(), 4096):
            self._is_service_busy = said.endswith(b"1")
        os._exit(0)

    async def work(self) -> None:
        """A busy day's summaries take seconds, and the projections go on between their steps."""
        loops = (self._keep_up(following, 0), self._keep_up(filling, REST))
        await next(asyncio.as_completed(map(asyncio.create_task, loops)))

    async def _keep_up(self, choose: Choose, rest: int) -> None:
        database, quiet = self._database, 0
        run = partial(database.connection(plans="auto").run, deadline_s=LONG_DEADLINE_S)
        while quiet < QUIET_TURNS:
            quiet = 0 if await _behind(database) > SHORT_PAGE // 2 else quiet + 1
            began = monotonic()
            try:
                has_more = await advance(run, choose(await run(read_status)), LONG_PAGE)
            except Conflict:
                # Another instance is at it, so leave it to that one for a while.
                await asyncio.sleep(4 * EVERY_S)
                continue
            pause = rest * (monotonic() - began) if self._is_service_busy else 0
            await asyncio.sleep(pause if has_more else EVERY_S)


if __name__ == "__main__":
    begin_as_child()
    tune_gc(young_objects=40 * LONG_PAGE)
    this = _Child(Database(sys.stdin.readline().strip()))
    Thread(target=this.listen, daemon=True).start()
    with suppress(Unavailable):
        uvloop.run(this.work())
