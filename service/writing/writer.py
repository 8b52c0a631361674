"""The way from a table's events to their commit.

A request is folded on the cached table, and then waits in one of two lanes. Most events move no
money and take the play lane, which shares no lock. The rest go to the teller.
"""

import asyncio
from functools import partial

from domain.refusal import Refusal
from service import metrics
from service.batcher import Batcher, give_way, overloaded
from service.contract.replies import TableReply
from service.projections.stream import Stream
from service.store import streams
from service.store.connection import Conflict, Connection, Database
from service.store.rows import PlayRows
from service.store.streams import Span, Stored
from service.store.writes import write_play
from service.writing.draft import STRETCH, Draft
from service.writing.journal import JournalWriter
from service.writing.request import Post, check_count
from service.writing.table_cache import TableCache
from service.writing.table_money import TableMoney

ATTEMPTS = 8
# A part of a request of many tables takes a hundred times its own size while it waits.
MAX_PARTS_IN_FLIGHT = 20_000


class Writer:
    def __init__(self, database: Database, teller: JournalWriter, cached_tables: int) -> None:
        self._database = database
        self._teller = teller
        self._cache = TableCache(database, cached_tables)
        self._line = database.connection()
        self._play = Batcher("play", self._commit_play)
        # For each busy table, the last request in line for it.
        self._last_in_line: dict[str, Post] = {}
        self._parts_in_flight = 0

    async def post(self, post: Post) -> TableReply:
        check_count(post.count)
        post.caller.require_table(post.table_id)
        ahead = self._last_in_line.get(post.table_id)
        self._last_in_line[post.table_id] = post
        try:
            if ahead is not None:
                ahead.follower = asyncio.Event()
                await ahead.follower.wait()
            for attempt in range(ATTEMPTS):
                try:
                    return await self._attempt(post, attempt)
                except Conflict:
                    metrics.CONFLICTS.inc()
            raise Conflict
        finally:
            if post.follower is None:
                del self._last_in_line[post.table_id]
            else:
                post.follower.set()

    async def post_many(self, posts: list[Post]) -> list[TableReply | Refusal]:
        """Each stands or falls alone. They are queued in order, and share commits."""
        check_count(sum(post.count for post in posts))
        if self._parts_in_flight + len(posts) > MAX_PARTS_IN_FLIGHT:
            raise overloaded()
        loop, queued = asyncio.get_running_loop(), None
        for post in posts:
            post.after = queued
            post.queued = queued = loop.create_future()
        self._parts_in_flight += len(posts)
        try:
            return await asyncio.gather(*map(self._post_in_order, posts))
        finally:
            self._parts_in_flight -= len(posts)

    async def _post_in_order(self, post: Post) -> TableReply | Refusal:
        try:
            return await self.post(post)
        except Refusal as refusal:
            return refusal
        finally:
            if post.after is not None:
                await post.after
            post.let_next_go()

    async def _attempt(self, post: Post, attempt: int) -> TableReply:
        draft, stored = await self._begin(post)
        if post.after is not None:
            await post.after
        try:
            if stored is not None:
                draft.catch_up(stored)
        except Refusal as refusal:
            refusal.next_seq = await self._next_seq(post)
            raise
        if not draft.pending:
            return draft.reply()
        folded_on = draft.stream.table.next_seq
        try:
            await self._fold_and_commit(draft, post, attempt)
        except Refusal as refusal:
            if refusal.seq is None:
                raise
            if (draft.entries or draft.facts.wallets) and not post.dry_run:
                # On Citus, the money of an earlier try can be seen before its events are.
                await self._database.read(
                    partial(streams.await_append, table_id=post.table_id, seq=folded_on)
                )
            # Only an insert proves that the table was up to date, so a refusal has to ask.
            refusal.next_seq = await self._next_seq(post)
            if refusal.next_seq != folded_on:
                raise Conflict from None
            if len(draft.pending) == post.count and folded_on > 1 and not post.dry_run:
                self._cache.put(draft.stream, draft.generation)
            raise
        if not post.dry_run:
            self._cache.put(draft.stream, draft.generation)
        return draft.reply()

    async def _begin(self, post: Post) -> tuple[Draft, Stored | None]:
        """A draft on the table, and whatever is stored that it has yet to replay."""
        caller, table_id, first = post.caller, post.table_id, post.first_seq
        generation = self._database.generation
        stream = None if post.dry_run else self._cache.take(table_id, first)
        stored = None
        if stream is None or stream.table.next_seq != first:
            known = stream.table.next_seq if stream else 1
            stored = await self._cache.load(Span(table_id, known, first, first + post.count - 1))
            if stored is None:
                stream = None
            elif stream is None or stored.snapshot is not None:
                stream = Stream.at_start_of(table_id, stored)
        if stream is None:
            opened, events = post.opening()
            stream = Stream.opening(table_id, caller.name, opened)
        else:
            events = post.events(stream.game)
        caller.require_table(table_id, score_only=stream.table.score_only)
        caller.require_posting(stream.opened_by, events)
        return Draft(stream, events, caller.name, generation), stored

    async def _fold_and_commit(self, draft: Draft, post: Post, attempt: int) -> None:
        # Only the teller is sure of a wallet, so it finishes a fold that wants one. But a long fold
        # would hold up all money there, so that first tries with the wallet as it now stands.
        reads_early = attempt == 0 and len(draft.pending) > STRETCH
        try:
            while (wanted := await draft.fold(give_way)) and (
                reads_early or wanted.kind != "wallet"
            ):
                await self._database.read(partial(draft.recall, wanted=wanted))
        except Refusal:
            if draft.facts.wallets:
                raise Conflict from None
            raise
        post.let_next_go()
        if draft.entries or draft.facts.wallets or draft.pending:
            await self._teller.book(TableMoney(draft, alone=attempt > 1), dry_run=post.dry_run)
        elif not post.dry_run:
            await self._play.submit(draft)

    async def _next_seq(self, post: Post) -> int:
        return await self._database.read(partial(streams.next_seq, table_id=post.table_id))

    async def _commit_play(self, drafts: list[Draft]) -> list[Exception | None]:
        async def commit(connection: Connection) -> list[Exception | None]:
            rows = PlayRows()
            outcomes: list[Exception | None] = []
            for draft in drafts:
                is_current = draft.generation == self._line.generation
                outcomes.append(None if is_current else Conflict())
                if is_current:
                    rows.add(draft.rows)
            await write_play(connection, rows)
            metrics.EVENTS.inc(rows.event_count)
            return outcomes

        return await self._line.run(commit)
