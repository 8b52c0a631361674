"""A round as each of its corrections left it."""

from typing import NamedTuple

from domain.table.ruling import Result, Working
from service.queries.events import EventView
from service.queries.rounds import RoundView, stacks_around


class ShownVersion(NamedTuple):
    step: EventView
    result: Result
    working: Working
    stacks_before: dict[str, int]
    stacks_after: dict[str, int]


def versions_of(view: RoundView, steps: dict[int, EventView]) -> list[ShownVersion]:
    return [
        ShownVersion(step, ruling.result, ruling.working, *stacks_around(ruling, ruling.working))
        for step in (steps[version.seq] for version in view.versions)
        if (ruling := step.ruling) and ruling.result and ruling.working
    ]
