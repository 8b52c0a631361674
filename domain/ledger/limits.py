"""Deposit and loss limits."""

from datetime import date, datetime, timedelta

from msgspec import Struct

from domain.ledger.controls import Period
from domain.ledger.entries import Entry
from domain.ledger.players import Limit
from domain.ledger.postings import Posting, Reason
from domain.ledger.units import Units
from domain.ledger.wallet import Wallet
from domain.refusal import Refusal

_NOT_PLAY: frozenset[Reason] = frozenset(
    {"deposit", "withdrawal", "adjustment", "bonus", "opening"}
)


class Usage(Struct, gc=False):
    """One player's period so far, in one currency."""

    # The last entry before the period.
    after: int
    # What they would have in all if they had not played during it.
    without_play: int
    deposited: int = 0

    def evolve(self, entry: Entry, player: str) -> None:
        for posting in entry.postings:
            if posting.player == player and _is_not_play(posting):
                self.without_play += posting.amount
                is_deposit = posting.reason == "deposit" or posting.cause == "issued"
                # To take back an earlier period's deposit makes no room in this one.
                if is_deposit and (entry.undoes or entry.entry) > self.after:
                    self.deposited += posting.amount


def _is_not_play(posting: Posting) -> bool:
    return posting.reason in _NOT_PLAY or (posting.reason == "sent" and posting.cause is not None)


def first_day(period: Period, today: date) -> date:
    """Periods follow the calendar, and a week starts on Monday.

    >>> [str(first_day(period, date(2026, 3, 12))) for period in ("day", "week", "month")]
    ['2026-03-12', '2026-03-09', '2026-03-01']
    """
    days_in = {"day": 0, "week": today.weekday(), "month": today.day - 1}
    return today - timedelta(days=days_in[period])


def left_of(limit: Limit, usage: Usage, wallet: Wallet, now: datetime) -> int | None:
    """How much more may be deposited, or brought to tables. None once the limit has ended."""
    if (amount := limit.at(now)) is None:
        return None
    if limit.kind == "deposit":
        return max(0, amount - usage.deposited)
    net_loss = usage.without_play - wallet.total
    return max(0, amount - net_loss - wallet.in_play)


def limit_reached(player: str, limit: Limit, left: int, amount: int, units: Units) -> Refusal:
    return Refusal(
        "limit_reached",
        f"{player} has {units.show(left)} left of their {limit.kind} limit for this "
        f"{limit.period}, but this needs {units.show(amount)}; use a smaller amount",
        values={"player": player, "currency": units.currency, "available": left, "needed": amount},
    )
