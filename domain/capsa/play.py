"""A round: an optional deal, then a showdown or a void."""

from domain.capsa.events import CapsaDeal, HandsEvent, Showdown
from domain.capsa.state import CapsaRuling, CapsaTable
from domain.capsa.versions import enact, scored
from domain.refusal import Refusal
from domain.table.events import Void
from domain.table.facts import Facts
from domain.table.rounds import check_between_rounds, deal_in, no_round
from domain.table.settle import conclude


def decide_deal(table: CapsaTable, event: CapsaDeal, facts: Facts) -> None:
    check_between_rounds(table)
    deal_in(table, event.players, facts)


def evolve_deal(table: CapsaTable, event: CapsaDeal, ruling: None) -> None:
    dealt = [player for player in table.seats if event.players is None or player in event.players]
    table.begin_round(dealt, event.seq)


def decide_void(table: CapsaTable, event: Void, facts: Facts) -> CapsaRuling:
    """A voided deal takes no round number, but its leavers go."""
    if not table.dealt:
        raise no_round()
    ending = conclude(table, [])
    return CapsaRuling(postings=ending.postings, gone=ending.gone, flags=["void"])


def evolve_void(table: CapsaTable, event: Void, ruling: CapsaRuling) -> None:
    table.end_round()


def decide_showdown(table: CapsaTable, event: Showdown, facts: Facts) -> CapsaRuling:
    players = table.dealt or deal_in(table, event.hands, facts, "hands")
    check_hands_are_for(players, event)
    return enact(table, scored(table, table.rounds + 1, event, players, table.stacks), [])


def evolve_showdown(table: CapsaTable, event: Showdown, ruling: CapsaRuling) -> None:
    table.end_round()
    table.last_change = event.seq


def check_hands_are_for(players: list[str], event: HandsEvent) -> None:
    if odd := sorted(event.hands.keys() ^ players):
        cause = "has no hand" if odd[0] in players else "is not in the round"
        raise Refusal(
            "wrong_players",
            f"{odd[0]} {cause}; give one hand each for {', '.join(players)}",
            field="hands",
        )
