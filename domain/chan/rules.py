"""The house rules of a Chắn table."""

from typing import Annotated

from msgspec import Meta, Struct, field

from domain.chan.cuoc import WORTH, Cuoc, Worth, read_cuoc
from domain.chan.faults import FAULT_CLASSES, Fault, FaultClass, read_class, read_fault
from domain.ledger.fees import FeeTier
from domain.table.rules import FeeTiers, KickMultiple, Points, Rules
from domain.text import read_keys

DEFAULT_FEES = (FeeTier(from_stake=0, bps=500), FeeTier(from_stake=100_000, bps=300))

Seconds = Annotated[int, Meta(ge=1, le=86_400)]


class ChanOverride(Struct, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """What a cước is worth at this table. What is left out stays as usual."""

    diem: Points | None = None
    dich: Points | None = None
    ga: bool | None = None


class ChanRules(Rules, kw_only=True):
    """The house rules, locked at `open`."""

    fees: FeeTiers = DEFAULT_FEES
    kick_multiple: KickMultiple = 15
    ga: Annotated[bool, Meta(description="Chơi gà: each gà of a call adds `ga_points`.")] = False
    ga_points: Points = 5
    nuoi_ga: Annotated[bool, Meta(description="Keep a pot.")] = True
    actor_pays: Annotated[
        bool, Meta(description="Whoever makes a chíu or draws a nhái feeds the pot as well.")
    ] = True
    min_points: Annotated[Points, Meta(description="An ù worth less is penalised.")] = 2
    penalty_points: Annotated[Points, Meta(description="In place of 8 đỏ 2 lèo.")] | None = None
    ga_cuoc_in_full: Annotated[
        bool, Meta(description="Beside a higher cước, one marked gà adds its điểm, not its dịch.")
    ] = True
    turn_seconds: Seconds = 15
    call_seconds: Seconds = 60
    cuoc: Annotated[dict[Cuoc, ChanOverride], Meta(max_length=len(WORTH))] = field(
        default_factory=dict
    )
    faults: Annotated[dict[Fault, FaultClass], Meta(max_length=len(FAULT_CLASSES))] = field(
        default_factory=dict
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.cuoc = read_keys(self.cuoc, "cuoc", read_cuoc)
        self.faults = {
            fault: read_class(fault_class, f"faults.{fault}")
            for fault, fault_class in read_keys(self.faults, "faults", read_fault).items()
        }

    def worth(self, cuoc: str) -> Worth:
        usual = WORTH[cuoc]
        if (own := self.cuoc.get(cuoc)) is None:
            return usual
        return Worth(
            usual.diem if own.diem is None else own.diem,
            usual.dich if own.dich is None else own.dich,
            usual.ga if own.ga is None else own.ga,
        )

    def class_of(self, fault: str) -> str:
        return self.faults.get(fault) or FAULT_CLASSES[fault]
