"""Keeping the background projections up with the journal, while the service runs.

A little work is done on the service's own event loop. For more, it runs this module as a child
process, so that the thread that writes pays nothing and a spare core is used.
"""

import asyncio
import os
import sys
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from threading import Thread

import structlog

from service import metrics
from service.gc_tuning import tune_gc
from service.projections.background.catalogue import ALL, PROJECTIONS, SUMMARIES
from service.projections.background.projection import Projection, Summary
from service.projections.background.runner import LONG_PAGE, SHORT_PAGE, advance
from service.projections.background.status import read_status
from service.store.connection import Conflict, Database, Unavailable

EVERY_S = 0.5
AFTER_A_FAILURE_S = 5
FINISH_S = 2
# For the child, whose one query may add up a busy month.
LONG_DEADLINE_S = 600
# The child ends once it has found little to do so many times in a row.
QUIET_TURNS = 60
# The service's writes come first, where the two share a core.
NICENESS = 10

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
            child.cancel()
            await asyncio.wait([child])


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
    # -P keeps the working directory out of its import path. It has no metrics of its own.
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
        env={k: v for k, v in os.environ.items() if k != "PROMETHEUS_MULTIPROC_DIR"},
        start_new_session=True,
    )
    assert child.stdin and child.stdout
    try:
        # On a command line, any user could read its password.
        child.stdin.write(f"{url}\n".encode())
        said = await child.stdout.read()
        if await child.wait():
            raise RuntimeError(said[-2_000:].decode(errors="replace"))
    finally:
        if child.returncode is None:
            child.kill()
            await child.wait()


async def _work(database: Database) -> None:
    """A busy day's summaries take seconds, and the projections go on between their steps."""
    tasks = [asyncio.create_task(_keep_up(database, each)) for each in (PROJECTIONS, SUMMARIES)]
    await next(asyncio.as_completed(tasks))


async def _keep_up(database: Database, wanted: Collection[Projection | Summary]) -> None:
    run, quiet = partial(database.connection(plans="auto").run, deadline_s=LONG_DEADLINE_S), 0
    while quiet < QUIET_TURNS:
        quiet = 0 if await _behind(database) > SHORT_PAGE // 2 else quiet + 1
        try:
            while await advance(run, wanted, LONG_PAGE):
                pass
        except Conflict:
            # Another instance is at it, so leave it to that one for a while.
            await asyncio.sleep(4 * EVERY_S)
        await asyncio.sleep(EVERY_S)


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    os.nice(NICENESS)
    tune_gc()
    given = Database(sys.stdin.readline().strip())
    Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(Unavailable):
        asyncio.run(_work(given))
