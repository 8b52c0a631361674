"""Chắn, as the fold sees it."""

from domain.chan import claims, events, moves, payments, rounds, settlement
from domain.chan.calculator import score
from domain.chan.live import ChanLive, live_round
from domain.chan.rulings import ChanResult, ChanRuling
from domain.chan.secrets import event_seen_by, live_seen_by, ruling_seen_by
from domain.chan.state import ChanTable
from domain.table.events import Leave, Void
from domain.table.game import Game, Step, seat_steps
from domain.table.seats import decide_leave
from domain.table.secrets import Secrets


def live(table: ChanTable) -> ChanLive:
    return live_round(table, CHAN.decide)


CHAN: Game = Game(
    name="chan",
    table=ChanTable,
    ruling=ChanRuling,
    result=ChanResult,
    steps={
        **seat_steps(events.ChanOpen),
        Leave: Step(decide_leave, claims.evolve_leave),
        events.ChanDeal: Step(rounds.decide_deal, rounds.evolve_deal),
        events.Draw: Step(moves.decide_draw, moves.evolve_draw),
        events.Eat: Step(moves.decide_eat, moves.evolve_eat),
        events.Discard: Step(moves.decide_discard, moves.evolve_discard),
        events.Pass: Step(moves.decide_pass, moves.evolve_pass),
        events.Chiu: Step(moves.decide_chiu, moves.evolve_chiu),
        events.Nhai: Step(moves.decide_nhai),
        events.Penalty: Step(rounds.decide_penalty, rounds.evolve_penalty),
        events.StopRefereeing: Step(rounds.decide_stop, rounds.evolve_stop),
        events.U: Step(claims.decide_u, claims.evolve_u),
        events.Xuong: Step(claims.decide_xuong, claims.evolve_xuong),
        events.Disconnect: Step(claims.decide_disconnect, claims.evolve_absence),
        events.RoundResult: Step(settlement.decide_result, settlement.evolve_result),
        Void: Step(settlement.decide_void, settlement.evolve_end),
    },
    score=score,
    live=live,
    reasons=payments.reasons_for,
    secrets=Secrets(event_seen_by, ruling_seen_by, live_seen_by),
)
