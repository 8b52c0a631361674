"""Scoring a call with no table."""

from typing import Annotated

from msgspec import Meta, Struct, field

from domain.chan.calls import omitted, overcalled, takes_pot
from domain.chan.cuoc import CuocList, check_beside_hand, read_cuoc_list
from domain.chan.hands import ChanHand
from domain.chan.rules import ChanRules
from domain.chan.scoring import ChanCount, count
from domain.chan.truth import reported_cuoc


class ChanScoreRequest(Struct, forbid_unknown_fields=True, gc=False):
    """A call and any house rules. To have it judged, add the true `cuoc`, or the `hand`."""

    called: CuocList
    cuoc: CuocList | None = None
    hand: ChanHand | None = None
    thong: Annotated[bool, Meta(description="The `hand`'s player won the round before.")] = False
    rules: ChanRules = field(default_factory=ChanRules)

    def __post_init__(self) -> None:
        self.called = read_cuoc_list(self.called, "called")
        if self.cuoc is not None:
            self.cuoc = read_cuoc_list(self.cuoc, "cuoc")
            if self.hand is not None:
                check_beside_hand(self.cuoc)


class ChanScore(Struct, omit_defaults=True, gc=False):
    """What the call is worth. The fields from `cuoc` on are there if the truth was given."""

    points: int
    ga: int
    called: list[str]
    takes_pot: bool
    working: ChanCount
    cuoc: list[str] | None = None
    right: bool | None = None
    overcalled: list[str] | None = None
    omitted: list[str] | None = None


def score(request: ChanScoreRequest) -> ChanScore:
    """Score a call of Chắn. Nothing is stored."""
    called = request.rules.played(request.called, "called") or ["xuong"]
    working = count(called, request.rules)
    reply = ChanScore(working.points, len(working.ga), called, takes_pot(called), working)
    if request.hand is not None or request.cuoc is not None:
        reply.cuoc = reported_cuoc(request.hand, request.cuoc, request.thong, request.rules)
        reply.overcalled = overcalled(called, reply.cuoc)
        reply.omitted = omitted(called, reply.cuoc)
        reply.right = not (reply.overcalled or reply.omitted)
    return reply
