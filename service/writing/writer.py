"""The way from a request to its commit: prefetch, decide, commit, in one retry loop."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from math import inf
from operator import attrgetter

from msgspec import Raw

from domain.ledger.entries import Command
from domain.refusal import Refusal
from service import metrics
from service.access.roles import Caller
from service.batcher import Batcher, overloaded
from service.contract.replies import TableReply, TransferReply
from service.store.connection import Conflict, Database
from service.store.rows import PlayRows
from service.store.writes import write_play
from service.writing.batch import Job
from service.writing.commands import CommandsJob
from service.writing.events import EventsJob
from service.writing.journal import JournalWriter
from service.writing.room import RoomState
from service.writing.tables import Tables
from service.writing.turns import Turns

ATTEMPTS = 8
# After so many conflicts, a job gets a batch to itself, where nobody else's can fail it.
SHARED_ATTEMPTS = 2
# A part of a request of many tables takes a hundred times its own size while it waits.
MAX_PARTS_IN_FLIGHT = 20_000

Answer = TableReply | Refusal


class Writer:
    def __init__(self, database: Database, room: RoomState, cached_tables: int) -> None:
        self._room = room
        self._tables = Tables(database, room, cached_tables)
        self._turns = Turns()
        self._journal = JournalWriter(database, room)
        # Most events move no money. They commit apart, and share no lock.
        self._play: Batcher[EventsJob, None] = Batcher(
            "play", self._commit_play, attrgetter("weight")
        )
        self._play_connection = database.connection()
        self._parts_in_flight = 0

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
        replies: list[TransferReply] = []
        refusal = None

        async def attempt(alone: bool) -> bool:
            nonlocal refusal
            job = CommandsJob(commands[len(replies) :], caller.poster, file)
            await self._book(job, alone, dry_run)
            if job.refusal is None and len(replies) + len(job.replies) < len(commands) and dry_run:
                raise Conflict
            replies.extend(job.replies)
            refusal = job.refusal
            return refusal is not None or len(replies) == len(commands)

        await self._retrying(attempt)
        return replies, refusal

    async def post_table(
        self,
        caller: Caller,
        table_id: str,
        events: Raw,
        *,
        dry_run: bool = False,
        live: bool = False,
    ) -> TableReply:
        [answer] = await self.post_tables(caller, [(table_id, events)], dry_run=dry_run, live=live)
        if isinstance(answer, Refusal):
            raise answer
        return answer

    async def post_tables(
        self,
        caller: Caller,
        parts: Sequence[tuple[str, Raw]],
        *,
        dry_run: bool = False,
        live: bool = False,
    ) -> list[Answer]:
        """Each part stands or falls alone, and sees what the parts before it did."""
        if self._parts_in_flight + len(parts) > MAX_PARTS_IN_FLIGHT:
            raise overloaded()
        answers: dict[int, Answer] = {}
        self._parts_in_flight += len(parts)
        turn = self._turns.join([table_id for table_id, _ in parts])
        try:
            if turn.ahead:
                await turn.wait()
            await self._retrying(partial(self._try_parts, caller, parts, answers, dry_run, live))
        except Refusal as refusal:
            if refusal.code == "too_many_events":
                raise
            return [answers.get(place, refusal) for place in range(len(parts))]
        finally:
            self._turns.leave(turn)
            self._parts_in_flight -= len(parts)
        return [answers[place] for place in range(len(parts))]

    async def _retrying(self, attempt: Callable[[bool], Awaitable[bool]]) -> None:
        """Each attempt starts from the request, and returns whether all of it has its answer."""
        alone = False
        for number in range(1, ATTEMPTS + 1):
            try:
                if self._room.is_stale:
                    await self._room.refresh()
                if await attempt(alone):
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

    async def _try_parts(
        self,
        caller: Caller,
        parts: Sequence[tuple[str, Raw]],
        answers: dict[int, Answer],
        dry_run: bool,
        live: bool,
        alone: bool,
    ) -> bool:
        tables = self._tables
        asked = [(place, *part) for place, part in enumerate(parts) if place not in answers]
        job = EventsJob(caller, asked, tables.cache, live)
        drafts = job.drafts

        if behind := drafts if dry_run else tables.take_cached(drafts):
            await tables.load(behind)
        if looking_back := [draft for draft in drafts if draft.has_needs]:
            await tables.fetch_history(looking_back)
        await job.fold_early(self._room.restricted)

        if job.moves_money:
            await self._book(job, alone, dry_run)
        elif job.weight and not dry_run:
            job.weight = inf if alone else job.weight
            await self._play.submit(job)

        if any(isinstance(part.outcome, Refusal) for part, _ in job.steps):
            await tables.confirm(drafts, dry_run=dry_run)
        if behind:
            await tables.name_stored_entries(behind)
        if dry_run and any(part.outcome is None for part in job.parts):
            raise Conflict
        if not dry_run:
            tables.keep(drafts)
        for part in job.parts:
            if part.outcome is not None:
                answers[part.place] = part.outcome
        return len(answers) == len(parts)

    def _book(self, job: Job, alone: bool, dry_run: bool) -> Awaitable[None]:
        job.weight = inf if alone else job.weight
        return self._journal.dry_run(job) if dry_run else self._journal.batcher.submit(job)

    async def _commit_play(self, jobs: list[EventsJob]) -> list[None]:
        rows = PlayRows()
        for job in jobs:
            job.add_rows(rows)
        await self._play_connection.run(
            partial(write_play, rows=rows, is_citus=self._room.is_citus)
        )
        metrics.EVENTS.inc(rows.event_count)
        return [None] * len(jobs)
