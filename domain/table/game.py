"""The fold, and all that a game must supply to take part in it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any, get_type_hints

from msgspec import Struct

from domain.ledger.fees import FeeTier, rate_bps
from domain.refusal import Refusal
from domain.table import pot, seats
from domain.table.events import Close, Event, Join, Leave, Open, TopUp
from domain.table.facts import Facts
from domain.table.history import HistoryNeeds, visits_needed
from domain.table.live import progress
from domain.table.opening import decide_open
from domain.table.reasons import Reason, no_reasons
from domain.table.rescue import check_rescue, flag_rescue
from domain.table.restrictions import unseat_restricted
from domain.table.rules import Rules
from domain.table.ruling import Result, Ruling
from domain.table.secrets import Secrets
from domain.table.state import Table

MAX_ROUND_EVENTS = 2_000


def no_change(table: Table, event: Event, ruling: Ruling | None) -> None:
    """For an event whose whole effect is in its ruling."""


class Step(Struct, frozen=True):
    """One type of event, as two plain functions.

    `decide(table, event, facts)` changes nothing. It returns a ruling, or None if there is nothing
    to rule, or raises a refusal. `evolve(table, event, ruling)` moves the table on in place and
    never refuses; it leaves the ruling's postings, leavers and result to `Game.evolve`.
    """

    decide: Callable[[Any, Any, Facts], Ruling | None]
    evolve: Callable[[Any, Any, Any], None] = no_change


def seat_steps(open_event: type[Open]) -> dict[type[Event], Step]:
    return {
        open_event: Step(decide_open),
        Join: Step(seats.decide_join, seats.evolve_join),
        TopUp: Step(seats.decide_top_up),
        Leave: Step(seats.decide_leave, seats.evolve_leave),
        Close: Step(seats.decide_close, seats.evolve_close),
    }


@dataclass(frozen=True, slots=True, eq=False)
class Game:
    name: str
    table: type[Table]
    ruling: type[Ruling]
    result: type[Result]
    steps: dict[type[Event], Step]
    # Scores a hand with no table. Its annotations give `/v1/{name}/score` its two bodies.
    score: Callable[[Any], Struct]
    # What one player may see of its events, its rulings and `live`. A default could leak cards.
    secrets: Secrets
    # Shows a table to its host, and changes nothing. What it returns shares nothing that a later
    # event changes. Its return annotation is the type in the API's document.
    live: Callable[[Any], Struct] = progress
    # Why a ruling's round paid what it did. It takes an empty table with the same terms.
    reasons: Callable[[Any, Any], list[Reason]] = no_reasons
    # What of its past a table's next events will look at.
    history_needed: Callable[[Table, list[Event], Facts], HistoryNeeds] = visits_needed

    @property
    def event(self) -> Any:
        """The union of its types of event."""
        return reduce(or_, self.steps)

    @property
    def default_fees(self) -> tuple[FeeTier, ...]:
        rules: Rules = get_type_hints(self.table)["rules"]()
        return rules.fees

    def new_table(self, event: Open) -> Table:
        """The table that its own `open` is then folded into."""
        return self.table(
            stake=event.stake,
            currency=event.currency,
            score_only=event.score_only,
            rules=event.rules,
            fee_bps=0 if event.score_only else rate_bps(event.rules.fees, event.stake),
        )

    def decide(self, table: Table, event: Event, facts: Facts) -> Ruling | None:
        if table.closed:
            raise Refusal("table_closed", "the table is closed; open a new table with a new id")
        if table.dealt and event.seq - table.dealt_seq >= MAX_ROUND_EVENTS and not event.ends_round:
            raise Refusal(
                "round_too_long",
                f"a round may have at most {MAX_ROUND_EVENTS:,} events; settle or void this one",
            )
        if facts.is_rescue:
            check_rescue(table, event)
        ruling = self.steps[type(event)].decide(table, event, facts)
        if ruling is None:
            return None
        if facts.restricted and event.ends_round:
            unseat_restricted(table, ruling, facts)
        if facts.is_rescue:
            flag_rescue(event, ruling)
        return ruling

    def evolve(self, table: Table, event: Event, ruling: Ruling | None) -> None:
        self.steps[type(event)].evolve(table, event, ruling)
        if ruling is not None:
            _carry_out(table, ruling)
        table.next_seq += 1


def _carry_out(table: Table, ruling: Ruling) -> None:
    seated = table.seats
    for posting in ruling.postings:
        if (player := posting.player) is None:
            continue
        # At a score-only table, a correction may name someone who has gone.
        if posting.account == "stack" and player in seated:
            seated[player].stack += posting.amount
        pot.follow(table, player, posting)
    if ruling.result is not None:
        table.rounds = max(table.rounds, ruling.result.round)
        for player, net in ruling.standings_change().items():
            if (seat := seated.get(player)) is not None:
                seat.net = (seat.net or 0) + net
    for player in ruling.gone:
        del seated[player]
