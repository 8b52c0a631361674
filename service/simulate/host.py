"""A game server in miniature: one table, folded in memory, with its players' wallets."""

from collections import deque
from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from random import Random
from typing import Any

from domain.ledger.books import MissingFact
from domain.ledger.transfers import Deposit, Transfer, Withdrawal
from domain.ledger.units import Units
from domain.ledger.wallet import check_debit
from domain.table.events import Event, Open
from domain.table.facts import Facts
from domain.table.game import Game
from domain.table.ruling import Ruling
from domain.table.state import Table
from service.simulate.plots import Plot, Trick

# Bots correct only their last few rounds, so a host can play on for ever in bounded memory.
REMEMBERED_RULINGS = 64


class Host:
    """Bots act through `post`, so all that they record is what the ledger will accept."""

    # There once the `open` has been posted.
    table: Table

    def __init__(
        self, game: Game, rng: Random, mischief: float = 0.0, start: datetime | None = None
    ) -> None:
        self.game = game
        self.rng = rng
        # From 0 (sound play, deep stacks, no leavers) to 1.
        self.mischief = mischief
        # The next event's `at`, or None if events carry no time. Each event takes a second.
        self.now = start
        # 1 is usual. A better player wins more often, and makes fewer mistakes.
        self.skills: Mapping[str, float] = {}
        self.plot: Plot | None = None
        self._next_seq = 1
        self._facts = Facts()
        self._remembered: deque[tuple[int, int]] = deque()
        self._recorded: list[Transfer | Event] = []

    @property
    def wallets(self) -> dict[str, int]:
        return {player: self._facts.wallet(player) for player in self._facts.wallets}

    def misbehaves(self, how_often: float = 1.0) -> bool:
        """True with that probability at full mischief, and never with none."""
        return self.rng.random() < self.mischief * how_often

    def blunders(self, player: str, how_often: float) -> bool:
        """As `misbehaves`, and far more often for a weak player."""
        return self.misbehaves(how_often / self.skills.get(player, 1) ** 3)

    def cheats(self, trick: Trick, players: Collection[str]) -> Plot | None:
        """The plot, if it is this trick, both of its pair are playing, and they dare this time."""
        plot = self.plot
        if plot and plot.trick == trick and plot.loser in players and plot.winner in players:
            return plot if self.rng.random() < plot.how_often else None
        return None

    def wait(self, seconds: float) -> None:
        if self.now is not None:
            self.now += timedelta(seconds=seconds)

    def post(self, kind: type[Event], /, **fields: Any) -> Ruling | None:
        """Number, time, fold and record an event. A refusal leaves everything as it was."""
        event = kind(seq=self._next_seq, at=self.now, **fields)
        if event.seq == 1 and isinstance(event, Open):
            self.table = self.game.new_table(event)
        ruling = self._decide(event)
        self.game.evolve(self.table, event, ruling)
        if ruling is not None:
            self._remember(event.seq, ruling)
        self._next_seq += 1
        self._recorded.append(event)
        self.wait(1)
        return ruling

    def transfer(self, transfer: Deposit | Withdrawal) -> None:
        player, amount = transfer.player, transfer.amount
        if isinstance(transfer, Withdrawal):
            balance = self.wallets.get(player, 0)
            check_debit(player, balance, amount, Units(transfer.currency, 0), "withdraw less")
            amount = -amount
        # Transfers move the wallets' starting point; the facts add what the table has moved.
        self._facts.wallets[player] = self._facts.wallets.get(player, 0) + amount
        self._recorded.append(transfer)

    def take(self) -> list[Transfer | Event]:
        """All that has been recorded since the last take, in order."""
        recorded, self._recorded = self._recorded, []
        return recorded

    def _decide(self, event: Event) -> Ruling | None:
        while True:
            try:
                return self.game.decide(self.table, event, self._facts)
            except MissingFact as wanted:
                if wanted.kind == "wallet":
                    self._facts.wallets[str(wanted.key)] = 0
                elif wanted.kind == "visit":
                    self._facts.visits[str(wanted.key)] = False
                else:
                    raise

    def _remember(self, seq: int, ruling: Ruling) -> None:
        self._facts.note(seq, ruling)
        if ruling.result is None:
            return
        self._remembered.append((seq, ruling.result.round))
        if len(self._remembered) > REMEMBERED_RULINGS:
            oldest, number = self._remembered.popleft()
            del self._facts.rulings[oldest]
            if self._facts.rounds[number] == oldest:
                del self._facts.rounds[number]
