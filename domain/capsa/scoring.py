"""Every pair of players is scored on its own, and a player's points are the sum."""

from itertools import combinations

from msgspec import Struct

from domain.capsa.rules import CapsaRules
from domain.capsa.showing import Shown


class CapsaPair(Struct, omit_defaults=True, gc=False):
    """Two hands compared. Points go to the first player; negative points to the second."""

    players: tuple[str, str]
    points: int
    # Front, middle and back, before any tembak. Empty where no rows were compared.
    rows: list[int]
    # The player who has the tembak, and whether it is part of a tembak semua.
    tembak: str | None
    semua: bool
    # With `overall_point`: 1 or -1 for winning more rows, before any tembak.
    overall: int = 0


def score_pairs(shown: dict[str, Shown], rules: CapsaRules) -> list[CapsaPair]:
    pairs = [_compare((a, b), shown[a], shown[b], rules) for a, b in combinations(shown, 2)]
    if rules.tembak_semua:
        _tembak_semua(pairs, len(shown) - 1, rules.tembak_semua_multiplier)
    return pairs


def total_points(shown: dict[str, Shown], pairs: list[CapsaPair]) -> dict[str, int]:
    points = dict.fromkeys(shown, 0)
    for pair in pairs:
        first, second = pair.players
        points[first] += pair.points
        points[second] -= pair.points
    return points


def _compare(players: tuple[str, str], a: Shown, b: Shown, rules: CapsaRules) -> CapsaPair:
    if a.special or b.special:
        return CapsaPair(players, _special_points(a, b), [], None, False)
    if a.foul and b.foul:
        return CapsaPair(players, 0, [], None, False)
    rows, lead = _compare_rows(a, b)
    overall = (lead > 0) - (lead < 0) if rules.overall_point else 0
    points = sum(rows) + overall
    if abs(lead) < 3 or rules.tembak == "off" or ((a.foul or b.foul) and not rules.foul_is_tembak):
        return CapsaPair(players, points, rows, None, False, overall)
    points += points if rules.tembak == "double" else 3 if lead > 0 else -3
    return CapsaPair(players, points, rows, players[0] if lead > 0 else players[1], False, overall)


def _special_points(a: Shown, b: Shown) -> int:
    """The higher special collects in full, from any hand. Equal values give nothing."""
    if a.special_points == b.special_points:
        return 0
    return a.special_points if a.special_points > b.special_points else -b.special_points


def _compare_rows(a: Shown, b: Shown) -> tuple[list[int], int]:
    """Each row's points for `a`, and the rows that `a` won less those that it lost."""
    if b.foul:
        return list(a.worths), 3
    if a.foul:
        return [-worth for worth in b.worths], -3
    rows, lead = [0, 0, 0], 0
    for row in (0, 1, 2):
        if a.strengths[row] > b.strengths[row]:
            rows[row] = a.worths[row]
            lead += 1
        elif a.strengths[row] < b.strengths[row]:
            rows[row] = -b.worths[row]
            lead -= 1
    return rows, lead


def _tembak_semua(pairs: list[CapsaPair], opponents: int, multiplier: int) -> None:
    """A tembak over every opponent, of whom there are two at least, multiplies those pairs."""
    shooters = [pair.tembak for pair in pairs]
    for pair in pairs:
        if pair.tembak is not None and shooters.count(pair.tembak) == opponents >= 2:
            pair.points *= multiplier
            pair.semua = True
