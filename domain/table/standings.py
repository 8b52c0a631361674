"""Standings are each player's total `net` at a table.

A seat carries the net of its own sitting. The rest is banked outside the table's state, which
would otherwise grow with every player who ever passed through.
"""

from domain.table.ruling import Ruling
from domain.table.state import Table


def banked(table: Table, ruling: Ruling) -> dict[str, int]:
    """The net that no seat will carry once this ruling has been applied."""
    change = ruling.standings_change()
    bank = {player: net for player, net in change.items() if player not in table.seats}
    for player in ruling.gone:
        carried = table.seats[player].net
        if carried is not None or player in change:
            bank[player] = (carried or 0) + change.get(player, 0)
    return bank


def standings(table: Table, bank: dict[str, int]) -> dict[str, int]:
    """Everyone who has played, best first."""
    totals = dict(bank)
    for player, seat in table.seats.items():
        if seat.net is not None:
            totals[player] = totals.get(player, 0) + seat.net
    return dict(sorted(totals.items(), key=lambda item: (-item[1], item[0])))
