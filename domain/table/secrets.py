"""What a game keeps from a player: other players' cards, and all that would tell of them."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import Struct

from domain.table.events import Event
from domain.table.ruling import Ruling

T = TypeVar("T")


def _whole(shown: T, *_: object) -> T:
    return shown


class Secrets(Struct, frozen=True):
    """Each function changes nothing, and returns the part that the named player could see."""

    # It takes the event's ruling too, and returns None for an event that they knew nothing of.
    event: Callable[[Any, Any, str], Event | None]
    ruling: Callable[[Any, str], Ruling]
    live: Callable[[Any, str], Struct]


# For a game whose cards reach the ledger only once they are shown to all.
NO_SECRETS = Secrets(_whole, _whole, _whole)
