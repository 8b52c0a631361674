"""A player's account: their status, limits and allowances, as controls have left them."""

from datetime import UTC, datetime, timedelta
from typing import Literal

from msgspec import Struct

from domain.ledger.controls import (
    Allow,
    CloseAccount,
    Exclude,
    Freeze,
    LimitKind,
    OpenAccount,
    Period,
    PlayerControl,
    SetLimit,
    Unfreeze,
)
from domain.refusal import Refusal

FOR_GOOD = datetime(9999, 1, 1, tzinfo=UTC)
COOLING_OFF = timedelta(hours=24)
ALLOWANCE_LASTS = timedelta(hours=1)

Restriction = Literal["closed", "frozen", "excluded"]
Status = Literal["active", Restriction]

_CURES: dict[Restriction, str] = {
    "closed": "only finance can open it again",
    "frozen": "no money may leave it until finance unfreezes it",
    "excluded": "the player may withdraw, but may not deposit or play",
}


class Limit(Struct, omit_defaults=True, gc=False):
    kind: LimitKind
    period: Period
    currency: str
    amount: int
    # A looser amount, or none, and when it takes over.
    looser: int | None = None
    looser_from: datetime | None = None

    def at(self, now: datetime) -> int | None:
        return self.looser if self.looser_from and self.looser_from <= now else self.amount


class Allowance(Struct, gc=False):
    host: str
    currency: str
    amount: int
    expires_at: datetime


class PlayerAccount(Struct, omit_defaults=True, gc=False):
    frozen: bool = False
    closed: bool = False
    excluded_until: datetime | None = None
    limits: list[Limit] = []
    allowances: list[Allowance] = []

    def restrictions(self, now: datetime) -> list[Restriction]:
        """The gravest first."""
        holds: dict[Restriction, bool] = {
            "closed": self.closed,
            "frozen": self.frozen,
            "excluded": self.excluded_until is not None and now < self.excluded_until,
        }
        return [restriction for restriction in holds if holds[restriction]]

    def status(self, now: datetime) -> Status:
        return next(iter(self.restrictions(now)), "active")

    def check_not(self, player: str, now: datetime, *barring: Restriction) -> None:
        if self.closed or self.frozen or self.excluded_until:
            for restriction in self.restrictions(now):
                if restriction in barring:
                    raise restricted(player, restriction)

    def allowance(self, host: str, currency: str) -> Allowance | None:
        return next((a for a in self.allowances if (a.host, a.currency) == (host, currency)), None)

    def evolve(self, control: PlayerControl, now: datetime) -> None:
        match control:
            case OpenAccount() | CloseAccount():
                self.closed = isinstance(control, CloseAccount)
            case Freeze() | Unfreeze():
                self.frozen = isinstance(control, Freeze)
            case Exclude():
                self.excluded_until = control.until or FOR_GOOD
            case SetLimit():
                self._set_limit(control, now)
            case Allow():
                self._allow(control, now)

    def redate(self, wrong: datetime, right: datetime) -> bool:
        """Restart what a misdated control had set to run from its own time. True if any had."""
        limits = [each for each in self.limits if each.looser_from == wrong + COOLING_OFF]
        for limit in limits:
            limit.looser_from = right + COOLING_OFF
        allowances = [a for a in self.allowances if a.expires_at == wrong + ALLOWANCE_LASTS]
        for allowance in allowances:
            allowance.expires_at = right + ALLOWANCE_LASTS
        return bool(limits or allowances)

    def _set_limit(self, control: SetLimit, now: datetime) -> None:
        which, asked = (control.kind, control.period, control.currency), control.amount
        same = [
            limit for limit in self.limits if (limit.kind, limit.period, limit.currency) == which
        ]
        self.limits = [limit for limit in self.limits if limit not in same]
        in_force = same[0].at(now) if same else None
        if asked is not None and (in_force is None or asked <= in_force):
            self.limits.append(Limit(*which, asked))
        elif in_force is not None:
            self.limits.append(Limit(*which, in_force, asked, now + COOLING_OFF))

    def _allow(self, control: Allow, now: datetime) -> None:
        last = self.allowance(control.host, control.currency)
        self.allowances = [a for a in self.allowances if a is not last and now < a.expires_at]
        expires_at = control.expires_at or now + ALLOWANCE_LASTS
        self.allowances.append(
            Allowance(control.host, control.currency, control.amount, expires_at)
        )


def restricted(
    player: str, restriction: Restriction, field: str | None = None, cure: str = ""
) -> Refusal:
    return Refusal(
        f"account_{restriction}",
        f"{player}'s account is {restriction}; {cure or _CURES[restriction]}",
        field=field,
        values={"player": player},
    )
