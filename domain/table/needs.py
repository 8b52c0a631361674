"""Saying what of the books a funded table's new events may look at or post to."""

from domain.ledger.needs import Needs
from domain.table.events import Event, Open, PlayerEvent
from domain.table.facts import Facts
from domain.table.state import Table


def add_needs(
    needs: Needs, table_id: str, table: Table, events: list[Event], facts: Facts, stored_pot: int
) -> None:
    """`stored_pot` is the pot as the journal has it."""
    currency, kinds = table.currency, {event.needs for event in events}
    needs.add_wallet(None, currency)
    for player in (*table.seats, *table.pot):
        needs.add_wallet(player, currency)
    for event in events:
        if isinstance(event, Open):
            for player in event.carried_pot:
                needs.add_player(player, currency)
        elif event.needs == "wallet" and isinstance(event, PlayerEvent):
            needs.add_player(event.player, currency)
    if "pot" in kinds and (table.pot or len(events) > 1):
        needs.add_close(table_id, stored_pot)
    if "round" in kinds:
        needs.add_table(table_id)
        for player in table.seats:
            needs.add_player(player, currency)
        for number in facts.rounds:
            needs.add_rounds(table_id, number, number)
