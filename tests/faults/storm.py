"""Bots at play through two instances, while a test does its worst."""

import asyncio
import time
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager
from random import Random

from service.simulate.evening import STYLES
from tests.faults import reckoning
from tests.faults.bots import Callers, host_tables, race_for_a_wallet, run_the_desk
from tests.faults.wire import Wire
from tests.nodes import url_of
from tests.rig import Database, Service

# Only a guard against hanging.
STUCK_S = 60


class Instance:
    """A service that can be killed and started again. `wire` leads to the first of its nodes."""

    def __init__(self, database, wire, log_file, workers):
        self.wire = wire
        self.service = None
        self.errors = []
        self._database = database
        self._log_file = log_file
        self._workers = workers

    async def start(self):
        self.service = await asyncio.to_thread(
            Service, self._database, self._log_file, "--workers", self._workers
        )
        self.url, self.process = self.service.url, self.service.process

    async def stop(self):
        """Its exit status."""
        service, self.service = self.service, None
        if service is None:
            return None
        status = await asyncio.to_thread(service.stop)
        self.errors += [line for line in service.log.splitlines() if '"level":"error"' in line]
        return status


class Storm:
    def __init__(self, database, nodes, instances, seed):
        self.database = database
        self.nodes = nodes
        self.instances = instances
        self.rng = Random(seed)
        self.callers = Callers(instances, database.key(), database.key("finance"))
        self.faults = Counter()
        self._feeds = {reckoning.poll_feed: [], reckoning.stream_feed: []}
        self._bots = []
        self._readers = []

    def begin(self):
        callers = self.callers
        bots = [host_tables(callers, f"{s}{n}", s, self.new_rng()) for s in STYLES for n in "ab"]
        bots += [bot(callers, self.new_rng()) for bot in (race_for_a_wallet, run_the_desk)]
        self._bots = [asyncio.create_task(bot) for bot in bots]
        self._readers = [
            asyncio.create_task(read(callers, seen, self.new_rng()))
            for read, seen in self._feeds.items()
        ]

    def new_rng(self):
        return Random(self.rng.getrandbits(32))

    async def suffer(self, *faults):
        """Each in turn, with some play before and after it."""
        await self.progress()
        for fault in faults:
            print(f"{time.strftime('%X')} {fault.__name__}")
            await self._watching(fault(self))
            self.faults[fault.__name__] += 1
            await self.progress()

    async def progress(self, writes=8):
        wanted = self.callers.tally["writes"] + writes
        await self._watching(_until(lambda: self.callers.tally["writes"] >= wanted))

    async def reckon(self):
        callers = self.callers
        callers.is_closing = True
        await self._watching(asyncio.wait(self._bots))
        journal = await reckoning.every(callers, "/v1/entries")
        reckoning.check_journal(callers, journal)
        for table in callers.tables:
            await reckoning.check_table(callers, table)
        for read, seen in self._feeds.items():
            await self._watching(_until(lambda seen=seen: len(seen) >= len(journal)))
            assert seen == journal, f"{read.__name__} did not see exactly the journal"
        verified = await asyncio.to_thread(self.database.command, "verify")
        assert verified.returncode == 0, verified.stdout + verified.stderr
        events = sum(len(table.events) for table in callers.tables)
        print(f"{self.faults.total()} faults: {dict(self.faults)}")
        print(f"{events} events, {len(journal)} entries, answers: {dict(callers.tally)}")

    async def end(self):
        for task in (tasks := [*self._bots, *self._readers]):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self.callers.http.aclose()

    async def _watching(self, work):
        """Await `work`, unless a bot finds something wrong first."""
        task = asyncio.ensure_future(work)
        pending = {task, *self._bots, *self._readers}
        try:
            async with asyncio.timeout(STUCK_S):
                while task in pending:
                    done, pending = await asyncio.wait(pending, return_when="FIRST_COMPLETED")
                    for finished in done:
                        finished.result()
        finally:
            task.cancel()
            await asyncio.wait([task])


async def _until(condition):
    while not condition():  # noqa: ASYNC110
        await asyncio.sleep(0.01)


@asynccontextmanager
async def storm_over(database, nodes, folder, seed=1, instance_count=2, workers=1):
    """`nodes` are the hosts of the URL. On leaving, all that must hold is checked."""
    name = database.name
    async with AsyncExitStack() as stack:
        instances = []
        for number in range(instance_count):
            wire = await stack.enter_async_context(Wire(nodes[0]))
            url = url_of(wire.folder, *(node.folder for node in nodes[1:]), database=name)
            instances.append(
                Instance(Database(url), wire, folder / f"instance-{number}.log", workers)
            )
            stack.push_async_callback(instances[-1].stop)
        await asyncio.gather(*(instance.start() for instance in instances))
        direct = Database(url_of(*(node.folder for node in nodes), database=name))
        storm = Storm(direct, nodes, instances, seed)
        stack.push_async_callback(storm.end)
        storm.begin()
        yield storm
        await storm.reckon()
    assert not [error for instance in instances for error in instance.errors]
