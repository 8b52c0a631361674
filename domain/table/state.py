"""A table as its events have left it. Its size does not grow with the rounds played."""

from msgspec import Struct

from domain.table.rules import Rules


class Seat(Struct, omit_defaults=True, gc=False):
    number: int
    # The `seq` of the join, which tells one sitting from the same player's next.
    since: int
    stack: int = 0
    # Over this sitting's ended rounds; None until the first.
    net: int | None = None
    # Has left during a round, and goes when it ends.
    leaving: bool = False


class Table(Struct, kw_only=True, omit_defaults=True, gc=False):
    """A game subclasses this with its own state.

    A table is saved as JSON between rounds only, so the state of a round in progress may be
    any object, as long as its field is None by then.
    """

    stake: int
    currency: str
    score_only: bool
    rules: Rules
    fee_bps: int
    next_seq: int = 1
    closed: bool = False
    # By rising seat number.
    seats: dict[str, Seat] = {}
    # Who has put in how much since the pot was last won.
    pot: dict[str, int] = {}
    # The number of the latest round that has a result.
    rounds: int = 0
    # The round in progress: its players by rising seat number, its deal, and its pot money.
    dealt: list[str] = []
    dealt_seq: int = 0
    staked: dict[str, int] = {}

    @property
    def stacks(self) -> dict[str, int]:
        return {player: seat.stack for player, seat in self.seats.items()}

    @property
    def kick_level(self) -> int:
        return self.rules.kick_multiple * self.stake

    @property
    def round_in_progress(self) -> int | None:
        return self.rounds + 1 if self.dealt else None

    @property
    def phase(self) -> str | None:
        """How far the round in progress has come. Anyone may see it."""
        return "dealt" if self.dealt else None

    @property
    def is_claimed(self) -> bool:
        """Whether a player has claimed to win the round in progress."""
        return False

    @property
    def bao(self) -> list[str]:
        """The players whom an announced fault bars from winning the round in progress."""
        return []

    def begin_round(self, players: list[str], seq: int) -> None:
        self.dealt = players
        self.dealt_seq = seq

    def end_round(self) -> None:
        self.dealt = []
        self.dealt_seq = 0
        self.staked = {}
