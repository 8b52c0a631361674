"""The end of a round: settled by `round_result`, or abandoned by `void`."""

from typing import cast

from domain.chan import payments
from domain.chan.calls import takes_pot
from domain.chan.events import RoundResult
from domain.chan.payments import Amounts
from domain.chan.rulings import ChanResult, ChanRuling, ChanWorking
from domain.chan.state import ChanTable, Round
from domain.chan.verdict import Verdict, judge
from domain.table import pot
from domain.table.events import Void
from domain.table.facts import Facts
from domain.table.rounds import no_round
from domain.table.settle import Payments, conclude, pay


def decide_result(table: ChanTable, event: RoundResult, facts: Facts) -> ChanRuling:
    if table.round is None:
        raise no_round()
    verdict = judge(table.round, table.rules)
    claimant, won = verdict.claimant.player if verdict.claimant else None, verdict.outcome == "win"
    owing = payments.owing(table, claimant, won, verdict.points)
    due, paid = owing.due, owing.paid
    pot_winner = claimant if won and takes_pot(verdict.called) else None
    shortfall = sum([amount - paid[player] for player, amount in due.items() if amount > 0])
    settled = pay(table, paid, pot_winner, with_fee=not _fee_is_waived(table, verdict))
    return _ruling(table, table.round, verdict, settled, due, shortfall, event.expect)


def evolve_result(table: ChanTable, event: RoundResult, ruling: ChanRuling) -> None:
    result = cast(ChanResult, ruling.result)
    winner = result.claimant if result.outcome in ("win", "no_pay") else None
    table.winner_since = table.seats[winner].since if winner else None
    table.ante_due = result.outcome == "draw"
    table.uncalled = result.claimant if table.phase == "claimed" else None
    evolve_end(table, event, ruling)


def decide_void(table: ChanTable, event: Void, facts: Facts) -> ChanRuling:
    """As if never played: the round's contributions go back, and its faults are forgotten."""
    if table.round is None:
        raise no_round()
    refund = Payments(pot.refund(table), fee=0, pot_award=0)
    ruling = _ruling(table, Round(None), Verdict("void"), refund, {}, 0, None)
    ruling.flags = ["void"]
    return ruling


def evolve_end(table: ChanTable, event: RoundResult | Void, ruling: ChanRuling) -> None:
    table.round = None
    table.end_round()


def _ruling(
    table: ChanTable,
    round_: Round,
    verdict: Verdict,
    settled: Payments,
    due: Amounts,
    shortfall: int,
    expected: Amounts | None,
) -> ChanRuling:
    ending, claimant = conclude(table, settled.postings), verdict.claimant
    net = {
        player: ending.stacks[player] - table.seats[player].stack - table.staked.get(player, 0)
        for player in table.dealt
    }
    mismatch = expected is not None and _without_zeros(expected) != _without_zeros(net)
    result = ChanResult(
        round=table.rounds + 1,
        outcome=verdict.outcome,
        claimant=claimant.player if claimant else None,
        cuoc=claimant.cuoc if claimant else [],
        called=verdict.called,
        auto_call=verdict.auto_call,
        points=verdict.points,
        ga=verdict.ga,
        faults={player: found.fault for player, found in round_.standing_faults().items()},
        net=net,
        fee=settled.fee,
        pot_award=settled.pot_award,
        shortfall=shortfall,
        kicked=ending.kicked,
        mismatch=mismatch,
    )
    working = ChanWorking(
        due=due,
        stacks=ending.stacks,
        count=verdict.count,
        overcalled=verdict.overcalled,
        omitted=verdict.omitted,
        claim_seq=claimant.seq if claimant else None,
        faults=round_.faults,
        late_moves=round_.late_moves,
        wide_chi_chi=claimant is not None and claimant.wide_chi_chi,
        fee_waived=_fee_is_waived(table, verdict),
    )
    if claimant and table.rules.cap_wins:
        won, each = verdict.outcome == "win", verdict.points * table.stake
        working.capped_wins = payments.capped_wins(table, claimant.player, won, each)
    return ChanRuling(
        postings=ending.postings,
        gone=ending.gone,
        result=result,
        working=working,
        flags=["mismatch"] if mismatch else [],
    )


def _fee_is_waived(table: ChanTable, verdict: Verdict) -> bool:
    is_penalty = verdict.points > 0 and verdict.outcome != "win"
    return is_penalty and table.fee_bps > 0 and not table.rules.fee_on_penalties


def _without_zeros(amounts: Amounts) -> Amounts:
    return {player: amount for player, amount in amounts.items() if amount}
