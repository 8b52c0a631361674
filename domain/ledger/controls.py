"""Commands that move no money, and change what may happen later."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta

from domain.ledger.command import BaseCommand
from domain.ledger.money import DEFAULT_CURRENCY, Currency, Holding, Ordinal
from domain.ledger.policy import PolicyChange
from domain.refusal import Malformed
from domain.text import KEY_NAME, Id, Note

LimitKind = Literal["deposit", "loss"]
Period = Literal["day", "week", "month"]
Time = Annotated[datetime, Meta(tz=True)]


class PlayerControl(BaseCommand):
    player: Id


class OpenAccount(PlayerControl, tag="open"):
    """Make an account with no money, or open a closed one again."""

    currency: Currency = DEFAULT_CURRENCY
    reason: Note | None = None


class Freeze(PlayerControl, tag="freeze"):
    """Stop all money from leaving the player's wallets."""

    reason: Note


class Unfreeze(PlayerControl, tag="unfreeze"):
    """End a freeze."""

    reason: Note


class Exclude(PlayerControl, tag="exclude"):
    """Self-exclusion, for good if there is no `until`. It is never shortened."""

    until: Time | None = None
    reason: Note | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_year(self.until, "until")


class SetLimit(PlayerControl, tag="limit"):
    """A tighter limit holds at once, and a looser one after 24 hours. Null is no limit."""

    kind: LimitKind
    period: Period
    amount: Holding | None
    currency: Currency = DEFAULT_CURRENCY
    reason: Note | None = None


class CloseAccount(PlayerControl, tag="close"):
    """Close an account that holds nothing."""

    reason: Note


class Allow(PlayerControl, tag="allow"):
    """Let the game keys named `host` bring this much of the player's money to tables."""

    host: str
    amount: Holding
    currency: Currency = DEFAULT_CURRENCY
    expires_at: Annotated[Time, Meta(description="By default, in one hour.")] | None = None
    reason: Note | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_year(self.expires_at, "expires_at")
        if not KEY_NAME.fullmatch(self.host):
            raise Malformed(
                "host", "host must be a game key's name: 1 to 60 letters, digits, - and _"
            )


class _Verdict(BaseCommand):
    transfer: Annotated[Id, Meta(description="The id of the transfer that awaits approval.")]
    reason: Note | None = None


class Approve(_Verdict, tag="approve"):
    """Carry out a transfer that another name posted. It is judged again first."""


class Reject(_Verdict, tag="reject"):
    """Turn down a transfer that awaits approval."""


class Review(BaseCommand, tag="review"):
    """Mark an exception that another name caused as dealt with."""

    entry: Ordinal
    reason: Note


class SetPolicy(BaseCommand, tag="policy"):
    """Change the fields of the policy that are given."""

    policy: PolicyChange
    reason: Note | None = None


class CorrectClock(BaseCommand, tag="correct_clock"):
    """The entries after `after` were dated in the future, and count at this one's time."""

    after: Holding
    reason: Note


# What callers may post. Only the command line corrects the clock.
Control = (
    OpenAccount
    | Freeze
    | Unfreeze
    | Exclude
    | SetLimit
    | CloseAccount
    | Allow
    | Approve
    | Reject
    | Review
    | SetPolicy
)


def _check_year(time: datetime | None, field: str) -> None:
    if time is not None and not 1970 < time.year < 9999:
        raise Malformed(field, f"{field} is in the year {time.year}; check the year")
