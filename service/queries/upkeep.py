"""Work that reads would otherwise have to do first: the rollups, and the index of postings."""

import asyncio
from contextlib import suppress
from functools import partial

import structlog

from service.batcher import is_busy
from service.projections.background.runner import catch_up_rollups
from service.queries.entry_search import first_run, group_blocks
from service.store.connection import Database, Unavailable
from service.store.reads import posting_groups
from service.store.reads.posting_groups import BLOCK

# How many blocks one read asks about.
BLOCKS_AT_ONCE = 256
FINISH_S = 2

log = structlog.get_logger()


class Upkeep:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._task: asyncio.Task[None] | None = None
        self._generation = database.generation
        # The last entry that is known to be rolled up, and how many blocks are known to be grouped.
        self._rolled_up = 0
        self._grouped = 0
        self._last_entry = 0

    def note(self, last_entry: int) -> None:
        """Call it about once a second."""
        self._last_entry = last_entry
        if self._task is not None and not self._task.done():
            return
        if self._generation != self._database.generation:
            self._generation, self._rolled_up, self._grouped = self._database.generation, 0, 0
        if last_entry != self._rolled_up or self._grouped < last_entry // BLOCK:
            self._task = asyncio.create_task(self._work())

    async def finish(self) -> None:
        if self._task is not None:
            self._task.cancel()
        with suppress(Exception):
            await asyncio.wait_for(catch_up_rollups(self._database), FINISH_S)

    async def _work(self) -> None:
        try:
            await self._roll_up()
            while self._grouped < (full := self._last_entry // BLOCK):
                blocks = range(self._grouped, full)[:BLOCKS_AT_ONCE]
                for only_transfers in (False, True):
                    if not await self._group(only_transfers, blocks):
                        return
                self._grouped = blocks.stop
        except Unavailable:
            pass
        except Exception as error:
            log.warning("upkeep failed", cause=repr(error))

    async def _roll_up(self) -> None:
        if (last := self._last_entry) != self._rolled_up:
            await catch_up_rollups(self._database)
            self._rolled_up = last

    async def _group(self, only_transfers: bool, blocks: range) -> bool:
        """False if it stopped for a write."""
        read = partial(posting_groups.done_among, only_transfers=only_transfers, blocks=blocks)
        done = await self._database.run(read)
        for place, block in enumerate(blocks):
            if block not in done:
                if is_busy():
                    return False
                run = first_run(only_transfers, blocks[place:], done)
                await group_blocks(self._database, only_transfers, run)
                done.update(run)
                await self._roll_up()
        return True
