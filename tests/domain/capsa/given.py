"""Capsa hands and tables, written as briefly as a test needs."""

import msgspec

from domain.capsa.calculator import CapsaScoreRequest, score
from domain.capsa.game import CAPSA
from tests.domain.given import Sitting

FOUL = {"foul": True}
WALLET = 1_000_000


def cards(rows):
    """`"Qs Qh 3d / … / …"`: front, middle and back."""
    return dict(zip(("front", "middle", "back"), map(str.split, rows.split("/")), strict=True))


def places(front, middle, back, /, **bonus):
    return {"places": {"front": front, "middle": middle, "back": back}, "bonus": bonus}


def special(name, held=None):
    return {"special": name, "cards": held.split() if held else None}


def scored(rules=None, /, **hands):
    body = msgspec.json.encode({"hands": hands, "rules": rules or {}})
    return score(msgspec.json.decode(body, type=CapsaScoreRequest))


def points(rules=None, /, **hands):
    return scored(rules, **hands).points


def tembak(winner, loser):
    """A round that `winner` takes by 6 points."""
    return {winner: places(1, 1, 1), loser: places(2, 2, 2)}


def edge(winner, loser):
    """A round that `winner` takes by 1 point."""
    return {winner: places(1, 1, 2), loser: places(2, 2, 1)}


def funded(rules=None, /, stake=1_000, **stacks):
    """Players sit in the order given, each with that much of a wallet of `WALLET`."""
    sitting = Sitting(CAPSA, dict.fromkeys(("an", "binh", "chi", "dung", "em"), WALLET))
    sitting.post("open", game="capsa", stake=stake, rules=rules or {})
    for player, stack in stacks.items():
        sitting.post("join", player=player, buy_in=stack)
    return sitting


def score_only(*players, rules=None):
    sitting = Sitting(CAPSA)
    sitting.post("open", game="capsa", stake=1, score_only=True, rules=rules or {})
    for player in players:
        sitting.post("join", player=player)
    return sitting


def flat_fee(bps):
    return {"fees": [{"from_stake": 0, "bps": bps}]}
