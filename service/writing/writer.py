"""The way from a request to its commit: admit it, then plan and commit one slice after another."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from math import inf
from operator import attrgetter
from typing import TypeVar

from msgspec import Raw

from domain.ledger.entries import Command
from domain.refusal import Failure, Refusal, TemporaryFailure
from service import metrics
from service.access.roles import Caller
from service.batcher import Batcher
from service.contract.replies import TableReply, TransferReply
from service.pacing import yield_to_writes
from service.store.connection import Conflict
from service.store.log.store import Store
from service.writing.admission import Admission
from service.writing.batch import Job
from service.writing.clock import Clock
from service.writing.commands import CommandsJob, CommandsRequest
from service.writing.journal_writer import JournalWriter
from service.writing.plan import Plan
from service.writing.play_writer import commit_play
from service.writing.request import TablesRequest
from service.writing.restrictions import log_restrictions
from service.writing.room import RoomState
from service.writing.table_cache import TableCache
from service.writing.table_facts import TableNeeds, fetch_table_facts

# For one slice. After the first few, it gets a batch to itself, where no other job can fail it.
ATTEMPTS = 8
SHARED_ATTEMPTS = 2

R = TypeVar("R")


class Writer:
    def __init__(self, store: Store, clock: Clock, room: RoomState, cached_tables: int) -> None:
        self._clock = clock
        self._room = room
        self._cache = TableCache(store, cached_tables)
        self._admission = Admission()
        self._loads: Batcher[list[TableNeeds], None] = Batcher(
            "loads", partial(fetch_table_facts, store), len
        )
        self._journal = JournalWriter(store, clock, room)
        self._play: Batcher[Plan, None] = Batcher(
            "play", partial(commit_play, store), attrgetter("weight"), gathers=True
        )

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
        await self._write(self._try_commands, request)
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
        request = TablesRequest(caller, [(table_id, events)], dry_run, live)
        await self._write_tables(request)
        if isinstance(answer := request.answers[0], Failure):
            raise answer
        return answer

    async def post_tables(
        self,
        caller: Caller,
        parts: Sequence[tuple[str, Raw]],
        *,
        dry_run: bool = False,
        live: bool = False,
    ) -> list[TableReply | Failure]:
        """Each part stands or falls alone, and sees what the parts before it did."""
        request = TablesRequest(caller, parts, dry_run, live)
        try:
            if parts:
                await self._write_tables(request)
        except TemporaryFailure as failure:
            request.answers += [failure] * (len(parts) - len(request.answers))
        request.update_next_seqs()
        return request.answers

    def _write_tables(self, request: TablesRequest) -> Awaitable[None]:
        write = partial(self._write, self._try_parts, request)
        return self._admission.run(write, request.parts, request.cost, request.caller.name)

    async def _write(self, attempt: Callable[[R, bool], Awaitable[bool]], request: R) -> None:
        """The only retry loop. An attempt answers one slice, and says if that was the last."""
        conflicts, alone = 0, False
        while True:
            try:
                if self._room.is_stale:
                    await self._room.refresh()
                if await attempt(request, alone):
                    return
                conflicts, alone = 0, False
            except Conflict:
                metrics.CONFLICTS.inc()
                if (conflicts := conflicts + 1) == ATTEMPTS:
                    raise
                alone |= conflicts >= SHARED_ATTEMPTS
            except Failure:
                raise
            except Exception:
                # Any job of its batch may be at fault. Only the one that fails alone is.
                if alone:
                    raise
                alone = True
                self._room.expire()

    async def _try_commands(self, request: CommandsRequest, alone: bool) -> bool:
        job = CommandsJob(request)
        await self._book(job, alone, request.dry_run)
        answered = len(request.replies) + len(job.replies)
        is_last = job.refusal is not None or answered == len(request.commands)
        if not is_last:
            _check_progress(bool(job.replies), request.dry_run)
        request.replies += job.replies
        request.restrictions += job.restrictions
        request.refusal = job.refusal
        return is_last

    async def _try_parts(self, request: TablesRequest, alone: bool) -> bool:
        # Requests that came together are then all read before any is planned. The processor runs
        # the same code many times over faster than it runs a long path once.
        await asyncio.sleep(0)
        plan = Plan(request, self._room.restricted, self._clock.now())
        for missing in plan.decide(_not_cached if request.dry_run else self._cache.take):
            await (self._loads.submit(missing) if missing else yield_to_writes())
        if plan.needs_journal:
            await self._book(plan, alone, request.dry_run)
        elif plan.weight and not request.dry_run:
            plan.weight = inf if alone else plan.weight
            await self._play.submit(plan)
        if plan.is_cut_short:
            _check_progress(bool(plan.parts), request.dry_run)
        plan.finish(_not_cached if request.dry_run else self._cache.put)
        return len(request.answers) == len(request.parts)

    def _book(self, job: Job, alone: bool, dry_run: bool) -> Awaitable[None]:
        job.weight = inf if alone else job.weight
        return self._journal.dry_run(job) if dry_run else self._journal.batcher.submit(job)


def _not_cached(table: object) -> None:
    """A dry run would leave a cached table changed."""


def _check_progress(has_answers: bool, dry_run: bool) -> None:
    """A job stops short where another job of its batch has changed which facts it needs."""
    if dry_run or not has_answers:
        raise Conflict
