"""What the `reporting` views and the series read. None of it is private."""

from datetime import UTC, datetime, tzinfo
from functools import lru_cache, partial
from typing import get_args

from domain.ledger.transfers import Payment
from service.projections.background.periods import ONE_DAY, Step, start_of, start_of_step, steps
from service.projections.background.projection import Booked, Day, Projection, Run, Summary
from service.projections.background.rollups import sums
from service.store.background import Rows, Table
from service.store.reads import reporting
from service.store.reads.reporting import GROUPINGS
from service.store.rows import NO_GAME

# One row for each entry, which the view of postings unnests. A row for each posting would take
# more disk than the log of play.
FACTS = Table(
    "entry_facts",
    "entry bigint",
    "recorded_at timestamptz, day date, currency text, table_id text, game text, stake bigint,"
    " round bigint, undoes bigint, ends bigint, transfer text, provider text,"
    " outcome text, rounds integer, seated text[], fee bigint,"
    " accounts text, reasons text, players text[], funds text[], amounts bigint[]",
)
ACTIVITY = sums(
    "activity",
    "currency text, step text, start timestamptz, day date, game text, stake bigint",
    *("rounds", "fees", "deposits", "withdrawals", "bonuses"),
)
PLAYERS = sums(
    "active_players",
    "currency text, step text, grouped_by text, start timestamptz, day date, name text",
    "players",
)

_SUMMED_BY: tuple[Step, ...] = ("hour", "day")
# By a posting's account and reason: the column that it counts in, and its sign there.
_COUNTED = {
    ("fees", "fee"): (ACTIVITY.values.index("fees"), 1),
    ("cashier", "deposit"): (ACTIVITY.values.index("deposits"), -1),
    ("cashier", "withdrawal"): (ACTIVITY.values.index("withdrawals"), 1),
    ("promotions", "bonus"): (ACTIVITY.values.index("bonuses"), -1),
}


def _report(booked: Booked, rows: Rows) -> None:
    entry, day, transfer = booked.entry, booked.day, booked.entry.transfer
    if not (entry.postings or entry.tallies):
        return
    standing: list[str] = []
    taken_back: list[str] = []
    for tally in entry.tallies:
        (standing if tally.rounds > 0 else taken_back).append(tally.player)
    rounds = bool(standing) - bool(taken_back)
    fee, added = 0, [(0, rounds)] if rounds else []
    accounts, reasons, players, funds, amounts = [], [], [], [], []
    for posting in entry.postings:
        accounts.append(posting.account)
        reasons.append(posting.reason)
        players.append(posting.player)
        funds.append(posting.fund)
        amounts.append(posting.amount)
        if posting.account == "fees" and not posting.undoing:
            fee += posting.amount
        if counted := _COUNTED.get((posting.account, posting.reason)):
            added.append((counted[0], counted[1] * posting.amount))

    rows[FACTS][(entry.entry,)] = (
        booked.at,
        day,
        entry.currency,
        entry.table,
        entry.game,
        booked.stake,
        entry.round,
        entry.undoes,
        entry.ends,
        entry.type if transfer else None,
        transfer.provider if isinstance(transfer, Payment) else None,
        booked.outcome if standing else None,
        rounds,
        standing or taken_back or None,
        fee if standing else None,
        ",".join(accounts),
        ",".join(reasons),
        players or None,
        funds if any(funds) else None,
        amounts or None,
    )
    for step, start in _steps_at(booked.at.timestamp() // 1, booked.zone) if added else ():
        key = (entry.currency, step, start, day, entry.game or NO_GAME, booked.stake or 0)
        activity = rows[ACTIVITY][key]
        for column, amount in added:
            activity[column] += amount


@lru_cache(1)
def _steps_at(second: float, zone: tzinfo) -> list[tuple[Step, datetime]]:
    moment = datetime.fromtimestamp(second, UTC)
    return [(step, start_of_step(step, moment, zone)) for step in _SUMMED_BY]


async def _count_players(run: Run, day: Day, _: int) -> Rows:
    """Of each step that has no entry after this day's."""
    rows, zone = Rows(), day.zone
    start, end, resumed = (
        start_of(d, zone) for d in (day.day, day.day + ONE_DAY, day.next or day.day)
    )
    for step in get_args(Step):
        ended = dict(enumerate(s for s in steps(step, start, end, zone) if s[1] <= resumed))
        for by in GROUPINGS if ended else ():
            found = await run(partial(reporting.count_players, spans=ended, by=by))
            for n, currency, name, players in found:
                rows[PLAYERS][currency, step, by, ended[n][0], day.day, name] = [players]
    return rows


REPORTING = Projection("reporting", 1, (FACTS, ACTIVITY), _report, reads_tables=True)
ACTIVE_PLAYERS = Summary("active_players", 1, (PLAYERS,), _count_players)
