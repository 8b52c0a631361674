"""How unlikely a result is between honest players.

Each test gives a z value: how many standard deviations the result lies above what was expected.
A score is the same thing as a chance: 3 is one time in a thousand, and 6 is one in a million.
"""

from math import erfc, log, log10, pi, sqrt

# Counts are whole numbers, and the normal curve is smooth.
CONTINUITY = 0.5
# Beyond this, the curve's tail is too small for a float.
_LARGEST_EXACT_Z = 30


def binomial(hits: float, trials: float, chance: float) -> float:
    """That many hits or more, by the signed root of the likelihood ratio."""
    hits -= CONTINUITY
    return sqrt(_deviance(hits, trials, chance)) if hits > trials * chance else 0.0


def higher_rate(hits: float, trials: float, other_hits: float, other_trials: float) -> float:
    """A rate so far above that of other trials, by the G-test."""
    hits -= CONTINUITY
    if hits * other_trials <= other_hits * trials:
        return 0.0
    pooled = (hits + other_hits) / (trials + other_trials)
    return sqrt(_deviance(hits, trials, pooled) + _deviance(other_hits, other_trials, pooled))


def lopsided_sum(excess: float, sum_of_squares: int) -> float:
    """A sum so far above its mean, if a coin had given each amount its sign."""
    return excess / sqrt(sum_of_squares) if excess > 0 else 0.0


def clustered(z: float, trials: int, correlation: float) -> float:
    """Trials that share a cause, such as skill, say less than independent ones do."""
    return z / sqrt(1 + (trials - 1) * correlation)


def score_of(z: float) -> float:
    if z > _LARGEST_EXACT_Z:
        return (z * z / 2 + log(z * sqrt(2 * pi))) / log(10)
    return -log10(erfc(z / sqrt(2)) / 2) if z > 0 else 0.0


def run_among(score: float, length: int, trials: int) -> float:
    """The score of a run, given all the places at which it could have started."""
    after_a_miss = 1 - 10 ** (-score / length)
    return max(0.0, score - log10(1 + (trials - length) * after_a_miss))


def _deviance(hits: float, trials: float, chance: float) -> float:
    misses = trials - hits
    of_hits = hits * log(hits / (trials * chance)) if hits else 0.0
    of_misses = misses * log(misses / (trials * (1 - chance))) if misses else 0.0
    return max(0.0, 2 * (of_hits + of_misses))
