"""Checks on new events alone, since what an earlier release stored must still be answered."""

from domain.ledger.context import Context
from domain.ledger.reversals import check_correctable
from domain.table.events import Event, Join
from domain.table.facts import Facts
from domain.table.restrictions import check_correction
from domain.table.ruling import Ruling
from domain.table.state import Table
from domain.text import check_new_id, check_not_blank, hidden_in


def check_text(event: Event, table: Table, facts: Facts) -> None:
    check_not_blank(getattr(event, "reason", None))
    if isinstance(event, Join) and hidden_in(event.player) and event.player not in table.seats:
        books = facts.context and facts.context.books
        if not (books.accounts[event.player] if books else facts.has_visited(event.player)):
            check_new_id(event.player, "player")


def check_against_books(table_id: str, ruling: Ruling, context: Context) -> None:
    """Only the journal knows whether a round was reversed, or a player restricted, just now."""
    if ruling.replaces is not None and ruling.result is not None:
        for latest in context.books.tables[table_id].of_round(ruling.result.round)[-1:]:
            check_correctable(latest)
        check_correction(ruling.postings, context)
