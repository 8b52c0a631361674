"""Numbers each table's events, and gathers the posts of many tables into shared requests.

A table has one post in flight at a time. If a second were numbered on from a first that is then
refused, it would need another `seq`, and a late copy of the old request could store it twice.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from typing import Any

import msgspec
from msgspec import Raw, Struct

from chan_ledger_client.errors import Refused, Unavailable, closed
from chan_ledger_client.parts import Part, post_parts
from chan_ledger_client.replies import TableReply
from chan_ledger_client.transport import Transport

# Small enough that the ledger works on one request while the program makes the next.
MAX_POSTS = 250
# Half of what the ledger takes in one request.
MAX_EVENTS = 5_000
MAX_BYTES = 2 * 2**20
# Past this, posts wait and so share larger requests. One that is being retried does not count.
MAX_REQUESTS = 8


class _Spoiled(Exception):
    """The ledger failed on a request of several posts, so it is not sent again whole."""


class _Heading(Struct, gc=False):
    type: Any = None
    seq: int | None = None


_encode = msgspec.json.Encoder().encode
_read_heading = msgspec.json.Decoder(_Heading).decode


class Post:
    """One call's events. They are encoded at once, so a bad one fails only its own caller."""

    __slots__ = (
        "bodies",
        "closes",
        "dry_run",
        "has_seqs",
        "live",
        "opens",
        "reply",
        "seq",
        "table",
    )

    def __init__(
        self, table: str, events: Sequence[object], seq: int | None, live: bool, dry_run: bool
    ) -> None:
        self.bodies = [_encode(event) for event in events]
        try:
            headings = [_read_heading(body) for body in self.bodies]
        except msgspec.ValidationError as error:
            raise ValueError(f"give each event as a dict or a typed event: {error}") from None
        if not headings or b"{}" in self.bodies:
            raise ValueError("give one event at least, and a type in each")
        first = headings[0]
        self.has_seqs = first.seq is not None
        if self.has_seqs and seq not in (None, first.seq):
            raise ValueError(f"seq is {seq}, but the event says {first.seq}; give only one")
        if not isinstance(seq, int | None):
            raise TypeError(f"seq must be an integer, not {seq!r}")
        _encode(table)
        self.table = table
        self.seq = first.seq if self.has_seqs else seq
        self.opens = first.type == "open"
        self.closes = headings[-1].type == "close"
        self.live = live
        self.dry_run = dry_run
        self.reply: asyncio.Future[TableReply] = asyncio.get_running_loop().create_future()

    def part(self, first_seq: int) -> Part:
        if self.has_seqs:
            return Part(self.table, [Raw(body) for body in self.bodies])
        numbered = enumerate(self.bodies, first_seq)
        return Part(self.table, [Raw(b'{"seq":%d,%b' % (n, body[1:])) for n, body in numbered])


