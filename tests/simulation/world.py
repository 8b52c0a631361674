"""The instances, their database and their clocks, with a record of all that they answered."""

import asyncio
from collections import Counter
from datetime import UTC, datetime, timedelta
from functools import partial
from random import Random
from typing import NamedTuple

from msgspec import Raw, json

from domain.refusal import Failure, TemporaryFailure
from service.writing.room import RoomState
from service.writing.writer import Writer
from tests.simulation.database import MemoryDatabase
from tests.simulation.store import MemoryStore, Network

# A Sunday evening near a month's end, so that days, weeks and months all turn over.
START = datetime(2026, 3, 29, 14, tzinfo=UTC)
PATIENCE = 200


class Answer(NamedTuple):
    caller: object
    # A command, or a table's id and events.
    request: object
    # A reply, or a refusal.
    outcome: object
    # How many commits the database had when it was sent, and when it was answered.
    sent_at: int
    answered_at: int
    sent_s: float
    answered_s: float


def is_temporary(outcome):
    return isinstance(outcome, TemporaryFailure)


def encoded(parts):
    return [(table_id, Raw(json.encode(events))) for table_id, events in parts]


class Clock:
    def __init__(self, world):
        self.ahead_s = 0
        self.steady = world.elapsed_s

    def now(self):
        return START + timedelta(seconds=self.steady() + self.ahead_s)


class Instance:
    def __init__(self, world, database, cached_tables=1_000):
        self.clock, self.store = Clock(world), MemoryStore(database, world.network)
        self.room = RoomState(self.store, self.clock)
        self.writer = Writer(self.store, self.clock, self.room, cached_tables)


class World:
    def __init__(self, seed):
        self.rng = Random(seed)
        self.loop = asyncio.get_running_loop()
        # The time that has passed in leaps, as if every machine had slept.
        self.slept_s = 0
        self.network = Network(self.rng)
        self.database_clock = Clock(self)
        self.database = MemoryDatabase(self.database_clock.now)
        self.instances = [self.new_instance() for _ in range(self.rng.choice([1, 2, 2, 3]))]
        self.answers = []
        # The ids of the restrictions in the service's log, which outlives a restore.
        self.logged = set()
        self.restored_s = []
        self.requests = 0
        self.tally = Counter()
        self.repeat_rate = 0
        # How often a host posts to another instance than its own.
        self.stray_rate = self.rng.choice([0.05, 0.5])
        self.tasks = asyncio.TaskGroup()

    def elapsed_s(self):
        return self.loop.time() + self.slept_s

    def new_instance(self):
        return Instance(self, self.database, self.rng.choice([2, *[1_000] * 4]))

    async def record_in_the_log(self, event, control, **fields):
        if is_written := not self.network.fails():
            self.logged.add(control["id"])
        return is_written

    def restore(self, commit_count):
        """What was answered since may be lost. All before must not be."""
        self.database.restore(commit_count)
        self.restored_s.append(self.loop.time())
        self.answers = [answer for answer in self.answers if answer.answered_at <= commit_count]

    async def post_commands(self, caller, commands, home=0):
        """Each one's reply, as far as the first refusal, which comes last."""
        return await self._send(partial(post_commands, caller, commands), caller, commands, home)

    async def post_parts(self, caller, parts, home=0):
        """Each one's reply or refusal."""
        return await self._send(partial(post_parts, caller, encoded(parts)), caller, parts, home)

    async def _send(self, post, caller, requests, home):
        """As a client does: again, to any instance, until nothing in the answer is temporary."""
        rng, attempt = self.rng, partial(self._attempt, post, caller, requests)
        if rng.random() < self.repeat_rate:
            self.tasks.create_task(
                self._repeat(attempt, rng.choice([0, 0, 0.05, 3]), rng.randrange(6))
            )
        for _ in range(PATIENCE):
            if not any(map(is_temporary, outcomes := await attempt(home))):
                if isinstance(outcomes[0], Exception) and rng.random() < self.repeat_rate:
                    self.tasks.create_task(self._repeat(attempt, rng.uniform(0, 0.5), home))
                return outcomes
            home = rng.randrange(6)
            await asyncio.sleep(rng.uniform(0, 0.5))
        raise AssertionError(f"never answered, but for {outcomes}: {requests}")

    async def _repeat(self, attempt, delay_s, home):
        """A proxy's second copy, which may overtake later requests or be overtaken."""
        await asyncio.sleep(delay_s)
        await attempt(home)

    async def _attempt(self, post, caller, requests, home):
        database, instance = self.database, self.instances[home % len(self.instances)]
        sent_at, restarts = len(database.commits), database.restarts
        self.requests, sent_s = self.requests + 1, self.loop.time()
        outcomes = await post(instance.writer)
        for request, outcome in zip(requests, outcomes, strict=False):
            self.tally[getattr(outcome, "code", "ok")] += 1
            if restarts == database.restarts and not is_temporary(outcome):
                when = sent_at, len(database.commits), sent_s, self.loop.time()
                self.answers.append(Answer(caller, request, outcome, *when))
        return outcomes


async def post_commands(caller, commands, writer, **options):
    try:
        replies, refusal = await writer.post_commands(caller, commands, **options)
    except Failure as error:
        return [error]
    return [*replies, refusal] if refusal else replies


async def post_parts(caller, parts, writer, **options):
    try:
        if len(parts) == 1:
            return [await writer.post_table(caller, *parts[0], **options)]
        return await writer.post_tables(caller, parts, **options)
    except Failure as error:
        return [error] * len(parts)
