"""A round as each of its corrections left it."""

from typing import NamedTuple

from domain.games import GAMES
from domain.table.reasons import Reason
from domain.table.ruling import Result, Ruling, Working
from domain.table.state import Table
from service.queries.events import EventView
from service.queries.rounds import Payment, RoundView, payments_of, stacks_around
from service.queries.tables import TableView


class ShownVersion(NamedTuple):
    step: EventView
    result: Result
    working: Working
    payments: dict[str, Payment]
    reasons: list[Reason]
    # Those of the kicked whose stack was too low, and those whose account was restricted.
    low: list[str]
    restricted: list[str]
    stacks_before: dict[str, int]
    stacks_after: dict[str, int]


def versions_of(
    table: TableView, view: RoundView, steps: dict[int, EventView]
) -> list[ShownVersion]:
    def shown(step: EventView, ruling: Ruling, result: Result, working: Working) -> ShownVersion:
        empty = _with_the_terms_of(table)
        return ShownVersion(
            step,
            result,
            working,
            payments_of(ruling, result, working),
            GAMES[table.game].reasons(empty, steps[working.paid_at(step.seq)].ruling),
            [player for player in result.kicked if working.stacks[player] < empty.kick_level],
            ruling.restricted,
            *stacks_around(ruling, working),
        )

    return [
        shown(step, ruling, ruling.result, ruling.working)
        for step in (steps[version.seq] for version in view.versions)
        if (ruling := step.ruling) and ruling.result and ruling.working
    ]


def _with_the_terms_of(table: TableView) -> Table:
    return GAMES[table.game].table(
        stake=table.stake,
        currency=table.currency,
        score_only=table.score_only,
        rules=table.rules,
        fee_bps=table.fee_bps,
    )
