"""The room's own terms."""

from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict, replace

from domain.ledger.fees import WHOLE_BPS, FeeTier
from domain.ledger.money import Amount, Currency, Holding

_FEW = Meta(max_length=200)

Coins = Annotated[dict[Currency, Annotated[int, Meta(ge=0, le=8)]], _FEW]
Schedules = Annotated[dict[str, Annotated[tuple[FeeTier, ...], Meta(max_length=20)]], _FEW]
Bps = Annotated[int, Meta(ge=0, le=WHOLE_BPS)]


class Policy(Struct, gc=False):
    coins: Annotated[Coins, Meta(description="The room's own currencies, and their decimals.")] = {}
    fees: Annotated[Schedules, Meta(description="What new tables get, by game.")] = {}
    max_fee_bps: Bps = 1_000
    max_stake: dict[str, int] = {}
    approval_over: dict[str, int] = {}
    registered_only: bool = False

    def after(self, change: "PolicyChange") -> "Policy":
        given = {name: value for name, value in asdict(change).items() if value is not UNSET}
        for name, value in given.items():
            if value is None or isinstance(value, dict):
                given[name] = {key: v for key, v in (value or {}).items() if v is not None}
        return replace(self, **given)


class PolicyChange(Struct, forbid_unknown_fields=True, gc=False):
    """Each field that is given replaces the policy's own, whole."""

    coins: Coins | UnsetType | None = UNSET
    fees: Schedules | UnsetType | None = UNSET
    max_fee_bps: Bps | UnsetType = UNSET
    max_stake: Annotated[dict[Currency, Amount | None], _FEW] | UnsetType | None = UNSET
    approval_over: Annotated[dict[Currency, Holding | None], _FEW] | UnsetType | None = UNSET
    registered_only: bool | UnsetType = UNSET
