"""Many evenings in one room, at mixed stakes and skills, with cheating pairs planted among them."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from domain.ledger.money import DEFAULT_CURRENCY
from domain.ledger.transfers import Transfer
from domain.table.events import SEATS, Event
from service.simulate.evening import STYLES, Evening
from service.simulate.plots import Plot, Trick


class Venue(NamedTuple):
    """Where a pair plays its trick, for how many evenings, and how boldly."""

    style: str
    seats: int
    evenings: int
    how_often: float


VENUES: dict[Trick, Venue] = {
    "thrown_rounds": Venue("chan-reported", 2, 2, 0.8),
    "bao": Venue("chan-refereed", SEATS, 5, 0.7),
    "wrong_call": Venue("chan-reported", SEATS, 5, 0.6),
    "win_let_go": Venue("chan-refereed", SEATS, 5, 0.9),
    "fed_chiu_u": Venue("chan-refereed", SEATS, 10, 1.0),
    "weak_hands": Venue("capsa", 2, 2, 0.8),
    "foul": Venue("capsa", 3, 4, 0.3),
    "short_stack": Venue("capsa", SEATS, 3, 1.0),
}

ROUNDS_AN_EVENING = (10, 24)
# Honest friends sit together again and again, just as cheats do.
FRIENDS, AMONG_FRIENDS = 5, 0.5
MISCHIEF = 0.1
SKILL_SPREAD = 0.25


class Season:
    """The same arguments give the same season. Cheats play honest evenings too, as anyone does."""

    def __init__(
        self,
        seed: int,
        players: int = 200,
        evenings: int = 500,
        tricks: Sequence[Trick] = (*VENUES, *VENUES),
        currency: str = DEFAULT_CURRENCY,
    ) -> None:
        self._rng = rng = Random(seed)
        self._name = f"s{seed}"
        self._currency = currency
        self._players = [f"{self._name}-p{n}" for n in range(players)]
        self._skills = {player: rng.lognormvariate(0, SKILL_SPREAD) for player in self._players}
        cheats = iter(rng.sample(self._players, 2 * len(tricks)))
        self.plots = [
            Plot(trick, next(cheats), next(cheats), VENUES[trick].how_often) for trick in tricks
        ]
        planted = [plot for plot in self.plots for _ in range(VENUES[plot.trick].evenings)]
        self._programme: list[Plot | None] = [*planted, *[None] * evenings]
        rng.shuffle(self._programme)

    def evenings(self) -> Iterator[tuple[str, list[Transfer | Event]]]:
        """Each table's id, and all that to post for it. Every wallet is empty between them."""
        for number, plot in enumerate(self._programme, 1):
            style, players = self._planted(plot) if plot else self._honest()
            evening = Evening(
                f"{self._name}-t{number}",
                style,
                self._rng.getrandbits(32),
                mischief=MISCHIEF,
                players=players,
                currency=self._currency,
                skills=self._skills,
                plot=plot,
            )
            recorded = evening.open()
            for _ in range(self._rng.randint(*ROUNDS_AN_EVENING)):
                recorded += evening.round()
            yield evening.table_id, recorded + evening.close() + evening.cash_out()

    def _honest(self) -> tuple[str, list[str]]:
        rng, company = self._rng, self._players
        if rng.random() < AMONG_FRIENDS:
            first = FRIENDS * rng.randrange(len(company) // FRIENDS)
            company = company[first : first + FRIENDS]
        [seats] = rng.choices([2, 3, SEATS], weights=[1, 1, 4])
        return rng.choice(list(STYLES)), rng.sample(company, seats)

    def _planted(self, plot: Plot) -> tuple[str, list[str]]:
        venue, pair = VENUES[plot.trick], [plot.loser, plot.winner]
        strangers = [player for player in self._players if player not in pair]
        players = pair + self._rng.sample(strangers, venue.seats - len(pair))
        self._rng.shuffle(players)
        return venue.style, players
