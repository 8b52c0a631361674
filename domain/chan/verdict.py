"""The outcome of a round, and its points. Refereed and reported rounds both end here."""

from msgspec import Struct

from domain.chan.calls import omitted, overcalled
from domain.chan.rules import ChanRules
from domain.chan.rulings import AutoCall, Outcome
from domain.chan.scoring import ChanCount, count
from domain.chan.state import Claimant, Round

TAM_DO_HAI_LEO = ["tam_do", "leo", "leo"]


class Verdict(Struct, gc=False):
    outcome: Outcome
    claimant: Claimant | None = None
    called: list[str] = []
    auto_call: AutoCall | None = None
    ga: int = 0
    overcalled: list[str] = []
    omitted: list[str] = []
    points: int = 0
    count: ChanCount | None = None


def judge(round_: Round, rules: ChanRules) -> Verdict:
    if (winner := round_.winner) is None:
        return Verdict("draw")
    auto_call = round_.auto_call
    if round_.called is None:
        auto_call = "absent" if winner.absent else "timeout"
    called = rules.played(round_.called) if round_.called and not auto_call else ["xuong"]
    call = count(called, rules)
    verdict = Verdict("win", winner, called, auto_call, len(call.ga))

    # An automatic call is never wrong, and is not held against the minimum.
    lowest = (call if called == winner.cuoc else count(winner.cuoc, rules)).base_points
    if not auto_call:
        lowest = min(lowest, call.base_points)
        verdict.overcalled = overcalled(called, winner.cuoc)
        verdict.omitted = omitted(called, winner.cuoc)
    fault = round_.standing_faults().get(winner.player)
    verdict.outcome = _outcome(
        under_minimum=lowest < rules.min_points,
        fault_class=fault.fault_class if fault else None,
        wrong_call=bool(verdict.overcalled or verdict.omitted),
    )

    if verdict.outcome in ("win", "wrong_call"):
        verdict.count, verdict.points = call, call.points
    elif verdict.outcome != "no_pay":
        verdict.count, verdict.points = _penalty(rules)
    return verdict


def _outcome(under_minimum: bool, fault_class: str | None, wrong_call: bool) -> Outcome:
    if under_minimum:
        return "under_minimum"
    # A winner is báo only by a fault that came with the claim or after it.
    if fault_class in ("bao", "u_bao"):
        return "u_bao"
    if fault_class == "bo_u":
        return "bo_u"
    if wrong_call:
        return "wrong_call"
    if fault_class == "no_pay":
        return "no_pay"
    return "win"


def _penalty(rules: ChanRules) -> tuple[ChanCount | None, int]:
    if rules.penalty_points is not None:
        return None, rules.penalty_points
    penalty = count(TAM_DO_HAI_LEO, rules)
    return penalty, penalty.points
