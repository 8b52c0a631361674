"""What a decision may need that a table does not carry: wallets, and its own long past."""

from typing import Literal

from domain.table.ruling import Ruling


class Wanted(Exception):
    """Nothing was decided. Look this up, put it in the facts, and decide again."""

    def __init__(self, kind: Literal["wallet", "visit", "round", "ruling"], key: str | int) -> None:
        self.kind = kind
        self.key = key


class Facts:
    """The facts for one run of events. Few events need any, so they are fetched when wanted."""

    __slots__ = ("_moved", "rounds", "rulings", "visits", "wallets")

    def __init__(self) -> None:
        # As they stood before the run.
        self.wallets: dict[str, int] = {}
        self._moved: dict[str, int] = {}
        # Whether a player has ever sat here.
        self.visits: dict[str, bool] = {}
        # The `seq` of each round's latest version, and the rulings by `seq`.
        self.rounds: dict[int, int] = {}
        self.rulings: dict[int, Ruling] = {}

    def wallet(self, player: str) -> int:
        if player not in self.wallets:
            raise Wanted("wallet", player)
        return self.wallets[player] + self._moved.get(player, 0)

    def has_visited(self, player: str) -> bool:
        if player not in self.visits:
            raise Wanted("visit", player)
        return self.visits[player]

    def latest_version(self, number: int) -> int:
        """The `seq` that last settled or corrected a round, which must have a result."""
        if number not in self.rounds:
            raise Wanted("round", number)
        return self.rounds[number]

    def ruling(self, seq: int) -> Ruling:
        """The ruling at a `seq` that settled or corrected a round."""
        if seq not in self.rulings:
            raise Wanted("ruling", seq)
        return self.rulings[seq]

    def note(self, seq: int, ruling: Ruling) -> None:
        """Let the later events of the run see a ruling that is not stored yet."""
        for posting in ruling.postings:
            if posting.account == "wallet" and posting.player is not None:
                self._moved[posting.player] = self._moved.get(posting.player, 0) + posting.amount
        for player in ruling.gone:
            self.visits[player] = True
        if ruling.result is not None:
            self.rounds[ruling.result.round] = seq
            self.rulings[seq] = ruling
