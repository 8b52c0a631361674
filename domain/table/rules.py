"""The table rules that every game has. A game subclasses them, with its own defaults."""

from typing import Annotated

from msgspec import Meta, Struct

from domain.ledger.fees import FeeTier
from domain.refusal import Malformed

# Together these keep every figure of a round, its shortfall too, below 2^53.
MAX_STAKE = 10**10
MAX_POINTS = 1_000

Points = Annotated[int, Meta(ge=0, le=MAX_POINTS)]
FeeTiers = Annotated[tuple[FeeTier, ...], Meta(max_length=20)]
KickMultiple = Annotated[int, Meta(ge=0, le=100_000)]


class Rules(Struct, kw_only=True, forbid_unknown_fields=True, gc=False):
    fees: FeeTiers = ()
    fee_on_pot: bool = True
    kick_multiple: KickMultiple = 1
    cap_wins: Annotated[
        bool, Meta(description="Nobody wins more from an opponent than their own stack.")
    ] = False

    def __post_init__(self) -> None:
        if len({tier.from_stake for tier in self.fees}) < len(self.fees):
            raise Malformed("fees", "two fee tiers start at the same stake; keep one of them")

    @property
    def waives_fees(self) -> bool:
        """Whether some of what players receive pays no fee. Finance is told of such a table."""
        return not self.fee_on_pot
