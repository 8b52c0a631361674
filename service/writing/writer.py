"""The way from a request to its commit: prefetch, decide, commit, in one retry loop."""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from math import inf
from operator import attrgetter
from typing import TypeVar, cast

from msgspec import Raw

from domain.ledger.entries import Command
from domain.refusal import Refusal
from service import metrics
from service.access.roles import Caller, Role
from service.batcher import Batcher, overloaded, yield_to_writes
from service.contract.replies import TableReply, TransferReply
from service.store.connection import Conflict
from service.store.log.store import Store
from service.store.rows import PlayRows
from service.writing.batch import Job
from service.writing.clock import Clock
from service.writing.commands import CommandsJob, CommandsRequest
from service.writing.events import EventsJob
from service.writing.journal_writer import JournalWriter
from service.writing.request import TableRequest
from service.writing.restrictions import log_restrictions
from service.writing.room import RoomState
from service.writing.tables import Tables
from service.writing.turns import Turns

ATTEMPTS = 8
# After so many conflicts, a job gets a batch to itself, where nobody else's can fail it.
SHARED_ATTEMPTS = 2
# For each role. A part of a request of many tables takes a hundred times its size as it waits.
MAX_PARTS_IN_FLIGHT = 20_000

R = TypeVar("R")


class Writer:
    def __init__(self, store: Store, clock: Clock, room: RoomState, cached_tables: int) -> None:
        self._store = store
        self._clock = clock
        self._room = room
        self._tables = Tables(store, cached_tables)
        self._turns = Turns()
        self._journal = JournalWriter(store, clock, room)
        # Most events move no money. They commit apart, and share no lock.
        self._play: Batcher[EventsJob, None] = Batcher(
            "play", self._commit_play, attrgetter("weight"), gathers=True
        )
        self._parts_in_flight: Counter[Role] = Counter()

    async def post_command(
        self, caller: Caller, command: Command, *, dry_run: bool = False
    ) -> TransferReply:
        replies, refusal = await self.post_commands(caller, [command], dry_run=dry_run)
        if refusal is not None:
            raise refusal
        return replies[0]

    async def post_commands(
        self,
        caller: Caller,
        commands: Sequence[Command],
        *,
        dry_run: bool = False,
        file: str | None = None,
    ) -> tuple[list[TransferReply], Refusal | None]:
        """In order, as far as the first that is refused. `file` is an `OpeningFile`'s id."""
        for command in commands:
            caller.require_command(command)
        request = CommandsRequest(commands, caller.poster, file, dry_run)
        await self._write(self._try_commands, request, [])
        if request.restrictions:
            await log_restrictions(request.restrictions)
        return request.replies, request.refusal

    async def post_table(
        self,
        caller: Caller,
        table_id: str,
        events: Raw,
        *,
        dry_run: bool = False,
        live: bool = False,
    ) -> TableReply:
        request = TableRequest(caller, [(table_id, events)], dry_run, live, [None])
        await self._write(self._try_parts, request, [table_id])
        if type(answer := request.answers[0]) is not TableReply:
            raise cast(Refusal, answer)
        return answer

    async def post_tables(
        self,
        caller: Caller,
        parts: Sequence[tuple[str, Raw]],
        *,
        dry_run: bool = False,
        live: bool = False,
    ) -> list[TableReply | Refusal]:
        """Each part stands or falls alone, and sees what the parts before it did."""
        if self._parts_in_flight[caller.role] + len(parts) > MAX_PARTS_IN_FLIGHT:
            raise overloaded()
        request = TableRequest(caller, parts, dry_run, live, [None] * len(parts))
        self._parts_in_flight[caller.role] += len(parts)
        try:
            await self._write(self._try_parts, request, [table_id for table_id, _ in parts])
        except Refusal as refusal:
            if refusal.code == "too_many_events":
                raise
            return [answer or refusal for answer in request.answers]
        finally:
            self._parts_in_flight[caller.role] -= len(parts)
        return cast("list[TableReply | Refusal]", request.answers)

    async def _write(
        self, attempt: Callable[[R, bool], Awaitable[bool]], request: R, tables: list[str]
    ) -> None:
        """Each attempt starts from the request, and returns whether all of it has its answer."""
        turn, alone = self._turns.join(tables), False
        try:
            if turn.ahead:
                await turn.wait()
            for number in range(1, ATTEMPTS + 1):
                try:
                    if self._room.is_stale:
                        await self._room.refresh()
                    if await attempt(request, alone):
                        return
                except Conflict:
                    metrics.CONFLICTS.inc()
                    alone |= number >= SHARED_ATTEMPTS
                except Refusal:
                    raise
                except Exception:
                    # Any job of its batch may be at fault. Only the one that fails alone is.
                    if alone:
                        raise
                    alone = True
                    self._room.expire()
            raise Conflict
        finally:
            self._turns.leave(turn)

    async def _try_commands(self, request: CommandsRequest, alone: bool) -> bool:
        job = CommandsJob(request)
        await self._book(job, alone, request.dry_run)
        is_answered = job.refusal is not None or len(job.replies) == len(job.commands)
        if is_answered or not request.dry_run:
            request.replies += job.replies
            request.restrictions += job.restrictions
            request.refusal = job.refusal
        return is_answered

    async def _try_parts(self, request: TableRequest, alone: bool) -> bool:
        tables, dry_run = self._tables, request.dry_run
        job = EventsJob(request, tables.cache, self._room.facts, self._clock.now())

        # Prefetch.
        behind, looks_back = tables.take_cached(job.drafts, dry_run)
        if behind:
            await tables.load(behind)
        if behind or looks_back:
            await tables.fetch_history(job.drafts)

        # Decide, and commit.
        while job.fold_early():
            await yield_to_writes()
        if job.moves_money:
            await self._book(job, alone, dry_run)
        elif job.weight and not dry_run:
            job.weight = inf if alone else job.weight
            await self._play.submit(job)

        # Answer.
        for part, _ in job.steps:
            if type(part.outcome) is not TableReply:
                await tables.confirm(job.drafts, dry_run=dry_run)
                break
        if behind:
            await tables.name_stored_entries(behind)
        if not dry_run:
            tables.keep(job.drafts)
        return job.answer(request)

    def _book(self, job: Job, alone: bool, dry_run: bool) -> Awaitable[None]:
        job.weight = inf if alone else job.weight
        return self._journal.dry_run(job) if dry_run else self._journal.batcher.submit(job)

    async def _commit_play(self, jobs: list[EventsJob]) -> list[None]:
        rows = PlayRows()
        for job in jobs:
            job.add_rows(rows)
        await self._store.commit_play(rows)
        metrics.EVENTS.inc(rows.event_count)
        return [None] * len(jobs)
