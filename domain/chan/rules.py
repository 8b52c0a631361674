"""The house rules of a Chắn table."""

from typing import Annotated

from msgspec import Meta, Struct, field

from domain.chan.cuoc import (
    CUOC_NAMES,
    MAX_LISTED,
    OPTIONAL_NAMES,
    WORTH,
    Cuoc,
    Worth,
    not_a_cuoc,
    read_cuoc,
)
from domain.chan.faults import FAULT_CLASSES, Fault, FaultClass, read_class, read_fault
from domain.chan.phrases import PhraseReader, words_of
from domain.ledger.fees import FeeTier
from domain.refusal import Malformed, Refusal
from domain.table.rules import FeeTiers, KickMultiple, Points, Rules
from domain.text import read_keys

DEFAULT_FEES = (FeeTier(from_stake=0, bps=500), FeeTier(from_stake=100_000, bps=300))

MAX_CUOC_RULES = 50

Seconds = Annotated[int, Meta(ge=1, le=86_400)]


class ChanOverride(Struct, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """What a cước is worth at this table. What is left out stays as usual.

    Naming `dia_u` or `pha_thien` turns it on. Any other new name is a cước of the room's own, and
    needs both `diem` and `dich`.
    """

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
    wide_chi_chi: Annotated[
        bool, Meta(description="A lone chi chi with six chắn or more wins on its twin.")
    ] = False
    fee_on_penalties: Annotated[bool, Meta(description="The fee is taken from đền too.")] = True
    turn_seconds: Seconds = 15
    call_seconds: Seconds = 60
    cuoc: Annotated[dict[Cuoc, ChanOverride], Meta(max_length=MAX_CUOC_RULES)] = field(
        default_factory=dict
    )
    faults: Annotated[dict[Fault, FaultClass], Meta(max_length=len(FAULT_CLASSES))] = field(
        default_factory=dict
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.cuoc = read_keys(self.cuoc, "cuoc", read_cuoc)
        for name in self.own_cuoc:
            if self.cuoc[name].diem is None or self.cuoc[name].dich is None:
                cure = "to add it as a new cước, give both diem and dich"
                raise Malformed(f"cuoc.{name}", not_a_cuoc(name, cure))
        self.faults = {
            fault: read_class(fault_class, f"faults.{fault}")
            for fault, fault_class in read_keys(self.faults, "faults", read_fault).items()
        }

    @property
    def waives_fees(self) -> bool:
        return not (self.fee_on_pot and self.fee_on_penalties)

    @property
    def own_cuoc(self) -> list[str]:
        """The room's own. No cards can show them."""
        return [name for name in self.cuoc if name not in WORTH]

    def played(self, names: list[str], field: str = "cuoc") -> list[str]:
        """The cước of this table that a list names. One of its own may have a count, too."""
        cuoc: list[str] = []
        for name in names:
            if name in CUOC_NAMES or name in self.cuoc:
                cuoc.append(name)
            else:
                cuoc += self._read_own(name, field)
        if len(cuoc) > MAX_LISTED:
            raise _invalid(f"{field} comes to {len(cuoc)} cước; list {MAX_LISTED} at most", field)
        return cuoc

    def _read_own(self, name: str, field: str) -> tuple[str, ...]:
        if name in OPTIONAL_NAMES:
            raise _invalid(f"this table does not play {name}; leave it out", field)
        own = self.own_cuoc
        try:
            codes = PhraseReader(zip(own, own, strict=True), own).read(words_of(name), field)
        except Malformed as error:
            raise _invalid(str(error), field) from None
        if not codes:
            cure = "use one that /docs lists, or one that the table's rules add"
            raise _invalid(not_a_cuoc(name, cure, own), field)
        return codes

    def worth(self, cuoc: str) -> Worth:
        usual = WORTH.get(cuoc) or Worth(0, 0)
        if (own := self.cuoc.get(cuoc)) is None:
            return usual
        return Worth(
            usual.diem if own.diem is None else own.diem,
            usual.dich if own.dich is None else own.dich,
            usual.ga if own.ga is None else own.ga,
        )

    def class_of(self, fault: str) -> str:
        return self.faults.get(fault) or FAULT_CLASSES[fault]


def _invalid(detail: str, field: str) -> Refusal:
    return Refusal("invalid_request", detail, field=field)
