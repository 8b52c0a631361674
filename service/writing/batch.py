"""One commit's worth of rows, and the jobs that add to it."""

from collections.abc import Iterator
from datetime import datetime
from typing import Protocol

from domain.ledger.command import Poster
from domain.ledger.context import Context
from domain.ledger.entries import Entry, RefusedCommand
from domain.ledger.needs import Needs
from service.projections.inline.journal_chain import Journal
from service.projections.records import encode
from service.store.rows import MoneyRows, PlayRows, ProvisionalRefusalRow


class Batch:
    """Each job sees all that the jobs before it have entered."""

    def __init__(self, journal: Journal, now: datetime) -> None:
        self.journal = journal
        self.head = journal.head
        self.books = journal.books
        self.now = now
        self.play = PlayRows()
        self.money = MoneyRows()

    def context(self, poster: Poster, file: str | None = None) -> Context:
        return Context(self.books, poster, self.journal.next_time(self.now), file)

    def enter(self, entry: Entry) -> None:
        self.journal.enter(entry, self.now, self.money)

    def refuse(self, refused: RefusedCommand) -> None:
        self.journal.follow_refusal(refused, encode(refused), self.money)

    def refuse_for_now(self, refused: RefusedCommand) -> None:
        """Outside the chain, so that the id stays free."""
        self.money.provisional_refusals.append(
            ProvisionalRefusalRow(refused.command.id, refused.posted_by, encode(refused))
        )


class Job(Protocol):
    """One attempt at a request. It is thrown away whole if its batch fails."""

    # About how many entries and events it adds to its batch. Infinity gets a batch to itself.
    weight: float

    def add_needs(self, needs: Needs) -> None:
        """Say which facts `book` will look at."""

    def book(self, batch: Batch) -> Iterator[None] | None:
        """Decide what is left, with no I/O, and add it to the batch. A long job yields to pause."""
