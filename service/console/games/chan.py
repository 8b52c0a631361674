"""A round of Chắn: the hand, the call against it, and the mat as any move left it."""

from collections import Counter
from itertools import groupby
from typing import Any, cast

from msgspec import to_builtins

from domain.chan.events import ChanDeal, Chiu, Discard, Draw, Eat, Pass, StopRefereeing, U
from domain.chan.hands import ChanHand
from domain.chan.mat import Mat
from domain.chan.rules import ChanRules
from domain.chan.rulings import ChanFault, ChanResult, ChanRuling, ChanWorking
from domain.chan.scoring import count
from domain.chan.state import Round
from service.console.games import chan_claims, chan_words
from service.queries.events import EventView
from service.queries.rounds import RoundView

WORDS = chan_words.WORDS


def explain(view: RoundView, events: dict[int, EventView], at: int | None) -> dict[str, Any]:
    result, working = cast(ChanResult, view.result), cast(ChanWorking, view.working)
    if at not in events:
        at = working.faults[0].seq if working.faults else min(events)
    seats = list(result.net)
    mat = _mat_after(events, seats, at)
    return {
        "hand": _claimed_hand(events[working.claim_seq]) if working.claim_seq else None,
        "held": Counter(result.cuoc),
        "called": Counter(result.called),
        "expected": getattr(events[max(events)].event, "expect", None),
        "at": at if mat else None,
        "stopped": next((n for n, step in events.items() if step.type == "stop_refereeing"), None),
        "mat": mat,
        "noc": getattr(events[min(events)].event, "noc", None),
        **_grounds(working.faults, events, seats),
        **chan_claims.explain(working.claim_seq, events),
        "standing": {f.seq for f in Round(None, working.faults).standing_faults().values()},
        "count": count,
        "arranged": arranged,
    }


def shown_rules(rules: ChanRules) -> dict[str, Any]:
    """A cước that is only turned on has no figures of its own, so each shows its whole worth."""
    shown: dict[str, Any] = to_builtins(rules)
    return shown | {"cuoc": {name: rules.worth(name)._asdict() for name in rules.cuoc}}


def arranged(cards: list[str]) -> list[list[str]]:
    """As a player would hold them: each chắn, and then what is left of each rank."""
    copies = Counter(sorted(cards))
    chan = [[card, card] for card, held in copies.items() for _ in range(held // 2)]
    left = (card for card, held in copies.items() if held % 2)
    return chan + [list(rank) for _, rank in groupby(left, lambda card: card[0])]


def _grounds(
    faults: list[ChanFault], events: dict[int, EventView], seats: list[str]
) -> dict[str, Any]:
    """What no event spells out: the cards held at a fault, or the card declined before it."""
    held_at, declined = {}, {}
    for fault in faults:
        move = events[fault.earlier or fault.seq].event
        if not isinstance(move, Eat | Draw | Pass):
            continue
        if (mat := _mat_after(events, seats, move.seq - 1)) is None:
            break
        if fault.earlier is None:
            held_at[fault.seq] = mat.players[fault.player].cards.concealed
        elif fault.fault != "bo_u" and not isinstance(move, Eat):
            declined[fault.seq] = mat.card
    return {"held_at": held_at, "declined": declined}


def _claimed_hand(claim: EventView) -> ChanHand | None:
    found = cast(ChanRuling, claim.ruling).claim
    return (found and found.hand) or cast(U, claim.event).hand


def _mat_after(events: dict[int, EventView], seats: list[str], last: int) -> Mat | None:
    """None in a reported round, whose cards the ledger never saw."""
    deal = events[min(events)].event
    if not isinstance(deal, ChanDeal) or deal.hands is None:
        return None
    mat = Mat.dealt({player: deal.hands[player] for player in seats}, deal.seq, None)
    for seq in range(deal.seq + 1, last + 1):
        match events[seq].event:
            case Draw(player=player, card=card):
                mat.draw(player, card, seq)
            case Pass(player=player):
                mat.pass_(player, seq)
            case Eat(player=player, own=own):
                mat.eat(player, own, seq)
            case Chiu(player=player):
                mat.chiu(player)
            case Discard(player=player, card=card):
                mat.discard(player, card, seq)
            case StopRefereeing():
                break
    return mat
