"""The sums that reports and stats are made of: by day, by month, and for all time."""

from functools import partial

from domain.ledger.accounts import ACCOUNTS
from domain.ledger.entries import Tally
from domain.ledger.postings import Reason
from service.projections.background.projection import Booked, Day, Projection, Run, Summary
from service.store.background import Rows, Table
from service.store.reads import leaders
from service.store.reads.stats import MEASURES
from service.store.rows import EVERYONE, MOVEMENTS, NO_GAME

# A mirrored posting keeps its reason, so each column is net of reversals and corrections.
# Buying in, cashing out and holding are in none: they leave a player's total as it was.
MOVEMENT_OF: dict[Reason, str] = {
    "deposit": "deposits",
    "withdrawal": "withdrawals",
    "win": "won",
    "loss": "lost",
    "pot_in": "pot",
    "pot_refund": "pot",
    "pot_award": "pot",
    "pot_return": "pot",
    "fee": "fees",
    "adjustment": "adjustments",
    "bonus": "bonuses",
    "opening": "carried_over",
    "sent": "sent",
}


def sums(name: str, key: str, *columns: str) -> Table:
    """Turnover has no bound, unlike a balance, so sums are `numeric`."""
    return Table(name, key, ", ".join(f"{column} numeric" for column in columns), sums=True)


_PLAYER_DAY = "player text, currency text, day date, game text"
PLAYER_DAYS = sums("player_days", _PLAYER_DAY, *MEASURES, *MOVEMENTS)
PLAYER_COUNTS = sums("player_counts", f"{_PLAYER_DAY}, kind text, name text", "count")
FEE_DAYS = sums("fee_days", "currency text, day date, game text, bps integer", "fees")
ACCOUNT_DAYS = sums("account_days", "currency text, day date", *ACCOUNTS)
PLAYER_MONTHS = sums("player_months", "day date, currency text, game text, player text", *MEASURES)
PLAYER_STANDINGS = sums("standings", "currency text, game text, player text", *MEASURES)

_COLUMN_OF = {reason: PLAYER_DAYS.values.index(name) for reason, name in MOVEMENT_OF.items()}
_PLACE_OF = {account: place for place, account in enumerate(ACCOUNTS)}


def _add_to_day(booked: Booked, rows: Rows) -> None:
    entry, day = booked.entry, booked.day
    if entry.control is not None:
        return
    currency, game = entry.currency, entry.game or NO_GAME
    days, counts = rows[PLAYER_DAYS], rows[PLAYER_COUNTS]
    everyone, credited = days[EVERYONE, currency, day, game], rows[ACCOUNT_DAYS][currency, day]
    for posting in entry.postings:
        if posting.amount > 0:
            credited[_PLACE_OF[posting.account]] += posting.amount
        if posting.account == "fees" and posting.reason == "fee":
            rows[FEE_DAYS][currency, day, game, entry.fee_bps or 0][0] += posting.amount
        elif posting.player is not None:
            theirs = days[posting.player, currency, day, game]
            if (column := _COLUMN_OF.get(posting.reason)) is not None:
                theirs[column] += posting.amount
                everyone[column] += posting.amount
    for tally in entry.tallies:
        _add_tally(tally, days[tally.player, currency, day, game])
        for name in tally.cuoc:
            counts[tally.player, currency, day, game, "cuoc", name][0] += tally.rounds
        for name in tally.faults:
            counts[tally.player, currency, day, game, "faults", name][0] += tally.rounds


def _add_to_standings(booked: Booked, rows: Rows) -> None:
    entry, standings = booked.entry, rows[PLAYER_STANDINGS]
    for tally in entry.tallies:
        _add_tally(tally, standings[entry.currency, entry.game or NO_GAME, tally.player])


def _add_tally(tally: Tally, measures: list[int]) -> None:
    measures[0] += tally.rounds
    measures[1] += tally.wins
    measures[2] += tally.points
    measures[3] += tally.net


async def _sum_the_month(run: Run, day: Day, _: int) -> Rows:
    """A month's rows are those of its last day with an entry."""
    rows, first = Rows(), day.day.replace(day=1)
    if day.next and day.next.replace(day=1) > first:
        found = await run(partial(leaders.of_days, first=first, last=day.day))
        rows[PLAYER_MONTHS] = {(day.day, *row[:3]): list(map(int, row[3:])) for row in found}
    return rows


DAYS = Projection("days", 1, (PLAYER_DAYS, PLAYER_COUNTS, FEE_DAYS, ACCOUNT_DAYS), _add_to_day)
STANDINGS = Projection("standings", 1, (PLAYER_STANDINGS,), _add_to_standings)
MONTHS = Summary("months", 1, (PLAYER_MONTHS,), _sum_the_month)
