"""Checking again that no entry passed a player's limit, or the threshold for approval."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, time, timezone, tzinfo

from msgspec.structs import replace

from domain.ledger.books import Books
from domain.ledger.buy_ins import check_loss_limits
from domain.ledger.context import Context
from domain.ledger.controls import CorrectClock, Period
from domain.ledger.decide import decide
from domain.ledger.entries import Command, Entry
from domain.ledger.limits import Usage, first_day
from domain.refusal import Refusal
from service.projections.records import decode_entry
from service.store.log.scratch import QUARTER, Scratch
from service.writing.prefetch import APPROVAL_WINDOW

# Earlier editions were not checked again, so what they let through is listed, and stands.
_SINCE = 3
# The log does not say in which zone its days were cut at the time.
_EVERY_OFFSET = [timezone(quarters * QUARTER) for quarters in range(-12 * 4, 14 * 4 + 1)]
BUYING_IN = ("open", "join", "top_up")

_Wallet = tuple[str, str]
_UsageOf = Callable[[_Wallet, Period, datetime], Usage]


class MovedAlone:
    """What each name has moved with no approval, in each currency, in the last 24 hours."""

    def __init__(self) -> None:
        self._moves: deque[tuple[datetime, tuple[str, str], int]] = deque()
        self._sums: dict[tuple[str, str], int] = defaultdict(int)

    def add(self, name: str, currency: str, at: datetime, amount: int) -> None:
        self.at(at)[name, currency] += amount
        self._moves.append((at, (name, currency), amount))

    def at(self, now: datetime) -> dict[tuple[str, str], int]:
        while self._moves and self._moves[0][0] < now - APPROVAL_WINDOW:
            _, key, amount = self._moves.popleft()
            self._sums[key] -= amount
        return self._sums


class Limits:
    """Check each entry before the books take it, and note it after."""

    def __init__(self, scratch: Scratch, books: Books, zone: tzinfo, moved: MovedAlone) -> None:
        self._scratch = scratch
        self._books = books
        self._zone = zone
        self._moved = moved
        # Of players who have limits: when each period began, and its usage so far.
        self._usages: dict[_Wallet, dict[Period, tuple[datetime, Usage]]] = {}

    def check_command(self, command: Command, entries: list[Entry], context: Context) -> None:
        """`entries` are what it calls for if no limit or threshold stands in its way."""

        def decide_again() -> list[Entry]:
            return decide(command, replace(context, breaches=[]))

        self._check_limits(entries, context, decide_again)
        books = self._books
        if books.policy.approval_over and any(entry.counts_toward_approval for entry in entries):
            books.moved_alone = self._moved.at(context.now)
            if decide_again()[0].waits == "awaiting_approval":
                detail = (
                    f"{context.poster.name} moved more than the policy lets one name move alone"
                )
                context.refuse_since(_SINCE, Refusal("approval_needed", detail))

    def check_buy_ins(self, entry: Entry, context: Context) -> None:
        def check() -> None:
            for posting in entry.postings:
                if posting.account == "wallet" and posting.amount < 0 and (who := posting.player):
                    balance = self._books.wallets[who, entry.currency].balance
                    check_loss_limits(context, who, entry.currency, balance, -posting.amount)

        self._check_limits([entry], context, check)

    def note(self, entry: Entry) -> None:
        currency, wallets = entry.currency, self._books.wallets
        players = {posting.player for posting in entry.postings if posting.player is not None}
        totals = {player: wallets[player, currency].total for player in players}
        is_transfer = entry.command is not None
        self._scratch.add_totals(entry.entry, entry.recorded_at, currency, totals, is_transfer)
        if isinstance(entry.control, CorrectClock):
            self._redate(entry.recorded_at)
        elif is_transfer:
            for player in players:
                for _, usage in self._usages.get((player, currency), {}).values():
                    usage.evolve(entry, player)
            if entry.counts_toward_approval:
                self._moved.add(entry.posted_by, currency, entry.recorded_at, entry.size)

    def _redate(self, now: datetime) -> None:
        """A clock correction has moved the entries that were dated later to now."""
        self._scratch.redate_totals(now)
        self._usages.clear()
        # To forget can only let an entry pass.
        self._moved = MovedAlone()

    def _check_limits(
        self, entries: list[Entry], context: Context, check: Callable[[], object]
    ) -> None:
        accounts = self._books.accounts
        periods = {
            ((player, entry.currency), limit.period)
            for entry in entries
            for posting in entry.postings or entry.proposed
            if (player := posting.player) and (account := accounts[player])
            for limit in account.limits
            if limit.currency == entry.currency
        }
        if not periods or not (refusal := self._refusal(periods, self._usage, context, check)):
            return
        if self._refusal(periods, self._least_usage, context, check):
            context.refuse_since(_SINCE, refusal)
        else:
            detail = f"it is within its limit only in another time zone: {refusal.detail}"
            context.breaches.append(Refusal(refusal.code, detail))

    def _refusal(
        self,
        periods: Iterable[tuple[_Wallet, Period]],
        usage_of: _UsageOf,
        context: Context,
        check: Callable[[], object],
    ) -> Refusal | None:
        usage = self._books.usage = defaultdict(dict)
        for wallet, period in periods:
            usage[wallet][period] = usage_of(wallet, period, context.now)
        try:
            check()
        except Refusal as refusal:
            return refusal
        finally:
            usage.clear()
        return None

    def _usage(self, wallet: _Wallet, period: Period, now: datetime) -> Usage:
        start, kept = _start_of(period, now, self._zone), self._usages.setdefault(wallet, {})
        if period not in kept or kept[period][0] != start:
            kept[period] = start, self._usage_since(wallet, start)
        return kept[period][1]

    def _least_usage(self, wallet: _Wallet, period: Period, now: datetime) -> Usage:
        """What leaves the player most room, wherever the period began."""
        starts = {_start_of(period, now, zone) for zone in _EVERY_OFFSET}
        usages = [self._usage_since(wallet, start) for start in starts]
        return Usage(
            min(usage.after for usage in usages),
            min(usage.without_play for usage in usages),
            min(usage.deposited for usage in usages),
        )

    def _usage_since(self, wallet: _Wallet, start: datetime) -> Usage:
        usage = Usage(*self._scratch.total_before(*wallet, start))
        for record in self._scratch.transfers_after(*wallet, usage.after):
            usage.evolve(decode_entry(record), wallet[0])
        return usage


def _start_of(period: Period, now: datetime, zone: tzinfo) -> datetime:
    day = first_day(period, now.astimezone(zone).date())
    return datetime.combine(day, time(), zone).astimezone(UTC)
