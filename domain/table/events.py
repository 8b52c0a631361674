"""What can happen at a table of any game. A game adds its own events, and its own `open`."""

from datetime import datetime
from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from domain.ledger.money import DEFAULT_CURRENCY, Amount, Currency, Holding, Ordinal
from domain.table.rules import MAX_STAKE, Rules
from domain.text import Id, Note, read_id, read_note

SEATS = 4
# A pot names everyone who has money in it, and is copied into every snapshot.
MAX_POT_SHARES = 100

# What an event may look at beyond its table: the ledger's policy or wallets, whether its player
# has ever sat here, an earlier round, or what has been paid back from the pot.
Need = Literal["policy", "wallet", "visit", "round", "pot"]
# At a funded table, these depend on other tables and on finance, so go in the journal's order.
NEEDS_BOOKS: frozenset[Need] = frozenset({"policy", "wallet", "round", "pot"})

Players = Annotated[list[Id], Meta(max_length=SEATS)]


class _Timed(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    at: Annotated[datetime, Meta(tz=True, description="The game server's time.")] | None = None


class Event(_Timed, tag_field="type"):
    """Decoding leaves an event in its one normal form, so equal meanings compare equal."""

    seq: Ordinal

    # Such an event is let in even when the round is at its limit, so that no money is trapped.
    ends_round: ClassVar[bool] = False
    # Finance may post it to another's table, and, for the second, only once a win is claimed.
    rescues: ClassVar[bool] = False
    settles_claim: ClassVar[bool] = False
    needs: ClassVar[Need | None] = None
    # It has a reason, or an id that may be new.
    has_text: ClassVar[bool] = False

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)


class PlayerEvent(Event):
    player: Id

    def __post_init__(self) -> None:
        self.player = read_id(self.player, "player")


class ReasonedEvent(Event):
    reason: Note

    has_text = True

    def __post_init__(self) -> None:
        self.reason = read_note(self.reason)


class Open(Event, kw_only=True, omit_defaults=False):
    """A game narrows `game` and `rules`. Every default is stored, so none can shift later."""

    game: str
    stake: Annotated[int, Meta(ge=1, le=MAX_STAKE, description="What one point is worth.")]
    currency: Currency = DEFAULT_CURRENCY
    score_only: bool = False
    rules: Rules

    needs = "policy"

    @property
    def carried_pot(self) -> dict[str, int]:
        """What each player puts in the pot from their wallet, as the table opens."""
        return {}


class Join(PlayerEvent, tag="join"):
    """Sit down: by default in the lowest free seat, with the whole wallet."""

    seat: Annotated[int, Meta(ge=0, lt=SEATS)] | None = None
    buy_in: Holding | None = None

    has_text = True
    needs = "wallet"


class TopUp(PlayerEvent, tag="top_up"):
    """Move money from wallet to stack, between the player's rounds."""

    amount: Amount

    needs = "wallet"


class Leave(PlayerEvent, tag="leave"):
    """Take the stack home: at once, or when the player's round ends."""

    needs = "visit"


class Close(Event, tag="close"):
    """Return the pot and every stack. The table's last event."""

    reason: Note | None = None

    rescues = has_text = True
    needs = "pot"

    def __post_init__(self) -> None:
        if self.reason is not None:
            self.reason = read_note(self.reason)


class Void(ReasonedEvent, tag="void"):
    """Abandon the round in progress."""

    cancel_win: Annotated[
        bool, Meta(description="Finance must say this to void a round that a player has claimed.")
    ] = False

    ends_round = rescues = True
