"""An evening at one table: players come, go and move money, between rounds of any game."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta, timezone
from random import Random
from typing import Any, NamedTuple, get_type_hints

import msgspec

from domain.capsa.game import CAPSA
from domain.chan.game import CHAN
from domain.ledger.money import DEFAULT_CURRENCY
from domain.ledger.transfers import Deposit, Transfer, Withdrawal
from domain.table.events import SEATS, Close, Event, Join, Leave, Open, TopUp
from domain.table.game import Game
from service.simulate import capsa, chan, chan_play
from service.simulate.host import Host
from service.simulate.plots import Plot


class Style(NamedTuple):
    game: Game
    # Plays one whole round, at a table where two at least are seated.
    play_round: Callable[[Host], None]
    # A mischievous table opens with one of these as its `rules`, or with the defaults.
    house_rules: Sequence[dict[str, Any]] = ()


STYLES = {
    "chan-reported": Style(CHAN, chan.reported_round, chan.HOUSE_RULES),
    "chan-refereed": Style(CHAN, chan_play.refereed_round, chan.HOUSE_RULES),
    "capsa": Style(CAPSA, capsa.play_round, capsa.HOUSE_RULES),
}

START = datetime(2026, 1, 1, 20, tzinfo=timezone(timedelta(hours=7)))
STAKES = (1_000, 333, 5_000, 20_000, 100_000)
# In points above the kick level: enough for millions of rounds, for an evening, and for a hand.
DEEP_STACK, FAIR_STACK, SHORT_STACK = 1_000_000, 300, 3


class Evening:
    """The same arguments give the same evening. Each method returns what to post, in order."""

    def __init__(
        self,
        table_id: str,
        style: str,
        seed: int,
        *,
        mischief: float = 0.2,
        score_only: bool = False,
        timed: bool = False,
        players: Sequence[str] | None = None,
        currency: str = DEFAULT_CURRENCY,
        start: datetime = START,
        skills: Mapping[str, float] | None = None,
        plot: Plot | None = None,
    ) -> None:
        self.table_id = table_id
        self.style = STYLES[style]
        # More than there are seats, so that players can take turns.
        self.players = list(players or (f"{table_id}-p{n}" for n in range(1, SEATS + 3)))
        self.host = Host(self.style.game, Random(seed), mischief, start if timed else None)
        self.host.skills, self.host.plot = skills or {}, plot
        self._settings = {"score_only": score_only, "currency": currency}
        self._transfers = 0

    def open(self, stake: int | None = None) -> list[Transfer | Event]:
        host, game = self.host, self.style.game
        stake = stake or (host.rng.choice(STAKES) if host.mischief else STAKES[0])
        rules = host.rng.choice([{}, *self.style.house_rules]) if host.mischief else {}
        host.post(
            next(kind for kind in game.steps if issubclass(kind, Open)),
            game=game.name,
            stake=stake,
            rules=msgspec.convert(rules, get_type_hints(game.table)["rules"]),
            **self._settings,
        )
        for player in self.players[: host.rng.randint(2, SEATS) if host.misbehaves() else SEATS]:
            self._join(player)
        return host.take()

    def round(self) -> list[Transfer | Event]:
        host = self.host
        if host.mischief:
            self._come_and_go()
        while len(host.table.seats) < 2:
            self._join(host.rng.choice(self._away()))
        host.wait(10)
        self.style.play_round(host)
        return host.take()

    def close(self) -> list[Transfer | Event]:
        self.host.post(Close)
        return self.host.take()

    def cash_out(self) -> list[Transfer | Event]:
        for player, wallet in self.host.wallets.items():
            if wallet:
                self._transfer(Withdrawal, player, wallet)
        return self.host.take()

    def _come_and_go(self) -> None:
        host, rng = self.host, self.host.rng
        for player in list(host.table.seats):
            if host.misbehaves(0.1):
                host.post(Leave, player=player)
            elif host.misbehaves(0.1) and not host.table.score_only:
                amount = rng.randint(1, FAIR_STACK * host.table.stake)
                self._fund(player, amount)
                host.post(TopUp, player=player, amount=amount)
        if away := self._away():
            player = rng.choice(away)
            if len(host.table.seats) < SEATS and rng.random() < 0.5:
                self._join(player)
            elif host.misbehaves(0.5) and (wallet := host.wallets.get(player)):
                self._transfer(Withdrawal, player, rng.randint(1, wallet))

    def _join(self, player: str) -> None:
        host, table = self.host, self.host.table
        taken = [seat.number for seat in table.seats.values()]
        free = [number for number in range(SEATS) if number not in taken]
        seat = host.rng.choice(free) if host.misbehaves() else None
        if table.score_only:
            host.post(Join, player=player, seat=seat)
            return
        buy_in = table.kick_level + self._cushion(player)
        self._fund(player, buy_in)
        # With no `buy_in`, the whole wallet comes along.
        host.post(Join, player=player, seat=seat, buy_in=None if host.misbehaves() else buy_in)

    def _cushion(self, player: str) -> int:
        host, stake = self.host, self.host.table.stake
        if (plot := host.cheats("short_stack", self.players)) and plot.loser == player:
            return 1
        if not host.mischief:
            return DEEP_STACK * stake
        if host.misbehaves(0.5):
            return host.rng.randint(1, SHORT_STACK * stake)
        return host.rng.randint(FAIR_STACK // 3, FAIR_STACK) * stake

    def _fund(self, player: str, amount: int) -> None:
        if (missing := amount - self.host.wallets.get(player, 0)) > 0:
            self._transfer(Deposit, player, missing)

    def _transfer(self, kind: type[Deposit | Withdrawal], player: str, amount: int) -> None:
        self._transfers += 1
        transfer_id = f"{self.table_id}-x{self._transfers}"
        self.host.transfer(kind(transfer_id, player, amount, self.host.table.currency))

    def _away(self) -> list[str]:
        return [player for player in self.players if player not in self.host.table.seats]