class Batcher:
    def __init__(self, transport: Transport, read_seq: Callable[[str], Awaitable[int]]) -> None:
        self._transport = transport
        self._read_seq = read_seq
        self._next_seqs: dict[str, int] = {}
        # The posts of each busy table. The first is being numbered, is ready, or is in flight.
        self._queues: dict[str, deque[Post]] = {}
        # Numbered posts, by `live` and `dry_run`, which hold for a whole request.
        self._ready: dict[tuple[bool, bool], deque[tuple[Post, int]]] = {}
        self._first_tries: set[object] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._will_flush = False

    def submit(self, post: Post) -> asyncio.Future[TableReply]:
        if self._transport.is_closed:
            raise closed()
        if queue := self._queues.get(post.table):
            queue.append(post)
        else:
            self._queues[post.table] = deque([post])
            self._number(post)
        return post.reply

    async def drain(self) -> None:
        """Wait for the posts whose callers still wait."""
        if replies := [post.reply for queue in self._queues.values() for post in queue]:
            await asyncio.wait(replies)

    async def abort(self) -> None:
        self._ready.clear()
        for task in self._tasks:
            task.cancel()
        for table in list(self._queues):
            self._fail_table(table, closed())
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _number(self, post: Post) -> None:
        seq = self._next_seqs.get(post.table) if post.seq is None else post.seq
        if seq is None and not post.opens:
            self._spawn(self._look_up_seq(post))
            return
        options = (post.live, post.dry_run)
        if options not in self._ready:
            self._ready[options] = deque()
        self._ready[options].append((post, 1 if seq is None else seq))
        self._flush_soon()

    async def _look_up_seq(self, post: Post) -> None:
        try:
            self._next_seqs[post.table] = await self._read_seq(post.table)
        except Exception as error:
            self._fail_table(post.table, error)
        else:
            self._number(post)

    def _flush_soon(self) -> None:
        """Not at once, so that every task that can run now adds its post first."""
        if not self._will_flush:
            self._will_flush = True
            asyncio.get_running_loop().call_soon(self._flush)

    def _flush(self) -> None:
        self._will_flush = False
        while self._ready and len(self._first_tries) < MAX_REQUESTS:
            options = next(iter(self._ready))
            batch = self._take_batch(self._ready[options])
            # To the back, so that posts with other options get their turn.
            if rest := self._ready.pop(options):
                self._ready[options] = rest
            if batch:
                self._first_tries.add(token := object())
                self._spawn(self._send(batch, token))

    def _take_batch(self, ready: deque[tuple[Post, int]]) -> list[tuple[Post, int]]:
        batch: list[tuple[Post, int]] = []
        events = size = 0
        while ready and len(batch) < MAX_POSTS:
            post, _ = ready[0]
            if post.reply.cancelled():
                ready.popleft()
                self._advance(post.table)
                continue
            events += len(post.bodies)
            size += sum(map(len, post.bodies))
            if batch and (events > MAX_EVENTS or size > MAX_BYTES):
                break
            batch.append(ready.popleft())
        return batch

    async def _send(self, batch: list[tuple[Post, int]], token: object = None) -> None:
        """It goes on though a caller cancels, since only the answer tells the table's next seq."""
        unanswered = dict(enumerate(batch))

        def on_answer(index: int, answer: TableReply | Refused) -> None:
            self._answer(unanswered.pop(index)[0], answer)

        def make_room() -> None:
            self._first_tries.discard(token)
            self._flush_soon()

        def on_failed_try(error: Unavailable) -> None:
            make_room()
            if error.code == "internal_error" and len(unanswered) > 1:
                raise _Spoiled

        first, _ = batch[0]
        query = {"live": first.live or None, "dry_run": first.dry_run or None}
        try:
            parts = [post.part(seq) for post, seq in batch]
            await post_parts(self._transport, parts, query, on_answer, on_failed_try)
        except _Spoiled:
            self._send_halves(list(unanswered.values()))
        except Refused as refused:
            if refused.status in (400, 413) and len(unanswered) > 1:
                self._send_halves(list(unanswered.values()))
            else:
                for post, _ in unanswered.values():
                    self._answer(post, refused)
        except Exception as error:
            for post, seq in unanswered.values():
                self._give_up(post, seq, error)
        finally:
            make_room()

    def _send_halves(self, batch: list[tuple[Post, int]]) -> None:
        """One post can fail a whole request, as with an empty table id. Halving finds it."""
        self._spawn(self._send(batch[: len(batch) // 2]))
        self._spawn(self._send(batch[len(batch) // 2 :]))

    def _answer(self, post: Post, answer: TableReply | Refused) -> None:
        if isinstance(answer, Refused):
            if answer.next_seq is not None:
                self._next_seqs[post.table] = answer.next_seq
            if not post.reply.done():
                post.reply.set_exception(answer)
        else:
            if not post.dry_run:
                self._note_stored(post, answer)
            if not post.reply.done():
                post.reply.set_result(answer)
        self._advance(post.table)

    def _note_stored(self, post: Post, reply: TableReply) -> None:
        # A reply to old events shows the table as it was then, and it may have gone on since.
        may_be_old = reply.duplicates == len(post.bodies) and (post.seq is not None or post.opens)
        if may_be_old or post.closes:
            self._next_seqs.pop(post.table, None)
        else:
            self._next_seqs[post.table] = reply.next_seq

    def _give_up(self, post: Post, seq: int, error: Exception) -> None:
        if post.reply.cancelled():
            self._next_seqs.pop(post.table, None)
        elif not post.dry_run:
            # The caller may post the same events again, and under this seq they count once.
            self._next_seqs[post.table] = seq
        self._fail_table(post.table, error)

    def _fail_table(self, table: str, error: Exception) -> None:
        """The posts behind fail too, since they must not pass one that may not be stored."""
        for post in self._queues.pop(table):
            if not post.reply.done():
                post.reply.set_exception(error)

    def _advance(self, table: str) -> None:
        queue = self._queues[table]
        queue.popleft()
        if queue:
            self._number(queue[0])
        else:
            del self._queues[table]

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
