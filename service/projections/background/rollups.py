"""What an entry adds to its day: for each player, for everyone, to the fees and to each account."""

from datetime import date, tzinfo
from operator import sub

from domain.ledger.accounts import ACCOUNTS
from domain.ledger.entries import Entry
from domain.ledger.postings import Posting, Reason
from service.store.rows import ALL_TIME, DAY_SUMS, EVERYONE, NO_GAME, Rollups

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
}

_COLUMN_OF = {reason: DAY_SUMS.index(name) for reason, name in MOVEMENT_OF.items()}
_PLACE_OF = {account: place for place, account in enumerate(ACCOUNTS)}
_ROUNDS, _WINS, _POINTS, _NET = map(DAY_SUMS.index, ("rounds", "wins", "points", "net"))


def roll_up(entry: Entry, zone: tzinfo, rows: Rollups) -> None:
    _add_to_day(entry, entry.recorded_at.astimezone(zone).date(), rows)


def _add_to_day(entry: Entry, day: date, rows: Rollups) -> None:
    if entry.control is not None:
        return
    currency, game = entry.currency, entry.game or NO_GAME
    days, counts = rows.player_days, rows.player_counts
    everyone = days[EVERYONE, currency, day, game]
    add_credits(entry.postings, currency, day, rows)
    for posting in entry.postings:
        if posting.account == "fees" and posting.reason == "fee":
            rows.fee_days[currency, day, game, entry.fee_bps or 0] += posting.amount
        elif posting.player is not None:
            sums = days[posting.player, currency, day, game]
            if (column := _COLUMN_OF.get(posting.reason)) is not None:
                sums[column] += posting.amount
                everyone[column] += posting.amount
    for tally in entry.tallies:
        for when in (day, ALL_TIME):
            sums = days[tally.player, currency, when, game]
            sums[_ROUNDS] += tally.rounds
            sums[_WINS] += tally.wins
            sums[_POINTS] += tally.points
            sums[_NET] += tally.net
        for name in tally.cuoc:
            counts[tally.player, currency, day, game, "cuoc", name] += tally.rounds
        for name in tally.faults:
            counts[tally.player, currency, day, game, "faults", name] += tally.rounds


def move_day(entry: Entry, old: date, new: date, rows: Rollups) -> None:
    """Take what the entry added to one day, and add it to another."""
    _add_to_day(entry, new, rows)
    _add_to_day(entry, old, added := Rollups())
    for key, sums in added.player_days.items():
        rows.player_days[key][:] = map(sub, rows.player_days[key], sums)
    for counted, count in added.player_counts.items():
        rows.player_counts[counted] -= count
    for rate, fees in added.fee_days.items():
        rows.fee_days[rate] -= fees
    for dated, sums in added.account_days.items():
        rows.account_days[dated][:] = map(sub, rows.account_days[dated], sums)


def add_credits(postings: list[Posting], currency: str, day: date, rows: Rollups) -> None:
    sums = rows.account_days[currency, day]
    for posting in postings:
        if posting.amount > 0:
            sums[_PLACE_OF[posting.account]] += posting.amount
