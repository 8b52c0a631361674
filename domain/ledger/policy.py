"""The room's own terms."""

from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict, replace

from domain.ledger.fees import WHOLE_BPS, FeeTier
from domain.ledger.money import Amount, Currency, Holding
from domain.refusal import Malformed
from domain.text import read_id

_FEW = Meta(max_length=200)

Coins = Annotated[dict[Currency, Annotated[int, Meta(ge=0, le=8)]], _FEW]
Schedules = Annotated[dict[str, Annotated[tuple[FeeTier, ...], Meta(max_length=20)]], _FEW]
Bps = Annotated[int, Meta(ge=0, le=WHOLE_BPS)]


class Fund(Struct, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """Only finance may pay from a fund that is neither an `issuer` nor the `cashier`'s."""

    issuer: Annotated[
        bool, Meta(description="It sells the room's coins, and may be negative in those.")
    ] = False
    cashier: Annotated[bool, Meta(description="A cashier may pay from it.")] = False
    tax: Annotated[bool, Meta(description="What a player sends to it is no loss.")] = False


Funds = Annotated[dict[str, Fund], Meta(max_length=1_000, description="By name, which is an id.")]
NoCash = Annotated[
    list[Currency], Meta(max_length=200, description="Neither deposited nor withdrawn.")
]
Gifts = Annotated[bool, Meta(description="Whether one player may send to another.")]


class Policy(Struct, gc=False):
    coins: Annotated[
        dict[Currency, int], Meta(description="The room's own currencies, and their decimals.")
    ] = {}
    fees: Annotated[Schedules, Meta(description="What new tables get, by game.")] = {}
    max_fee_bps: Bps = 1_000
    max_stake: dict[str, int] = {}
    approval_over: dict[str, int] = {}
    registered_only: bool = False
    funds: Funds = {}
    no_cash: NoCash = []
    gifts: Gifts = False

    def after(self, change: "PolicyChange") -> "Policy":
        given = {name: value for name, value in asdict(change).items() if value is not UNSET}
        for name, value in given.items():
            if value is None:
                given[name] = getattr(Policy(), name)
            elif isinstance(value, dict):
                given[name] = {key: v for key, v in value.items() if v is not None}
        return replace(self, **given)


class PolicyChange(Struct, forbid_unknown_fields=True, gc=False):
    """Each field that is given replaces the policy's own, whole."""

    coins: Coins | UnsetType | None = UNSET
    fees: Schedules | UnsetType | None = UNSET
    max_fee_bps: Bps | UnsetType = UNSET
    max_stake: Annotated[dict[Currency, Amount | None], _FEW] | UnsetType | None = UNSET
    approval_over: Annotated[dict[Currency, Holding | None], _FEW] | UnsetType | None = UNSET
    registered_only: bool | UnsetType = UNSET
    funds: Funds | UnsetType | None = UNSET
    no_cash: NoCash | UnsetType | None = UNSET
    gifts: Gifts | UnsetType = UNSET

    def __post_init__(self) -> None:
        if given := self.funds:
            self.funds = {read_id(name, "funds"): fund for name, fund in given.items()}
            if len(self.funds) < len(given):
                raise Malformed("funds", "two funds have one name, typed in two ways; keep one")
