"""All that the write path asks of a database, and how PostgreSQL provides it."""

from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial
from typing import Concatenate, ParamSpec, Protocol, TypeVar, cast

from service.store.connection import Connection, Database, one_snapshot
from service.store.log import writes
from service.store.rows import Head, MoneyRows, PlayRows

P = ParamSpec("P")
T = TypeVar("T")


class Read(Protocol):
    """Runs one of the store's queries: `await read(facts.commands, ids)`."""

    def __call__(
        self,
        query: Callable[Concatenate[Connection, P], Awaitable[T]],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Awaitable[T]: ...


class Commit(Protocol):
    """A batch's rows, and where they leave the journal."""

    play: PlayRows
    money: MoneyRows
    head: Head


C = TypeVar("C", bound=Commit)


class Store(Protocol):
    """A call raises `Conflict` if nothing was stored, and `Unavailable` if that is not known.

    Every commit conflicts unless its tables' chains still end as its rows say.
    """

    is_citus: bool

    @property
    def generation(self) -> int:
        """Goes up whenever what was cached may have come from another server."""

    async def read(self, work: Callable[[Read], Awaitable[T]]) -> T: ...

    async def read_snapshot(self, work: Callable[[Read], Awaitable[T]]) -> T: ...

    async def commit_play(self, rows: PlayRows) -> None: ...

    async def commit_locked(self, decide: Callable[[Read], Awaitable[C]]) -> C:
        """One transaction, in which `decide` starts with `journal.lock_head`."""

    async def commit_unlocked(
        self, decide: Callable[[Read], Awaitable[C]], expected: bytes, now: datetime
    ) -> C:
        """It conflicts unless the journal still ends with `expected`, and `now` is the time."""


def reading(connection: Connection) -> Read:
    return cast(Read, lambda query, *args, **kwargs: query(connection, *args, **kwargs))


class PostgresStore:
    def __init__(self, database: Database) -> None:
        self.is_citus = False
        self._database = database
        # Each adds a place to the pool that no reader can take. Tables and the room read at once.
        self._reads, _ = database.connection(), database.connection()
        self._play = database.connection()
        self._journal = database.connection()

    @property
    def generation(self) -> int:
        return self._database.generation

    async def read(self, work: Callable[[Read], Awaitable[T]]) -> T:
        return await self._reads.run(lambda connection: work(reading(connection)))

    async def read_snapshot(self, work: Callable[[Read], Awaitable[T]]) -> T:
        async def read(connection: Connection) -> T:
            async with one_snapshot(connection):
                return await work(reading(connection))

        return await self._database.run(read)

    async def commit_play(self, rows: PlayRows) -> None:
        await self._play.run(partial(writes.write_play, rows=rows, is_citus=self.is_citus))

    async def commit_locked(self, decide: Callable[[Read], Awaitable[C]]) -> C:
        async def commit(connection: Connection) -> C:
            async with connection.transaction():
                batch = await decide(reading(connection))
                await writes.write_both(
                    connection, batch.play, batch.money, batch.head, is_citus=self.is_citus
                )
            return batch

        return await self._journal.run(commit)

    async def commit_unlocked(
        self, decide: Callable[[Read], Awaitable[C]], expected: bytes, now: datetime
    ) -> C:
        async def commit(connection: Connection) -> C:
            batch = await decide(reading(connection))
            await writes.write_both_if_unmoved(
                connection, batch.play, batch.money, batch.head, expected, now
            )
            return batch

        return await self._journal.run(commit)
