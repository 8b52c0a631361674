"""What became of a round's claims: those that were beaten, and the call of the one that stood."""

from math import ceil
from typing import Any, cast

from domain.chan.claims import why_first
from domain.chan.events import U
from domain.chan.rulings import ChanClaim, ChanRuling
from service.queries.events import EventView


def explain(claim_seq: int | None, events: dict[int, EventView]) -> dict[str, Any]:
    if claim_seq is None:
        return {"beaten": {}, "call": None, "call_took": None, "absence": None}
    standing = events[claim_seq]
    claim = cast(U, standing.event)
    theirs = [
        step
        for seq, step in events.items()
        if seq > claim_seq and getattr(step.event, "player", None) == claim.player
    ]
    call = next((step for step in theirs if step.type == "xuong"), None)
    gone = (s for s in theirs if s.type in ("disconnect", "leave"))
    called_at = call.event.at if call and call.event else None
    return {
        "beaten": {
            seq: why_first(_claim_in(standing), _claim_in(step))
            for seq, step in events.items()
            if step.type == "u" and seq != claim_seq
        },
        "call": call,
        "call_took": called_at and claim.at and ceil((called_at - claim.at).total_seconds()),
        "absence": next((step for step in gone if call is None or step.seq < call.seq), None),
    }


def _claim_in(step: EventView) -> ChanClaim:
    return cast(ChanClaim, cast(ChanRuling, step.ruling).claim)
