"""The house's fee: a rate in basis points, chosen by the table's stake."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

from domain.ledger.money import Holding

WHOLE_BPS = 10_000


class FeeTier(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    from_stake: Holding
    bps: Annotated[int, Meta(ge=0, le=WHOLE_BPS)]


def rate_bps(tiers: Iterable[FeeTier], stake: int) -> int:
    """The rate of the highest tier that the stake reaches. With none, there is no fee."""
    reached = [(tier.from_stake, tier.bps) for tier in tiers if tier.from_stake <= stake]
    return max(reached)[1] if reached else 0


def fee_on(received: int, bps: int) -> int:
    return received * bps // WHOLE_BPS
