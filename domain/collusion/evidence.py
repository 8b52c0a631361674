"""What settled rounds show about each player and each pair. The evidence of two days adds up."""

from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import combinations
from typing import Self, TypeVar

from msgspec import Struct

from domain.collusion.signs import REPLAYED, Act, Sign
from domain.ledger.entries import Entry
from domain.table.ruling import Ruling

K = TypeVar("K")

# Four seats make twelve ordered pairs, three make six and two make two.
TWELFTHS = 12
MOST_TABLES_AT_ONCE = 4_096


class Round(Struct, gc=False):
    """A round as it now stands, known by the `entry` that first settled it."""

    entry: int
    game: str
    # What each player got (+) or paid (-), without the pot and the fee.
    paid: dict[str, int]

    @classmethod
    def of(cls, first_entry: int, latest: Entry) -> Self | None:
        """None if the entry settles nothing, or its round was void, deleted or reversed."""
        paid = {tally.player: 0 for tally in latest.tallies if tally.rounds > 0}
        if not paid:
            return None
        for posting in latest.postings:
            if posting.reason in ("win", "loss") and posting.player and not posting.undoing:
                paid[posting.player] += posting.amount
        return cls(first_entry, latest.game or "", paid)


class Incident(Struct, array_like=True, gc=False):
    """A sign that one of a pair showed at a cost, while the other was at the table."""

    entry: int
    sign: Sign
    player: str
    paid_the_other: bool
    # The share of the opponents who were paid, which is the chance that the other was.
    share: float


class Pair(Struct, array_like=True, gc=False):
    """Two players, in the order of their ids."""

    first: str
    second: str
    # By game, and how many of those were replayed.
    rounds: dict[str, int] = {}
    # One of each for every round in which anyone paid: its entry; what the first paid the second
    # (+) or got from them (-); and the chance, in twelfths, that one given player would have paid
    # another if the results had been shuffled among the seats.
    entries: list[int] = []
    amounts: list[int] = []
    chances: bytearray = bytearray()
    incidents: list[Incident] = []

    def add(self, later: Self) -> None:
        _add_counts(self.rounds, later.rounds)
        self.entries += later.entries
        self.amounts += later.amounts
        self.chances += later.chances
        self.incidents += later.incidents


class Debt(Struct, array_like=True, gc=False):
    entry: int
    unpaid: int


class Player(Struct, array_like=True, gc=False):
    """One player, against everyone. A loss or a win is a payment to or from one opponent."""

    name: str
    rounds: dict[str, int] = {}
    losses: int = 0
    wins: int = 0
    signs: dict[Sign, int] = {}
    debts: list[Debt] = []

    def add(self, later: Self) -> None:
        _add_counts(self.rounds, later.rounds)
        _add_counts(self.signs, later.signs)
        self.losses += later.losses
        self.wins += later.wins
        self.debts += later.debts


class Evidence:
    """Give it rounds in the order in which they were played."""

    def __init__(self) -> None:
        self.players: dict[str, Player] = {}
        self.pairs: dict[tuple[str, str], Pair] = {}
        # The same few sit together for round after round, so they are looked up only once.
        self._seated = lru_cache(MOST_TABLES_AT_ONCE)(partial(_seated, self.players, self.pairs))

    def add_round(self, round_: Round) -> None:
        paid, game, entry = round_.paid, round_.game, round_.entry
        players, pairs = self._seated(*paid)
        total = winners = losers = 0
        for amount in paid.values():
            if amount > 0:
                total += amount
                winners += 1
            elif amount < 0:
                losers += 1
        for player in players:
            player.rounds[game] = player.rounds.get(game, 0) + 1
            if (amount := paid[player.name]) > 0:
                player.wins += losers
            elif amount < 0:
                player.losses += winners
        # A báo player who pays alone is a sign, and must not count a second time as a rare loss.
        opponents = len(paid) - 1 or 1
        chance = TWELFTHS * max(losers * winners, opponents) // (len(paid) * opponents)
        for pair in pairs:
            pair.rounds[game] = pair.rounds.get(game, 0) + 1
            if total:
                # Each loser's money goes to the winners in proportion to what they got.
                first = paid[pair.first]
                product = first * paid[pair.second]
                passed = -product // total if product < 0 else 0
                pair.entries.append(entry)
                pair.amounts.append(passed if first < 0 else -passed)
                pair.chances.append(chance)

    def add_acts(self, round_: Round, acts: Iterable[Act]) -> None:
        """An act that cost its player nothing has fed nobody."""
        for act in acts:
            if round_.paid[act.player] >= 0:
                continue
            _add_counts(self.players[act.player].signs, {act.sign: 1})
            others = {name: got > 0 for name, got in round_.paid.items() if name != act.player}
            share = sum(others.values()) / len(others)
            for name, was_paid in others.items():
                pair = self.pairs[min(name, act.player), max(name, act.player)]
                pair.incidents.append(Incident(round_.entry, act.sign, act.player, was_paid, share))

    def add_replay(self, round_: Round, acts: Iterable[Act]) -> None:
        players, pairs = self._seated(*round_.paid)
        for rounds in [player.rounds for player in players] + [pair.rounds for pair in pairs]:
            rounds[REPLAYED] = rounds.get(REPLAYED, 0) + 1
        self.add_acts(round_, acts)

    def add_debts(self, round_: Round, settlement: Ruling) -> None:
        if (working := settlement.working) is None:
            return
        for name, due in working.due.items():
            # A winner's cap can also leave a sum unpaid. A correction's stacks are of a later time.
            ran_out = not working.stacks.get(name) or settlement.replaces is not None
            if ran_out and due < round_.paid[name] <= 0:
                self.players[name].debts.append(Debt(round_.entry, round_.paid[name] - due))

    def add_players(self, later: Iterable[Player]) -> None:
        for player in later:
            if (known := self.players.setdefault(player.name, player)) is not player:
                known.add(player)

    def add_pairs(self, later: Iterable[Pair]) -> None:
        for pair in later:
            if (known := self.pairs.setdefault((pair.first, pair.second), pair)) is not pair:
                known.add(pair)


def played(rounds: dict[str, int]) -> int:
    return sum(rounds.values()) - rounds.get(REPLAYED, 0)


def _seated(
    players: dict[str, Player], pairs: dict[tuple[str, str], Pair], *names: str
) -> tuple[list[Player], list[Pair]]:
    return (
        [players.setdefault(name, Player(name)) for name in names],
        [pairs.setdefault(two, Pair(*two)) for two in combinations(sorted(names), 2)],
    )


def _add_counts(counts: dict[K, int], more: dict[K, int]) -> None:
    for key, count in more.items():
        counts[key] = counts.get(key, 0) + count
