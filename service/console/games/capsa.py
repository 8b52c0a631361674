"""A round of Capsa Susun: the hands, and every pair of them compared."""

from typing import Any, cast

from msgspec import to_builtins

from domain.capsa.events import HandsEvent
from domain.capsa.hands import Hands
from domain.capsa.ranking import ROWS
from domain.capsa.state import CapsaWorking
from service.console.languages import N_
from service.queries.events import EventView
from service.queries.rounds import RoundView

_SPECIALS = {
    "dragon": N_("Dragon"),
    "six_pairs": N_("Six pairs"),
    "three_flushes": N_("Three flushes"),
    "three_straights": N_("Three straights"),
}

WORDS = {
    "game": {"capsa": "Capsa Susun"},
    "outcome": {"scored": N_("Scored"), "deleted": N_("Deleted")},
    "type": {
        "showdown": N_("Settlement"),
        "amend_round": N_("Round amended"),
        "delete_round": N_("Round deleted"),
        "undo": N_("Change undone"),
    },
    "term": {
        "front": N_("Front"),
        "middle": N_("Middle"),
        "back": N_("Back"),
        "foul": N_("Foul"),
        "high_card": N_("High card"),
        "pair": N_("Pair"),
        "two_pair": N_("Two pair"),
        "three_of_a_kind": N_("Three of a kind"),
        "straight": N_("Straight"),
        "flush": N_("Flush"),
        "full_house": N_("Full house"),
        "four_of_a_kind": N_("Four of a kind"),
        "straight_flush": N_("Straight flush"),
        **_SPECIALS,
        "double": "×2",
        "plus_three": "+3",
        "off": N_("Off"),
        "lowest": N_("Lowest"),
        "second_highest": N_("Second highest"),
    },
    # Apart from the terms, since a house may call its own special `double` or `pair`.
    "special": _SPECIALS,
    "won_with capsa": _SPECIALS,
    "suit": {"s": N_("spades"), "h": N_("hearts"), "d": N_("diamonds"), "c": N_("clubs")},
    "rule": {
        "bonuses": N_("Bonuses"),
        "specials": N_("Special hands"),
        "special_names": N_("Names of special hands"),
        "tembak": N_("Tembak"),
        "tembak_semua": N_("Tembak semua"),
        "tembak_semua_multiplier": N_("Tembak semua multiplies by"),
        "foul_is_tembak": N_("A foul counts as tembak"),
        "overall_point": N_("One more point for winning more rows"),
        "wheel": N_("The straight A-2-3-4-5"),
    },
}

shown_rules = to_builtins


def explain(view: RoundView, events: dict[int, EventView], at: int | None) -> dict[str, Any]:
    def hands_of(working: CapsaWorking) -> Hands:
        """A deleted version has none."""
        return cast(HandsEvent, events[working.hands_seq].event).hands if working.hands_seq else {}

    return {"hands_of": hands_of, "rows": tuple(ROWS), "at": None}
