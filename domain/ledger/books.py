"""What decisions about money look at.

The books need not hold the whole ledger: `needs.py` says what to fetch. To ask for a fact that is
not here is an error, never a zero.
"""

from collections import defaultdict
from collections.abc import Container
from typing import Any, NoReturn, TypeVar

from msgspec.structs import replace

from domain.ledger.accounts import Totals, no_totals
from domain.ledger.controls import Period
from domain.ledger.entries import Entry, RefusedCommand
from domain.ledger.limits import Usage
from domain.ledger.players import PlayerAccount
from domain.ledger.policy import Policy
from domain.ledger.postings import Posting, Reason, Undoing
from domain.ledger.units import Units
from domain.ledger.wallet import Wallet

K = TypeVar("K")
V = TypeVar("V")


class MissingFact(LookupError):
    """A decision asked for something that was not fetched. Nothing was decided."""

    def __init__(self, key: Any, kind: str = "") -> None:
        super().__init__(key, kind)
        self.key = key
        self.kind = kind


class Fetched(dict[K, V]):
    def __missing__(self, key: K) -> NoReturn:
        raise MissingFact(key)


class Pot:
    """The rounds from just after a pot was won to its next win, with their postings netted."""

    def __init__(self) -> None:
        self._net: dict[tuple[str | None, Reason, Undoing | None], Posting] = {}

    @property
    def postings(self) -> list[Posting]:
        return list(self._net.values())

    def evolve(self, entry: Entry) -> None:
        for posting in entry.postings:
            key = posting.player, posting.reason, posting.undoing
            if key not in self._net:
                self._net[key] = replace(posting, amount=0)
            self._net[key].amount += posting.amount


class TableHistory:
    """The entries of one table that reversals, corrections and its close look back on."""

    def __init__(self, last_round: int) -> None:
        self.last_round = last_round
        self.opening: Entry | None = None
        self.closing: Entry | None = None
        self.rounds: dict[int, list[Entry]] = Fetched()
        # By round, those that have been added up, so that many reversals walk a long pot once.
        self.pots: dict[int, Pot] = {}

    def of_round(self, number: int) -> list[Entry]:
        """Round 0 is the table's opening."""
        if number == 0:
            return [self.opening] if self.opening else []
        return self.rounds[number] if number <= self.last_round else []

    def evolve(self, entry: Entry) -> None:
        if entry.transfer is None:
            self.pots.clear()
        elif entry.round in self.pots:
            self.pots[entry.round].evolve(entry)
        if entry.round is None:
            if entry.type == "open":
                self.opening = entry
            elif entry.type == "close":
                self.closing = entry
        elif entry.round > self.last_round:
            self.last_round, self.rounds[entry.round] = entry.round, [entry]
        elif entry.round in self.rounds:
            self.rounds[entry.round].append(entry)


class Books:
    def __init__(self, policy: Policy, decimals: dict[str, int], has_settled: bool) -> None:
        # Whether a player who is not here has no money, rather than not being fetched.
        self.is_whole = False
        self.policy = policy
        # Of ISO's currencies, and of any other that is in use.
        self.decimals = decimals
        # ISO's codes. A replay knows none, since ISO changes its list.
        self.real_currencies: Container[str] = ()
        self.has_settled = has_settled
        self.totals: dict[str, Totals] = Fetched()
        # By player and currency.
        self.wallets: dict[tuple[str, str], Wallet] = Fetched()
        # None for a player who has no account.
        self.accounts: dict[str, PlayerAccount | None] = Fetched()
        self.forget_history()

    def forget_history(self) -> None:
        """These facts are rarely asked for twice, and `evolve` cannot keep them all up to date."""
        if not self.is_whole:
            # Each fund's balances, by currency.
            self.funds: dict[str, dict[str, int]] = Fetched()
        # The first record of each id, and entries by number.
        self.commands: dict[str, Entry | RefusedCommand | None] = Fetched()
        self.entries: dict[int, Entry | None] = Fetched()
        # By entry: the one that ended its wait, and the number of the one that undid it.
        self.ended_by: dict[int, Entry | None] = Fetched()
        self.undone_by: dict[int, int | None] = Fetched()
        self.tables: dict[str, TableHistory] = Fetched()
        # The entry of the deposit that stands for each receipt.
        self.receipts: dict[str, int | None] = Fetched()
        # By key name and currency: what it has moved alone in the last 24 hours.
        self.moved_alone: dict[tuple[str, str], int] = Fetched()
        self.usage: dict[tuple[str, str], dict[Period, Usage]] = Fetched()
        # Whether any account has an id that folds to this.
        self.folded_ids: dict[str, bool] = Fetched()
        # By player: the currencies of their wallets, and whether they have a share of a pot.
        self.currencies_of: dict[str, set[str]] = Fetched()
        self.shares_a_pot: dict[str, bool] = Fetched()

    @classmethod
    def empty(cls) -> "Books":
        """For a replay from the first entry, which keeps every wallet in memory."""
        books = cls(Policy(), {}, has_settled=False)
        books.is_whole = True
        books.totals = defaultdict(no_totals)
        books.wallets = defaultdict(Wallet)
        books.accounts = defaultdict(lambda: None)
        books.funds = defaultdict(dict)
        return books

    def units(self, currency: str) -> Units:
        return Units(currency, self.decimals.get(currency, self.policy.coins.get(currency, 0)))
