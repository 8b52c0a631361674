"""Saying which of a table's past its new events will look at, so that it can be fetched first."""

from msgspec import Struct

from domain.table.events import Event, PlayerEvent
from domain.table.facts import Facts
from domain.table.state import Table
from domain.text import hidden_in


class HistoryNeeds(Struct, gc=False):
    """What is missing from the `Facts`. One fact may name another, so ask until none is."""

    visits: set[str] = set()
    # The latest version of each, with its ruling.
    rounds: set[int] = set()
    # The ruling at each `seq`, and how many appends before it are worth reading too.
    rulings: dict[int, int] = {}

    def __bool__(self) -> bool:
        return bool(self.visits or self.rounds or self.rulings)


def visits_needed(table: Table, events: list[Event], facts: Facts) -> HistoryNeeds:
    needs = HistoryNeeds()
    for event in events:
        if isinstance(event, PlayerEvent) and event.player not in table.seats:
            # An id that is no longer allowed may still rejoin a score-only table that it sat at.
            is_old_id = event.needs == "wallet" and table.score_only and hidden_in(event.player)
            if (event.needs == "visit" or is_old_id) and event.player not in facts.visits:
                needs.visits.add(event.player)
    return needs
