"""The house rules of a Capsa table."""

from functools import partial
from typing import Annotated

from msgspec import Meta, field

from domain.capsa.ranking import FRONT_KINDS, KINDS, ROWS
from domain.capsa.terms import Term, read_choice, read_term
from domain.refusal import Malformed
from domain.table.rules import Points, Rules
from domain.text import MAX_ID_LENGTH, read_keys, read_note

DEFAULT_BONUSES = {
    "three_of_a_kind": {"front": 3},
    "full_house": {"middle": 2},
    "four_of_a_kind": {"middle": 8, "back": 4},
    "straight_flush": {"middle": 10, "back": 5},
}
DEFAULT_SPECIALS = {"dragon": 13, "six_pairs": 3, "three_flushes": 3, "three_straights": 3}
TEMBAK = ("double", "plus_three", "off")
WHEEL = ("lowest", "second_highest")

MAX_SPECIALS = 50
# Four pairs of three doubled bonuses, at the highest stake, times this, stay below 2^53.
MAX_MULTIPLIER = 20

PointsByRow = Annotated[dict[Term, Points | None], Meta(max_length=len(ROWS))]
Bonuses = Annotated[
    dict[Term, PointsByRow | None],
    Meta(max_length=len(KINDS), description="Overrides by hand, then row. `null` removes one."),
]
Specials = Annotated[
    dict[Term, Points | None],
    Meta(max_length=MAX_SPECIALS, description="Overrides by name. `null` removes one."),
]
SpecialNames = Annotated[
    dict[Term, Annotated[str, Meta(max_length=MAX_ID_LENGTH)]],
    Meta(max_length=MAX_SPECIALS, description="How the house writes its specials, for display."),
]


class CapsaRules(Rules, kw_only=True):
    """The house rules, locked at `open`."""

    bonuses: Bonuses = field(default_factory=dict)
    specials: Specials = field(default_factory=dict)
    special_names: SpecialNames = field(default_factory=dict)
    tembak: Annotated[str, Meta(extra_json_schema={"enum": list(TEMBAK)})] = "double"
    tembak_semua: bool = False
    tembak_semua_multiplier: Annotated[int, Meta(ge=1, le=MAX_MULTIPLIER)] = 2
    foul_is_tembak: bool = True
    overall_point: Annotated[
        bool, Meta(description="2-4 scoring: one more point for winning more rows.")
    ] = False
    wheel: Annotated[str, Meta(extra_json_schema={"enum": list(WHEEL)})] = "lowest"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.bonuses = _read_bonuses(self.bonuses)
        self.specials = _read_specials(self.specials)
        self.special_names = _read_special_names(self.special_names, self.specials)
        self.tembak = read_choice(self.tembak, "tembak", TEMBAK)
        self.wheel = read_choice(self.wheel, "wheel", WHEEL)
        if self.tembak_semua and self.tembak == "off":
            raise Malformed(
                "tembak_semua",
                "tembak_semua needs tembak; turn tembak on, or turn tembak_semua off",
            )

    def bonus(self, kind: str, row: str) -> int | None:
        """For that exact hand in that row, never for a better one."""
        by_row = self.bonuses.get(kind)
        return by_row.get(row) if by_row else None


def _read_bonuses(given: Bonuses) -> Bonuses:
    changes = read_keys(given, "bonuses", partial(read_choice, choices=KINDS))
    bonuses: Bonuses = {}
    for kind in KINDS:
        path = f"bonuses.{kind}"
        by_row = _with_defaults(DEFAULT_BONUSES.get(kind, {}), _rows(changes.get(kind, {}), path))
        if "front" in by_row and kind not in FRONT_KINDS:
            raise Malformed(path, f"three cards cannot make {kind}; remove its bonus in the front")
        if by_row:
            bonuses[kind] = by_row
    return bonuses


def _rows(given: PointsByRow | None, path: str) -> PointsByRow:
    if given is None:
        return dict.fromkeys(ROWS)
    return read_keys(given, path, partial(read_choice, choices=ROWS))


def _read_specials(given: Specials) -> Specials:
    changes = read_keys(given, "specials", read_term)
    specials = _with_defaults(DEFAULT_SPECIALS, changes)
    if len(specials) > MAX_SPECIALS:
        raise Malformed(
            "specials",
            f"a table has {MAX_SPECIALS} specials at most, including the usual four; remove some",
        )
    return specials


def _read_special_names(given: SpecialNames, specials: Specials) -> SpecialNames:
    names = read_keys(given, "special_names", partial(read_choice, choices=specials))
    return {special: read_note(name, "special_names") for special, name in names.items()}


def _with_defaults(
    defaults: dict[str, int], changes: dict[str, int | None]
) -> dict[str, int | None]:
    """A removed default keeps its null, or reading the stored rules would bring it back."""
    merged = defaults | changes
    return {key: points for key, points in merged.items() if points is not None or key in defaults}
