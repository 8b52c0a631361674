"""What the ledger decided about an event. It is stored with the event and never judged again."""

from msgspec import Struct

from domain.ledger.entries import Flag, Tally
from domain.ledger.fees import FeeTier
from domain.ledger.postings import Posting


class Result(Struct, kw_only=True, gc=False):
    """A round as replies show it. A game adds its own fields."""

    round: int
    outcome: str
    # For everyone dealt in, over the whole round: pot, payments and fee.
    net: dict[str, int]
    fee: int
    shortfall: int
    kicked: list[str]

    def tallies(self) -> list[Tally]:
        """What the round adds to its players' stats: nothing, if it counts as never played."""
        return []


class Working(Struct, kw_only=True, gc=False):
    """How a result was reached. A game adds how it counted the points."""

    # What each player was to get (+) or pay (-), before any cap, pot or fee.
    due: dict[str, int]
    # After the payments, before anyone left or was kicked.
    stacks: dict[str, int]

    def paid_at(self, seq: int) -> int:
        """The event that worked these payments out, if the one at `seq` made them."""
        return seq


class Ruling(Struct, kw_only=True, omit_defaults=True, gc=False):
    """A game narrows `result` and `working`, and adds what it found in the play."""

    postings: list[Posting] = []
    # The seat that a joiner takes, and the players who give theirs up.
    seat: int | None = None
    gone: list[str] = []
    result: Result | None = None
    working: Working | None = None
    # For a correction: the `seq` of the version that it replaces, and that version's `net`.
    replaces: int | None = None
    replaced_net: dict[str, int] = {}
    flags: list[Flag] = []
    # Those of `gone` who went because their account was restricted.
    restricted: list[str] = []
    # For an open: the policy's fees for the game, if it set any.
    house_fees: tuple[FeeTier, ...] | None = None

    def standings_change(self) -> dict[str, int]:
        if self.result is None:
            return {}
        if not self.replaced_net:
            return self.result.net
        return {p: net - self.replaced_net.get(p, 0) for p, net in self.result.net.items()}
