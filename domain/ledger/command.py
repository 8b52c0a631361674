"""What transfers and controls have in common."""

from collections.abc import Callable
from functools import cache
from typing import ClassVar

from msgspec import Struct

from domain.text import Id, read_id, read_note, read_one_off_id

_READERS: dict[str, Callable[[str, str], str]] = {
    "id": read_one_off_id,
    "player": read_id,
    "transfer": read_id,
    "table": read_id,
    "from_fund": read_id,
    "to_fund": read_id,
    "reason": read_note,
}


class BaseCommand(
    Struct, tag_field="type", forbid_unknown_fields=True, omit_defaults=True, gc=False
):
    """Decoding leaves a command in its one normal form, so equal meanings compare equal."""

    id: Id

    # A new type has neither of these until it says so.
    reversible: ClassVar[bool] = False
    needs_approval: ClassVar[bool] = False

    def __post_init__(self) -> None:
        for name, read in _readers_of(type(self)):
            if (text := getattr(self, name)) is not None:
                setattr(self, name, read(text, name))

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def counts_toward_approval(self) -> bool:
        return self.needs_approval


@cache
def _readers_of(kind: type[BaseCommand]) -> list[tuple[str, Callable[[str, str], str]]]:
    return [(name, _READERS[name]) for name in kind.__struct_fields__ if name in _READERS]


class Poster(Struct, frozen=True, gc=False):
    """The key that posts a command or an event."""

    name: str
    # The key's id. The operator has none, and release 1.0.0 recorded none.
    key: int | None
    is_finance: bool = False
    needs_allowance: bool = False


# Whoever runs a command on the database itself. No key can have this name.
OPERATOR = Poster("(operator)", None, is_finance=True)
