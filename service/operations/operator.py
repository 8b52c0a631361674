"""Writing from the command line, with no API key and no running service."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime

from msgspec.structs import replace

from domain.ledger.batches import refusals_of
from domain.ledger.command import OPERATOR, Poster
from domain.ledger.decide import decide
from domain.ledger.entries import Command, Entry, RefusedCommand
from domain.ledger.needs import Needs
from service.projections.inline.journal_chain import Journal
from service.store.connection import Connection
from service.store.log import journal as stored
from service.store.log.store import reading
from service.store.log.writes import write_money
from service.writing.batch import Batch
from service.writing.clock import Clock, ClockCheck
from service.writing.prefetch import open_journal, prefetch


class Operator:
    """Holds the journal's lock. Each command is written before the next is decided."""

    def __init__(self, connection: Connection, journal: Journal, now: datetime) -> None:
        self.connection = connection
        self.journal = journal
        self.now = now

    async def fetch(self, ask: Callable[[Needs], None]) -> None:
        await prefetch(reading(self.connection), self.journal, self.now, ask)

    async def record_of(self, command_id: str) -> Entry | RefusedCommand | None:
        def ask(needs: Needs) -> None:
            needs.add_record(command_id)

        await self.fetch(ask)
        return self.journal.books.commands[command_id]

    async def post(
        self, command: Command, poster: Poster = OPERATOR, *, already_paid: bool = False
    ) -> Entry:
        """The id must be free. A refusal is raised, and not stored."""
        await self.fetch(lambda needs: needs.add_command(command, poster))
        batch = Batch(self.journal, self.now)
        entries = decide(command, replace(batch.context(poster), already_paid=already_paid))
        for entry in entries:
            batch.enter(entry)
        await self._write(batch)
        return entries[0]

    async def refuse(self, refused: RefusedCommand) -> None:
        await self.fetch(lambda needs: needs.add_command(refused.command, OPERATOR))
        batch = Batch(self.journal, self.now)
        for each in refusals_of(refused, batch.books):
            batch.refuse(each)
        await self._write(batch)

    async def _write(self, batch: Batch) -> None:
        await write_money(self.connection, batch.money, self.journal.head)
        batch.books.forget_history()


@asynccontextmanager
async def operating(
    connection: Connection, *, past_the_last_entry: bool = True
) -> AsyncIterator[Operator]:
    """One transaction, under a clock that agrees with this machine's."""
    async with connection.transaction():
        asked = datetime.now(UTC)
        head, now, _ = await stored.lock_head(connection)
        ClockCheck(Clock()).check(asked, now, head.recorded_at if past_the_last_entry else now)
        yield Operator(connection, await open_journal(reading(connection), head), now)
