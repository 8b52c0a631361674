"""Starting a round, and what a game server may say about one in progress."""

from itertools import chain
from typing import cast

from domain.chan import ga
from domain.chan.cards import HAND_SIZE, check_copies
from domain.chan.events import ChanDeal, Penalty, StopRefereeing
from domain.chan.mat import Mat
from domain.chan.moves import feeding
from domain.chan.rulings import ChanRuling
from domain.chan.state import ChanTable, Round
from domain.refusal import Refusal
from domain.table.facts import Facts
from domain.table.rounds import check_between_rounds, deal_in, no_round


def decide_deal(table: ChanTable, event: ChanDeal, facts: Facts) -> ChanRuling | None:
    check_between_rounds(table)
    if event.hands is None:
        players = deal_in(table, event.players, facts)
    else:
        players = deal_in(table, event.hands, facts, "hands")
        _check_hands(event, event.hands)
    if event.dealer is not None and event.dealer not in players:
        raise Refusal(
            "wrong_players",
            f"the dealer {event.dealer} is not in this round; choose from {', '.join(players)}",
            field="dealer",
        )
    return feeding(ga.for_deal(table, players))


def evolve_deal(table: ChanTable, event: ChanDeal, ruling: ChanRuling | None) -> None:
    hands, named = event.hands, event.hands or event.players
    dealt = [player for player in table.seats if named is None or player in named]
    table.begin_round(dealt, event.seq)
    mat = None
    if hands:
        by_seat = {player: hands[player] for player in dealt}
        mat = Mat.dealt(by_seat, event.seq, event.at, event.noc, table.rules.wide_chi_chi)
    table.round, table.uncalled = Round(mat), None


def decide_penalty(table: ChanTable, event: Penalty, facts: Facts) -> ChanRuling | None:
    if event.player in table.round_of(event.player).bao:
        return None
    return ChanRuling(fault=table.fault(event.seq, event.player, event.fault))


def evolve_penalty(table: ChanTable, event: Penalty, ruling: ChanRuling | None) -> None:
    if ruling and ruling.fault:
        cast(Round, table.round).note(ruling.fault)


def decide_stop(table: ChanTable, event: StopRefereeing, facts: Facts) -> ChanRuling:
    if table.round is None:
        raise no_round()
    if table.round.mat is None:
        raise Refusal(
            "reported", "this round is not being refereed; continue to post it as a reported round"
        )
    if table.round.winner:
        raise Refusal("play_is_over", "ù has been claimed; settle the round, or void it")
    return ChanRuling(flags=["stop_refereeing"])


def evolve_stop(table: ChanTable, event: StopRefereeing, ruling: ChanRuling) -> None:
    cast(Round, table.round).mat = None


def _check_hands(event: ChanDeal, hands: dict[str, list[str]]) -> None:
    if event.players is not None and event.players != sorted(hands):
        raise Refusal(
            "wrong_players",
            "players and hands name different people; remove the field players",
            field="players",
        )
    dealer = event.dealer if event.dealer in hands else max(hands, key=lambda p: len(hands[p]))
    for player, cards in hands.items():
        if len(cards) != HAND_SIZE + (player == dealer):
            raise Refusal(
                "invalid_hand",
                f"{player} has {len(cards)} cards; "
                "deal 20 to the dealer and 19 to each other player",
                field=f"hands.{player}",
            )
    check_copies(chain(*hands.values()), "hands")
    if event.noc:
        check_copies(chain(*hands.values(), event.noc), "noc")
