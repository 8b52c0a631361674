"""What is ruled at a Chắn table: enough to explain any round from the log alone."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from domain.chan.hands import ChanHand
from domain.chan.scoring import ChanCount
from domain.ledger.entries import Tally
from domain.table.ruling import Result, Ruling, Working

Outcome = Literal["win", "no_pay", "wrong_call", "bo_u", "u_bao", "under_minimum", "draw", "void"]
AutoCall = Literal["timeout", "absent"]


class ChanFault(Struct, omit_defaults=True, gc=False):
    """A fault committed at `seq`. `earlier` is the move, if any, that makes it one."""

    seq: int
    player: str
    fault: str
    fault_class: str = field(name="class")
    earlier: int | None = None


class ChanClaim(Struct, omit_defaults=True, gc=False):
    """An ù, and the cước that it truly holds. In a refereed round, also the card and the hand."""

    cuoc: list[str]
    on: int | None = None
    hand: ChanHand | None = None
    # An ù that was already claimed has priority. A later one may still beat this in its turn.
    beaten: bool = False
    # The hand wins only because the table plays `wide_chi_chi`.
    wide_chi_chi: bool = False


class ChanResult(Result, kw_only=True):
    """A round of Chắn."""

    outcome: Outcome
    claimant: str | None
    cuoc: Annotated[list[str], Meta(description="What the hand truly holds.")]
    called: list[str]
    auto_call: Annotated[AutoCall | None, Meta(description="Why the call became xuông.")]
    points: Annotated[int, Meta(description="What each opponent pays or is paid, before any cap.")]
    ga: Annotated[int, Meta(description="The call's gà, whether or not the table plays gà.")]
    faults: Annotated[dict[str, str], Meta(description="Each player's gravest fault.")]
    pot_award: Annotated[int, Meta(description="Before the fee.")]
    mismatch: Annotated[bool, Meta(description="The game server expected another `net`.")]

    def tallies(self) -> list[Tally]:
        """Points pass between the claimant and each opponent, whoever ends up paying for them."""
        if self.outcome == "void":
            return []
        won = self.outcome == "win"
        from_each = self.points if won else -self.points
        tallies = []
        for player, net in self.net.items():
            faults = [self.faults[player]] if player in self.faults else []
            if player == self.claimant:
                points = from_each * (len(self.net) - 1)
                tally = Tally(player, 1, int(won), points, net, self.cuoc if won else [], faults)
            else:
                tally = Tally(player, 1, 0, -from_each, net, [], faults)
            tallies.append(tally)
        return tallies


class ChanWorking(Working, kw_only=True, omit_defaults=True):
    """What lies behind a round's `outcome` and `points`."""

    # Of the call, or of 8 đỏ 2 lèo. None if nothing is paid, or the table fixes the penalty.
    count: ChanCount | None = None
    # What makes a call wrong.
    overcalled: list[str] = field(default_factory=list)
    omitted: list[str] = field(default_factory=list)
    # The `seq` of the winning `u`, whose ruling has the hand.
    claim_seq: int | None = None
    # Every fault, not only each player's gravest; and the `seq` of every late move.
    faults: list[ChanFault] = field(default_factory=list)
    late_moves: list[int] = field(default_factory=list)
    # Where a house rule changed the round: the hand won only by `wide_chi_chi`; `fee_on_penalties`
    # spared the fee; `cap_wins` held these players to this much from each opponent.
    wide_chi_chi: bool = False
    fee_waived: bool = False
    capped_wins: dict[str, int] = field(default_factory=dict)


class ChanRuling(Ruling, kw_only=True):
    result: ChanResult | None = None
    working: ChanWorking | None = None
    fault: ChanFault | None = None
    late: bool = False
    # For a draw that is a nhái: 1, or 2 for the second in a row, and so on.
    nhai: int = 0
    claim: ChanClaim | None = None
    # For a call that came too late to count.
    auto_call: AutoCall | None = None
