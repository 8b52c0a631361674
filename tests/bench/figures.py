"""What a scenario finds, and the target that it is held to."""

from dataclasses import dataclass
from typing import NamedTuple


class Target(NamedTuple):
    words: str
    limit: float

    def is_met_by(self, value):
        return value >= self.limit if self.words == "at least" else value <= self.limit


def at_least(limit):
    return Target("at least", limit)


def at_most(limit):
    return Target("at most", limit)


@dataclass
class Figure:
    """With something to stand `beside`, the target is for the ratio of the two."""

    what: str
    value: float
    unit: str
    target: Target | None = None
    beside: str = ""
    theirs: float | None = None

    @property
    def ratio(self):
        return self.value / self.theirs if self.beside else None

    @property
    def is_met(self):
        return self.target.is_met_by(self.ratio if self.beside else self.value)


def beside_peers(what, unit, values, targets):
    """The first of `values` against each of the rest, or alone if the peers were left out."""
    (_, ours), *peers = values.items()
    found = [Figure(what, ours, unit, targets.get(name), name, theirs) for name, theirs in peers]
    return found or [Figure(what, ours, unit)]


def column(samples, field):
    return {name: getattr(sample, field) for name, sample in samples.items()}


def number(value):
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
