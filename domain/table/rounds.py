"""Who is in a round, and whether one is in progress."""

from collections.abc import Collection

from domain.ledger.players import restricted
from domain.refusal import Refusal
from domain.table.facts import Facts
from domain.table.state import Table


def deal_in(
    table: Table, players: Collection[str] | None, facts: Facts, field: str = "players"
) -> list[str]:
    """The players of a new round, by rising seat number: those named, or everyone seated."""
    if players is None:
        dealt = list(table.seats)
    else:
        for player in players:
            check_seated(table, player, field)
        dealt = [player for player in table.seats if player in players]
        if len(dealt) < len(players):
            raise Refusal("wrong_players", "a player is named twice; name each once", field=field)
    for player in dealt:
        if player in facts.restricted:
            raise restricted(player, facts.restricted[player], field, "post their leave first")
    if len(dealt) < 2:
        raise Refusal(
            "wrong_players", "a round needs at least two players; add another player", field=field
        )
    return dealt


def check_seated(table: Table, player: str, field: str = "player") -> None:
    if player not in table.seats:
        raise Refusal("not_seated", f"{player} is not seated here; post a join first", field=field)


def check_between_rounds(table: Table) -> None:
    if table.dealt:
        raise Refusal(
            "round_in_progress",
            f"the round dealt at seq {table.dealt_seq} is in progress; settle or void it first",
        )


def no_round() -> Refusal:
    return Refusal("no_round", "no round is in progress; post a deal first")
