"""One instance's `Store`, over a database in memory and a network that may fail."""

import asyncio
from contextlib import nullcontext, suppress
from copy import deepcopy
from datetime import timedelta
from functools import partial

from service.store.connection import Conflict, Unavailable
from service.store.log import journal
from tests.simulation.database import Commit
from tests.simulation.queries import TWINS

STALLED = timedelta(seconds=2)


class Network:
    """As it is made, it is perfect."""

    def __init__(self, rng):
        self.rng = rng
        self.delay_s = 0
        self.failure_rate = 0
        # The commits that went on after their callers had given up.
        self.late = []

    async def travel(self):
        if self.delay_s and self.rng.random() < 0.4:
            await asyncio.sleep(self.rng.expovariate(1 / self.delay_s))

    def fails(self):
        return self.rng.random() < self.failure_rate


class MemoryStore:
    is_citus = False

    def __init__(self, database, network):
        self.generation = 0
        self.is_killed = False
        self._database = database
        self._network = network

    async def read(self, work):
        return await work(partial(self._query, self._database.restarts))

    async def read_snapshot(self, work):
        async def read(query, *args):
            return self._answer(query, *args)

        await self._send(self._database.restarts)
        return await work(read)

    async def commit_play(self, rows):
        commit = partial(self._database.commit, Commit(rows))
        await self._statement(self._database.restarts, nullcontext(), commit)

    async def commit_locked(self, decide):
        database, session, is_held = self._database, self._database.restarts, False

        async def read(query, *args):
            nonlocal is_held
            if query is journal.lock_head:
                is_held = await database.journal_lock.acquire()
            return await self._query(session, query, *args)

        try:
            batch = await decide(read)
            await self._send(session)
            database.commit(Commit(batch.play, batch.money, batch.head))
        finally:
            if is_held:
                database.journal_lock.release()
        await self._send(session)
        return batch

    async def commit_unlocked(self, decide, expected, now):
        database, session = self._database, self._database.restarts
        batch = await decide(partial(self._query, session))

        def commit():
            if abs(database.now() - now) > STALLED:
                raise Conflict
            database.commit(Commit(batch.play, batch.money, batch.head), expected)

        await self._statement(session, database.journal_lock, commit)
        return batch

    async def _statement(self, session, lock, commit):
        """It may reach the database after its connection has been given up."""

        async def run():
            async with lock:
                if session == self._database.restarts:
                    commit()

        async def run_late():
            await asyncio.sleep(self._network.rng.uniform(0, 3))
            with suppress(Conflict):
                await run()

        if self._network.fails():
            self._network.late.append(asyncio.create_task(run_late()))
            self._disconnect()
        await self._send(session)
        await run()
        await self._send(session)

    async def _query(self, session, query, *args):
        await self._send(session)
        return self._answer(query, *args)

    def _answer(self, query, *args):
        answer = TWINS[query](self._database, *args)
        if self._database.trace is not None:
            self._database.trace.append((query, *deepcopy((args, answer))))
        return answer

    async def _send(self, session):
        """A message, in either direction."""
        await self._network.travel()
        if self.is_killed or session != self._database.restarts or self._network.fails():
            self._disconnect()

    def _disconnect(self):
        self.generation += 1
        raise Unavailable
