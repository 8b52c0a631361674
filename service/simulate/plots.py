"""The ways in which bots cheat, so that the collusion report has something to find."""

from typing import Literal, NamedTuple

Trick = Literal[
    "thrown_rounds",
    "bao",
    "wrong_call",
    "win_let_go",
    "fed_chiu_u",
    "weak_hands",
    "foul",
    "short_stack",
]


class Plot(NamedTuple):
    """The loser plays the trick at this share of their chances, while the winner is dealt in."""

    trick: Trick
    loser: str
    winner: str
    how_often: float = 1.0
