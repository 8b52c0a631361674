"""What one player sees of a round of Chắn.

Every move is made face up. The secrets are the other hands, the nọc, and the faults that only a
hand would show: báo is announced, and a winner lays their cards down.
"""

from msgspec.structs import replace

from domain.chan.events import ChanDeal, Penalty, RoundResult
from domain.chan.live import ChanCards, ChanLive, ChanMove
from domain.chan.rulings import ChanClaim, ChanFault, ChanRuling
from domain.table.events import Event


def event_seen_by(event: Event, ruling: ChanRuling | None, player: str) -> Event | None:
    match event:
        case ChanDeal(hands=dict(hands)):
            own = {name: cards for name, cards in hands.items() if name == player}
            return replace(event, hands=own, noc=None)
        case Penalty() if event.player != player:
            return event if ruling and ruling.fault and _is_known(ruling.fault, player) else None
        case RoundResult():
            return replace(event, expect=None)
    return event


def ruling_seen_by(ruling: ChanRuling, player: str) -> ChanRuling:
    seen = replace(ruling)
    if ruling.fault and not _is_known(ruling.fault, player):
        seen.fault = None
    if ruling.claim and ruling.claim.beaten:
        # A claim that comes too late is never laid down.
        seen.claim = ChanClaim([], ruling.claim.on, beaten=True)
    if (result := ruling.result) and (working := ruling.working):
        faults = [f for f in working.faults if _is_known(f, player) or f.player == result.claimant]
        found_out = {fault.player for fault in faults}
        seen.working = replace(working, faults=faults)
        seen.result = replace(
            result, faults={name: code for name, code in result.faults.items() if name in found_out}
        )
    return seen


def live_seen_by(live: ChanLive, player: str) -> ChanLive:
    hands = live.hands and {
        name: cards if name == player else ChanCards([], cards.melds)
        for name, cards in live.hands.items()
    }
    moves = [_face_down(move) for move in live.moves if move.event.player == player]
    return replace(live, hands=hands, moves=moves)


def _face_down(move: ChanMove) -> ChanMove:
    """The card that a draw would turn up is still in the nọc."""
    return ChanMove(replace(move.event, card=None)) if move.event.type == "draw" else move


def _is_known(fault: ChanFault, player: str) -> bool:
    return fault.fault_class == "bao" or fault.player == player
