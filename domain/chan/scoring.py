"""The points of a list of cước, whether or not any hand holds them."""

from typing import Literal

from msgspec import Struct

from domain.chan.cuoc import IN_EVERY_SPECIAL, has_special
from domain.chan.rules import ChanRules

GA_PAIRS = (
    ("u_bon", "bach_thu"),
    ("u_bon", "bach_thu_chi"),
    ("chi", "bach_thu"),
    ("chi", "bach_thu_chi"),
)


class ChanLine(Struct, gc=False):
    """One cước of a count, and whether it adds its điểm or only its dịch."""

    cuoc: str
    counts: Literal["diem", "dich"]
    points: int


class ChanCount(Struct, gc=False):
    """How a list of cước comes to its points. Each gà is a cước marked gà, or a pair of them."""

    lines: list[ChanLine]
    base_points: int
    ga: list[list[str]]
    # With `ga_points` for each gà, where the table plays gà.
    points: int


def counted(cuoc: list[str]) -> list[str]:
    """Xuông counts only alone, and a special already includes its chì and its bạch thủ."""
    dropped = ("xuong", *IN_EVERY_SPECIAL) if has_special(cuoc) else ("xuong",)
    return [name for name in cuoc if name not in dropped] or cuoc or ["xuong"]


def count(cuoc: list[str], rules: ChanRules) -> ChanCount:
    """
    >>> count(["chi", "thap_thanh", "bach_dinh"], ChanRules()).points
    20
    """
    cuoc = counted(cuoc)
    lines, standing, ga = [], [], []
    for name in cuoc:
        diem, dich, marked_ga = rules.worth(name)
        in_full = marked_ga and rules.ga_cuoc_in_full
        line = ChanLine(name, "diem", diem) if in_full else ChanLine(name, "dich", dich)
        lines.append(line)
        # Of those tied on điểm, the highest is the one that gains most by it.
        standing.append((diem, diem - line.points))
        if marked_ga:
            ga.append([name])
    top = max(standing)
    highest = lines.pop(standing.index(top))
    lines.insert(0, ChanLine(highest.cuoc, "diem", top[0]))
    ga += [[one, other] for one, other in GA_PAIRS if one in cuoc and other in cuoc]
    base_points = sum([line.points for line in lines])
    for_ga = len(ga) * rules.ga_points if rules.ga else 0
    return ChanCount(lines, base_points, ga, base_points + for_ga)


def reaches_minimum(cuoc: list[str], rules: ChanRules) -> bool:
    return count(cuoc, rules).base_points >= rules.min_points
