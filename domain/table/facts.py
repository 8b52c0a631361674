"""What a decision may need that a table does not carry: wallets, controls, and its own past."""

from collections.abc import Mapping

from msgspec import Struct

from domain.ledger import buy_ins
from domain.ledger.books import MissingFact
from domain.ledger.context import Context
from domain.ledger.fees import FeeTier
from domain.ledger.players import Restriction
from domain.ledger.units import Units
from domain.ledger.wallet import check_debit
from domain.table.ruling import Ruling
from domain.table.state import Table


class Facts(Struct, gc=False):
    """The facts for one run of a table's events. Each event's `needs` says which to fetch."""

    has_past: bool = True
    # The ledger's books and controls. Without them, `wallets` gives the balances.
    context: Context | None = None
    wallets: dict[str, int] = {}
    # What the events so far have done to each wallet, and how much they took from it.
    _moved: dict[str, int] = {}
    _brought: dict[str, int] = {}
    # The players who may not play, and why.
    restricted: Mapping[str, Restriction] = {}
    # The policy's fees for the game, if it sets any.
    house_fees: tuple[FeeTier, ...] | None = None
    # The events are not the host's, but finance's.
    is_rescue: bool = False
    # Whether a player has ever sat here.
    visits: dict[str, bool] = {}
    # The `seq` of each round's latest version, and the rulings by `seq`.
    rounds: dict[int, int] = {}
    rulings: dict[int, Ruling] = {}

    def use_books(self, context: Context) -> None:
        """They already hold all that was noted before now."""
        self.context, self._moved, self._brought = context, {}, {}

    def wallet(self, player: str, currency: str = "") -> int:
        if self.context is not None:
            before = self.context.books.wallets[player, currency].balance
        elif player in self.wallets:
            before = self.wallets[player]
        else:
            raise MissingFact(player, "wallet")
        return before + self._moved.get(player, 0)

    def units(self, currency: str) -> Units:
        return self.context.books.units(currency) if self.context else Units(currency, 0)

    def check_may_play(self, player: str) -> None:
        if self.context is not None:
            buy_ins.check_may_play(self.context, player)

    def whole_buy_in(self, table: Table, player: str) -> int:
        """All that the wallet, the allowance and the loss limits cover."""
        balance = max(0, self.wallet(player, table.currency))
        bounds = [balance, self._allowance_left(table, player)]
        if self.context is not None:
            bounds += buy_ins.loss_limits_left(self.context, player, table.currency, balance)
        left = min(bound for bound in bounds if bound is not None)
        # If a bound is too small to sit down, ask for enough, so that the refusal names it.
        return min(balance, max(left, table.kick_level, 1))

    def check_buy_in(self, table: Table, player: str, amount: int) -> None:
        context, currency = self.context, table.currency
        left = self._allowance_left(table, player)
        if context is not None and left is not None and amount > left:
            raise buy_ins.no_allowance(context, player, currency, left, amount)
        balance = self.wallet(player, currency)
        check_debit(
            player, balance, amount, self.units(currency), "deposit more, or use a smaller amount"
        )
        if context is not None:
            buy_ins.check_loss_limits(context, player, currency, balance, amount)

    def has_visited(self, player: str) -> bool:
        if player not in self.visits and self.has_past:
            raise MissingFact(player, "visit")
        return self.visits.get(player, False)

    def latest_version(self, number: int) -> int:
        """The `seq` that last settled or corrected a round, which must have a result."""
        if number not in self.rounds:
            raise MissingFact(number, "round")
        return self.rounds[number]

    def ruling(self, seq: int) -> Ruling:
        """The ruling at a `seq` that settled or corrected a round."""
        if seq not in self.rulings:
            raise MissingFact(seq, "ruling")
        return self.rulings[seq]

    def note(self, seq: int, ruling: Ruling) -> None:
        """Let the later events of the run see a ruling that is not stored yet."""
        for posting in ruling.postings:
            if posting.account == "wallet" and (player := posting.player) is not None:
                self._moved[player] = self._moved.get(player, 0) + posting.amount
                self._brought[player] = self._brought.get(player, 0) + max(0, -posting.amount)
                self.visits[player] = True
        for player in ruling.gone:
            self.visits[player] = True
        if ruling.result is not None:
            self.rounds[ruling.result.round] = seq
            self.rulings[seq] = ruling

    def _allowance_left(self, table: Table, player: str) -> int | None:
        if self.context is None:
            return None
        left = buy_ins.allowance_left(self.context, player, table.currency)
        return None if left is None else left - self._brought.get(player, 0)
