"""Scoring a round with no table."""

from msgspec import Struct, field

from domain.capsa.hands import Hands, read_hands
from domain.capsa.rules import CapsaRules
from domain.capsa.scoring import CapsaPair, score_pairs, total_points
from domain.capsa.showing import show
from domain.refusal import Refusal


class CapsaScoreRequest(Struct, forbid_unknown_fields=True, gc=False):
    """Two to four hands, and any house rules."""

    hands: Hands
    rules: CapsaRules = field(default_factory=CapsaRules)

    def __post_init__(self) -> None:
        self.hands = read_hands(self.hands)


class CapsaScore(Struct, gc=False):
    """Each player's points, and how they came about."""

    points: dict[str, int]
    pairs: list[CapsaPair]
    fouls: list[str]
    specials: dict[str, str]
    # Front, middle and back of each hand that was given by cards: `pair`, `flush` and so on.
    rows: dict[str, list[str]]


def score(request: CapsaScoreRequest) -> CapsaScore:
    """Score a round of Capsa Susun. Nothing is stored."""
    check_two_hands(request.hands)
    return score_hands(request.hands, request.rules)


def check_two_hands(hands: Hands) -> None:
    if len(hands) < 2:
        raise Refusal(
            "wrong_players", "a round needs at least two hands; add another hand", field="hands"
        )


def score_hands(hands: Hands, rules: CapsaRules) -> CapsaScore:
    shown = show(hands, rules)
    pairs = score_pairs(shown, rules)
    return CapsaScore(
        points=total_points(shown, pairs),
        pairs=pairs,
        fouls=[player for player, hand in shown.items() if hand.foul],
        specials={player: hand.special for player, hand in shown.items() if hand.special},
        rows={player: list(hand.kinds) for player, hand in shown.items() if hand.kinds},
    )
