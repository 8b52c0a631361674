"""Capsa Susun, as the fold sees it."""

from domain.capsa import corrections, play
from domain.capsa.calculator import score
from domain.capsa.events import AmendRound, CapsaDeal, CapsaOpen, DeleteRound, Showdown, Undo
from domain.capsa.state import CapsaResult, CapsaRuling, CapsaTable
from domain.capsa.versions import reasons_for
from domain.table.events import Void
from domain.table.game import Game, Step, seat_steps
from domain.table.secrets import NO_SECRETS

CAPSA = Game(
    name="capsa",
    table=CapsaTable,
    ruling=CapsaRuling,
    result=CapsaResult,
    steps={
        **seat_steps(CapsaOpen),
        CapsaDeal: Step(play.decide_deal, play.evolve_deal),
        Void: Step(play.decide_void, play.evolve_void),
        Showdown: Step(play.decide_showdown, play.evolve_showdown),
        AmendRound: Step(corrections.decide_amend, corrections.evolve_change),
        DeleteRound: Step(corrections.decide_delete, corrections.evolve_change),
        Undo: Step(corrections.decide_undo, corrections.evolve_undo),
    },
    score=score,
    secrets=NO_SECRETS,
    reasons=reasons_for,
    history_needed=corrections.history_needed,
)
